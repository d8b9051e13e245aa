local engines = require "spec.library.engines"
local files = require "spec.support.files"
local hosts = require "spec.client.hosts"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

-- Under a sanitizer the command needs a preload that Neovim must not have.
local WRAPPER = ("#!/bin/sh\nLD_PRELOAD=%s ASAN_OPTIONS=%s exec %s \"$@\"\n"):format(
  shell.quote { os.getenv "SPEC_PRELOAD" or "" },
  shell.quote { os.getenv "ASAN_OPTIONS" or "" },
  shell.quote { shell.build .. "/bin/websearch" }
)

local function as_https(url) return (url:gsub("^http", "https")) end

describe("the client in Neovim, with no url,", function()
  local folder

  local function run(code, mock, settings)
    local env = { PATH = folder.path .. ":" .. os.getenv "PATH", SEARXNG_URL = mock and mock.url }
    return hosts.neovim.run(code, settings, { env = env })
  end

  setup(function()
    folder = files.temp_dir {
      websearch = WRAPPER,
      ["config.lua"] = 'fetch = { allow_private = { "127.0.0.1" } }',
    }
    shell.check { "chmod", "+x", folder:file "websearch" }
  end)
  teardown(function() folder:remove() end)

  it("runs the example", function()
    local mock <close> = server.start { ["*"] = engines.reply "https://a.example/" }
    assert.equal("Title of https://a.example/ https://a.example/\n", run(([[
      dofile %q
      vim.cmd "Search cancelled"
      vim.cmd "Search lua coroutines"
      vim.wait(30000, function() return #vim.fn.getqflist() > 0 end, 10)
      print(vim.fn.getqflist()[1].text)
    ]]):format(files.root .. "/docs/examples/client/neovim.lua"), mock))
    assert.equal("lua coroutines", table.remove(mock:requests()).params.q)
  end)

  it("fetches, with the config file that `command` names", function()
    local mock <close> = server.start {
      ["/page"] = { headers = { ["Content-Type"] = "text/plain" }, body = "Tides rise twice." },
    }
    assert.equal("config\nTides true\n", run(([[
      local url = %q
      print(kind_of(new():fetch(url)))
      local client = new { command = { "websearch", "-c", %q } }
      local page = assert(client:fetch(url, { max_chars = 6 }))
      print(vim.trim(page.markdown), page.truncated)
    ]]):format(mock.url .. "/page", folder:file "config.lua")))
  end)

  it("gives the library's errors", function()
    local mock <close> = server.start { ["*"] = { status = 500 } }
    assert.equal("provider 500 searxng\nconfig\n", run([[
      local _, err = new():search "lua"
      print(err.kind, err.status, err.attempts[1].provider)
      print(kind_of(new():search("lua", { max_result = 1 })))
    ]], mock))
  end)

  it("says when the command is absent or is another program", function()
    assert.matches("^cannot run /absent: it is not installed.*\nthe command gave no JSON", run [[
      print(select(2, new { command = { "/absent" } }:search "lua"))
      print(select(2, new { command = { "false" } }:search(("a"):rep(1e6))))
    ]])
  end)

  it("says when a request for an https url is too long for curl", function()
    local code = 'print(select(2, new { url = %q }:search(("a"):rep(11e6))))'
    assert.matches("too long for curl", run(code:format(as_https(server.closed_url()))))
  end)

  it("does not take a key for a reason to search without the gateway", function()
    local code = 'print(select(2, require("websearch.client").new { key = "k" }))'
    assert.matches("^url is missing", run(code))
  end)

  it("keeps the query and the key out of the list of processes, and ends them on close", function()
    local silent = assert(require("socket").bind("127.0.0.1", 0))
    finally(function() silent:close() end)
    local mock <close> = server.start { ["*"] = { hang = true } }
    local output = run(([[
      local clients = { new(), new { url = %q, key = "secret" } }
      for _, client in ipairs(clients) do client:start("secret", nil, function() end) end
      local pid = vim.fn.getpid()
      local children = io.open(("/proc/%%d/task/%%d/children"):format(pid, pid)):read "*a"
      for child in children:gmatch "%%d+" do
        local function arguments() return io.open("/proc/" .. child .. "/cmdline"):read "*a" end
        vim.wait(30000, function() return arguments() ~= "" end, 1)
        print((arguments():gsub("%%z", " ")))
      end
      for _, client in ipairs(clients) do client:close() end
      local function is_childless()
        return not io.open(("/proc/%%d/task/%%d/children"):format(pid, pid)):read "*l"
      end
      assert(vim.wait(30000, is_childless, 10))
    ]]):format("https://127.0.0.1:" .. select(2, silent:getsockname())), mock)
    assert.matches("websearch search --json --stdin", output, 1, true)
    assert.matches("curl --disable", output, 1, true)
    assert.not_matches("secret", output)
  end)
end)
