local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"

local function start(path, settings)
  local rig = harness.start "feed"
  settings = settings or { query_param = false }
  settings.base_url = rig.mock.url .. path
  return rig:configure(settings)
end

local function targets(rig) return pluck(rig.mock:requests(), "target") end

describe("feed", function()
  it("searches a plain feed itself, and keeps the query from the site", function()
    local rig <close> = start "/rss?section=sea"
    for query, titles in pairs {
      ["the MOONS"] = { "Moon & tide" },
      ["kuste tide"] = { "Second", "Moon & tide" },
      ["ann lee"] = { "Moon & tide" },
      ["volcano"] = {},
      ["*"] = { "Moon & tide", "Second" },
    } do
      assert.same(titles, pluck(assert(rig:search(nil, query)).results, "title"), query)
    end
    for _, target in ipairs(targets(rig)) do assert.equal("/rss?section=sea", target) end
  end)

  it("pages through a plain feed's matches", function()
    local rig <close> = start "/rss"
    local second = assert(rig:search({ max_results = 1, page = 2 }, "tide"))
    assert.same({ "Second" }, pluck(second.results, "title"))
    assert.is_nil(second.next_page)
  end)

  it("fills an OpenSearch template, and pages by it", function()
    local rig <close> = start "/find/{searchTerms}?i={startIndex?}&n={count}&box={geo:box?}"
    assert(rig:search({ max_results = 2, page = 2 }, "a/b {count} 5%"))
    local start_of_url = "/find/a%2Fb%20%7Bcount%7D%205%25?i="
    assert.same(
      { start_of_url .. "1&n=2&box=", start_of_url .. "3&n=2&box=" },
      { table.unpack(targets(rig), 1, 2) }
    )
  end)

  it("takes a 404 for the end only after the first page", function()
    local rig <close> = start("/", { page_param = "paged" })
    rig:serve { harness.hits "feed", { status = 404 } }
    local response = assert(rig:search { max_results = 20 })
    assert.same({ 2, {} }, { #response.results, response.warnings })
    assert.same({ "/?s=tides%20%26%20moons", "/?paged=2&s=tides%20%26%20moons" }, targets(rig))
    assert.equal(404, select(2, rig:search()).status)
  end)
end)
