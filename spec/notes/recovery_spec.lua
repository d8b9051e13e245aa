local files = require "spec.support.files"
local native = require "native.process"
local shell = require "spec.support.shell"
local uv = require "luv"
local vault = require "spec.notes.vault"

local COUNT, PAGE = 600, 8192
local MANY = vault.many(COUNT)

local OPEN = [[
  local notes = assert(require("websearch.notes").open {
    path = os.getenv "NOTES", cache_dir = os.getenv "CACHE",
  })
  print "started"
  io.stdout:flush()
]]

local function spawn(v, program)
  local env = { NOTES = v.path, CACHE = v.cache_dir }
  local process = shell.spawn_lua(OPEN .. program, { env = env })
  assert.equal("started", process:read_line())
  return process
end

-- All that an index answers, to compare with one that nothing happened to.
local function answers(v)
  local found = {}
  for i = 1, COUNT, 13 do found[i] = v:ranked("only" .. i, { now = 0 }) end
  return { found, v:ranked("common w17", { now = 0 }), v.notes:graph(), v.notes:insights() }
end

local function fresh_answers(v)
  v.notes:index { rebuild = true }
  return answers(v)
end

local function overwrite(path, offset, bytes)
  local file <close> = assert(io.open(path, "r+b"))
  assert(file:seek("set", offset))
  assert(file:write(bytes))
end

