local driver = require("websearch.redis").driver
local eventually = require "spec.support.eventually"
local native = require "native.redis"
local redis = require "spec.support.redis"

local LONG = 600

describe("workers on one Redis", function()
  local store, first, second, third

  -- A worker's commands run in order, so after any answer all its earlier ones have run.
  local function flush(worker) assert.equal("no", (worker:get "nothing")) end

  local function take(worker, ...)
    local status, _, slot = worker:acquire(...)
    return status == "yes" and slot
  end

  lazy_setup(function() store = redis.start() end)
  lazy_teardown(function() store:stop() end)

  before_each(function()
    store:call "FLUSHALL"
    first, second = native.open(driver, store.url), native.open(driver, store.url)
    third = native.open(driver, store.url)
  end)

  after_each(function()
    for _, worker in ipairs { first, second, third } do worker:close() end
  end)

  it("share a key's slots, and no other key's", function()
    local slot = assert(take(first, "key", 2, 0, LONG))
    assert.truthy(take(second, "key", 2, 0, LONG))
    assert.equal("no", (third:acquire("key", 2, 0, LONG)))
    assert.truthy(take(third, "other", 2, 0, LONG))
    first:release("key", slot)
    flush(first)
    assert.truthy(take(third, "key", 2, 0, LONG))
    assert.equal("", first:reports())
  end)

  it("get a slot back when its lease ends", function()
    assert.truthy(take(first, "key", 2, 0, LONG))
    assert.truthy(take(first, "key", 2, 0, 0.05))
    eventually(function() return take(second, "key", 2, 0, LONG) end)
    assert.equal("no", (second:acquire("key", 2, 0, LONG)))
  end)

  it("hold no slot for a question that they abandoned", function()
    first:acquire("key", 1, 0, LONG, true)
    flush(first)
    assert.truthy(take(second, "key", 1, 0, LONG))
  end)

  it("are given turns in the order in which they first asked", function()
    assert.truthy(take(first, "key", 9, 100, LONG))
    for _ = 1, 3 do
      assert.near(100, select(2, second:acquire("key", 9, 100, LONG)), 20)
      assert.near(200, select(2, third:acquire("key", 9, 100, LONG)), 20)
      assert.near(300, select(2, first:acquire("key", 9, 100, LONG)), 20)
    end
  end)

  it("are not held up for long by one that left the line", function()
    local slot = assert(take(first, "key", 1, 0, LONG))
    assert.equal("no", (second:acquire("key", 1, 0, LONG)))
    second:close()
    first:release("key", slot)
    eventually(function() return take(first, "key", 1, 0, LONG) end)
  end)

  it("count the pace from when a delayed request really left", function()
    assert.truthy(take(first, "key", 9, 100, LONG))
    first:postpone("key", 200)
    first:postpone("key", 5)
    flush(first)
    assert.near(200, select(2, second:acquire("key", 9, 100, LONG)), 20)
  end)

  it("share the longest rest", function()
    first:rest("key", "quota", 300)
    first:rest("key", "rate-limit", 5)
    flush(first)
    local status, seconds, kind = second:acquire("key", 1, 0, LONG)
    assert.same({ "resting", "quota" }, { status, kind })
    assert.near(300, seconds, 20)
  end)

  it("share entries of any bytes, even those put just before closing", function()
    local bytes = ("a b\0\r\n\255"):rep(500000)
    -- On a busy machine so large an entry can miss the time limit, so it is tried again.
    local status, seconds, found
    eventually(function()
      store:call "FLUSHALL"
      local writer <close> = native.open(driver, store.url)
      local reader <close> = native.open(driver, store.url)
      writer:get "nothing"
      writer:put("key", bytes, 300)
      writer:close()
      status, seconds, found = reader:get "key"
      return status == "yes"
    end)
    assert.near(300, seconds, 20)
    assert.is_true(found == bytes)
  end)

  it("leave out an entry too large to read back", function()
    first:put("key", ("x"):rep(8 << 20), 300)
    assert.equal("no", (first:get "key"))
  end)

  it("leave only keys that expire and are named by a digest", function()
    first:acquire("key", 1, 100, math.huge)
    first:acquire("key", 1, 100, LONG)
    first:rest("key", "rate-limit", math.huge)
    first:put("key", "entry", 300)
    flush(first)
    local names = store:call("KEYS", "*")
    assert.equal(6, #names)
    for _, name in ipairs(names) do
      assert.matches("^websearch:" .. ("%x"):rep(64) .. ":%l+$", name)
      assert.is_true(store:call("PTTL", name) > 0)
    end
  end)

  it("set no timer while nothing is asked", function()
    assert.is_true(first:is_idle())
    first:release("key", take(first, "key", 1, 0, LONG))
    eventually(function() return first:is_idle() end)
  end)
end)
