local eventually = require "spec.support.eventually"
local rig = require "spec.serve.rig"
local socket = require "socket"

local function begin(served, mock, query)
  local count = mock:request_count()
  local connection = served:connect():start("GET", "/search?q=" .. query)
  mock:await_requests(count + 1)
  return connection
end

describe("the gateway's limits", function()
  it("refuse a large body, stated or chunked, before it has all come", function()
    local _ <close>, served = rig.start "serve.max_body_bytes = 100"
    assert.equal(200, served:post("/v1/search", ("%-99s"):format '{"query":"a"}' .. " ").status)
    assert.equal(413, served:post("/v1/search", ("x"):rep(100000)).status)
    assert.equal(413, served:post("/v1/search", "", { ["Content-Length"] = 101 }).status)
    local chunked = { ["Content-Length"] = false, ["Transfer-Encoding"] = "chunked" }
    local reply = served:post("/v1/search", ("8\r\n12345678\r\n"):rep(13), chunked)
    assert.same({ 413, "config" }, { reply.status, reply.json.error.kind })
  end)

  it("end a request that drips, but not a search that takes longer", function()
    local _ <close>, served, mock =
      rig.start "serve.client_timeout_seconds = 0.4 defaults.timeout_seconds = 600"
    local searching <close> = begin(served, mock, "held")
    for _, opening in ipairs { "GET /", "POST /search HTTP/1.1\r\nContent-Length: 9999\r\n\r\n" } do
      local connection <close> = served:connect()
      connection:send(opening)
      while not socket.select({ connection.socket }, nil, 0.02)[1] do connection:send "a" end
      assert.equal(408, connection:reply().status)
    end
    mock:release()
    assert.equal(200, searching:reply().status)
  end)

  it("drop a caller that does not take its reply", function()
    local _ <close>, served, mock = rig.start "serve.client_timeout_seconds = 0.4"
    local text = ("A line of a long page.\n"):rep(400000)
    mock:route("/long", { headers = { ["Content-Type"] = "text/plain" }, body = text })
    local connection <close> = served:connect()
    connection:start("POST", "/v1/fetch", { url = mock.url .. "/long" })
    assert.truthy(socket.select({ connection.socket }, nil, 30)[1])
    eventually(function() return served:get("/metrics").body:find "connections 1\n" end)
    local whole, _, part = connection.socket:receive "*a"
    assert.is_true(#(whole or part) < #text)
  end)

  it("are shared with another gateway through Redis", function()
    local store <close> = require("spec.support.redis").start()
    local shared = ("redis = %q"):format(store.url)
    local _ <close>, first, mock = rig.start(shared)
    local second <close> = require("spec.support.gateway").start(rig.config(mock, shared))
    assert.equal(429, first:get("/search?q=429").status)
    assert.equal(429, second:get("/search?q=a").status)
    assert.equal(1, mock:request_count())
  end)

  it("refuse connections past the limit, until one closes", function()
    local _ <close>, served = rig.start "serve.max_connections = 1"
    local first = served:connect()
    assert.equal(200, first:start("GET", "/healthz"):reply().status)
    local reply = served:get "/healthz"
    assert.same({ 503, "1" }, { reply.status, reply.headers["retry-after"] })
    assert.equal(200, first:start("GET", "/search?q=a"):reply().status)
    first:close()
    eventually(function() return served:get("/healthz").status == 200 end)
  end)

  it("refuse work past the limit, and cancel that of a caller who hangs up", function()
    local _ <close>, served, mock =
      rig.start "serve.max_requests = 1 defaults.timeout_seconds = 600"
    local waiting = begin(served, mock, "hang")
    local reply = served:post("/v1/search", { query = "a" })
    assert.same({ 503, "1" }, { reply.status, reply.headers["retry-after"] })
    assert.equal(200, served:get("/healthz").status)
    waiting:close()
    eventually(function() return mock:requests()[1].aborted end)
    assert.equal(200, served:post("/v1/search", { query = "a" }).status)
  end)
end)

describe("the gateway's signals", function()
  it("SIGTERM finishes what is under way, and takes nothing new", function()
    local _ <close>, served, mock = rig.start()
    local idle <close> = served:connect()
    idle:start("GET", "/healthz"):reply()
    local waiting <close> = begin(served, mock, "held")
    served.process:signal "sigterm"
    assert.same({ nil, "closed" }, { idle:reply() })
    assert.is_nil(socket.connect("127.0.0.1", served.port))
    mock:release()
    assert.equal(10, #waiting:reply().json.results)
    assert.equal(0, served.process:wait().code)
  end)

  it("a second SIGTERM cancels it", function()
    local _ <close>, served, mock = rig.start "defaults.timeout_seconds = 600"
    local waiting <close> = begin(served, mock, "hang")
    served.process:signal "sigterm"
    served:await_log "stopping"
    served:stop()
    assert.equal(503, waiting:reply().status)
  end)

  it("SIGHUP applies new settings, while earlier requests finish on the old ones", function()
    local _ <close>, served, mock = rig.start "defaults.timeout_seconds = 600"
    local hanging = begin(served, mock, "hang")
    local waiting <close> = begin(served, mock, "held")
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
