local rig = require "spec.routing.rig"

local BOTH = { providers = { "first", "second" } }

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
