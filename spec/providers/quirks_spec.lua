-- What is particular to the providers that have no spec file of their own.
local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"
local rows = require "spec.providers.rows"
local schema = require "websearch.schema"

local function titles(list) return pluck(list, "title") end

describe("google", function()
  it("needs engine_id, and clamps 20 results to 10", function()
    local rig <close> = harness.start "google"
    local wires, response = rig:sent { max_results = 20, language = "he" }
    assert.same({ "10", "engine-1", "lang_iw" }, { wires[1].num, wires[1].cx, wires[1].lr })
    assert.matches("lowered to 10", response.warnings[1])
    local _, err = rig:configure({ engine_id = false }):search()
    assert.matches("GOOGLE_CSE_ID or providers.google.engine_id", err.message)
  end)

  it("says that the vendor has closed it", function()
    local rig <close> = harness.start "google"
    local message = "This project does not have the access to it."
    rig:serve { status = 403, json = { error = { message = message } } }
    assert.matches("Google has closed this API", select(2, rig:search()).message)
  end)
end)

describe("services that pass a search on to Google", function()
  for _, name in ipairs { "jina", "serpapi", "serper" } do
    it(name .. " uses its language codes", function()
      local rig <close> = harness.start(name)
      for given, code in pairs { zh = "zh-cn", ["zh-HK"] = "zh-tw", he = "iw", fr_CA = "fr" } do
        assert.equal(code, rig:sent { language = given }[1].hl)
      end
    end)
  end
end)

describe("exa", function()
  it("takes the start of the text for a hit without highlights", function()
    local rig <close> = harness.start "exa"
    rig:serve { json = { results = {
      { url = "https://a.example/", text = "The page.", highlights = {} },
      { url = "https://b.example/", text = "Another." },
    } } }
    local snippets = pluck(assert(rig:search()).results, "snippet")
    assert.same({ "The page.", "Another." }, snippets)
  end)
end)

