local rig = require "spec.routing.rig"

local BOTH = { providers = { "first", "second" } }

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

describe("merging", function()
  it("ranks a page that two providers found above those that one did", function()
    local chain <close> = rig.chain { rig.hits("a", "b", "c"), rig.hits("d", "e", "c") }
    local response = assert(chain.engine:search("lua", BOTH))
    assert.same({ "c", "a", "d", "b", "e" }, rig.pluck(response.results, "title"))
    assert.near(61 / 63, response.results[1].relevance_score, 1e-4)
    assert.equal(0.5, response.results[2].relevance_score)
    assert.equal("first,second", response.provider)
    assert.same({ "first", "second" }, rig.pluck(response.metadata, "provider"))
  end)

  it("keeps the best of both records, and cuts to max_results", function()
    local bare = { url = "https://a.example/p", title = "A", snippet = "Short" }
    local rich =
      { url = "http://www.a.example/p/", snippet = "Much longer", published_at = "2026-01-02" }
    local chain <close> = rig.chain {
      { json = { results = { bare } } },
      { json = { results = { { url = "https://b.example/" }, rich } } },
    }
    local results = assert(chain.engine:search("lua", rig.with(BOTH, { max_results = 2 }))).results
    assert.same(
      { 2, bare.url, "A", "Much longer", "2026-01-02" },
      { #results, results[1].url, results[1].title, results[1].snippet, results[1].published_at }
    )
    assert.equal(1, #chain.engine:search("lua", rig.with(BOTH, { max_results = 1 })).results)
  end)

  it("asks them together, and succeeds with a warning for each that fails", function()
    local chain <close> = rig.timed_chain { rig.HANG, rig.BROKEN, rig.ANSWER }
    local options = { providers = { "first", "second", "third" } }
    local response = assert(chain:search("lua", options))
    assert.equal("third", response.provider)
    assert.matches("^first: failed %(timeout%)", response.warnings[1])
    assert.matches("^second: failed %(provider%)", response.warnings[2])
  end)

  it("fails when all do", function()
    local chain <close> = rig.chain { { status = 401 }, rig.BROKEN }
    local err = rig.failure(chain.engine:search("lua", BOTH))
    assert.same({ "auth", "first:auth second:provider" }, { err.kind, rig.trail(err) })
  end)
end)

describe("a domain list", function()
  it("is enforced whatever the provider does, and more hits are asked for", function()
    local hits = { { url = "https://b.example/" }, { url = "https://a.example/" } }
    local reply = { json = { web = { results = hits } } }
    local first = { type = "brave", api_key = "brave-key" }
    local chain <close> = rig.chain({ reply }, { first = first })
    local options = { include_domains = { "a.example" }, exclude_domains = { "x.a.example" } }
    local response = assert(chain.engine:search("lua", options))
    assert.same({ "https://a.example/" }, rig.pluck(response.results, "url"))
    local params = chain.first:requests()[1].params
    assert.same({ "lua site:a.example", "20" }, { params.q, params.count })
  end)

  it("is not passed on in part", function()
    local hits = { { url = "https://site500.example/" }, { url = "https://a.example/" } }
    local first, excluded = { type = "tavily", api_key = "tavily-key" }, {}
    local chain <close> = rig.chain({ { json = { results = hits } } }, { first = first })
    for i = 1, 500 do excluded[i] = ("site%d.example"):format(i) end
    local response = assert(chain.engine:search("lua", { exclude_domains = excluded }))
    assert.same({ "https://a.example/" }, rig.pluck(response.results, "url"))
    assert.is_nil(chain.first:requests()[1].json.exclude_domains)
  end)
end)
