local eventually = require "spec.support.eventually"
local rig = require "spec.serve.rig"
local socket = require "socket"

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
    local searching <close> = rig.begin(served, mock, "held")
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
    local waiting = rig.begin(served, mock, "hang")
    local reply = served:post("/v1/search", { query = "a" })
    assert.same({ 503, "1" }, { reply.status, reply.headers["retry-after"] })
    assert.equal(200, served:get("/healthz").status)
    waiting:close()
    eventually(function() return mock:requests()[1].aborted end)
    assert.equal(200, served:post("/v1/search", { query = "a" }).status)
  end)
end)
