local files = require "spec.support.files"
local nginx = require "spec.support.nginx"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local function curl(...) return shell.run { "curl", "--silent", "--compressed", ... } end

describe("the mock server", function()
  it("serves replies in turn over one connection, and records the requests", function()
    local mock <close> = server.start { ["/a"] = { { body = "1" }, { json = { 2 }, gzip = true } } }
    local url = mock.url .. "/a?q=x%20y"
    assert.equal("1[2][2]", curl("--json", '{"n":1}', url, url, url).stdout)
    local request = mock:requests()[3]
    assert.same({ { q = "x y" }, { n = 1 } }, { request.params, request.json })
    assert.same({ 1, 1 }, { mock:connections(), mock:max_open() })
  end)

  it("runs a function with its upvalues, also as a proxy", function()
    local prefix = "path "
    local mock <close> = server.start {
      ["*"] = function(request) return { body = prefix .. request.path } end,
    }
    assert.equal("path /b", curl("--proxy", mock.url, server.closed_url() .. "/b").stdout)
  end)

  it("keeps a reply back until it is released, or until enough requests are open", function()
    local mock <close> = server.start { ["/held"] = { held = true }, ["*"] = { after_open = 3 } }
    local clients = {}
    for i, path in ipairs { "/held", "/a", "/b" } do
      clients[i] = shell.spawn { "curl", "--silent", mock.url .. path }
      mock:await_requests(i)
    end
    assert.same({ 0, 0, 3 }, { clients[2]:wait().code, clients[3]:wait().code, mock:max_open() })
    assert.is_nil(clients[1].code)
    mock:release()
    assert.equal(0, clients[1]:wait().code)
  end)

  it("misbehaves on request", function()
    local TIMED_OUT, RESET, REFUSED = 28, 56, 7
    local mock <close> = server.start()
    for reply, code in pairs {
      [{ hang = true }] = TIMED_OUT,
      [{ endless = "body" }] = TIMED_OUT,
      [{ body = "slow", drip = 10 }] = TIMED_OUT,
      [{ reset = true }] = RESET,
      [{ body = ("x"):rep(100), reset_after = 60 }] = RESET,
    } do
      mock:route("/", reply)
      local limit = code == TIMED_OUT and "0.2" or "30"
      assert.equal(code, curl("--max-time", limit, "--output", "/dev/null", mock.url).code)
      assert.equal(code == TIMED_OUT, table.remove(mock:requests()).aborted)
    end
    assert.equal(REFUSED, curl(server.closed_url()).code)
  end)
end)

describe("child processes", function()
  it("get input, a terminal and signals", function()
    assert.same({ code = 0, stdout = "a", stderr = "" }, shell.run({ "cat" }, { stdin = "a" }))
    assert.equal(0, shell.run({ "test", "-t", "1" }, { tty = true }).code)
    local process <close> = shell.spawn { "cat" }
    process:write "line\n"
    assert.equal("line", process:read_line())
    process:signal "sigterm"
    assert.equal(143, process:wait().code)
  end)

  it("that should serve, and end instead, give their output in an error", function()
    local process <close> = shell.spawn { "echo", "bad setting" }
    assert.error_matches(function() process:await_ready(function() end) end, "bad setting")
  end)

  it("run Lua code and files", function()
    local folder <close> = files.temp_dir { ["a/b.lua"] = "io.write(...)" }
    assert.equal("x", shell.lua(folder:file "a/b.lua", { args = { "x" } }).stdout)
    assert.equal(3, shell.lua("os.exit(3)").code)
  end)
end)

describe("nginx", function()
  it("answers POST over HTTP/2 under its own authority", function()
    local web <close> = nginx.start({ ["/a/b"] = "{}" }, { tls = true })
    local url = web.url .. "/a/b"
    assert.equal("{}{}", curl("--cacert", web.ca_file, "--data", "x", url, url).stdout)
    assert.equal("HTTP/2.0", web:requests()[2].protocol)
    assert.equal(1, web:connections())
  end)
end)
