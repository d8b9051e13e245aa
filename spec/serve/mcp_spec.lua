local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local rig = require "spec.serve.rig"

local function call(name, arguments)
  local params = { name = name, arguments = arguments }
  return { jsonrpc = "2.0", id = 1, method = "tools/call", params = params }
end

describe("MCP over HTTP", function()
  it("lets a client cancel its own call, and not another's", function()
    local _ <close>, served, mock = rig.start "defaults.timeout_seconds = 600"
    local function session()
      local reply = served:post("/mcp", { jsonrpc = "2.0", id = 0, method = "initialize" })
      return { ["Mcp-Session-Id"] = assert(reply.headers["mcp-session-id"]) }
    end
    local own, other = session(), session()
    local waiting <close> = served:connect()
    waiting:start("POST", "/mcp", call("web_search", { query = "hang" }), own)
    mock:await_requests(1)
    local cancel =
      { jsonrpc = "2.0", method = "notifications/cancelled", params = { requestId = 1 } }
    for _, headers in ipairs { other, {}, own } do
      assert.matches("\nwebsearch_http_requests_in_flight 1", served:get("/metrics").body)
      assert.equal(202, served:post("/mcp", cancel, headers).status)
    end
    assert.equal(202, waiting:reply().status)
    eventually(function() return mock:requests()[1].aborted end)
  end)

  it("keeps a batch within max_requests", function()
    local _ <close>, served, mock = rig.start "serve = { max_requests = 2 }"
    local one = call("web_search", { query = "a" })
    assert.matches("a batch holds 1 to 2", served:post("/mcp", { one, one, one }).body)
    assert.equal(0, mock:request_count())
  end)

  it("gives each refusal its status and code", function()
    local _ <close>, served = rig.start()
    local function outcome(body, headers)
      local reply = served:post("/mcp", body, headers)
      return { reply.status, reply.json.error and reply.json.error.code }
    end
    local function stateless(method, version, name)
      local message = call("web_search", { query = "a" })
      message.method, message.params._meta = method, {
        ["io.modelcontextprotocol/protocolVersion"] = version,
        ["io.modelcontextprotocol/clientCapabilities"] = { none = true },
      }
      return outcome(message,
        { ["MCP-Protocol-Version"] = version, ["Mcp-Method"] = method, ["Mcp-Name"] = name })
    end
    assert.same({ 200 }, stateless("tools/call", "2026-07-28", "=?base64?d2ViX3NlYXJjaA==?="))
    assert.same({ 400, -32020 }, stateless("tools/call", "2026-07-28", "web_fetch"))
    assert.same({ 400, -32022 }, stateless("tools/list", "2030-01-01"))
    assert.same({ 404, -32601 }, stateless("initialize", "2026-07-28"))
    local ping = { jsonrpc = "2.0", id = 1, method = "ping" }
    assert.same({ 200 }, outcome { ping, ping })
    assert.same({ 400, -32022 }, outcome(ping, { ["MCP-Protocol-Version"] = "1999" }))
    assert.same({ 400, -32700 }, outcome "{")
    assert.same({ 400, -32700 }, outcome "")
    assert.equal(405, served:get("/mcp").status)
  end)

  it("beside notes, fetches only a URL that was shown, unless the operator says so", function()
    local folder <close> = files.temp_dir { ["a.md"] = "A note." }
    local notes = ("providers.notes = { path = %q }"):format(folder.path)
    local _ <close>, served, mock = rig.start(notes)
    assert.matches("callers can search the notes", served.log)
    local fetch = call("web_fetch", { url = mock.url .. "/page" })
    assert.is_true(served:post("/mcp", fetch).json.result.isError)
    assert.equal(0, mock:request_count())
    served:reload(rig.config(mock, notes .. " serve.fetch_any_url = true"))
    assert.matches("volcanoes", served:post("/mcp", fetch).body)
  end)
end)
