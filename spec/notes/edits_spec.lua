local shell = require "spec.support.shell"
local uv = require "luv"
local vault = require "spec.notes.vault"

local COUNT = 40

local function path_of(number) return ("part%d/note%d.md"):format(number % 3, number) end

local function random_note()
  local function other() return "note" .. math.random(COUNT + 3) end
  local function sometimes(line) return math.random(5) == 1 and line .. "\n" or "" end
  return "---\n" .. sometimes("supersedes: " .. other())
    .. sometimes("source_notes: [s" .. math.random(3) .. "]")
    .. sometimes("relations: [{ to: " .. other() .. ", type: refines }]")
    .. sometimes("relations: [{ to: note1, type: t" .. math.random(3) .. " }, { to: note1 }]")
    .. sometimes("updated: 2020-01-0" .. math.random(9)) .. sometimes "a: b: c" .. "---\n"
    .. sometimes("# Title " .. math.random(9)) .. ("common [[%s]] [[%s]] %s alias%d\n")
    :format(other(), other(), other(), math.random(3))
end

-- All that the notes answer. A tombstone is the one thing that depends on the index's past.
local function answers(notes)
  local schema, found = assert(notes:schema()), {}
  schema.edges.dangling, schema.edges.tombstone = schema.edges.dangling + schema.edges.tombstone, 0
  for number = 1, COUNT, 3 do found[number] = notes:related("note" .. number) end
  local search = notes:search("common edited", { max_results = 50, now = 1.6e9 })
  return { schema, found, search, notes:graph(), notes:insights() }
end

local function answers_from_nothing(v, round)
  local cache_dir = v.folder:file("cache" .. round)
  local notes <close> = assert(require("websearch.notes").open {
    path = v.path, cache_dir = cache_dir,
  })
  return answers(notes)
end

local function append(v, path, text)
  local file <close> = assert(io.open(v:file(path), "a"))
  assert(file:write(text))
end

describe("edited notes", function()
  local edits = {
    function(v, path) append(v, path, " edited") end,
    function(v, path) append(v, path, " [[nowhere" .. math.random(9) .. "]]") end,
    function(v, path) append(v, path, " [[note" .. math.random(COUNT) .. "]]") end,
    function(v, path) v:write(path, random_note()) end,
    function(v, path) uv.fs_utime(v:file(path), 0, 1.6e9 - math.random(1e7)) end,
    function(v, path) v:write(path, "---\naliases: alias" .. math.random(3) .. "\n---\n") end,
    function(v, path) os.remove(v:file(path)) end,
    function(v, path) os.rename(v:file(path), v:file(path_of(math.random(COUNT + 3)))) end,
    function(v, path) v:write((path:gsub("^part%d", "part0")), "a namesake") end,
    function(v, path) v:write((path:gsub("md$", "markdown")), "the same id") end,
    function(v, path) v:write(path .. ".md", "an id with an extension [[" .. path .. "]]") end,
  }

  it("give what a first index would, whichever process takes the edits in", function()
    math.randomseed(11)
    local contents = {}
    for number = 1, COUNT do contents[path_of(number)] = random_note() end
    local v <close> = vault.new(contents)
    local other <close> = v:open()
    for round = 1, 80 do
      for _ = 1, math.random(2) do
        local edit = edits[math.random(#edits)]
        edit(v, path_of(math.random(COUNT)))
      end
      if round % 4 == 0 then assert(other:refresh()) end
      local expected = answers_from_nothing(v, round)
      assert.same(expected, answers(v.notes))
      local from_snapshot <close> = v:open()
      assert.same(expected, answers(from_snapshot))
    end
  end)

  it("are all found, however many are edited between two searches", function()
    local contents = vault.many(600)
    local v <close> = vault.new(contents)
    for _ = 1, 2 do v:search "common" end
    for path in pairs(contents) do v:write(path, "walrus") end
    assert.same({}, v:matches "common")
  end)

  it("are dropped when a link or a folder takes their place", function()
    local v <close> = vault.new { ["a.md"] = "one", ["b.md"] = "one", ["c.md"] = "one" }
    for _ = 1, 2 do v:search "one" end
    assert(os.remove(v:file "a.md"))
    assert(uv.fs_symlink(v.folder:write("outside.md", "one"), v:file "a.md"))
    assert.same({ "b", "c" }, v:matches "one")
    v:write("c.md", "two")
    assert.matches("a%.md is a symbolic link", v:search("two").warnings[1])
    assert(os.remove(v:file "b.md"))
    v:write("b.md/d.md", "one")
    assert.same({ "b.md/d" }, v:matches "one")
  end)

  it("lose the warning about a link that they replace, whoever indexes them", function()
    local v <close> = vault.new { ["b.md"] = "one" }
    assert(uv.fs_symlink(v.folder:write("outside.md", "one"), v:file "a.md"))
    for _ = 1, 2 do assert.matches("symbolic link", v:search("one").warnings[1]) end
    assert(os.rename(v:write("a.tmp", "one"), v:file "a.md"))
    local other <close> = v:open()
    assert(other:refresh())
    assert.same({}, v:search("one").warnings)
  end)

  it("are found in a folder that was renamed", function()
    local v <close> = vault.new { ["x/a.md"] = "one", ["y/a.md"] = "one" }
    for _ = 1, 2 do v:search "one" end
    shell.check({ "sh", "-c", "mv x z && mv y x && mv z y" }, { cwd = v.path })
    v:search "one"
    v:write("x/a.md", "two")
    assert.same({ "x/a" }, v:matches "two")
  end)

  it("wait for one call after prepare, and no longer", function()
    local v <close> = vault.new({ ["a.md"] = "one" }, { watch = false })
    assert.is_true(v.notes:prepare())
    v:write("b.md", "one")
    assert.same({ "a" }, v:matches "one")
    assert.same({ "a", "b" }, v:matches "one")
  end)

  it("are looked for by a scan once another process has written to the index", function()
    local v <close> = vault.new { ["a.md"] = "first", ["b.md"] = "second" }
    local ours <close> = v:open()
    local other <close> = v:open()
    for _ = 1, 2 do assert(ours:refresh() and other:refresh()) end
    -- No watch sees an edit through this link.
    assert(uv.fs_link(v:file "a.md", v.folder:file "outside"))
    v.folder:write("outside", "unseen")
    append(v, "b.md", " edited")
    assert(other:refresh())
    assert.equal(1, #assert(ours:search "unseen").results)
  end)
end)
