local rig = require "spec.routing.rig"

local SHORT = { timeout_seconds = 1 }

describe("the deadline", function()
  it("ends a search that hangs, and closes its connection", function()
    local chain <close> = rig.timed_chain { rig.HANG }
    assert.equal("timeout", rig.failure(chain:search "lua").kind)
    assert.equal(10, chain.clock:elapsed())
    assert.is_true(chain.first:requests()[1].aborted)
  end)

  it("covers the queue, and does not blame a provider that was asked late", function()
    local chain <close> = rig.timed_chain { rig.HANG }
    local last
    for _, query in ipairs(rig.queries(10)) do last = chain.engine:start(query, SHORT) end
    chain.clock:advance(0.8)
    local err = rig.failure(chain:run(function() return last:result() end))
    assert.matches("waiting for its turn", err.message)
    assert.equal(1, chain.clock:elapsed())
    assert.is_true(chain.engine:stats().providers.first.healthy)
  end)

  it("starts at a query's turn in search_many", function()
    local chain <close> = rig.timed_chain({ rig.ANSWER }, { first = { requests_per_second = 0.1 } })
    assert.same({ first = 5 }, rig.tally(chain:search_many(rig.queries(5), SHORT)))
    assert.equal(41.6, chain.clock:elapsed())
  end)
end)

describe("hedging", function()
  it("leaves the fallback half of the time by default", function()
    local chain <close> = rig.timed_chain { rig.HANG, rig.ANSWER }
    assert.equal("first:cancelled second:ok", rig.trail(assert(chain:search "lua")))
    assert.equal(5, chain.clock:elapsed())
    assert.is_true(chain.first:requests()[1].aborted)
  end)

  it("gives each of three providers a third of the time by default", function()
    local chain <close> = rig.timed_chain { rig.HANG, rig.HANG, rig.ANSWER }
    local response = assert(chain:search("lua", { timeout_seconds = 9 }))
    assert.same({ 6000, 3000, 0 }, rig.pluck(response.attempts, "latency_ms"))
  end)

  it("joins each provider hedge_ms after the one before", function()
    local chain <close> = rig.timed_chain({ rig.HANG, rig.HANG, rig.ANSWER }, { hedge_ms = 50 })
    local response = assert(chain:search "lua")
    assert.equal("first:cancelled second:cancelled third:ok", rig.trail(response))
    assert.same({ 100, 50, 0 }, rig.pluck(response.attempts, "latency_ms"))
  end)

  it("lets the slow one win after all", function()
    for _, fallback in ipairs { rig.HANG, rig.BROKEN } do
      local chain <close> = rig.chain({ rig.HELD, fallback }, { hedge_ms = 0 })
      local task = chain.engine:start "lua"
      rig.step_until_sent(chain.engine, chain.first, 1)
      rig.step_until_sent(chain.engine, chain.second, 1)
      rig.step_until(chain.engine, function() return fallback == rig.HANG or chain.events[1] end)
      chain.first:release()
      local response = assert(task:result())
      assert.same({ "first", 2 }, { response.provider, #response.attempts })
    end
  end)

  it("never happens with hedge_ms = false", function()
    local chain <close> = rig.timed_chain({ rig.HANG, rig.ANSWER }, { hedge_ms = false })
    assert.equal("first:timeout", rig.trail(rig.failure(chain:search "lua")))
    assert.equal(0, chain.second:request_count())
  end)

  it("does not count time in the queue toward hedge_ms", function()
    local config = { hedge_ms = 1, first = { requests_per_second = 10 } }
    local chain <close> = rig.timed_chain({ rig.ANSWER, rig.ANSWER }, config)
    assert.same({ first = 9 }, rig.tally(chain:run(rig.together, rig.queries(9))))
  end)

  for name, config in pairs {
    ["under default settings"] = {},
    ["that holds all of the engine's slots"] = { max_concurrent_requests = 5 },
    ["that holds the engine's only slot"] = { max_concurrent_requests = 1, hedge_ms = 50 },
  } do
    it("answers many searches queued behind a hanging primary " .. name, function()
      local chain <close> = rig.timed_chain({ rig.HANG, rig.ANSWER }, config)
      local outcomes = chain:run(rig.together, rig.queries(50))
      assert.same({ second = 50 }, rig.tally(outcomes))
      assert.equal(0, chain.engine:stats().open_requests)
    end)
  end

  it("answers a batch behind a hanging primary", function()
    local chain <close> = rig.timed_chain({ rig.HANG, rig.ANSWER }, { hedge_ms = 20 })
    assert.same({ second = 30 }, rig.tally(chain:search_many(rig.queries(30))))
  end)
end)
