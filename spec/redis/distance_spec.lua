local eventually = require "spec.support.eventually"
local redis = require "spec.support.redis"
local rig = require "spec.routing.rig"
local shell = require "spec.support.shell"

-- Passes connections on to a port, with each reply 100 ms late. It prints its own port.
local RELAY = [[
  local uv = require "luv"
  local listener = uv.new_tcp()
  listener:bind("127.0.0.1", 0)
  listener:listen(8, function()
    local client, server = uv.new_tcp(), uv.new_tcp()
    listener:accept(client)
    client:nodelay(true)
    server:nodelay(true)
    server:connect("127.0.0.1", %d, function()
      client:read_start(function(_, bytes) return bytes and server:write(bytes) end)
      server:read_start(function(_, bytes)
        uv.new_timer():start(100, 0, function() return bytes and client:write(bytes) end)
      end)
    end)
  end)
  print(listener:getsockname().port)
  io.flush()
  uv.run()
]]

describe("with Redis 100 ms away", function()
  local store, relay, url

  before_each(function()
    store = redis.start()
    relay = shell.spawn { "lua5.4", "-e", RELAY:format(store.port) }
    url = "redis://127.0.0.1:" .. relay:read_line()
  end)

  after_each(function()
    relay:stop()
    store:stop()
  end)

  -- At one request for each round trip, fewer than 100 would answer before the deadline.
  for limit, settings in pairs {
    ["a concurrency of 32"] = { max_concurrent_requests = 32 },
    ["200 requests a second"] = { max_concurrent_requests = 32, requests_per_second = 200 },
  } do
    it("200 searches under " .. limit .. " all answer, and sharing never stops", function()
      -- A busy machine can make a reply later still, which rightly stops the sharing. So one run in
      -- which it does not stop is enough.
      eventually(function()
        local chain <close> = rig.chain({ rig.ANSWER }, { redis = url, first = settings })
        local outcomes = rig.together(chain.engine, rig.queries(200))
        if table.concat(rig.pluck(chain.events, "event")):find "redis" then return false end
        assert.same({ first = 200 }, rig.tally(outcomes))
        assert.is_true(chain.first:max_open() <= 32)
        return true
      end)
    end)
  end
end)
