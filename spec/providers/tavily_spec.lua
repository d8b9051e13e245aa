local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"
local server = require "spec.support.server"

local function by_topic(news_status)
  return function(request)
    local topic = request.json.topic
    local hit = { url = "https://a.example/" .. topic, title = topic }
    return { status = topic == "news" and news_status or 200, json = { results = { hit } } }
  end
end

describe("tavily", function()
  it("pays for a second request only when news is asked for", function()
    local rig <close> = harness.start("tavily"):serve(by_topic(200))
    assert.equal(1, #rig:sent())
    local wires, response = rig:sent { news = true, region = "DE" }
    local countries = {}
    for _, wire in ipairs(wires) do countries[wire.topic] = wire.country or "none" end
    assert.same({ general = "germany", news = "none" }, countries)
    assert.same({ "general", "news" }, { response.results[1].title, response.news[1].title })
  end)

  it("keeps the web results when only the news request fails", function()
    local rig <close> = harness.start("tavily"):serve(by_topic(500))
    local response = assert(rig:search { news = true })
    assert.same({ 1, 0 }, { #response.results, #response.news })
    assert.matches("HTTP 500", response.warnings[1])
  end)

  it("says that it cannot filter moderately, but only to one who asked", function()
    local rig <close> = harness.start "tavily"
    assert.same({}, assert(rig:search()).warnings)
    assert.matches("safe_search", assert(rig:search { safe_search = true }).warnings[1])
  end)

  it("sends no country or safe search with a fast depth, and says so", function()
    local rig <close> = harness.start "tavily"
    for _, depth in ipairs { "fast", "ultra-fast" } do
      rig:configure { search_depth = depth }
      local wires, response = rig:sent { region = "DE", safe_search = "strict" }
      assert.same({ depth }, { wires[1].search_depth, wires[1].country, wires[1].safe_search })
      assert.matches("honour region.*honour safe_search", table.concat(response.warnings))
      assert.same({}, assert(rig:search()).warnings)
    end
  end)

  it("enforces a blocklist that is longer than the service takes", function()
    local rig <close> = harness.start "tavily"
    local domains = { "b.example" }
    for i = 2, 500 do domains[i] = ("site%d.example"):format(i) end
    local wires, response = rig:sent { exclude_domains = domains }
    assert.is_nil(wires[1]["exclude_domains.1"])
    assert.same({ "https://a.example/one" }, pluck(response.results, "url"))
  end)

  it("fails over when its plan is used up", function()
    local spent <close> = server.start { ["*"] = { status = 432, json = "{}" } }
    local spare <close> = server.start { ["*"] = harness.hits "searxng" }
    local engine <close> = assert(require("websearch").new {
      env = false,
      provider = "tavily",
      fallback_providers = { "searxng" },
      providers = {
        tavily = { base_url = spent.url, api_key = harness.KEY },
        searxng = { base_url = spare.url },
      },
    })
    local response = assert(engine:search "tides")
    assert.same({ "searxng", "quota" }, { response.provider, response.attempts[1].kind })
  end)

  it("reports the key's own limit before the plan's", function()
    local rig <close> = harness.start "tavily"
    rig:serve { json = { key = { usage = 3, limit = 10 }, account = { plan_limit = 1000 } } }
    assert.equal(7, assert(rig.engine:quota "tavily").remaining)
  end)
end)
