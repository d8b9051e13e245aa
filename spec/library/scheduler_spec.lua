local Scheduler = require "websearch.runtime.scheduler"
local uv = require "luv"

local function on_close(callback) return setmetatable({}, { __close = callback }) end
local function is_set(flag) return flag.is_set end

describe("the scheduler", function()
  local scheduler, seen
  local function note(word) seen[#seen + 1] = word end

  before_each(function() scheduler, seen = Scheduler.new(), {} end)

  it("runs coroutines in order, and a bare yield waits for the next step", function()
    for _, name in ipairs { "a", "b" } do
      scheduler:spawn(function()
        note(name)
        if name == "a" then coroutine.yield() end
        note(name:upper())
      end)
    end
    scheduler:step()
    assert.same({ "a", "b", "B" }, seen)
    assert.equal(0, scheduler:timeout())
    scheduler:step()
    assert.equal("A", seen[4])
    assert.is_nil(scheduler:timeout())
  end)

  it("wakes a coroutine that awaits only when it is notified and its condition holds", function()
    local flag = {}
    scheduler:spawn(function() note(scheduler:await(flag, is_set)) end)
    scheduler:step()
    scheduler:notify(flag)
    scheduler:step()
    flag.is_set = true
    scheduler:step()
    assert.same({}, seen)
    scheduler:notify(flag)
    scheduler:step()
    assert.same({ true }, seen)
  end)

  it("runs coroutines while its caller watches a descriptor", function()
    local pipe = uv.pipe()
    assert.is_false(scheduler:watch(pipe.read, "r", 0.01))
    scheduler:spawn(function()
      coroutine.yield(0.01)
      note(scheduler:watch(pipe.write, "w"))
      uv.fs_write(pipe.write, "x")
    end)
    assert.is_true(scheduler:watch(pipe.read, "r"))
    assert.same({ true }, seen)
    uv.fs_close(pipe.read)
    uv.fs_close(pipe.write)
  end)

  it("gives a call's results or error, and cancels one that is late", function()
    assert.same({ true, 1, 2 }, { scheduler:call(60, function(a) return a, a + 1 end, 1) })
    assert.has_error(function() scheduler:call(60, error, "broken", 0) end, "broken")
    assert.is_false(scheduler:call(0.05, function()
      local _ <close> = on_close(function() note "closed" end)
      coroutine.yield(60)
    end))
    assert.same({ "closed" }, seen)
    assert.is_nil(scheduler:timeout())
  end)

  it("lets a coroutine's error out of the step, and loses no other to it", function()
    scheduler:spawn(function() error("broken", 0) end)
    scheduler:spawn(function() note "ran" end)
    assert.has_error(function() scheduler:step() end, "broken")
    scheduler:step()
    assert.same({ "ran" }, seen)
  end)

  it("ends every coroutine when one of them closes it", function()
    for i = 1, 2 do
      scheduler:spawn(function()
        local _ <close> = on_close(function() note(i) end)
        if i == 2 then scheduler:close() end
        coroutine.yield(5)
        note "woke"
      end)
    end
    scheduler:step()
    assert.same({ 1, 2 }, seen)
    assert.is_nil(scheduler:timeout())
  end)
end)
