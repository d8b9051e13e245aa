local files = require "spec.support.files"
local shell = require "spec.support.shell"
local vault = require "spec.notes.vault"

local NOTES = {
  ["a.md"] = "walrus [[gone]] [[Straße]] [[lately]] [[never]]", ["b.md"] = "heron",
}

local function with_version(version, settings)
  local v = vault.new(NOTES, settings)
  files.mkdir(v.notes.index_path:match "^(.*)/")
  local sql = files.read(("%s/spec/notes/version_%d.sql"):format(files.root, version))
  shell.check({ "sqlite3", "-bail", v.notes.index_path }, { stdin = sql })
  return v
end

local function assert_history(v)
  local states = {}
  for _, link in ipairs(v.notes:neighbors("a").unresolved) do states[link.target] = link.state end
  assert.same({
    gone = "tombstone", ["Straße"] = "tombstone", lately = "tombstone", never = "dangling",
  }, states)
  assert.same({ b = "co_recalled 0.5" }, v:edges "a")
end

describe("an index of version 2", function()
  it("keeps its recalls, tombstones and text", function()
    local v <close> = with_version(2, { history = true })
    assert.equal(0, v.notes:index().indexed)
    assert_history(v)
    assert.same({ "b" }, v:matches "heron")
  end)
end)

describe("an index of version 1", function()
  it("keeps its recalls and tombstones, and has its text read again", function()
    local v <close> = with_version(1, { history = true })
    assert_history(v)
    assert.same({}, v:matches "outdated")
    local trace = v:search("heron", { trace = true }).trace
    assert.near(1 + 0.3 * math.log(3), trace[4].scores[1].score, 1e-9)
  end)

  it("has its old text erased from the file", function()
    local v <close> = with_version(1)
    assert.truthy(files.read(v.notes.index_path):find("outdated", 1, true))
    assert(v.notes:index())
    v.notes:close()
    assert.is_nil(files.read(v.notes.index_path):find("outdated", 1, true))
    assert.equal("", shell.check { "sqlite3", v.notes.index_path, ".tables old%" })
  end)

  it("keeps its recalls while history is off", function()
    local v <close> = with_version(1)
    assert.same({}, v:edges "a")
    v:reopen { history = true }
    assert_history(v)
  end)

  it("keeps both through a rebuild, and through damage to other tables", function()
    local v <close> = with_version(1, { history = true })
    assert(v.notes:index())
    assert.equal(2, v.notes:index({ rebuild = true }).indexed)
    assert_history(v)
    v.notes:close()
    shell.check { "sqlite3", v.notes.index_path, "UPDATE snapshot SET notes = 'damaged'" }
    v:reopen { history = true }
    assert.equal(2, v.notes:index().indexed)
    assert_history(v)
  end)
end)
