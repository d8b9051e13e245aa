local rig = require "spec.routing.rig"

local function wants_key(request)
  return request.headers["x-key"] == "right-key" and { json = { results = {} } } or { status = 401 }
end

describe("test", function()
  local config = { first = { api_key = "wrong-key" }, cache = {} }

  it("tries settings without saving them, and asks no fallback", function()
    local chain <close> = rig.chain({ wants_key, rig.ANSWER }, config)
    local passed = chain.engine:test("first", { api_key = "right-key" })
    assert.same({ true, false }, { passed.success, passed.cached })
    assert.is_true(passed.latency_ms > 0)
    local failed = chain.engine:test "first"
    assert.same({ false, "auth" }, { failed.success, failed.kind })
    assert.equal(0, chain.second:request_count())
  end)

  it("remembers a success for the same settings, and never a failure", function()
    local chain <close> = rig.chain({ wants_key }, config)
    for _, is_repeat in ipairs { false, true } do
      assert.equal(is_repeat, chain.engine:test("first", { api_key = "right-key" }).cached)
      assert.is_false(chain.engine:test("first").cached)
    end
    assert.equal(3, chain.first:request_count())
  end)

  it("reports bad settings as a result", function()
    local chain <close> = rig.chain { rig.ANSWER }
    assert.equal("config", chain.engine:test("nobody").kind)
    assert.equal("config", chain.engine:test("first", { base_uri = "x" }).kind)
  end)
end)

describe("quota", function()
  it("gives the service's figures", function()
    local figures = { used = 30, limit = 100, unit = "credits" }
    local chain <close> = rig.chain { { json = figures } }
    assert.same(
      rig.with(figures, { provider = "first", unlimited = false, remaining = 70 }),
      chain.engine:quota "first"
    )
  end)

  it("is unlimited, with no request, where a provider has no figure", function()
    local chain <close> = rig.chain({ rig.ANSWER }, { first = { type = "searxng" } })
    assert.same({ provider = "first", unlimited = true }, chain.engine:quota "first")
    assert.equal(0, chain.first:request_count())
  end)

  it("fails as a search does", function()
    local chain <close> = rig.chain { { status = 401 } }
    assert.equal("auth", rig.failure(chain.engine:quota "first").kind)
  end)
end)

describe("stats", function()
  it("count searches, and each provider's requests by outcome", function()
    local chain <close> = rig.timed_chain { { rig.HELD, rig.BROKEN, { status = 402 } } }
    local task = chain.engine:start "lua"
    rig.step_until_sent(chain.engine, chain.first, 1)
    chain.clock:advance(0.25)
    chain.first:release()
    chain:run(function() task:result() end)
    for _ = 1, 2 do chain:run(function(engine) engine:search "lua" end) end
    local stats = chain.engine:stats()
    local first = stats.providers.first
    assert.same({ 3, 1, 2 }, { stats.searches, stats.answered, stats.failed })
    assert.same({ 3, 1, 2 }, { first.requests, first.answered, first.failed })
    assert.same({ provider = 1, quota = 1 }, first.errors)
    assert.same({ 900, 250 }, { first.resting_seconds, first.mean_latency_ms })
  end)
end)

describe("trace", function()
  it("is absent unless asked for", function()
    local chain <close> = rig.chain { rig.ANSWER }
    assert.is_nil(chain.engine:search("lua").trace)
  end)

  it("gives each stage's time and counts, the scores, and why hits were dropped", function()
    local hits = rig.hits("a", "a", "x", "b", "c")
    local chain <close> = rig.chain { rig.BROKEN, rig.slow(0.03, hits) }
    local options = { trace = true, max_results = 2, exclude_domains = { "x.example" } }
    local trace = assert(chain.engine:search("lua", options)).trace
    assert.same({ "queue", "request", "queue", "request", "clean" }, rig.pluck(trace, "name"))
    assert.equal("provider", trace[2].kind)
    assert.is_true(trace[4].duration_ms >= 25)
    local clean = trace[5]
    assert.same({ "second", 5, 2 }, { clean.provider, clean.input_count, clean.output_count })
    assert.same({ "https://a.example/", "https://b.example/" }, rig.pluck(clean.scores, "url"))
    assert.same(
      { "https://a.example/", "https://x.example/", "https://c.example/" },
      rig.pluck(clean.dropped, "url")
    )
    assert.matches("duplicate", clean.dropped[1].reason)
    assert.matches("domain", clean.dropped[2].reason)
  end)

  it("shows the cache and a merge, and comes with an error too", function()
    local chain <close> = rig.chain({ rig.hits "a", rig.hits "b", rig.BROKEN }, { cache = {} })
    local options = { trace = true, providers = { "first", "second" } }
    assert(chain.engine:search("lua", options))
    local trace = chain.engine:search("lua", options).trace
    assert.same({ "cache", "cache", "merge" }, rig.pluck(trace, "name"))
    local err = rig.failure(chain.engine:search("lua", { trace = true, provider = "third" }))
    assert.same({ "queue", "request" }, rig.pluck(err.trace, "name"))
  end)
end)
