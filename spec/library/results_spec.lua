local engines = require "spec.library.engines"

local function cleaned(hit, extra)
  hit.url = hit.url or "https://a.example/"
  local answer = extra or {}
  answer.results = { hit }
  return assert(engines.answered_with(answer)).results[1]
end

local function kept(urls, options, config)
  local response = assert(engines.answered_with(engines.hits(urls), options, nil, config))
  return engines.urls(response.results), response.warnings
end

describe("a result", function()
  it("always has a title, a snippet, a provider and a score", function()
    assert.same({
      url = "https://a.example/", title = "", snippet = "", provider = "own", relevance_score = 1,
    }, cleaned {})
  end)

  it("loses tags and has its entities decoded once, where the provider says it is HTML", function()
    local hit = { title = "<b>", snippet = "<strong>a</strong> &#x27; &amp;lt; &#xD800;" }
    local result = cleaned(hit, { html = { "snippet" } })
    assert.equal("a ' &lt; \u{FFFD}", result.snippet)
    assert.equal("<b>", result.title)
  end)

  it("keeps plain text that looks like HTML", function()
    assert.equal("vector<int> && x", cleaned({ snippet = "vector<int> && x" }).snippet)
  end)

  it("is valid UTF-8 without control characters", function()
    local result =
      cleaned { title = "a\27[31m\nb\xFF", snippet = "cut \xE6\x97", excerpts = "x\0y" }
    assert.equal("a[31m b\u{FFFD}", result.title)
    assert.equal("cut \u{FFFD}", result.snippet)
    assert.same({ "xy" }, result.excerpts)
  end)

  it("has an ISO date with no invented zone, or none", function()
    for given, expected in pairs {
      ["Tue, 01 Sep 2026 10:00:00 GMT"] = "2026-09-01T10:00:00Z",
      ["2026-09-01T10:00:00"] = "2026-09-01T10:00:00",
      ["September 6, 2019"] = "2019-09-06",
      [1788256800] = "2026-09-01T10:00:00Z",
      [1788256800000] = "2026-09-01T10:00:00Z",
      soon = false,
      [0] = false,
      [2019] = false,
      [20190906] = false,
    } do
      assert.equal(expected or nil, cleaned({ published_at = given }).published_at)
    end
  end)

  it("takes the provider's score where that is from 0 to 1, and else one from its rank", function()
    local answer = engines.hits "https://a.example/1 https://a.example/2 https://a.example/3"
    answer.results[1].relevance_score, answer.results[2].relevance_score = 0.25, 7
    local results = assert(engines.answered_with(answer)).results
    assert.equal(0.25, results[1].relevance_score)
    assert.equal(0.909, results[2].relevance_score)
    assert.equal(0.833, results[3].relevance_score)
  end)

  it("takes a missing snippet from its first excerpt, or else from its content's start", function()
    local page = "\n Lua\r\n\27" .. (" wörd"):rep(200)
    assert.equal("given", cleaned({ snippet = "given", full_content = page }).snippet)
    assert.equal("a", cleaned({ excerpts = { " ", "a", "b" }, full_content = page }).snippet)
    assert.equal("Lua" .. (" wörd"):rep(82) .. "…", cleaned({ full_content = page }).snippet)
    assert.equal("a b", cleaned({ snippet = " ", excerpts = {}, full_content = "a\nb" }).snippet)
  end)

  it("has full content only when that was asked for", function()
    local answer = { results = { { url = "https://a.example/", full_content = "a\r\n\tb" } } }
    assert.is_nil(assert(engines.answered_with(answer)).results[1].full_content)
    local response = assert(engines.answered_with(answer, { include_full_content = true }))
    assert.equal("a\n\tb", response.results[1].full_content)
  end)
end)

