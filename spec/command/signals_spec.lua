local engines = require "spec.library.engines"
local files = require "spec.support.files"
local scripting = require "spec.command.scripting"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("a signal", function()
  for name, number in pairs { sighup = 1, sigint = 2, sigterm = 15 } do
    it(("ends each command by itself: %s"):format(name), function()
      local mock <close> = server.start { ["*"] = { hang = true } }
      for i, case in ipairs {
        { { "lua" } },
        { { "fetch", "--allow-private", "127.0.0.1", mock.url } },
        { { "batch" }, "lua\n" },
        { { "mcp" }, scripting.CALL:format(1, 1) },
      } do
        local process <close> =
          shell.spawn_websearch(case[1], { env = { SEARXNG_URL = mock.url }, stdin = case[2] })
        process:read_line(0.01)
        mock:await_requests(i)
        process:signal(name)
        assert.equal("", process:wait().stdout)
        assert.equal(number, process.ending_signal)
      end
    end)
  end

  it("ends a command that is stuck in the user's own code", function()
    local mock <close> = server.start { ["*"] = { status = 500 } }
    local folder <close> = files.temp_dir {
      ["c.lua"] = [[provider = "searxng" fallback_providers = { "own" }
        providers.own.search = function() while true do end end]],
    }
    local options = { env = { SEARXNG_URL = mock.url }, cwd = folder.path }
    local process <close> = shell.spawn_websearch({ "-c", "c.lua", "q" }, options)
    mock:await_requests(1)
    process:read_line(0.2)
    process:signal "sigterm"
    assert.equal(143, process:wait().code)
  end)

  it("stays ignored under nohup", function()
    local reply = engines.reply("https://a.example/", { held = true })
    local mock <close> = server.start { ["*"] = reply }
    local process <close> =
      scripting.spawn_bash("trap '' HUP; websearch lua & read; kill -HUP $!; echo sent; wait $!",
        { env = { SEARXNG_URL = mock.url } })
    mock:await_requests(1)
    process:write "\n"
    assert.equal("sent", process:read_line())
    mock:release()
    assert.equal(0, process:wait().code)
  end)
end)
