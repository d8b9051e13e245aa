local engines = require "spec.library.engines"
local files = require "spec.support.files"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

-- Debian files its Copas under Lua 5.1, though it runs on any.
local FIND_COPAS = 'package.path = package.path .. ";/usr/share/lua/5.1/?.lua"'

local function run(program, mock)
  local result = shell.lua(program, { env = { SEARXNG_URL = mock.url, LUA_INIT = FIND_COPAS } })
  assert.equal("", result.stderr)
  assert.equal(0, result.code)
  return result.stdout
end

describe("a host's event loop", function()
  for _, name in ipairs { "copas", "coroutines", "cqueues", "luv" } do
    it("runs the example for " .. name, function()
      local mock <close> =
        server.start { ["*"] = engines.reply("https://a.example/", { after_open = 2 }) }
      local output = run(("%s/docs/examples/%s.lua"):format(files.root, name), mock)
      assert.matches("lua coroutines\thttps://a.example/\n", output, 1, true)
      assert.matches("lua metatables\thttps://a.example/\n", output, 1, true)
      assert.equal(2, mock:max_open())
    end)
  end

  it("keeps its timer firing through a slow search and a cancel", function()
    local mock <close> = server.start { ["*"] = { hang = true } }
    -- The search ends only by the tenth tick, so a loop that stood still would see a timeout.
    assert.equal("cancelled\t10\n20\n", run([[
      local cqueues = require "cqueues"
      local engine <close> = assert(require("websearch").new { wait = cqueues.poll })
      local loop, ticks, task = cqueues.new(), 0, assert(engine:start "lua")
      loop:wrap(function() print(select(2, task:result()).kind, ticks) end)
      loop:wrap(function()
        while ticks < 20 do
          cqueues.sleep(ticks == 10 and 0.2 or 0.01)
          ticks = ticks + 1
          if ticks == 10 then task:cancel() end
        end
      end)
      assert(loop:loop())
      print(ticks)
    ]], mock))
  end)

  it("wakes each of 100 coroutines when its own search ends", function()
    local mock <close> = server.start {
      ["*"] = function(request)
        local number = tonumber(request.params.q)
        if number == 0 then return { hang = true } end
        return { delay = number % 10 * 0.02, json = { results = {} } }
      end,
    }
    -- A lost wake-up would sleep until the hanging search's deadline, which is past the
    -- time that the process is given.
    local output = run([[
      local cqueues = require "cqueues"
      local engine <close> = assert(require("websearch").new {
        wait = cqueues.poll,
        max_concurrent_requests = 101,
        defaults = { timeout_seconds = 120 },
        providers = { searxng = { max_concurrent_requests = 101 } },
      })
      local loop, count = cqueues.new(), 0
      assert(engine:start "0")
      for number = 1, 100 do
        loop:wrap(function()
          assert(engine:search(tostring(number)))
          count = count + 1
        end)
      end
      assert(loop:loop())
      print(count)
    ]], mock)
    assert.equal("100\n", output)
  end)

  it("wakes its waiters when the engine is closed under them", function()
    local mock <close> = server.start { ["*"] = { hang = true } }
    -- Their own deadline is past the time that the process is given.
    assert.equal("cancelled\ncancelled\n", run([[
      local cqueues = require "cqueues"
      local engine = assert(require("websearch").new { wait = cqueues.poll })
      local loop = cqueues.new()
      for _ = 1, 2 do
        loop:wrap(function()
          print(select(2, engine:search("a", { timeout_seconds = 120 })).kind)
        end)
      end
      loop:wrap(function()
        cqueues.sleep(0.1)
        engine:close()
      end)
      assert(loop:loop())
    ]], mock))
  end)

  it("survives an engine that lives and dies inside one of its coroutines", function()
    local mock <close> =
      server.start { ["*"] = engines.reply("https://a.example/", { delay = 0.02 }) }
    assert.equal("1\n1\n1\n", run([[
      local cqueues = require "cqueues"
      assert(cqueues.new():wrap(function()
        for _ = 1, 3 do
          local engine <close> = assert(require("websearch").new { wait = cqueues.poll })
          print(#assert(engine:search "lua").results)
        end
      end):loop())
    ]], mock))
  end)
end)
