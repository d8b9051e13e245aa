local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"

local FAILED = { { "google", "CAPTCHA" } }

describe("searxng", function()
  it("needs no key, and asks for JSON with news", function()
    local rig <close> = harness.start("searxng", { api_key = false })
    local response = assert(rig:search { date_range = "month" })
    local request = rig.mock:requests()[1]
    assert.same({
      q = harness.QUERY, format = "json", categories = "general,news", time_range = "month",
      safesearch = "1",
    }, request.params)
    assert.is_nil(request.headers.authorization)
    assert.equal("2026-03-11", response.news[1].published_at)
  end)

  it("takes its base_url as people type it", function()
    local rig <close> = harness.start "searxng"
    for typed, path in pairs {
      [""] = "/search", ["/"] = "/search", ["/search"] = "/search", ["/search/"] = "/search",
      ["/searxng"] = "/searxng/search", ["/searxng/"] = "/searxng/search",
    } do
      local wires = rig:configure({ base_url = rig.mock.url .. typed }):sent()
      assert.same({ path }, pluck(wires, "path"))
    end
  end)

  it("names the server's setting behind a 403 and a 429", function()
    local rig <close> = harness.start "searxng"
    for status, setting in pairs { [403] = "search.formats", [429] = "server.limiter" } do
      local _, err = rig:configure():serve({ status = status, body = "<h1>No</h1>" }):search()
      assert.matches(setting, err.message, 1, true)
    end
  end)

  it("does not cache failed engines as no hits, and warns of them beside hits", function()
    local rig <close> = harness.start("searxng", nil, { cache = { ttl_seconds = 60 } })
    rig:serve {
      { json = { results = {}, unresponsive_engines = FAILED } },
      { json = { results = { { url = "https://a.example/" } }, unresponsive_engines = FAILED } },
    }
    assert.matches("google (CAPTCHA)", select(2, rig:search()).message, 1, true)
    assert.matches("google (CAPTCHA)", assert(rig:search()).warnings[1], 1, true)
  end)

  it("sends only the language tags that the server takes", function()
    local rig <close> = harness.start "searxng"
    for given, tag in pairs { EN = "en", en_US = "en-US", ["zh-Hant"] = "zh-TW" } do
      assert.equal(tag, rig:sent { language = given }[1].language)
    end
    local wires, response = rig:sent { region = "DE" }
    assert.is_nil(wires[1].language)
    assert.matches("cannot honour region", response.warnings[1])
  end)

  it("leaves a range of days to the core", function()
    local rig <close> = harness.start "searxng"
    local wires, response = rig:sent { date_range = "2026-03-11to2026-03-31" }
    assert.is_nil(wires[1].time_range)
    assert.same({ "Second" }, pluck(response.results, "title"))
  end)

  it("reads further pages until it has what was wanted", function()
    local rig <close> = harness.start "searxng"
    local function page(request)
      local results, first = {}, 10 * ((tonumber(request.params.pageno) or 1) - 1)
      for i = 1, 10 do results[i] = { url = "https://a.example/" .. first + i } end
      return { json = { results = results } }
    end
    local wires, response = rig:serve(page):sent { max_results = 25 }
    assert.same({ 3, "3", 25 }, { #wires, wires[3].pageno, #response.results })
    assert.same({ 2, {} }, { response.next_page, response.warnings })
  end)

  it("gives a lone infobox as a hit, with answers and suggestions", function()
    local rig <close> = harness.start "searxng"
    local box = { infobox = "Tide", content = "A rise.", id = "https://a.example/Tide" }
    local response = assert(rig:serve {
      json = {
        results = {}, infoboxes = { box }, answers = { { answer = "12 h" }, "25 min" },
        corrections = { "tides" }, suggestions = { "tide times" }, unresponsive_engines = FAILED,
      },
    }:search())
    local hit = response.results[1]
    assert.same({ box.id, box.infobox, box.content }, { hit.url, hit.title, hit.snippet })
    assert.same({ "12 h", "25 min" }, response.answers)
    assert.same({ "tides", "tide times" }, response.suggestions)
  end)

  it("keeps words that would be commands as text", function()
    local rig <close> = harness.start "searxng"
    assert.equal('"!!g" a < b ":fr" "<3" no!', rig:sent(nil, "!!g a < b :fr <3 no!")[1].q)
  end)
end)
