local clock = require "spec.support.clock"
local files = require "spec.support.files"
local nginx = require "spec.support.nginx"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local site = require "spec.fetch.site"

local BODY = '{"results":[{"url":"https://a.example/"}]}'
local OK = "HTTP/1.1 200 OK\r\n"
local WHOLE = ("%sContent-Length: %d\r\n\r\n%s"):format(OK, #BODY, BODY)
local CHUNKED = OK .. "Transfer-Encoding: chunked\r\n\r\n"

local function bomb()
  local folder <close> = files.temp_dir()
  shell.check({ "sh", "-c", "head -c 30000000 /dev/zero | gzip -1 > bomb" }, { cwd = folder })
  return { body = folder:read "bomb", headers = { ["Content-Encoding"] = "gzip" } }
end

local function with_length(length)
  return { json = BODY, headers = { ["Content-Length"] = length } }
end

-- Each query names a reply. The provider is free to send all of them at once.
local function start_chain(replies)
  local function route(request) return replies[request.params.q] end
  local config = { first = { max_concurrent_requests = 64 } }
  return rig.chain({ route }, site.config({}, config))
end

describe("a hostile server", function()
  it("is refused at once, with the right kind, and the engine goes on", function()
    local cases = {
      ["endless headers"] = { { endless = "headers" }, "provider", "headers are larger" },
      ["one huge header"] = { { headers = { X = ("x"):rep(120000) } }, "provider", "larger" },
      ["endless interim replies"] = {
        { raw = ("HTTP/1.1 102 Wait\r\n\r\n"):rep(10000) }, "provider", "headers are larger",
      },
      ["endless trailers"] = {
        { raw = CHUNKED .. "0\r\n" .. ("X: y\r\n"):rep(30000) }, "provider", "larger than",
      },
      ["an endless body"] = { { endless = "body" }, "provider", "larger than 8388608" },
      ["a gzip bomb"] = { bomb(), "provider", "larger than 8388608" },
      ["deep arrays"] = { { json = ("["):rep(1000000) }, "provider", "unexpected reply" },
      ["deep objects"] = {
        { json = ('{"a":'):rep(99999) .. 1 .. ("}"):rep(99999) }, "provider", "unexpected reply",
      },
      ["a length too long"] = { rig.with(with_length(999), { close = true }), "network" },
      ["a length too short"] = { with_length(20), "provider", "unexpected reply" },
      ["a negative length"] = { with_length(-1), "network" },
      ["a bad chunk"] = { { raw = CHUNKED .. "zz\r\n" }, "network" },
      ["a missing last chunk"] = { { raw = CHUNKED .. "2\r\n{}\r\n" }, "network" },
      ["no HTTP"] = { { raw = "SSH-2.0-x\r\n" }, "network" },
      ["a NUL in a header"] = { { raw = OK .. "X: a\0b\r\n\r\n" }, "network" },
      ["nothing"] = { { raw = "" }, "network" },
    }
    local replies = { good = { json = BODY } }
    for name, case in pairs(cases) do replies[name] = case[1] end
    local chain <close> = start_chain(replies)
    for name, case in pairs(cases) do
      local err = rig.failure(chain.engine:search(name))
      assert.equal(case[2], err.kind, name .. ": " .. err.message)
      -- A network error is in libcurl's words, which change between its versions.
      assert.matches(case[3] or "%(network%): %S", err.message, nil, nil, name)
      assert(chain.engine:search "good")
    end
  end)

  it("that stalls is left at the deadline, by a search and by a fetch", function()
    local replies = {
      silence = rig.HANG,
      drip = { json = BODY:rep(1000), drip = 0.02 },
      short = with_length(999),
    }
    local chain <close> = start_chain(replies)
    local time <close> = clock.stop()
    local engine, tasks = chain.engine, {}
    for name in pairs(replies) do
      table.insert(tasks, engine:start(name))
      table.insert(tasks, engine:start_fetch(chain.first.url .. "/?q=" .. name))
    end
    rig.step_until_sent(engine, chain.first, #tasks)
    time:advance(9.5)
    rig.step_for(engine, 0.05) -- Bytes that come now must not put the deadline off.
    for _, task in ipairs(tasks) do assert.is_false(task:done()) end
    time:advance(0.5)
    for _, task in ipairs(tasks) do
      assert.equal("timeout", rig.failure(rig.result(engine, task)).kind)
    end
  end)

  it("that resets or closes at any byte never gives an answer", function()
    local replies, queries = {}, {}
    for cut = 0, #WHOLE - 1 do
      replies["reset " .. cut] = { raw = WHOLE, reset_after = cut }
      replies["close " .. cut] = { raw = WHOLE:sub(1, cut) }
    end
    for name in pairs(replies) do queries[#queries + 1] = name end
    local chain <close> = start_chain(replies)
    for i, outcome in ipairs(chain.engine:search_many(queries)) do
      assert.equal("network", outcome.error and outcome.error.kind, queries[i])
    end
  end)

  it("that garbles its reply ends every search with an answer or a fault of its own", function()
    math.randomseed(1)
    local replies = {}
    for _, query in ipairs(rig.queries(300)) do
      local place = math.random(#WHOLE)
      local noise = string.char(math.random(0, 255)):rep(math.random(0, 3))
      replies[query] = { raw = WHOLE:sub(1, place - 1) .. noise .. WHOLE:sub(place + 1) }
    end
    local chain <close> = start_chain(replies)
    local outcomes = chain.engine:search_many(rig.queries(300))
    local tally = rig.tally(outcomes)
    assert.equal(300, tally.first + tally.network + tally.provider)
    assert.truthy(utf8.len(rig.all_text(outcomes)))
  end)

  it("that drops kept connections costs no search", function()
    local chain <close> = rig.chain { { raw = WHOLE } }
    for round = 1, 20 do
      assert(chain.engine:search "lua")
      if round % 2 == 0 then rig.step_for(chain.engine, 0.003) end
    end
  end)

  it("cannot answer the next search ahead of time", function()
    local stale = '{"results":[{"url":"https://stale.example/"}]}'
    local extra = ("%sContent-Length: %d\r\n\r\n%s"):format(OK, #stale, stale)
    local chain <close> = rig.chain { rig.with(with_length(#BODY), { json = BODY .. extra }) }
    for _ = 1, 3 do
      assert.equal("https://a.example/", assert(chain.engine:search "lua").results[1].url)
    end
  end)

  it("that speaks no TLS is a network error", function()
    local web <close> = nginx.start {}
    local engine <close> = rig.engine { "https://127.0.0.1:" .. web.port, server.closed_url() }
    assert.equal("first:network second:network", rig.trail(rig.failure(engine:search "lua")))
  end)
end)

describe("a hostile HTTP/2 server", function()
  local DIRECTIVES = [[
    keepalive_requests 40;
    location = /search {
      if ($arg_q = drop) { return 444; }
      if ($arg_q = drip) { rewrite ^ /drip last; }
      if ($arg_q = huge) { rewrite ^ /huge last; }
    }
    location = /drip { limit_rate 100; }
  ]]
  local web, engine

  before_each(function()
    local bodies = { ["/search"] = BODY, ["/drip"] = BODY:rep(999), ["/huge"] = (" "):rep(200000) }
    web = nginx.start(bodies, { tls = true, directives = DIRECTIVES })
    engine = rig.engine({ web.url }, {
      first = { ca_file = web.ca_file, max_concurrent_requests = 16, max_response_bytes = 100000 },
    })
  end)

  after_each(function()
    engine:close()
    web:stop()
  end)

  it("fails one stream and not its neighbours", function()
    local queries = { "good", "drip", "good", "huge", "good", "drop", "good" }
    local tasks, kinds, ended = {}, {}, 0
    for i, query in ipairs(queries) do
      tasks[i] = engine:start(query, nil, function(_, err)
        kinds[i], ended = err and err.kind or "ok", ended + 1
      end)
    end
    rig.result_at_deadline(engine, tasks[2], function() return ended == #queries - 1 end)
    assert.same({ "ok", "timeout", "ok", "provider", "ok", "network", "ok" }, kinds)
  end)

  it("that keeps saying GOAWAY costs no search", function()
    assert.same({ first = 300 }, rig.tally(engine:search_many(rig.queries(300))))
    assert.is_true(web:connections() >= 300 / 40)
  end)

  it("that dies fails every open stream at once", function()
    local tasks = { engine:start "drip", engine:start "drip" }
    assert(engine:search "good")
    web.process:signal "sigkill"
    for _, task in ipairs(tasks) do assert.equal("network", rig.failure(task:result()).kind) end
  end)
end)
