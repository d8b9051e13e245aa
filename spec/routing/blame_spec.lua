local clock = require "spec.support.clock"
local files = require "spec.support.files"
local nginx = require "spec.support.nginx"
local rig = require "spec.routing.rig"

local SHORT = { timeout_seconds = 1 }

local function healthy(engine, name) return engine:stats().providers[name].healthy end

describe("a host that steps too late", function()
  local function miss_deadline(chain, before_it)
    local tasks = {}
    for i, query in ipairs(rig.queries(4)) do tasks[i] = chain.engine:start(query, SHORT) end
    if before_it then before_it() end
    chain.clock:advance(1.2)
    for _, task in ipairs(tasks) do
      assert.equal("first:timeout", rig.trail(rig.failure(task:result())))
    end
    assert.same({ true, true }, { healthy(chain.engine, "first"), healthy(chain.engine, "second") })
    assert.equal(0, chain.second:connections())
  end

  it("for replies that came in time gets timeouts that blame nobody", function()
    local chain <close> = rig.timed_chain { rig.HELD, rig.ANSWER }
    miss_deadline(chain, function()
      rig.step_until_sent(chain.engine, chain.first, 4)
      chain.first:release()
    end)
  end)

  it("sends nothing after the deadline", function()
    local chain <close> = rig.timed_chain { rig.ANSWER, rig.ANSWER }
    miss_deadline(chain)
    assert.equal(0, chain.first:request_count())
  end)

  it("sends nothing on a connection that became ready meanwhile", function()
    local web <close> = nginx.start({ ["/search"] = "{}" }, { tls = true })
    local engine <close> = rig.engine({ web.url }, { first = { ca_file = web.ca_file } })
    local time <close> = clock.stop()
    web.process:signal "sigstop"
    local task = engine:start("lua", SHORT)
    rig.step_for(engine, 0.1)
    web.process:signal "sigcont"
    -- The first ping may be answered before the handshake, but not the second.
    assert(web:ping() and web:ping())
    time:advance(1.2)
    assert.equal("timeout", rig.failure(rig.result(engine, task)).kind)
    assert.same({}, web:requests())
  end)
end)

describe("more searches than fit in their deadline", function()
  it("leave the provider healthy", function()
    local hits = ('{"url":"https://a.example/"},'):rep(100):sub(1, -2)
    local web <close> = nginx.start { ["/search"] = ('{"results":[%s]}'):format(hits) }
    local demotions = 0
    local engine <close> = rig.engine({ web.url }, {
      first = { max_concurrent_requests = 64 },
      log = function(event) demotions = demotions + (event.event == "demoted" and 1 or 0) end,
    })
    local tally = rig.tally(rig.together(engine, rig.queries(20000), { timeout_seconds = 1 }))
    assert.same({ 20000, 0 }, { (tally.first or 0) + (tally.timeout or 0), demotions })
  end)
end)

