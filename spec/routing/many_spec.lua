local rig = require "spec.routing.rig"

describe("search_many", function()
  it("keeps the order of the queries, and a failure costs only its own", function()
    local function answer(request)
      local query = request.params.q
      if query == "bad" then return { status = 500 } end
      local results = { { url = "https://a.example/", title = query } }
      return { json = { results = results }, delay = query == "slow" and 0.1 or nil }
    end
    local chain <close> = rig.chain { answer }
    local outcomes = assert(chain.engine:search_many { "slow", "bad", " ", "quick" })
    assert.equal("slow", outcomes[1].response.results[1].title)
    assert.equal("provider", outcomes[2].error.kind)
    assert.equal("config", outcomes[3].error.kind)
    assert.equal("quick", outcomes[4].response.results[1].title)
  end)

  it("takes no queries", function()
    local chain <close> = rig.chain { rig.ANSWER }
    assert.same({}, chain.engine:search_many {})
  end)

  it("sits out a short rest and goes on", function()
    local limited = { status = 429, headers = { ["Retry-After"] = "0.1" } }
    local config = { first = { max_concurrent_requests = 1 } }
    local chain <close> = rig.chain({ { rig.ANSWER, limited, rig.ANSWER } }, config)
    local outcomes = chain.engine:search_many(rig.queries(10))
    assert.same({ first = 9, ["rate-limit"] = 1 }, rig.tally(outcomes))
  end)
end)
