local nginx = require "spec.support.nginx"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local uv = require "luv"

local BODIES = { ["/search"] = '{"results":[{"url":"https://a.example/"}]}' }
local METHODS = { GET = {}, POST = { type = "tavily", api_key = "tavily-key" } }
local PROTOCOLS = {
  ["HTTP/1.1"] = {},
  ["HTTP/1.1 with TLS"] = { tls = true, http1 = true },
  ["HTTP/2"] = { tls = true },
}

local function engine_for(web, settings)
  local wide = { ca_file = web.ca_file, max_concurrent_requests = 32 }
  return rig.engine({ web.url }, { first = rig.with(wide, settings) })
end

-- How many searches ended with each error message, or "ok".
local function counter()
  local counts = {}
  return counts, function(_, err)
    local key = err and err.message or "ok"
    counts[key] = (counts[key] or 0) + 1
  end
end

-- Each engine searches 50 times, after pauses from just under to just over `idle` seconds.
local function search_around(idle, engines, count)
  local due, rounds, left = {}, {}, 50 * #engines
  while left > 0 do
    for i, engine in ipairs(engines) do
      if (rounds[i] or 0) < 50 and rig.now() >= (due[i] or 0) then
        rounds[i], due[i] = (rounds[i] or 0) + 1, math.huge
        engine:start("lua", nil, function(response, err)
          count(response, err)
          left, due[i] = left - 1, rig.now() + idle + ((rounds[i] + i) % 11 - 6) / 2000
        end)
      end
      engine:step()
    end
    uv.sleep(1)
  end
end

for protocol, options in pairs(PROTOCOLS) do
  for method, settings in pairs(METHODS) do
    describe(("%s to nginx over %s"):format(method, protocol), function()
      local function start(directives, reloads)
        local more = { directives = directives, reloads = reloads }
        return nginx.start(BODIES, rig.with(options, more))
      end

      -- Handshakes are slow, and HTTP/2 has the most ways to fail.
      local searches = protocol == "HTTP/2" and 1000 or 200
      -- A new HTTP/2 connection dies if the machine pauses this process for as long, and a request
      -- on a new connection is not sent again.
      local idle_ms = protocol == "HTTP/2" and 100 or 20

      it(("answers %d searches spaced around the idle timeout"):format(searches), function()
        local web <close> = start(("keepalive_timeout %dms;"):format(idle_ms))
        local engines, counts, count = {}, counter()
        for i = 1, searches // 50 do engines[i] = engine_for(web, settings) end
        search_around(idle_ms / 1000, engines, count)
        for _, engine in ipairs(engines) do engine:close() end
        assert.same({ { ok = searches }, searches }, { counts, #web:requests() })
        assert.is_true(web:connections() > #engines)
      end)

      it("answers 1,000 searches at once, at 20 requests a connection", function()
        local web <close> = start "keepalive_requests 20;"
        local engine <close> = engine_for(web, settings)
        local counts, count = counter()
        for _, outcome in ipairs(engine:search_many(rig.queries(1000))) do
          count(nil, outcome.error)
        end
        assert.same({ { ok = 1000 }, 1000 }, { counts, #web:requests() })
      end)

      it("answers through reloads under load", function()
        local web <close> = start("", true)
        local engine <close> = engine_for(web, settings)
        local counts, count = counter()
        local started, ended = 0, 0
        local function load_until(is_done)
          rig.step_until(engine, function()
            while started - ended < 16 do
              started = started + 1
              engine:start("lua", nil, function(response, err)
                ended = ended + 1
                count(response, err)
              end)
            end
            return is_done()
          end)
        end
        -- A connection that dies while it is new is not covered, so each is used a while first.
        for _ = 1, 3 do
          local enough = ended + 48
          load_until(function() return ended >= enough end)
          local before = web:connections()
          web.process:signal "sighup"
          load_until(function() return web:connections() > before end)
        end
        rig.step_until(engine, function() return ended == started end)
        assert.same({ ok = started }, counts)
      end)
    end)
  end
end

describe("a request", function()
  local TAVILY = { first = METHODS.POST }

  local answer = rig.slow(0.005)

  local function drops_second_request(request, state)
    state[request.connection] = (state[request.connection] or 0) + 1
    return state[request.connection] == 2 and { reset = true } or answer
  end

  it("is sent again each time that its kept connection is dropped", function()
    local chain <close> = rig.chain({ drops_second_request }, TAVILY)
    for _ = 1, 20 do assert(chain.engine:search "lua") end
    assert.equal(39, chain.first:request_count())
  end)

  it("is sent again on a new connection, not on the other kept ones", function()
    local chain <close> = rig.chain({ drops_second_request }, TAVILY)
    assert.same({ first = 5 }, rig.tally(rig.together(chain.engine, rig.queries(5))))
    assert(chain.engine:search "lua")
    assert.equal(7, chain.first:request_count())
  end)

  for name, case in pairs {
    ["on a new connection"] = { { reset = true }, requests = 1 },
    ["when its second connection is dropped too"] = { rig.ANSWER, { reset = true }, requests = 3 },
    ["after a reply's first line"] = { rig.ANSWER, { raw = "HTTP/1.1 200 OK\r\n" }, requests = 2 },
    ["after a head and a reset"] = { rig.ANSWER, { body = "{}", reset_after = 30 }, requests = 2 },
  } do
    it("is not sent again " .. name, function()
      local mock <close> = server.start { ["*"] = { table.unpack(case) } }
      local engine <close> = rig.engine({ mock.url }, TAVILY)
      if #case > 1 then assert(engine:search "one") end
      assert.equal("network", rig.failure(engine:search "two").kind)
      assert.equal(case.requests, mock:request_count())
    end)
  end

  it("is not sent again when a live HTTP/2 connection resets its stream", function()
    local directives = "if ($arg_q = two) { return 444; }"
    local web <close> = nginx.start(BODIES, { tls = true, directives = directives })
    local engine <close> = engine_for(web)
    assert(engine:search "one")
    assert.equal("network", rig.failure(engine:search "two").kind)
    assert.equal(2, #web:requests())
  end)
end)
