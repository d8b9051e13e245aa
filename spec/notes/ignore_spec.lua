local shell = require "spec.support.shell"
local vault = require "spec.notes.vault"

local PATHS = { "a", "Archive/b", "x/Archive/c", "x/d.draft", "x/y/e", "x/y/f 2020" }

local function vault_with(lists, settings)
  for _, path in ipairs(PATHS) do lists[path .. ".md"] = "kiln" end
  return vault.new(lists, settings)
end

local function left_out(v)
  local found, missing = {}, {}
  for _, id in ipairs(v:matches "kiln") do found[id] = true end
  for _, path in ipairs(PATHS) do missing[#missing + 1] = not found[path] and path or nil end
  return missing
end

describe("ignore lists", function()
  for lines, expected in pairs {
    ["Archive/"] = { "Archive/b", "x/Archive/c" },
    ["\u{FEFF}/Archive \r\n# x\r\n\r\n"] = { "Archive/b" },
    ["*.draft.md\na.md/"] = { "x/d.draft" },
    ["x/*.md"] = { "x/d.draft" },
    ["**/y/[a-e].md\nx/**/c.md"] = { "x/Archive/c", "x/y/e" },
    ["x/y/**\n!e.md"] = { "x/y/f 2020" },
    ["*\n!*/\n!?.md"] = { "x/d.draft", "x/y/f 2020" },
  } do
    it("follow the .gitignore " .. ("%q"):format(lines):gsub("%c", "n"), function()
      local v <close> = vault_with { [".gitignore"] = lines }
      assert.same(expected, left_out(v))
    end)
  end

  it("follow Obsidian's excluded files, and name a filter that cannot be used", function()
    local v <close> = vault_with {
      [".obsidian/app.json"] =
        '{ "a": 1,\n\t"userIgnoreFilters": [ "archive/", "/\\\\d{4}/", "/(/" ] }',
    }
    assert.same({ "Archive/b", "x/y/f 2020" }, left_out(v))
    assert.matches("app%.json has a filter .*: /%(/$", v:search("kiln").warnings[1])
  end)

  it("yield to a deeper list, and all of them to the setting", function()
    local v <close> = vault_with({ [".gitignore"] = "Archive\ne.md", ["x/.ignore"] = "!/Archive" },
      { ignore = { "!e.md", "/a.md" } })
    assert.same({ "a", "Archive/b" }, left_out(v))
  end)

  it("are not passed over by a process that is short of descriptors", function()
    local v <close> = vault.new { ["x/.ignore"] = "b.md", ["a.md"] = "kiln", ["x/b.md"] = "kiln" }
    local result = shell.lua([[
      local uv = require "luv"
      local notes = assert(require("websearch.notes").open {
        path = os.getenv "NOTES", cache_dir = os.getenv "CACHE", watch = false,
      })
      assert(notes:search "kiln")
      os.execute(("unset LD_PRELOAD; prlimit --pid %d --nofile=64"):format(uv.os_getpid()))
      local held = {}
      for file in function() return io.open "/dev/null" end do held[#held + 1] = file end
      for _ = 1, 3 do
        table.remove(held):close()
        local response, err = notes:search "kiln"
        print(response and #response.results or err.message:match "[^:]*$")
      end
      for _, file in ipairs(held) do file:close() end
    ]], { env = { NOTES = v.path, CACHE = v.cache_dir } })
    assert.equal((" Too many open files\n"):rep(2) .. "1\n", result.stdout)
  end)

  it("take effect in the next search, and leave no tombstone", function()
    local v <close> = vault_with { ["from.md"] = "[[b]]" }
    local function after_writing(name, text)
      for _ = 1, 2 do v:search "kiln" end
      v:write(name, text)
      return left_out(v)
    end
    assert.same({ "x/y/e" }, after_writing("x/y/.gitignore", "e.md"))
    assert.same({ "x/y/e" }, after_writing("x/y/e.md", "kiln, edited"))
    assert.same({}, after_writing("x/y/.gitignore", ""))
    assert.same({ "Archive/b" },
      after_writing(".obsidian/app.json", '{"userIgnoreFilters":["Archive/"]}'))
    assert.equal("dangling", v.notes:neighbors("from").unresolved[1].state)
    assert.same({}, after_writing(".obsidian/app.json", "{}"))
  end)

  it("hold for one user of an index whatever another leaves out", function()
    local v <close> = vault_with({}, { ignore = "x" })
    local other <close> = v:open()
    for _ = 1, 3 do
      assert.same({ "Archive/b", "a" }, v:matches "kiln")
      assert.equal(#PATHS, #other:search("kiln", { max_results = 9 }).results)
    end
  end)

  it("say so when they leave nothing", function()
    local v <close> = vault_with { [".gitignore"] = "*" }
    assert.matches("no notes but those that ignore lists exclude", v:search("kiln").warnings[1])
  end)
end)