describe("a list of hits", function()
  it("loses duplicates before it is cut, and shows URLs as sent", function()
    local urls = "https://a.example/p/ https://a.example/p/?utm_source=x "
      .. "https://a.example/p/?id=1 https://a.example/p/?id=2 https://b.example/"
    assert.equal(
      "https://a.example/p/ https://a.example/p/?id=1 https://a.example/p/?id=2",
      (kept(urls, { max_results = 3 }))
    )
  end)

  it("drops and counts hits without a usable URL, at no cost to the others", function()
    local response = assert(engines.answered_with {
      results = {
        { url = "javascript:alert(1)" }, "text", { url = {} }, nil, { url = "file:///etc/passwd" },
        { url = "https://a.example/a b", title = {}, published_at = true, excerpts = { 1, {} } },
      },
    })
    assert.equal("https://a.example/a%20b", engines.urls(response.results))
    assert.same({ "own: dropped 4 hits: no usable URL" }, response.warnings)
  end)

  it("is a success when empty, with both sections present", function()
    local response = assert(engines.answered_with { results = {} })
    assert.same({ {}, {}, {} }, { response.results, response.news, response.warnings })
  end)

  it("leaves news out when news is false", function()
    local answer = { results = {}, news = { { url = "https://a.example/" } } }
    assert.equal(1, #assert(engines.answered_with(answer)).news)
    assert.equal(0, #assert(engines.answered_with(answer, { news = false })).news)
  end)

  it("loses hits dated outside a date_range that the provider cannot honour", function()
    local answer = engines.hits "https://a.example/old https://a.example/in https://a.example/none"
    answer.results[1].published_at = "2025-12-31T23:59:59"
    answer.results[2].published_at = "2026-01-31T23:00:00"
    local options = { date_range = "2026-01-01to2026-01-31" }
    local response = assert(engines.answered_with(answer, options))
    assert.equal("https://a.example/in https://a.example/none", engines.urls(response.results))
    assert.same({
      "own: cannot honour date_range, so it was left out",
      "own: dropped 1 hit: dated outside date_range",
    }, response.warnings)
    response = assert(engines.answered_with(answer, options, { supports = { "date_range" } }))
    assert.equal(3, #response.results)
  end)

  it("has the same warnings with and without a trace", function()
    local answer = engines.hits "https://a.example/none https://a.example/old"
    answer.results[2].published_at = "2020-01-01"
    local function warnings(trace)
      local options = { date_range = "week", max_results = 1, trace = trace }
      return assert(engines.answered_with(answer, options)).warnings
    end
    assert.same(warnings(true), warnings(false))
  end)
end)

describe("the domain filter", function()
  local URLS =
    "https://a.example/ https://docs.A.example./x https://nota.example/ https://b.example/"

  it("keeps an allowed domain and its subdomains, in any case, and counts the rest", function()
    local urls, warnings = kept(URLS, { include_domains = { "a.example" } })
    assert.equal("https://a.example/ https://docs.A.example./x", urls)
    assert.same({ "own: dropped 2 hits: ruled out by the domain lists" }, warnings)
  end)

  it("drops a blocked domain, and not a near miss at a label boundary", function()
    local urls = kept(URLS, { exclude_domains = { "HTTPS://A.Example./" } })
    assert.equal("https://nota.example/ https://b.example/", urls)
  end)

  it("understands international names", function()
    local urls = "https://xn--bcher-kva.example/ https://bucher.example/"
    assert.equal(
      "https://bucher.example/", (kept(urls, { exclude_domains = { "bücher.example" } }))
    )
  end)

  it("keeps a hit at an international name, and filters it in either spelling", function()
    local url = "https://bücher.example/"
    assert.equal(url, (kept(url, {})))
    for _, name in ipairs { "BÜCHER.example", "xn--bcher-kva.example" } do
      assert.equal(url, (kept(url, { include_domains = name })))
      assert.equal("", (kept(url, { exclude_domains = name })))
    end
  end)

  it("drops a URL that it cannot parse", function()
    assert.equal(
      "", (kept([[https://b.example\@a.example/ ://]], { exclude_domains = "c.example" }))
    )
  end)

  it("enforces 500 entries, and passes on no list that does not fit whole", function()
    local blocked = {}
    for i = 1, 500 do blocked[i] = ("site%d.example"):format(i) end
    local response, asked = engines.answered_with(
      engines.hits "https://site500.example/ https://site501.example/",
      { exclude_domains = blocked },
      { supports = { "exclude_domains" }, limits = { exclude_domains = 150 } }
    )
    assert.equal("https://site501.example/", engines.urls(response.results))
    assert.is_nil(asked.exclude_domains)
    assert.is_true(asked.max_results > 5)
  end)

  it("passes on only the allowlist when there are both, as site: terms where they fit", function()
    local options =
      { include_domains = { "b.example", "a.example" }, exclude_domains = "c.example" }
    local operators = { include = "site:", exclude = "-site:" }
    local _, asked =
      engines.answered_with({ results = {} }, options, { site_operators = operators })
    assert.equal("a query (site:a.example OR site:b.example)", asked.query)
    _, asked = engines.answered_with({ results = {} }, options,
      { site_operators = operators, limits = { query_length = 30 } })
    assert.equal("a query", asked.query)
  end)

  it("passes on and counts a host once, however many of its paths are allowed", function()
    local options = { include_domains = {} }
    for i = 1, 30 do options.include_domains[i] = "a.example/team" .. i end
    local _, asked =
      engines.answered_with({ results = {} }, options, { site_operators = { include = "site:" } })
    assert.equal("a query site:a.example", asked.query)
    _, asked = engines.answered_with({ results = {} }, options,
      { supports = { "include_domains" }, limits = { include_domains = 1 } })
    assert.same({ "a.example" }, asked.include_domains)
  end)

  it("intersects allowlists and unites blocklists with the defaults", function()
    local function config()
      local allowed = { "a.example", "b.example" }
      return { defaults = { include_domains = allowed, exclude_domains = "x.a.example" } }
    end
    local urls = URLS .. " https://x.a.example/ https://c.example/"
    local options =
      { include_domains = { "a.example", "c.example" }, exclude_domains = "docs.a.example" }
    assert.equal("https://a.example/", (kept(urls, options, config())))

    options = { include_domains = "c.example" }
    local response, err = engines.answered_with({}, options, nil, config())
    assert.is_nil(response)
    assert.same({ "config", {} }, { err.kind, err.attempts })
  end)
end)
