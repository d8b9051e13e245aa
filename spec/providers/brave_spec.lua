local harness = require "spec.providers.harness"
local schema = require "websearch.schema"

describe("brave", function()
  it("asks again without extra snippets, and from then on, when the plan refuses them", function()
    local rig <close> = harness.start "brave"
    rig:serve(function(request)
      if not request.params.extra_snippets then return { json = { type = "search" } } end
      return { status = 400, json = { error = { code = "OPTION_NOT_IN_PLAN" } } }
    end)
    assert(rig:search())
    assert(rig:search())
    assert.equal(3, rig.mock:request_count())
  end)

  it("says when there is no next page, and gives a corrected query as a suggestion", function()
    local rig <close> = harness.start "brave"
    local web = { results = { { url = "https://a.example/" } } }
    for next_page, more in pairs { [2] = true, [false] = false } do
      local query = { altered = "tides", more_results_available = more or nil }
      local response = assert(rig:serve { json = { query = query, web = web } }:search())
      assert.same({ { "tides" }, next_page or nil }, { response.suggestions, response.next_page })
    end
  end)

  it("sends exactly its parameters and headers", function()
    local rig <close> = harness.start "brave"
    assert(rig:search { date_range = "week", region = "us", language = "en", safe_search = true })
    local request = rig.mock:requests()[1]
    assert.equal("GET", request.method)
    assert.same({
      q = harness.QUERY, count = "5", freshness = "pw", country = "US", search_lang = "en",
      safesearch = "moderate", result_filter = "web,news", extra_snippets = "true",
    }, request.params)
    request.headers.host, request.headers["user-agent"] = nil, nil
    assert.same(
      { accept = "application/json", ["x-subscription-token"] = harness.KEY },
      request.headers
    )
  end)

  it("clamps 50 results to 20 with a warning, and writes 5.0 as 5", function()
    local rig <close> = harness.start "brave"
    local wires, response = rig:sent { max_results = 50 }
    assert.equal("20", wires[1].count)
    assert.matches("max_results was lowered to 20", response.warnings[1])
    assert.equal("5", rig:sent { max_results = 5.0 }[1].count)
  end)

  it("maps languages onto its own list, and leaves out what is not there", function()
    local rig <close> = harness.start "brave"
    for given, code in pairs {
      zh = "zh-hans", zh_TW = "zh-hant", ["zh-Hant-HK"] = "zh-hant", ja = "jp", EN = "en",
      ["en-US"] = "en", ["en-GB"] = "en-gb", pt = "pt-br", ["pt-PT"] = "pt-pt", no = "nb",
    } do
      local wires, response = rig:sent { language = given }
      assert.same({ code, {} }, { wires[1].search_lang, response.warnings })
    end
    local wires, response = rig:sent { language = "sw", region = "KE" }
    assert.same({}, { wires[1].search_lang, wires[1].country })
    assert.equal(2, #response.warnings)
  end)

  it("never cuts a long query, and leaves out site terms that would not fit", function()
    local rig <close> = harness.start "brave"
    assert.matches("400 characters", select(2, rig:search(nil, ("x"):rep(401))).message)
    assert.matches("50 words", select(2, rig:search(nil, ("x "):rep(51))).message)
    assert.equal(0, rig.mock:request_count())
    local query = ("x"):rep(395)
    assert.equal(query, rig:sent({ include_domains = { "a.example" } }, query)[1].q)
  end)

  it("has one request open at a time, while the engine allows five", function()
    local rig <close> = harness.start("brave", nil, { max_concurrent_requests = 5 })
    rig:serve(schema.merge(harness.hits "brave", { delay = 0.02 }))
    for _, outcome in ipairs(rig.engine:search_many { "a", "b", "c", "d", "e" }) do
      assert.is_table(outcome.response)
    end
    assert.same({ 5, 1 }, { rig.mock:request_count(), rig.mock:max_open() })
  end)

  -- At the one request a second that it starts with, the later searches would miss the deadline.
  it("learns its rate from the headers, where a monthly limit of 0 means none", function()
    local rig <close> = harness.start("brave", { requests_per_second = false })
    local headers = { ["X-RateLimit-Limit"] = "50, 0", ["X-RateLimit-Remaining"] = "49, 0" }
    rig:serve(schema.merge(harness.hits "brave", { headers = headers }))
    assert(rig:search())
    local tasks = {}
    for i = 1, 15 do tasks[i] = assert(rig.engine:start("query " .. i)) end
    for _, task in ipairs(tasks) do assert(task:result()) end
    assert.is_true(rig.engine:stats().providers.brave.healthy)
  end)

  it("rests until the window that ran out is reset", function()
    local rig <close> = harness.start "brave"
    for code, seconds in pairs { RATE_LIMITED = 2, QUOTA_LIMITED = 1800 } do
      local headers = { ["X-RateLimit-Reset"] = "2, 1800" }
      rig:configure():serve { status = 429, headers = headers, json = { error = { code = code } } }
      assert.equal(seconds, select(2, rig:search()).retry_after)
    end
  end)

  it("gives news from the same request, dated by its age", function()
    local rig <close> = harness.start "brave"
    assert.equal("2026-03-11", assert(rig:search()).news[1].published_at)
    assert.same({}, assert(rig:search { news = false }).news)
  end)
end)
