local clock = require "spec.support.clock"
local engines = require "spec.library.engines"
local websearch = require "websearch"

local NOTHING = { results = {} }

local function asked(options, config)
  local _ <close> = clock.stop()
  local supports = { "language", "region", "date_range", "safe_search", "news" }
  local response, search = engines.answered_with(NOTHING, options, { supports = supports }, config)
  assert(response, search)
  return search
end

local function refusal(options)
  local response, err = engines.answered_with(NOTHING, options)
  assert.is_nil(response)
  assert.equal("config", err.kind)
  return tostring(err)
end

describe("options", function()
  it("have defaults", function()
    local search = asked()
    assert.same({ 5, "moderate" }, { search.max_results, search.safe_search })
    assert.equal(10, search.timeout_seconds)
  end)

  it("clamp max_results and timeout_seconds", function()
    assert.equal(1, asked({ max_results = 0 }).max_results)
    assert.equal(50, asked({ max_results = 1000 }).max_results)
    assert.equal("integer", math.type(asked({ max_results = 5.0 }).max_results))
    assert.equal(1, asked({ timeout_seconds = 0 }).timeout_seconds)
  end)

  it("are taken as people type them", function()
    for given, expected in pairs {
      EN = "en", zh_tw = "zh-TW", ["en_US.UTF-8"] = "en-US", ["ZH-HANT"] = "zh-Hant",
    } do
      assert.equal(expected, asked({ language = given }).language)
    end
    assert.equal("GB", asked({ region = " uk" }).region)
    assert.equal("week", asked({ date_range = "Week" }).date_range)
    assert.equal("2026-02-28", asked({ date_range = "2026-01-01 to 2026-02-28" }).date_to)
    assert.equal("off", asked({ safe_search = false }).safe_search)
    assert.is_nil(asked({ language = "" }).language)
  end)

  it("of a call win over the defaults", function()
    local search = asked({ region = "fr" }, { defaults = { region = "de", max_results = 7 } })
    assert.same({ "FR", 7 }, { search.region, search.max_results })
  end)

  it("that are wrong get an error that names the cause", function()
    assert.equal("unknown key max_result; did you mean max_results?", refusal { max_result = 1 })
    assert.equal("max_results must be a whole number", refusal { max_results = "5" })
    assert.equal("timeout_seconds must be a number", refusal { timeout_seconds = 0 / 0 })
    assert.matches("^date_range must be", refusal { date_range = "2026-02-30to2026-03-01" })
    assert.matches("^date_range must be", refusal { date_range = "2026-03-02to2026-03-01" })
    assert.matches("^region must be", refusal { region = "Germany" })
    assert.matches("not both", refusal { provider = "own", providers = { "own" } })
    assert.matches('unknown provider "bravo"; did you mean brave', refusal { provider = "bravo" })
  end)

  it("that a provider cannot honour are left out and named, when the user set them", function()
    local response, search = engines.answered_with(NOTHING, { language = "de", news = true })
    assert.is_nil(search.language)
    assert.same({
      "own: cannot honour language, so it was left out",
      "own: cannot honour news, so it was left out",
    }, response.warnings)
  end)
end)

describe("a query", function()
  local function search(query, limits)
    local own = { limits = limits, search = function() return NOTHING end }
    local engine <close> = assert(websearch.new { providers = { own = own } })
    return engine:search(query)
  end

  it("is refused when blank or huge", function()
    assert.equal("the query is blank", select(2, search " \n\t").message)
    assert.matches("longer than 16384 bytes", select(2, search(("x"):rep(20000))).message)
  end)

  it("is never cut to a provider's limit, which counts characters", function()
    assert.truthy(search("日本語", { query_length = 3 }))
    assert.matches("limit of 3 characters", select(2, search("abcd", { query_length = 3 })).message)
    assert.matches("limit of 2 words", select(2, search("a b c", { query_words = 2 })).message)
  end)

  it("of the wrong type raises", function()
    assert.error_matches(function() search(5) end, "bad argument #1 to 'search'")
  end)
end)
