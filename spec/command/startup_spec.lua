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

  it("does not come after the core has been loaded", function()
    local program = 'require "websearch.cli" print(package.loaded["websearch.core"])'
    assert.equal("nil\n", shell.lua(program).stdout)
  end)
end)
