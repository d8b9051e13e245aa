local engines = require "spec.library.engines"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local websearch = require "websearch"

local ONE_HIT = engines.reply "https://a.example/"

local function start_hanging(engine, mock, callback)
  local before = mock:request_count()
  local task = assert(engine:start("lua", nil, callback))
  rig.step_until_sent(engine, mock, before + 1)
  return task
end

describe("a task", function()
  it("starts at once, and calls back from a later step", function()
    local mock <close> = server.start { ["*"] = ONE_HIT }
    local engine <close> = engines.over(mock)
    local calls = {}
    local task = assert(engine:start("lua", nil, function(...) calls[#calls + 1] = { ... } end))
    assert.is_false(task:done())
    assert.equal(0, engine:timeout())
    local response = assert(task:result())
    assert.is_true(task:done())
    assert.same({ { response } }, calls)
  end)

  it("can be cancelled, which ends its request and calls back once", function()
    local mock <close> = server.start { ["*"] = { hang = true } }
    local engine <close> = engines.over(mock)
    local kinds = {}
    local task = start_hanging(engine, mock, function(_, err) kinds[#kinds + 1] = err.kind end)
    task:cancel()
    task:cancel()
    assert.equal("cancelled", select(2, task:result()).kind)
    engine:step()
    rig.step_until(engine, function() return mock:requests()[1].aborted end)
    assert.same({ "cancelled" }, kinds)
    assert.is_nil(engine:timeout())
  end)

  it("is cancelled when the coroutine that waits for it is closed", function()
    local mock <close> = server.start { ["*"] = { hang = true } }
    local engine <close> = engines.over(mock, { wait = coroutine.yield })
    local waiter = coroutine.create(function() engine:search "lua" end)
    assert(coroutine.resume(waiter))
    rig.step_until_sent(engine, mock, 1)
    assert.equal(1, engine:stats().open_requests)
    assert(coroutine.close(waiter))
    assert.equal(0, engine:stats().open_requests)
  end)

  it("lets a callback's error out of step, and loses no other task to it", function()
    local mock <close> = server.start { ["*"] = ONE_HIT }
    local engine <close> = engines.over(mock)
    local first = assert(engine:start("a", nil, function() error "from the callback" end))
    local second = assert(engine:start "b")
    assert.error_matches(function() first:result() end, "from the callback")
    assert.equal(1, #assert(second:result()).results)
  end)

  it("keeps a callback's error from an unrelated search, for the next step or close", function()
    local mock <close> = server.start { ["*"] = ONE_HIT }
    local engine, tasks = engines.over(mock), {}
    for i = 1, 2 do tasks[i] = assert(engine:start("a", nil, function() error("broken", 0) end)) end
    repeat assert(engine:search "b") until tasks[1]:done() and tasks[2]:done()
    assert.has_error(function() engine:step() end, "broken")
    assert.has_error(function() engine:close() end, "broken")
    assert.equal("the engine is closed", select(2, engine:search "c").message)
  end)

  it("may search again from its callback", function()
    local mock <close> = server.start { ["*"] = ONE_HIT }
    local engine <close> = engines.over(mock)
    local inner
    assert(assert(engine:start("a", nil, function() inner = engine:search "b" end)):result())
    assert.equal(1, #inner.results)
  end)
end)

describe("an engine with work in flight", function()
  it("cancels it when closed, and refuses more", function()
    local mock <close> = server.start { ["*"] = { hang = true } }
    local engine, seen = engines.over(mock), nil
    local task = start_hanging(engine, mock, function(_, err) seen = err end)
    engine:close()
    engine:close()
    engine:step()
    assert.same({ "cancelled", "the engine was closed" }, { seen.kind, seen.message })
    assert.equal(seen, select(2, task:result()))
    assert.equal("the engine is closed", select(2, engine:search "lua").message)
  end)

  it("can be closed from a callback", function()
    local mock <close> = server.start { ["*"] = { ONE_HIT, { hang = true } } }
    local engine, kinds = engines.over(mock), {}
    local function note(_, err)
      kinds[#kinds + 1] = err and err.kind or "answered"
      engine:close()
    end
    for _ = 1, 3 do assert(engine:start("lua", nil, note)) end
    rig.step_until(engine, function() return #kinds > 0 end)
    assert.same({ "answered", "cancelled", "cancelled" }, kinds)
  end)

  it("can be collected, which ends its requests", function()
    local mock <close> = server.start { ["*"] = { hang = true } }
    start_hanging(engines.over(mock), mock)
    rig.step_until({ step = function() collectgarbage() end }, function()
      return mock:requests()[1].aborted
    end)
  end)

  it("goes on in both processes after a fork", function()
    local mock <close> =
      server.start { ["*"] = engines.reply("https://a.example/", { delay = 0.1 }) }
    local result = shell.lua([[
      local process = require "native.process"
      local engine = assert(require("websearch").new())
      assert(engine:search "warm")
      local task = assert(engine:start "parent")
      engine:step()
      local child = process.fork()
      if child == 0 then
        print("child", select(2, task:result()), #assert(engine:search "child").results)
        engine:close()
        collectgarbage()
        process.leave(0)
      end
      print("parent", process.wait(child), #assert(task:result()).results)
      assert(engine:search "again")
    ]], { env = { SEARXNG_URL = mock.url } })
    assert.equal("", result.stderr)
    assert.equal("child\tthe process forked\t1\nparent\t0\t1\n", result.stdout)
    assert.equal(4, mock:request_count())
    assert.equal(2, mock:connections())
  end)
end)

describe("an engine that is given ever new lists of providers", function()
  it("holds no more memory for them", function()
    local providers = {}
    for i = 1, 12 do providers["p" .. i] = { search = function() return { results = {} } end } end
    local engine <close> = assert(websearch.new { providers = providers })
    local function kilobytes_after(first, last)
      for number = first, last do
        local names = {}
        for i = 1, 12 do names[#names + 1] = number >> i - 1 & 1 == 1 and "p" .. i or nil end
        assert(engine:search("q", { providers = names }))
      end
      for _ = 1, 2 do collectgarbage() end
      return collectgarbage "count"
    end
    local before = kilobytes_after(1, 1023)
    assert.is_true(kilobytes_after(1024, 4095) - before < 500)
  end)
end)

describe("an engine in a host without standard input", function()
  it("opens and closes", function()
    local program = 'assert(require("websearch").new()):close() print "closed"'
    local options = shell.with_library({ env = { LD_PRELOAD = os.getenv "SPEC_PRELOAD" } })
    local argv = { "sh", "-c", 'exec "$0" -e "$1" <&-', shell.interpreter, program }
    local result = shell.run(argv, options)
    assert.same({ code = 0, stdout = "closed\n", stderr = "" }, result)
  end)
end)