describe("an index", function()
  it("survives kill -9 at any point", function()
    local v <close> = vault.new(MANY)
    local report = v.notes:index()
    local expected = answers(v)
    local milliseconds = math.ceil(1000 * (report.text_seconds + report.graph_seconds))
    for twelfth = 0, 12 do
      v:reopen()
      local process <close> = spawn(v, "while true do notes:index { rebuild = true } end")
      uv.sleep(milliseconds * twelfth // 12)
      process:signal "sigkill"
      assert.equal(128 + 9, process:wait().code)
      assert.same(expected, answers(v))
    end
  end)

  it("keeps the work of a process that was killed", function()
    local v <close> = vault.new(MANY)
    local process <close> = spawn(v, [[
      local uv = require "luv"
      assert(require("websearch.notes").open {
        path = os.getenv "NOTES", cache_dir = os.getenv "CACHE",
        progress = function(done)
          if done == 0 then return end
          print(done)
          io.stdout:flush()
          uv.kill(uv.os_getpid(), "sigkill")
        end,
      }):index()
    ]])
    local done = tonumber(process:wait().stdout)
    local report = v.notes:index()
    assert.same({ done, COUNT - done }, { report.skipped, report.indexed })
  end)

  it("is built by several processes at once, each file by one of them", function()
    local v <close> = vault.new(MANY)
    local processes, indexed = {}, 0
    for i = 1, 3 do
      processes[i] = spawn(v, [[
        io.read()
        print(assert(notes:index()).indexed, assert(notes:search "only7").results[1].id)
      ]])
    end
    for _, process in ipairs(processes) do process:write "\n" end
    for _, process in ipairs(processes) do
      local result = process:wait()
      indexed = indexed + assert(result.stdout:match "^(%d+)\tpart0/note7\n$", result.stderr)
    end
    assert.equal(COUNT, indexed)
    assert.same(answers(v), fresh_answers(v))
  end)

  it("serves two processes that edit and search at once", function()
    local v <close> = vault.new(MANY)
    local program = [[
      for round = 1, 25 do
        local word = ("%sx%d"):format(name, round)
        local file = assert(io.open(("%s/%s.md"):format(os.getenv "NOTES", name), "w"))
        file:write(word, " [[note", round, "]", "]"):close()
        assert(assert(notes:search(word)).results[1].id == name)
        if round == 10 and name == "left" then assert(notes:index { rebuild = true }) end
      end
    ]]
    local left <close> = spawn(v, "local name = 'left' " .. program)
    local right <close> = spawn(v, "local name = 'right' " .. program)
    for _, process in ipairs { left, right } do
      assert.same({ code = 0, stdout = "", stderr = "" }, process:wait())
    end
    assert.same(answers(v), fresh_answers(v))
  end)

  for name, damage in pairs {
    ["it is no database"] = function(path) files.write(path, ("garbage "):rep(999)) end,
    ["it is empty"] = function(path) files.write(path, "") end,
    ["it is cut short"] = function(path) files.write(path, files.read(path):sub(1, 200000)) end,
    ["its schema is overwritten"] = function(path) overwrite(path, 100, ("\7"):rep(3000)) end,
    ["its later pages are zeroed"] = function(path)
      overwrite(path, 50 * PAGE, ("\0"):rep(#files.read(path) - 50 * PAGE))
    end,
    ["another version wrote it"] = function(path) overwrite(path, 60, string.pack(">I4", 999)) end,
    ["it has no version"] = function(path) overwrite(path, 60, string.pack(">I4", 0)) end,
    ["a later SQLite wrote it"] = function(path, v)
      overwrite(path, 18, "\3\2")
      -- Such a file can still be read, so it takes an edit to show the fault.
      v:write("part1/note1.md", MANY["part1/note1.md"])
    end,
  } do
    it("is rebuilt when " .. name, function()
      local v <close> = vault.new(MANY)
      local expected = answers(v)
      v:reopen()
      damage(v.notes.index_path, v)
      assert.equal(COUNT, assert(v.notes:index()).indexed)
      assert.same(expected, answers(v))
    end)
  end

  it("is rebuilt when a search is the first to meet the damage", function()
    local v <close> = vault.new(MANY)
    local expected = answers(v)
    v:reopen()
    local path = v.notes.index_path
    -- A note's body is only in the text table, which an update with nothing to do never reads.
    local body = files.read(path):find("common only14 ", 1, true)
    overwrite(path, body // PAGE * PAGE, ("\0"):rep(PAGE))
    assert.equal(0, v.notes:index().indexed)
    assert.matches("^common only14 ", v:search("only14").results[1].snippet)
    assert.same(expected, answers(v))
  end)

  it("returns no text that damage has changed", function()
    local v <close> = vault.new {
      ["a.md"] = "---\ntitle: Ledger\n---\n## Debts\nPay the walrus 1000 crowns. [[Missing]]",
    }
    local function shown() return { v:search("walrus").results, v.notes:neighbors "a" } end
    local expected = shown()
    for _, text in ipairs { "1000 crowns", "Ledger", "debts\n", "Missing\t" } do
      v.notes:close()
      local damaged, count = files.read(v.notes.index_path):gsub(text, "9" .. text:sub(2))
      assert.is_true(count > 0)
      files.write(v.notes.index_path, damaged)
      v:reopen()
      assert.same(expected, shown())
    end
  end)

  it("uses no cached insights or related notes that damage has changed", function()
    local v <close> = vault.new { ["a.md"] = "walrus [[b]]", ["b.md"] = "[[c]]", ["c.md"] = "" }
    local function shown() return { v:ranked "walrus", v.notes:insights() } end
    local expected = shown()
    shell.check { "sqlite3", v.notes.index_path, [[
      UPDATE insights SET findings = zeroblob(length(findings));
      UPDATE relatedness SET peers = zeroblob(length(peers))]] }
    assert.same(expected, shown())
  end)

  it("answers whatever bytes of its page headers are changed", function()
    local v <close> = vault.new(vault.many(20))
    v.notes:index()
    v.notes:close()
    local path = v.notes.index_path
    local intact = files.read(path)
    math.randomseed(5)
    for _ = 1, 60 do
      files.write(path, intact)
      for _ = 1, math.random(20) do
        local offset = math.random(0, #intact // PAGE - 1) * PAGE + math.random(0, 30)
        overwrite(path, offset, string.char(math.random(0, 255)))
      end
      v:reopen()
      assert(v.notes:search "common")
      assert(v.notes:insights())
      v.notes:close()
    end
  end)

  it("serves both sides of a fork, and the child takes none of the parent's events", function()
    local v <close> = vault.new { ["a.md"] = "one" }
    v.notes:index()
    assert.same({ "a" }, v:matches "one")
    v:write("b.md", "one")
    local function in_child()
      assert.same({ "a", "b" }, v:matches "one")
      v:write("c.md", "one")
      v.notes:close()
    end
    local child = native.fork()
    if child == 0 then native.leave(pcall(in_child) and 0 or 1) end
    assert.equal(0, native.wait(child))
    assert.same({ "a", "b", "c" }, v:matches "one")
    assert.same({ 0, 3 }, { v.notes:index().indexed, v.notes:index().skipped })
  end)

  it("goes on when the cache folder is emptied under it", function()
    local v <close> = vault.new { ["a.md"] = "one" }
    assert.same({ "a" }, v:matches "one")
    files.remove(v.cache_dir)
    v:write("b.md", "one")
    assert.same({ "a", "b" }, v:matches "one")
  end)
end)