describe("a primary that never answers", function()
  local time

  before_each(function() time = clock.stop() end)
  after_each(function() local _ <close> = time end)

  -- Once `is_asked()`, 20 ms pass, which is the hedge_ms of these specs.
  local function hedged(engine, is_asked, query, options)
    local task = assert(engine:start(query or "lua", options))
    rig.step_until(engine, is_asked)
    time:advance(0.02)
    return assert(rig.result(engine, task))
  end

  local function demote(chain)
    for count = 1, 3 do
      local function is_asked() return chain.first:request_count() == count end
      assert.equal("first:cancelled second:ok", rig.trail(hedged(chain.engine, is_asked)))
    end
  end

  it("is demoted after three lost hedges", function()
    local chain <close> = rig.chain({ rig.HANG, rig.ANSWER }, { hedge_ms = 20 })
    demote(chain)
    assert.equal("second:ok", rig.trail(assert(chain.engine:search "lua")))
    assert.same({ false, 3 }, { healthy(chain.engine, "first"), chain.first:request_count() })
  end)

  it("is demoted after three timeouts", function()
    local chain <close> = rig.timed_chain { rig.HANG }
    chain:run(rig.together, rig.queries(3))
    assert.is_false(healthy(chain.engine, "first"))
  end)

  it("is told apart from a fallback that joined late and lost", function()
    local chain <close> = rig.chain({ rig.HELD, rig.HANG }, { hedge_ms = 20 })
    for count = 1, 4 do
      local task = chain.engine:start "lua"
      rig.step_until_sent(chain.engine, chain.first, count)
      time:advance(0.02)
      rig.step_until_sent(chain.engine, chain.second, count)
      chain.first:release()
      assert.equal("first:ok second:cancelled", rig.trail(assert(rig.result(chain.engine, task))))
    end
    assert.same({ true, true }, { healthy(chain.engine, "first"), healthy(chain.engine, "second") })
  end)

  it("is probed once, after a search has its answer, and restored by a late reply", function()
    local chain <close> = rig.chain({ rig.HANG, rig.ANSWER }, { hedge_ms = 20 })
    local stuck <close> = rig.chain({ rig.HANG, rig.ANSWER }, {
      hedge_ms = 20, max_concurrent_requests = 2,
    })
    demote(chain)
    demote(stuck)
    time:advance(10)
    chain.first:route("*", rig.HELD)
    for _ = 1, 2 do
      assert.equal("second:ok", rig.trail(assert(stuck.engine:search "lua")))
      assert.equal("second:ok", rig.trail(assert(chain.engine:search("lua", SHORT))))
    end
    rig.step_until_sent(chain.engine, chain.first, 4)
    time:advance(1.2)
    chain.first:release()
    rig.step_until(chain.engine, function() return healthy(chain.engine, "first") end)
    assert.equal(4, chain.first:request_count())

    -- The other probe still hangs, and gives way when a search needs its slot.
    assert.equal(1, stuck.engine:stats().open_requests)
    stuck.second:route("*", { rig.HANG, rig.ANSWER })
    local asked = stuck.second:request_count()
    local _ <close> = stuck.engine:start("lua", { provider = "second" })
    rig.step_until_sent(stuck.engine, stuck.second, asked + 1)
    assert.equal("second:ok", rig.trail(assert(stuck.engine:search("lua", SHORT))))
  end)

  it("is probed with one plain request, which gives its slot up to a search", function()
    local chain <close> = rig.chain({ rig.HANG, rig.ANSWER }, {
      hedge_ms = 20, first = { type = "brave", api_key = "key", requests_per_second = math.huge },
    })
    demote(chain)
    time:advance(10)
    assert(chain.engine:search("other", { page = 4 }))
    rig.step_until_sent(chain.engine, chain.first, 4)
    assert.is_nil(chain.first:requests()[4].params.offset)
    chain.first:route("*", { json = { type = "search" } })
    local task = chain.engine:start("lua", { provider = "first" })
    rig.step_until(chain.engine, function() return healthy(chain.engine, "first") end)
    assert.equal("first:ok", rig.trail(assert(task:result())))
  end)

  it("is told apart from one that lost while it read its way to a later page", function()
    local stalled = 0
    local function first(search)
      if search.token then
        stalled = stalled + 1
        coroutine.yield(60)
      end
      return rig.with(rig.ANSWER.json, { more = "token" })
    end
    local engine <close> = assert(require("websearch").new {
      provider = "first", fallback_providers = { "second" }, hedge_ms = 20,
      providers = {
        first = { search = first, paging = { by = "token" } },
        second = { search = function() return rig.ANSWER.json end },
      },
    })
    for count, query in ipairs(rig.queries(3)) do
      local function is_asked() return stalled == count end
      assert.equal("second", hedged(engine, is_asked, query, { page = 2 }).provider)
    end
    assert.is_true(healthy(engine, "first"))
  end)

  it("may be an in-process one, whose probe gives a trace after its search has ended", function()
    local is_silent, asked = true, 0
    local function first()
      asked = asked + 1
      while is_silent do coroutine.yield(60) end
      return { results = {}, trace = { { name = "own" } } }
    end
    local function second() return rig.ANSWER.json end
    local engine <close> = assert(require("websearch").new {
      provider = "first", fallback_providers = { "second" }, hedge_ms = 20,
      providers = { first = { search = first }, second = { search = second } },
    })
    demote { engine = engine, first = { request_count = function() return asked end } }
    time:advance(10)
    is_silent = false
    assert.equal("second:ok", rig.trail(assert(engine:search("lua", { trace = true }))))
    rig.step_until(engine, function() return healthy(engine, "first") end)
  end)
end)

describe("a script that keeps running out of time", function()
  local LOOP = "function() while true do end end"

  -- The milliseconds that each run of a hook was allowed, longest first.
  local function allowances(tasks)
    local found = {}
    for _, task in ipairs(tasks) do
      local milliseconds = rig.failure(task:result()).message:match "may run for (%d+) ms"
      found[#found + 1] = tonumber(milliseconds)
    end
    table.sort(found, function(a, b) return a > b end)
    return found
  end
  for hook, script in pairs {
    request = ("return { request = %s, response = function() end }"):format(LOOP),
    response = ("return { request = function() return {} end, response = %s }"):format(LOOP),
  } do
    it(("in its %s hook is rested, and others answer"):format(hook), function()
      local folder <close> = files.temp_dir { ["loop.lua"] = script }
      local chain <close> = rig.chain({ rig.ANSWER, rig.ANSWER }, {
        provider_path = { folder.path, rig.provider_path[1] }, first = { type = "loop" },
        defaults = { timeout_seconds = 120 },
      })
      local engine, tasks = chain.engine, {}
      for i = 1, 40 do tasks[i] = engine:start("lua", { provider = "first" }) end
      local good = engine:start("lua", { provider = "second" })
      assert.matches("resting .* kept running out of time", rig.failure(tasks[40]:result()).message)
      assert(good:result())
      assert.same({ 500, 50, 50 }, allowances(tasks))
      assert.is_true(engine:stats().providers.first.resting_seconds > 0)
      assert.is_true(chain.first:request_count() < 10)
    end)
  end

  it("gets less time beside a search that has little", function()
    local script = ("return { request = %s, response = function() end }"):format(LOOP)
    local folder <close> = files.temp_dir { ["loop.lua"] = script }
    local chain <close> = rig.chain({ rig.ANSWER, rig.HANG }, {
      provider_path = { folder.path, rig.provider_path[1] }, first = { type = "loop" },
    })
    local task = chain.engine:start("lua", { provider = "first", timeout_seconds = 120 })
    chain.engine:start("lua", { provider = "second", timeout_seconds = 2 })
    assert.same({ 150 }, allowances { task })
  end)
end)
