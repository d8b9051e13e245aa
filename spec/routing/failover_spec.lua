local rig = require "spec.routing.rig"
local server = require "spec.support.server"

describe("failover", function()
  it("asks no fallback while the primary answers", function()
    local chain <close> = rig.chain { rig.ANSWER, rig.ANSWER }
    assert.equal("first:ok", rig.trail(assert(chain.engine:search "lua")))
    assert.equal(0, chain.second:request_count())
  end)

  for _, case in ipairs {
    { "401", { status = 401 }, "auth" },
    { "403", { status = 403 }, "auth" },
    { "402", { status = 402 }, "quota" },
    { "408", { status = 408 }, "timeout" },
    { "429", { status = 429 }, "rate-limit" },
    { "503", { status = 503 }, "provider" },
    { "a reset", { reset = true }, "network" },
    { "broken JSON", { json = '{"results": [' }, "provider" },
    { "a login page", { body = "<title>Sign in</title>" }, "provider" },
  } do
    it(("hands over after %s, as %s, and does not retry"):format(case[1], case[3]), function()
      local chain <close> = rig.chain({ case[2], rig.ANSWER }, { hedge_ms = false })
      local response = assert(chain.engine:search "lua")
      assert.equal(("first:%s second:ok"):format(case[3]), rig.trail(response))
      assert.equal("second", response.provider)
      assert.equal("second", response.results[1].provider)
      assert.same({ "second" }, rig.pluck(response.metadata, "provider"))
      assert.equal(1, chain.first:request_count())
    end)
  end

  it("hands over when nothing listens", function()
    local mock <close> = server.start { ["*"] = rig.ANSWER }
    local engine <close> = rig.engine { server.closed_url(), mock.url }
    assert.equal("first:network second:ok", rig.trail(assert(engine:search "lua")))
  end)

  it("lists every failure, with the fields of the first", function()
    local limited = { status = 429, headers = { ["Retry-After"] = 7 } }
    local chain <close> = rig.chain { limited, { status = 401 }, rig.BROKEN }
    local err = rig.failure(chain.engine:search "lua")
    assert.same(
      { "rate-limit", "first", 429, 7 },
      { err.kind, err.provider, err.status, err.retry_after }
    )
    assert.equal("first:rate-limit second:auth third:provider", rig.trail(err))
    assert.matches(
      "^All search providers failed: first %(rate%-limit%): HTTP 429.*; "
        .. "second %(auth%): HTTP 401.*; third %(provider%): HTTP 500$",
      tostring(err)
    )
  end)

  it("does not fail over from a provider that the call names", function()
    local chain <close> = rig.chain { rig.BROKEN, rig.ANSWER }
    local err = rig.failure(chain.engine:search("lua", { provider = "first" }))
    assert.equal("first:provider", rig.trail(err))
    assert.equal(0, chain.second:request_count())
  end)

  it("passes over a provider for which the query is too long, and does not blame it", function()
    local first = { type = "brave", api_key = "brave-key" }
    local chain <close> = rig.chain({ rig.ANSWER, rig.ANSWER }, { first = first })
    for _ = 1, 5 do
      assert.equal("first:config second:ok", rig.trail(assert(chain.engine:search(("x"):rep(401)))))
    end
    assert.equal(0, chain.first:request_count())
  end)
end)

describe("no hits", function()
  local ON = { fallback_on_empty = true }

  it("is an answer", function()
    local chain <close> = rig.chain { rig.EMPTY, rig.ANSWER }
    local response = assert(chain.engine:search "lua")
    assert.same({ "first", {} }, { response.provider, response.results })
  end)

  it("hands over with fallback_on_empty", function()
    local chain <close> = rig.chain({ rig.EMPTY, rig.ANSWER }, ON)
    local response = assert(chain.engine:search "lua")
    assert.same({ "second", 1 }, { response.provider, #response.results })
  end)

  it("is still the answer when the rest fail or hang", function()
    local chain <close> = rig.timed_chain({ rig.EMPTY, rig.BROKEN, rig.HANG }, ON)
    local response = assert(chain:search "lua")
    assert.same({ "first", {} }, { response.provider, response.results })
  end)
end)

describe("log events", function()
  it("name the provider and the kind", function()
    local chain <close> = rig.chain { { status = 429 }, rig.ANSWER }
    assert(chain.engine:search "lua")
    assert.same({ "resting", "failed", "answered" }, rig.pluck(chain.events, "event"))
    assert.matches("^provider=first kind=rate%-limit status=429 ", tostring(chain.events[2]))
    assert.matches("^provider=second latency_ms=", tostring(chain.events[3]))
  end)

  it("hold neither key nor query, and nor does the error, when the server echoes them", function()
    local function echo(request)
      local words = { "denied", request.target, request.params.q, request.headers["x-key"] }
      return { status = 403, json = { error = table.concat(words, " ") } }
    end
    local chain <close> = rig.chain({ echo }, { first = { api_key = "hunter2/key+1" } })
    local text = rig.all_text { rig.failure(chain.engine:search "rare ailment?"), chain.events }
    assert.matches("denied", text)
    assert.no.matches("hunter2", text)
    assert.no.matches("ailment", text)
  end)

  it("cannot cost a search its answer", function()
    local chain <close> = rig.chain({ rig.ANSWER }, { log = error })
    assert.equal("first", assert(chain.engine:search "lua").provider)
  end)
end)
