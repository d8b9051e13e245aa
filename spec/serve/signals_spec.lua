local eventually = require "spec.support.eventually"
local rig = require "spec.serve.rig"
local socket = require "socket"

describe("the gateway's signals", function()
  it("SIGTERM finishes what is under way, and takes nothing new", function()
    local _ <close>, served, mock = rig.start()
    local idle <close> = served:connect()
    idle:start("GET", "/healthz"):reply()
    local waiting <close> = rig.begin(served, mock, "held")
    served.process:signal "sigterm"
    assert.same({ nil, "closed" }, { idle:reply() })
    assert.is_nil(socket.connect("127.0.0.1", served.port))
    mock:release()
    assert.equal(10, #waiting:reply().json.results)
    assert.equal(0, served.process:wait().code)
  end)

  it("a second SIGTERM cancels it", function()
    local _ <close>, served, mock = rig.start "defaults.timeout_seconds = 600"
    local waiting <close> = rig.begin(served, mock, "hang")
    served.process:signal "sigterm"
    served:await_log "stopping"
    served:stop()
    assert.equal(503, waiting:reply().status)
  end)

  it("SIGHUP applies new settings, while earlier requests finish on the old ones", function()
    local _ <close>, served, mock = rig.start "defaults.timeout_seconds = 600"
    local hanging = rig.begin(served, mock, "hang")
    local waiting <close> = rig.begin(served, mock, "held")
    for count = 2, 3 do
      -- The first keeps the driver, and the second needs a new one.
      local more = count == 3 and " hedge_ms = false" or ""
      served:reload(rig.config(mock, "defaults.max_results = " .. count .. more))
      assert.equal(count, #served:get("/search?q=a").json.results)
    end
    mock:release()
    assert.equal(10, #waiting:reply().json.results)
    hanging:close()
    eventually(function() return mock:requests()[1].aborted end)
  end)

  it("SIGHUP keeps a provider's rest", function()
    local _ <close>, served, mock = rig.start()
    assert.equal(429, served:get("/search?q=429").status)
    local asked = mock:request_count()
    served:reload(rig.config(mock, "defaults.max_results = 2"))
    assert.equal(429, served:get("/search?q=a").status)
    assert.equal(asked, mock:request_count())
  end)

  it("SIGHUP keeps a provider's pacing", function()
    local _ <close>, served, mock = rig.start()
    local config = rig.config(mock):gsub("math.huge", "0.01")
    served:reload(config)
    assert.equal(200, served:get("/search?q=a").status)
    served:reload(config)
    assert.not_equal(200, served:get("/search?q=b").status)
    assert.equal(1, mock:request_count())
  end)

  it("SIGHUP keeps the old settings when the new ones are broken", function()
    local _ <close>, served, mock = rig.start 'serve.keys = { "key" }'
    for _, broken in ipairs { "serve = {", 'provider = "nobody"', 'serve.allow = { "x" }' } do
      assert.matches("not reloaded", served:reload(rig.config(mock, broken)))
      assert.equal(401, served:get("/search?q=a").status)
      assert.equal(200, served:get("/search?q=a", { ["X-API-Key"] = "key" }).status)
    end
  end)
end)
