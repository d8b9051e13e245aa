local nginx = require "spec.support.nginx"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"

local BODIES = { ["/search"] = '{"results":[{"url":"https://a.example/"}]}' }

local function secure(directives, names)
  return nginx.start(BODIES, { tls = true, directives = directives, names = names })
end

local function engine_for(web, settings)
  return rig.engine({ web.url }, { first = rig.with({ ca_file = web.ca_file }, settings) })
end

describe("connections", function()
  it("are reused, also after an error status", function()
    local chain <close> = rig.chain { { rig.ANSWER, rig.BROKEN, rig.ANSWER } }
    for _ = 1, 5 do chain.engine:search "lua" end
    assert.same({ 5, 1 }, { chain.first:request_count(), chain.first:connections() })
  end)

  it("carry many searches at once over HTTP/2", function()
    local web <close> = secure()
    local engine <close> = engine_for(web, { max_concurrent_requests = 32 })
    assert.same({ first = 100 }, rig.tally(rig.together(engine, rig.queries(100))))
    assert.same({ 1, "HTTP/2.0" }, { web:connections(), web:requests()[1].protocol })
  end)

  -- Over HTTP/1.1, since libcurl 7.88 spoils the session of an HTTP/2 connection as it closes it.
  it("resume a TLS session", function()
    local address = "127.0.0.1:" .. server.free_port()
    local web <close> = secure("listen " .. address .. [[ ssl; keepalive_requests 1;
      location /search {
      return 200 '{"results":[{"url":"https://a.example/","title":"$ssl_session_reused"}]}'; }]])
    local engine <close> = engine_for(web, { base_url = "https://" .. address })
    assert.equal(".", assert(engine:search "one").results[1].title)
    assert.equal("r", assert(engine:search "two").results[1].title)
    assert.equal(2, web:connections())
  end)

  it("are not used again after a request met only silence", function()
    local web <close> = secure()
    local engine <close> = engine_for(web)
    assert(engine:search "one")
    web.process:signal "sigstop"
    local function is_sent() return engine:stats().open_requests == 1 end
    local _, err = rig.result_at_deadline(engine, engine:start "two", is_sent)
    assert.equal("timeout", err.kind)
    web.process:signal "sigcont"
    assert(engine:search "three")
    assert.equal(2, web:connections())
  end)

  it("go on when the search that others wait behind is cancelled in its handshake", function()
    local web <close> = secure()
    local engine <close> = engine_for(web)
    web.process:signal "sigstop"
    local leader, follower = engine:start "one", engine:start "two"
    rig.step_for(engine, 0.05)
    leader:cancel()
    web.process:signal "sigcont"
    assert(follower:result())
  end)

  it("keep the pace from when a slow handshake ends", function()
    local web <close> = secure()
    local limits = { requests_per_second = 40, max_concurrent_requests = 20 }
    local engine <close> = engine_for(web, limits)
    web.process:signal "sigstop"
    for _, query in ipairs(rig.queries(19)) do engine:start(query) end
    rig.step_for(engine, 0.2)
    local stalled, started = engine:stats().open_requests, rig.now()
    web.process:signal "sigcont"
    assert(engine:search "last")
    assert.is_true(stalled > 0 and rig.now() - started >= 19 / 40)
  end)

  it("can be given up at any point of being made", function()
    local mock <close> = server.start { ["*"] = rig.with(rig.ANSWER, { close = true }) }
    for _, url in ipairs { mock.url, server.closed_url() } do
      local engine <close> = rig.engine { url }
      for round = 1, 100 do
        local task = engine:start "lua"
        for _ = 1, round % 4 do engine:step() end
        task:cancel()
        engine:step()
      end
      assert.equal(url == mock.url, engine:search "lua" ~= nil)
    end
  end)
end)

describe("certificates", function()
  it("of a private CA need ca_file, which holds for that provider alone", function()
    local web <close> = secure()
    local engine <close> = rig.engine({ web.url, web.url }, { second = { ca_file = web.ca_file } })
    for _ = 1, 2 do
      local response = assert(engine:search "lua")
      assert.equal("first:network second:ok", rig.trail(response))
      assert.matches("ca_file", response.attempts[1].message)
    end
    assert.equal(2, #web:requests())
  end)

  it("must be for the host", function()
    local web <close> = secure(nil, "DNS:other.example")
    local engine <close> = engine_for(web)
    local err = rig.failure(engine:search "lua")
    assert.equal("network", err.kind)
    assert.matches("name", err.message)
    assert.same({}, web:requests())
  end)

  it("cannot come from a ca_file that holds none", function()
    local web <close> = secure()
    local engine <close> = engine_for(web, { ca_file = web.folder:write("junk.pem", "junk") })
    local err = rig.failure(engine:search "lua")
    assert.equal("config", err.kind)
    assert.matches("ca_file", err.message)
  end)

  it("are trusted for pages through fetch.ca_file, not a provider's", function()
    local web <close> = secure()
    for _, ca_file in ipairs { false, web.ca_file } do
      local engine <close> = rig.engine({ web.url }, {
        first = { ca_file = web.ca_file },
        fetch = { allow_private = { "127.0.0.1" }, ca_file = ca_file or nil },
      })
      assert(engine:search "lua")
      local page, err = engine:fetch(web.url .. "/search")
      assert.equal(ca_file and BODIES["/search"] or "network", page and page.markdown or err.kind)
    end
  end)
end)
