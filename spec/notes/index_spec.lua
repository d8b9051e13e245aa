local files = require "spec.support.files"
local shell = require "spec.support.shell"
local uv = require "luv"
local vault = require "spec.notes.vault"

local function counts(report)
  return { indexed = report.indexed, skipped = report.skipped, pruned = report.pruned }
end

describe("the first search of a process #threads", function()
  it("shows the links that have changed since the graph was saved", function()
    local v <close> = vault.new { ["a.md"] = "one", ["b.md"] = "two" }
    assert(v.notes:index())
    v.notes:close()
    v:write("c.md", "three [[b]]")
    v:reopen()
    assert.same({ "c", "b" }, v:ranked "three")
  end)

  it("does without a saved graph whose pages are from two saves", function()
    local v <close> = vault.new(vault.many(600))
    assert(v.notes:index())
    local function sql(statements) shell.check { "sqlite3", v.notes.index_path, statements } end
    sql "CREATE TABLE earlier AS SELECT * FROM snapshot WHERE page = 0"
    v:write("a.md", "[[note7]]")
    v:reopen()
    local expected = assert(v.notes:graph())
    sql "REPLACE INTO snapshot SELECT * FROM earlier"
    v:reopen()
    assert.equal(expected, v.notes:graph())
  end)

  it("sees that two folders have swapped names, which changes no file", function()
    local v <close> = vault.new { ["x/a.md"] = "one", ["y/a.md"] = "two" }
    uv.sleep(60) -- A file that has only just changed is read again by the next scan.
    assert(v.notes:index())
    shell.check({ "sh", "-c", "mv x z && mv y x && mv z y" }, { cwd = v.path })
    v:reopen()
    assert.same({ "y/a" }, v:matches "one")
  end)

  it("writes nothing when no note has changed", function()
    local v <close> = vault.new { ["a.md"] = "one [[b]]", ["b.md"] = "two" }
    uv.sleep(60) -- A file that has only just changed is read again by the next scan.
    assert(v.notes:index())
    local path = v.notes.index_path
    v.notes:close()
    local before = files.read(path)
    v:reopen()
    assert.same({ "a", "b" }, v:ranked "one")
    v.notes:close()
    assert.is_true(before == files.read(path))
  end)
end)

for _, watch in ipairs { true, false } do
  describe("an index that " .. (watch and "watches" or "scans"), function()
    it("shows edits, renames and deletions in the next search", function()
      local v <close> = vault.new({ ["a.md"] = "one" }, { watch = watch })
      assert.same({ "a" }, v:matches "one")
      for _, word in ipairs { "two", "six", "ten" } do
        v:write("a.md", word)
        assert.same({ "a" }, v:matches(word))
      end
      assert.same({}, v:matches "one two six")
      v:write("x/y/b.md", "ten")
      assert.same({ "a", "x/y/b" }, v:matches "ten")
      assert(os.rename(v:file "x", v:file "z"))
      assert.same({ "a", "z/y/b" }, v:matches "ten")
      v:write("z/y/.draft", "new")
      assert(os.rename(v:file "z/y/.draft", v:file "z/y/b.md"))
      assert.same({ "z/y/b" }, v:matches "new")
      assert(os.remove(v:file "a.md"))
      assert.same({}, v:matches "ten")
    end)

    it("sees an edit that keeps the size and time, and one through a hard link", function()
      local v <close> = vault.new({ ["a.md"] = "one" }, { watch = watch })
      assert(uv.fs_link(v:file "a.md", v.folder:file "elsewhere"))
      uv.fs_utime(v:file "a.md", 1e9, 1e9)
      uv.sleep(60)
      v.notes:index()
      assert.same({ "a" }, v:matches "one")
      v.folder:write("elsewhere", "two")
      uv.fs_utime(v:file "a.md", 1e9, 1e9)
      assert.same({ "a" }, v:matches "two")
    end)

    it("follows a path that is a link to wherever it points now", function()
      local v <close> = vault.new { ["old/a.md"] = "one", ["new/b.md"] = "one" }
      local top = v.path
      v.path = top .. "-link"
      assert(uv.fs_symlink(top .. "/old", v.path))
      v:reopen { watch = watch }
      for _ = 1, 3 do assert.same({ "a" }, v:matches "one") end
      assert(os.remove(v.path) and uv.fs_symlink(top .. "/new", v.path))
      assert.same({ "b" }, v:matches "one")
      assert.matches("/new/b%.md$", v:search("one").results[1].url)
    end)

    it("fails while the folder is away, and loses nothing", function()
      local v <close> = vault.new({ ["a.md"] = "one" }, { watch = watch })
      v.notes:index()
      assert.same({ "a" }, v:matches "one")
      assert(os.rename(v.path, v.path .. "-away"))
      assert.matches("cannot read the notes folder", select(2, v.notes:search "one").message)
      assert(os.rename(v.path .. "-away", v.path))
      assert.same({ indexed = 0, skipped = 1, pruned = 0 }, counts(v.notes:index()))
    end)
  end)
