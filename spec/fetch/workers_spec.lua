local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local site = require "spec.fetch.site"
local uv = require "luv"

local ROUTES = {
  ["/small"] = site.html "Small",
  ["/large"] = site.html(("<p>Some <b>bold</b> words and <a href=x>a link</a>.</p>"):rep(30000)),
}
local LONG = { timeout_seconds = 120 }

-- The text of one file in /proc for each thread of this process, by the thread's id.
local function of_each_thread(name)
  local texts = {}
  for _, id in ipairs(files.list "/proc/self/task") do
    local file <close> = io.open(("/proc/self/task/%s/%s"):format(id, name))
    texts[id] = file and file:read "a"
  end
  return texts
end

-- The processor time, in nanoseconds, of the thread that steps and of the others begun since `old`.
local function processor_times(old)
  local main, workers = 0, 0
  for id, text in pairs(of_each_thread "schedstat") do
    if tonumber(id) == uv.os_getpid() then main = text:match "%d+" end
    if not old[id] then workers = workers + text:match "%d+" end
  end
  return main + 0, workers
end

describe("converting a page #threads", function()
  local mock, engine, old_threads

  -- Steps until a worker is well into a large page.
  local function start_large(count)
    local tasks, _, before = {}, processor_times(old_threads)
    for i = 1, count do tasks[i] = assert(engine:start_fetch(mock.url .. "/large", LONG)) end
    local function has_begun() return select(2, processor_times(old_threads)) > before + 2e6 end
    rig.step_until(engine, has_begun)
    return tasks
  end

  local function new_threads()
    local statuses = {}
    for id, text in pairs(of_each_thread "status") do
      if not old_threads[id] then statuses[#statuses + 1] = text end
    end
    return statuses
  end

  lazy_setup(function() mock = server.start(ROUTES) end)
  lazy_teardown(function() mock:stop() end)
  before_each(function() engine, old_threads = site.engine(), of_each_thread "stat" end)
  after_each(function() if engine then engine:close() end end)

  it("is done on a thread that starts on first need and takes no signal", function()
    engine:step()
    assert.same({}, new_threads())
    local before = processor_times(old_threads)
    assert.matches("bold", assert(engine:fetch(mock.url .. "/large", LONG)).markdown)
    local main, workers = processor_times(old_threads)
    assert.is_true(main - before < workers)
    -- All that can be blocked: not SIGKILL or SIGSTOP.
    assert.matches("SigBlk:%s+%x*7ffbf[ae]ff\n", new_threads()[1])
  end)

  it("can be cancelled while it is queued or running, and the engine goes on", function()
    for _, task in ipairs(start_large(6)) do
      task:cancel()
      local page, err = task:result()
      assert.is_true(page ~= nil or err.kind == "cancelled")
    end
    assert.equal("Small", assert(engine:fetch(mock.url .. "/small", LONG)).markdown)
    assert.equal(0, engine:stats().open_requests)
  end)

  for ending, finish in pairs {
    closed = function() engine:close() end,
    collected = function()
      engine = nil
      for _ = 1, 3 do collectgarbage() end
    end,
  } do
    it("leaves no thread behind an engine that is " .. ending .. " meanwhile", function()
      start_large(3)
      finish()
      eventually(function() return #new_threads() == 0 end)
    end)
  end

  it("goes on in the parent after a fork, while the child converts its own", function()
    local result = shell.lua(([[
      local process, url, long = require "native.process", %q, { timeout_seconds = 120 }
      local engine = require("websearch").new { fetch = { allow_private = { "127.0.0.1" } } }
      assert(engine:fetch(url .. "/small"))
      local large = engine:start_fetch(url .. "/large", long)
      assert(engine:fetch(url .. "/small"))
      local child = process.fork()
      if child == 0 then
        print(assert(engine:fetch(url .. "/small", long)).markdown)
        engine:close()
        process.leave(0)
      end
      print(process.wait(child), assert(large:result()).title)
    ]]):format(mock.url))
    assert.same({ code = 0, stdout = "Small\n0\tPage\n", stderr = "" }, result)
  end)
end)
