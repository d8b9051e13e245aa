local files = require "spec.support.files"
local shell = require "spec.support.shell"

describe("an optional module", function()
  local OPEN_NOTES = [[
    local notes = require "websearch.notes"
    package.cpath = %q
    print(select(2, notes.open { path = "." }))]]

  local function error_with(modules)
    local folder <close> = files.temp_dir(modules)
    return shell.lua(OPEN_NOTES:format(folder:file "?.so")).stdout
  end

  it("that was not built says what to install", function()
    assert.matches("install libsqlite3%-dev", error_with {})
  end)

  it("that cannot be loaded gives the loader's reason", function()
    local message = error_with { ["websearch/notes/core.so"] = "not a library" }
    assert.matches("^error loading module 'websearch.notes.core'", message)
  end)
end)