end

describe("the index", function()
  it("indexes only what changed, from one run to the next", function()
    local v <close> = vault.new { ["a.md"] = "a", ["b.md"] = "b", ["c.md"] = "c", ["d.md"] = "d" }
    assert.same({ indexed = 4, skipped = 0, pruned = 0 }, counts(v.notes:index()))
    v:reopen()
    v:write("a.md", "changed")
    v:write("b.md", "b")
    os.remove(v:file "c.md")
    assert.same({ indexed = 1, skipped = 2, pruned = 1 }, counts(v.notes:index()))
    assert.same({ indexed = 3, skipped = 0, pruned = 0 }, counts(v.notes:index { rebuild = true }))
    assert.same({ "a.md", "b.md", "d.md" }, files.list(v.path))
  end)

  it("is in the XDG cache folder, for its user alone, whatever the umask", function()
    local v <close> = vault.new { ["a.md"] = "a" }
    files.mkdir(v.cache_dir .. "/websearch/notes-index")
    local result = shell.lua([[
      local notes = assert(require("websearch.notes").open { path = os.getenv "NOTES" })
      assert(notes:search "a")
      os.execute 'unset LD_PRELOAD; cd "$XDG_CACHE_HOME/websearch" && stat -c %a . */ */* | xargs'
    ]], { env = { NOTES = v.path, XDG_CACHE_HOME = v.cache_dir } })
    assert.equal("755 700 600 600 600\n", result.stdout)
  end)

  it("names the packages to install when its C module is missing", function()
    local result = shell.lua([[
      require "websearch.core"
      package.cpath = ""
      print(select(2, require("websearch.notes").open { path = "." }))
    ]])
    assert.matches("libsqlite3%-dev and libyaml%-dev", result.stdout)
  end)

  describe("in slices", function()
    local many = vault.many(1500)

    local function searching(notes, query)
      return coroutine.create(function() return notes:search(query) end)
    end

    it("reports progress, and keeps it when a search is dropped", function()
      local reported = {}
      local v <close> = vault.new(many, {
        wait = coroutine.yield,
        progress = function(done, total) reported[#reported + 1] = { done, total } end,
      })
      local search = searching(v.notes, "only7")
      repeat assert(coroutine.resume(search)) until #reported == 3
      assert(coroutine.close(search))
      assert.is_true(reported[1][1] < reported[3][1] and reported[3][2] == 1500)
      v:reopen()
      local done = reported[3][1]
      assert.same({ indexed = 1500 - done, skipped = done, pruned = 0 }, counts(v.notes:index()))
    end)

    it("gives a search that joins an update the edits made before it", function()
      local indexing = false
      local v <close> = vault.new(many, {
        wait = coroutine.yield, progress = function() indexing = true end,
      })
      local first = searching(v.notes, "only7")
      repeat assert(coroutine.resume(first)) until indexing
      v:write("late.md", "walrus")
      local searches, answers = { first, searching(v.notes, "walrus") }, {}
      repeat
        for i, search in ipairs(searches) do
          if not answers[i] then
            local _, answer = assert(coroutine.resume(search))
            answers[i] = coroutine.status(search) == "dead" and assert(answer).results[1].id or nil
          end
        end
      until answers[1] and answers[2]
      assert.same({ "part0/note7", "late" }, answers)
    end)

    it("cancels a search when the notes are closed under it", function()
      local v <close> = vault.new(many, { wait = coroutine.yield })
      local search = searching(v.notes, "only7")
      assert(coroutine.resume(search))
      v.notes:close()
      assert.equal("cancelled", select(3, coroutine.resume(search)).kind)
    end)
  end)
end)
