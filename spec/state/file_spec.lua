local files = require "spec.support.files"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local uv = require "luv"
local websearch = require "websearch"

describe("the state file", function()
  local folder, mock, path, events

  local function new_engine(config)
    local function log(event) events[#events + 1] = event.event:match "^state.*" end
    config = rig.with({ state = folder:file "new/ws", cache = {}, log = log }, config)
    return rig.engine({ mock.url }, config)
  end

  -- One search by an engine of its own, as a run of the command makes it.
  local function search(query, config)
    local engine <close> = new_engine(config)
    return engine:search(query)
  end

  local function overwrite(offset, bytes)
    local file <close> = assert(io.open(path, "r+b"))
    file:seek("set", offset)
    file:write(bytes)
  end

  before_each(function()
    folder, mock, events = files.temp_dir(), server.start { ["*"] = rig.hits "walrus" }, {}
    path = folder:file "new/ws/state"
  end)

  after_each(function()
    mock:stop()
    folder:remove()
  end)

  it("is used by the library only on request, and is then in the XDG state folder", function()
    local program = ([[
      local config = require("spec.routing.rig").config({ %q }, { state = arg[1] })
      assert(require("websearch").new(config):search "query")
    ]]):format(mock.url)
    local options = { env = { XDG_STATE_HOME = folder.path } }
    assert.equal(0, shell.lua((program:gsub("arg%[1%]", "nil")), options).code)
    assert.same({}, files.list(folder.path))
    assert.equal(0, shell.lua((program:gsub("arg%[1%]", "true")), options).code)
    assert.is_true(files.exists(folder:file "websearch/state"))
    local _, err = websearch.new { state = true, env = false }
    assert.matches("state needs a folder", err.message)
  end)

  it("is for its user alone, and shows no key, query or answer", function()
    local config = { first = { api_key = "secret-key" } }
    assert(search("private walrus", config))
    assert.equal("600\n700\n", shell.check { "stat", "-c", "%a", path, folder:file "new/ws" })
    for _, word in ipairs { "secret-key", "private", "walrus", "127.0.0.1" } do
      assert.is_nil((files.read(path):find(word, 1, true)))
    end
    uv.fs_chmod(path, tonumber("644", 8))
    assert.equal("walrus", assert(search("private walrus", config)).results[1].title)
    assert.equal(1, mock:request_count())
    assert.equal("600\n", shell.check { "stat", "-c", "%a", path })
  end)

  it("gives right answers, and then shares again, however it is damaged", function()
    math.randomseed(13)
    local results = assert(search "query").results
    for _ = 1, 40 do
      local size = uv.fs_stat(path).size
      -- The header, the first gate and the newest answer.
      local offsets = { math.random(0, 40), math.random(4096, 4160), size - math.random(80) }
      local offset = offsets[math.random(#offsets)]
      if math.random(4) == 1 then
        shell.check { "truncate", "-s", tostring(offset), path }
      else
        overwrite(offset, string.char(math.random(0, 255)):rep(math.random(16)))
      end
      assert.same(results, assert(search "query").results)
      assert(search("uncached", { cache = { ttl_seconds = 0 } }))
      assert.is_true(assert(search "query").metadata[1].cached)
    end
    assert.same({}, events)
  end)

  it("is made again when it is deleted under an open engine", function()
    local engine <close> = new_engine()
    assert(engine:search "before")
    assert(os.remove(path))
    assert(engine:search "after")
    assert.is_true(assert(search "after").metadata[1].cached)
  end)

  it("stays under 17 MiB, and keeps the newest answers", function()
    local hits = {}
    for i = 1, 10 do
      hits[i] = { url = "https://a.example/" .. i, full_content = ("word "):rep(9000) }
    end
    mock:route("*", { json = { results = hits } })
    folder:write("whole.lua", [[return {
      supports = { "include_full_content" },
      request = function() return { path = "/" } end,
      response = function(reply) return reply.json end,
    }]])
    local config = {
      first = { type = "whole" }, provider_path = { folder.path },
      defaults = { include_full_content = true, max_results = 10 },
    }
    for i = 1, 40 do assert(search("query " .. i, config)) end
    local size = uv.fs_stat(path).size
    assert.is_true(size > 16 << 20 and size < 17 << 20, size)
    assert.is_true(assert(search("query 40", config)).metadata[1].cached)
    assert.is_falsy(assert(search("query 1", config)).metadata[1].cached)
  end)

  it("drops its answers once they have all expired", function()
    assert(search("query", { cache = { ttl_seconds = 0.01 } }))
    local size = uv.fs_stat(path).size
    uv.sleep(20)
    assert(search("query", { cache = { ttl_seconds = 0 } }))
    assert.is_true(uv.fs_stat(path).size < size)
  end)

  for obstacle, place in pairs {
    ["a file in its folder's place"] = function() folder:write("new/ws", "") end,
    ["a folder in its place"] = function() folder:write("new/ws/state/file", "") end,
    ["a pipe in its place"] = function()
      folder:write("new/ws/other", "")
      shell.check { "mkfifo", path }
    end,
    ["a link in its place"] = function()
      folder:write("new/ws/other", "kept")
      uv.fs_symlink("other", path)
    end,
  } do
    it("is done without, and that is logged once, with " .. obstacle, function()
      place()
      local engine <close> = new_engine()
      for i = 1, 3 do assert(engine:search("query " .. i)) end
      assert.same({ "state-down" }, events)
    end)
  end

  it("is done without while a stopped process has it locked", function()
    assert(search "first")
    local locker <close> = shell.spawn_lua(([[
      require("native.process").lock(%q)
      io.write("locked\n"):flush()
      io.read()
    ]]):format(path))
    assert(locker:read_line())
    local engine <close> = new_engine()
    for i = 1, 3 do assert(engine:search("query " .. i)) end
    assert.same({ "state-down" }, events)
    locker:stop()
    assert(engine:search "last")
    assert.same({ "state-down", "state-up" }, events)
  end)

  it("does not end a process that may write only small files", function()
    local result = shell.lua(([[
      local pid = math.tointeger(require("luv").os_getpid())
      os.execute("unset LD_PRELOAD; prlimit --fsize=8192 --pid " .. pid)
      local engine = require("spec.routing.rig").engine({ %q }, { state = %q, cache = {} })
      print(engine:search("query").provider)
    ]]):format(mock.url, folder.path))
    assert.same({ code = 0, stdout = "first\n", stderr = "" }, result)
  end)
end)
