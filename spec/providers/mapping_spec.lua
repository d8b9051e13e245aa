-- The providers whose hosts and fields are a matter of settings.
local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"
local service = require "spec.providers.service"
local testing = require "websearch.testing"

describe("elasticsearch", function()
  it("logs in with a name and password, and does not ask for whole texts", function()
    local login = { api_key = false, username = "ann", password = "sesame" }
    local rig <close> = harness.start("elasticsearch", login)
    assert(rig:search())
    local request = rig.mock:requests()[1]
    assert.equal("Basic YW5uOnNlc2FtZQ==", request.headers.authorization)
    assert.same({ "url", "title", "published" }, request.json._source)
    assert.equal("html", request.json.highlight.encoder)
    assert.matches('"filter":[]', request.body, 1, true)
  end)

  it("finds fields that are nested, dotted or lists", function()
    local rig <close> =
      harness.start("elasticsearch", { url_field = "page.link", title_field = "page.name" })
    local source = { ["page.link"] = "https://a.example/", page = { { name = { "One", "Two" } } } }
    rig:serve { json = { hits = { hits = { { _source = source } } } } }
    local result = assert(rig:search()).results[1]
    assert.same({ "https://a.example/", "One" }, { result.url, result.title })
  end)

  it("takes an id for the URL itself, or escapes it after url_prefix", function()
    local rig <close> = harness.start "elasticsearch"
    local function url_of(id, prefix)
      rig:configure { url_field = "_id", url_prefix = prefix }
      rig:serve { json = { hits = { hits = { { _id = id } } } } }
      return pluck(assert(rig:search()).results, "url")[1]
    end
    assert.equal("https://a.example/p?id=1", url_of "https://a.example/p?id=1")
    assert.equal("https://a.example/p%3F1", url_of("p?1", "https://a.example/"))
  end)

  it("warns of partial results, and of options that it has no field for", function()
    local fields = { date_field = false, language_field = false }
    local rig <close> = harness.start("elasticsearch", fields)
    local hit = { _source = { url = "https://a.example/" } }
    rig:serve { json = { _shards = { failed = 1 }, hits = { hits = { hit } } } }
    local warnings = assert(rig:search { language = "de", date_range = "day" }).warnings
    assert.matches("date_range.*language.*lost a shard", table.concat(warnings))
  end)
end)

describe("json", function()
  it("posts a nested body, and maps a reply by paths", function()
    local rig <close> = harness.start("json", {
      method = "POST", query_param = "find.text", count_param = "find.size", key_header = "X-Key",
      params = { shelf = "maps" }, results_path = "data.rows", url_field = "doc.path",
      url_prefix = "https://docs.example", title_field = "doc.names", snippet_field = "text",
      score_field = "rank", html = true,
    })
    local row = { doc = { path = "/tides", names = { "Tides" } }, text = "<b>Sea</b>", rank = 0.5 }
    rig:serve { json = { data = { rows = { row } } } }
    assert.same({
      url = "https://docs.example/tides", title = "Tides", snippet = "Sea", relevance_score = 0.5,
      provider = "json",
    }, assert(rig:search()).results[1])
    local request = rig.mock:requests()[1]
    assert.same({ find = { text = harness.QUERY, size = 5 }, shelf = "maps" }, request.json)
    assert.same({ harness.KEY }, { request.headers["x-key"], request.headers.authorization })
  end)

  it("keeps the endpoint's own query, and reads a reply that is the list itself", function()
    local rig <close> = harness.start "json"
    rig:configure { base_url = rig.mock.url .. "/find?v=2", key_param = "k", results_path = "" }
    rig:serve { json = { { url = "https://a.example/" } } }
    local wires, response = rig:sent()
    assert.same({ "/find", "2", harness.KEY }, { wires[1].path, wires[1].v, wires[1].k })
    assert.equal(1, #response.results)
  end)

  it("pages by the page number or the offset that a setting names", function()
    for _, case in ipairs {
      { { page_param = "p" }, { page = "p", first = 1, size = 7 } },
      { { page_param = "p", first_page = 0 }, { page = "p", first = 0 } },
      { { offset_param = "skip" }, { offset = "skip", cap = 5 } },
    } do
      local rig <close> = harness.start("json", case[1])
      rig:serve(service.handler(case[2], "n", harness.hits("json").json, "results"))
      local results = assert(rig:search { max_results = 3, page = 4 }).results
      assert.same({ "Hit 10", "Hit 11", "Hit 12" }, pluck(results, "title"))
    end
  end)

  it("warns of an option that no setting maps", function()
    local rig <close> = harness.start("json", { language_param = false, date_to_param = false })
    local options = { language = "de", date_range = "2026-03-01to2026-03-09" }
    local response = assert(rig:search(options))
    assert.matches("language.*date_range", table.concat(response.warnings))
    assert.same({ "Second" }, pluck(response.results, "title"))
  end)
end)

describe("wikipedia", function()
  local function search(settings, language, title)
    local provider <close> = testing.load("wikipedia", settings)
    local reply = { json = { query = { search = { { title = title or "Tide" } } } } }
    local run = provider:search("tides", { language = language }, reply)
    return run.response.results[1].url, run.response.warnings[1], run.request
  end

  it("asks the language's own wiki, and links into it", function()
    for language, host in pairs { ["de-AT"] = "de", en_US = "en", zh_TW = "zh", nb = "no" } do
      local url, warning, request = search(nil, language)
      assert.same({ ("https://%s.wikipedia.org/wiki/Tide"):format(host) }, { url, warning })
      assert.matches("^https://" .. host .. "%.wikipedia%.org/w/api%.php%?", request.url)
    end
  end)

  it("stays at base_url for a language that it has no host for", function()
    local url, warning = search(nil, "yo")
    assert.equal("https://en.wikipedia.org/wiki/Tide", url)
    assert.matches("cannot honour language", warning)
    url, warning = search({ base_url = "https://yo.wikipedia.org" }, "yo")
    assert.same({ "https://yo.wikipedia.org/wiki/Tide" }, { url, warning })
  end)

  it("never takes a query for another MediaWiki site to Wikipedia", function()
    local url, warning, request = search({ base_url = "https://wiki.example/kb/api.php" }, "de")
    assert.equal("https://wiki.example/kb/index.php?title=Tide", url)
    assert.equal("/kb/api.php", request.path)
    assert.matches("cannot honour language", warning)
  end)

  it("takes a language's URL as a site or as its api.php, like base_url", function()
    for given, path in pairs {
      ["https://de.example/"] = "/w/api.php",
      ["https://de.example/kb/api.php"] = "/kb/api.php",
    } do
      local _, warning, request = search({ de_url = given }, "de")
      assert.same({ path }, { request.path, warning })
    end
  end)

  it("searches the text, also on a wiki that would look at titles alone", function()
    assert.equal("text", select(3, search()).params.srwhat)
  end)

  it("escapes titles, and says whom to contact", function()
    local url, _, request = search({ contact = "ops@a.example" }, nil, "AC/DC: 100% é? (#1)")
    assert.equal("https://en.wikipedia.org/wiki/AC/DC:_100%25_%C3%A9%3F_(%231)", url)
    assert.equal("websearch (ops@a.example)", request.headers["user-agent"])
  end)
end)
