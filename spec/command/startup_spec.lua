local files = require "spec.support.files"
local shell = require "spec.support.shell"

describe("preloading the command's modules", function()
  local function run(modules, program)
    local folder <close> = files.temp_dir(modules)
    local start = [[
      package.path = %q .. package.path
      require("websearch.cli.preload").modules { "websearch.first" }
    ]]
    return shell.lua(start:format(folder.path .. "/?.lua;") .. program .. [[
      io.stdout:flush()
      require("websearch.cli.process").exit(0)
    ]]).stdout
  end

  it("compiles what a module requires, and runs each only when it is required", function()
    assert.equal("function\nsecond\nfirst\twebsearch.first\tfirst.lua\n", run({
      ["websearch/first.lua"] = [[
        local _ = require "websearch.second"
        local name, path = ...
        print("first", name, path:match "[^/]*$")
      ]],
      ["websearch/second.lua"] = 'print "second"',
    }, [[
      print(type(package.preload["websearch.second"]))
      require "websearch.first"
    ]]))
  end)

  it("leaves a broken module for require to report", function()
    local output = run({ ["websearch/first.lua"] = "\nnot Lua" },
      'print(pcall(require, "websearch.first"))')
    assert.matches("^false.*first%.lua:2:", output)
  end)

  it("lets Ctrl-C end the run by its signal", function()
    local process <close> = shell.spawn_lua [[
      require("websearch.cli.preload").modules {}
      print "started"
      while true do end
    ]]
    assert.equal("started", process:read_line())
    process:signal "sigint"
    assert.same({ code = 128 + 2, stdout = "", stderr = "" }, process:wait())
  end)

  it("has its thread end before the interpreter exits with an error", function()
    -- Lua runs finalizers in the reverse order of their making, so this one runs last.
    local result = shell.lua [[
      LAST = setmetatable({}, { __gc = function()
        local maps <close> = io.open "/proc/self/maps"
        print(not maps or maps:read("a"):find "/websearch/core%.so" ~= nil)
      end })
      local path = package.searchpath("websearch.core", package.cpath)
      require("websearch.cli.process").load_core_in_background(path, true)
      error "a module is missing"
    ]]
    assert.same({ 1, "true\n" }, { result.code, result.stdout })
  end)

  it("does not come after the core has been loaded", function()
    local program = 'require "websearch.cli" print(package.loaded["websearch.core"])'
    assert.equal("nil\n", shell.lua(program).stdout)
  end)
end)