describe("firecrawl", function()
  it("reads a flat list as web results, and passes on its warning", function()
    local rig <close> = harness.start "firecrawl"
    local data = { { url = "https://a.example/", title = "Flat" } }
    local response = assert(rig:serve({ json = { data = data, warning = "Old." } }):search())
    assert.same({ "Flat" }, titles(response.results))
    assert.same({ "firecrawl: Old." }, response.warnings)
  end)

  it("asks for plain snippets, with a time limit inside ours", function()
    local rig <close> = harness.start "firecrawl"
    assert(rig:search())
    local body = rig.mock:requests()[1].json
    assert(body.timeout > 5000 and body.timeout < 10000, body.timeout)
    assert.is_false(body.highlights)
    body.timeout, body.highlights = nil, nil
    assert.same({ query = harness.QUERY, limit = 5, sources = { "web" } }, body)
  end)

  it("asks an older server again without the name that it refuses", function()
    local rig <close> = harness.start "firecrawl"
    local details = { { code = "unrecognized_keys", keys = { "highlights" } } }
    local refusal = { status = 400, json = { success = false, details = details } }
    local wires, response = rig:serve({ refusal, harness.hits "firecrawl" }):sent()
    assert.same({ 2, false }, { #wires, wires[1].highlights, wires[2].highlights })
    assert.equal(2, #response.results)
  end)

  it("keeps news to the dates, which the service does not", function()
    local rig <close> = harness.start "firecrawl"
    for range, count in pairs { ["2026-03-01to2026-03-11"] = 1, ["2026-03-01to2026-03-10"] = 0 } do
      assert.equal(count, #assert(rig:search { news = true, date_range = range }).news)
    end
  end)
end)

describe("github", function()
  local function allowance(remaining)
    return { ["X-RateLimit-Remaining"] = remaining, ["X-RateLimit-Reset"] = os.time() + 40 }
  end

  it("tells a rate limit from a bad token by the headers", function()
    local rig <close> = harness.start "github"
    rig:serve { status = 403, headers = allowance(9) }
    assert.equal("auth", select(2, rig:search()).kind)
    local _, err = rig:serve({ status = 403, headers = allowance(0) }):search()
    assert.equal("rate-limit", err.kind)
    assert(err.retry_after > 30 and err.retry_after <= 40, err.retry_after)
  end)

  it("rests after the last search of its allowance", function()
    local rig <close> = harness.start "github"
    assert(rig:serve(schema.merge(harness.hits "github", { headers = allowance(0) })):search())
    assert.equal("rate-limit", select(2, rig:search()).kind)
    assert.equal(1, rig.mock:request_count())
  end)
end)

describe("hackernews", function()
  it("links a text post to its discussion, and sums up a link post", function()
    local rig <close> = harness.start "hackernews"
    local wires, response = rig:sent()
    assert.equal("story", wires[1].tags)
    assert.equal("12 points, 4 comments", response.results[2].snippet)
    rig:serve { json = { hits = { { objectID = "7", title = "Ask" } } } }
    assert.equal("https://news.ycombinator.com/item?id=7", assert(rig:search()).results[1].url)
  end)

  it("gives a comment its story's title, and its own text and link", function()
    local rig <close> = harness.start("hackernews", { params = { tags = "comment" } })
    local hit = { objectID = "8", story_title = "Tides", comment_text = "<p>It&#x27;s the moon." }
    local result = assert(rig:serve({ json = { hits = { hit } } }):search()).results[1]
    assert.same(
      { "https://news.ycombinator.com/item?id=8", "Tides", "It's the moon." },
      { result.url, result.title, result.snippet }
    )
  end)
end)

describe("jina", function()
  it("has the service give up on slow pages before the deadline", function()
    local rig <close> = harness.start "jina"
    local seconds = rig:sent { include_full_content = true, timeout_seconds = 12 }[1]["x-timeout"]
    assert(tonumber(seconds) > 5 and tonumber(seconds) < 12, seconds)
    assert.is_nil(rig:sent()[1]["x-timeout"])
  end)

  it("leaves out a language that the service would refuse", function()
    local rig <close> = harness.start "jina"
    local wires, response = rig:sent { language = "lb" }
    assert.is_nil(wires[1].hl)
    assert.matches("cannot honour language", response.warnings[1])
    assert.equal("tl", rig:sent { language = "fil" }[1].hl)
  end)

  it("asks for JSON alone, and sends no search without a key", function()
    local rig <close> = harness.start "jina"
    assert.equal("application/json", rig:sent()[1].accept)
    local _, err = rig:configure({ api_key = false }):search()
    assert.same({ "config", 1 }, { err.kind, rig.mock:request_count() })
    assert.matches("JINA_API_KEY", err.message)
  end)
end)

describe("linkup", function()
  it("decodes stray entities, and takes nothing for a tag", function()
    local rig <close> = harness.start "linkup"
    local hit = { url = "https://a.example/", content = "it&#x27;s vector<int> && x" }
    local wires, response = rig:serve({ json = { results = { hit } } }):sent()
    assert.equal("it's vector<int> && x", response.results[1].snippet)
    assert.same({ "standard", "searchResults" }, { wires[1].depth, wires[1].outputType })
  end)
end)

describe("ollama", function()
  it("cuts a snippet from the page after a word, or else between characters", function()
    local rig <close> = harness.start "ollama"
    for page, snippet in pairs {
      [("breakers "):rep(900)] = ("breakers"):rep(55, " ") .. "…",
      [("潮"):rep(900)] = ("潮"):rep(166) .. "…",
      [("x"):rep(500)] = ("x"):rep(500),
    } do
      rig:serve { json = { results = { { url = "https://a.example/", content = page } } } }
      assert.equal(snippet, assert(rig:search()).results[1].snippet)
    end
  end)
end)

describe("parallel", function()
  it("drops hits past an end date that the service does not take, and says so", function()
    local rig <close> = harness.start "parallel"
    local response = assert(rig:search { date_range = "2026-03-01to2026-03-09" })
    assert.same({ "Second" }, titles(response.results))
    assert.matches("no end date", response.warnings[1])
  end)

  it("sends no empty policy, and passes on the service's warnings", function()
    local rig <close> = harness.start "parallel"
    rig:serve { json = { results = {}, warnings = { { message = "Location ignored." } } } }
    assert.same({ "parallel: Location ignored." }, assert(rig:search()).warnings)
    assert.same({ max_results = 5 }, rig.mock:requests()[1].json.advanced_settings)
  end)
end)

describe("serpapi", function()
  it("prefers a news hit's exact time to its age", function()
    local rig <close> = harness.start "serpapi"
    local hit =
      { link = "https://a.example/", date = "1 day ago", published_at = "2026-03-10 08:00:00 UTC" }
    rig:serve { json = { organic_results = {}, news_results = { hit } } }
    assert.equal("2026-03-10T08:00:00Z", assert(rig:search { news = true }).news[1].published_at)
  end)
end)

describe("stackexchange", function()
  it("takes the refusal of page 26 for the end of the results", function()
    local rig <close> = harness.start("stackexchange", { api_key = false })
    local refusal = { error_name = "access_denied", error_message = "page above 25 requires a key" }
    assert.same({}, assert(rig:serve({ status = 400, json = refusal }):search()).results)
  end)

  it("names no page past 25 without a key", function()
    local rig <close> = harness.start "stackexchange"
    rig:serve { json = { items = { { link = "https://a.example/" } }, has_more = true } }
    assert.equal(26, assert(rig:search { page = 25 }).next_page)
    assert.is_nil(assert(rig:configure({ api_key = false }):search { page = 25 }).next_page)
  end)

  it("waits out a backoff", function()
    local rig <close> = harness.start("stackexchange", { site = "unix" })
    local wire = rig:serve({ json = '{"items":[],"backoff":30}' }):sent()[1]
    assert.same({ "unix", "relevance", "withbody" }, { wire.site, wire.sort, wire.filter })
    assert.equal("rate-limit", select(2, rig:search()).kind)
    assert.equal(1, rig.mock:request_count())
  end)
end)

describe("any provider", function()
  it("gives a bare suffix in the service's own form, or not at all", function()
    for name, form in pairs {
      tavily = "*.gov", parallel = ".gov", perplexity = ".gov", jina = "gov", firecrawl = false,
    } do
      local rig <close> = harness.start(name)
      local wire = rig:sent { include_domains = ".gov" }[1]
      assert.equal(form, wire[next(rows[name].options.include_domains)] or false, name)
    end
  end)

  it("does not take an object for an empty list when reads cuts all its members", function()
    local rig <close> = harness.start "searxng"
    rig:serve { json = '{"results":{"odd":1}}' }
    assert.equal("provider", select(2, rig:search()).kind)
  end)

  it("warns of a page that a service with full content of its own left out", function()
    local rig <close> = harness.start "tavily"
    local response = assert(rig:search { include_full_content = true })
    assert.is_nil(response.results[2].full_content)
    assert.same({ "no full content for result 2: its provider gave none" }, response.warnings)
  end)
end)
