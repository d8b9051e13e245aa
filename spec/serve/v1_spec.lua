local rig = require "spec.serve.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("the gateway's /v1", function()
  it("searches with the library's options, and gives its response", function()
    local _ <close>, served, mock = rig.start()
    local reply =
      served:post("/v1/search", { query = "moon", max_results = 2, page = 2, language = "de" })
    assert.equal(200, reply.status)
    assert.same({ "Hit 3", "Hit 4" }, { reply.json.results[1].title, reply.json.results[2].title })
    assert.same({ 2, 3 }, { #reply.json.results, reply.json.next_page })
    assert.equal("de", rig.last_params(mock).language)
    assert.matches('^{"results":%[{"url":.*"news":%[%]', reply.body)

    local images = served:post("/v1/search", '{"query":"moon","category":"images","region":null}')
    assert.equal("https://i.example/1", images.json.results[1].image_url)
  end)

  it("writes every kind of field as the command does", function()
    local script = [[return {
      base_url = "MOCK",
      request = function() return { path = "/page" } end,
      response = function()
        return { results = { {
          url = "https://a.example/", title = 'A "東" \\', excerpts = { "one", "two" }, width = 1e12,
          relevance_score = 1 / 3, extra = { n = 7, x = 0.5, yes = true, no = false, s = "é" },
        }, { url = "https://b.example/" } } }
      end,
    }]]
    local _ <close>, served, mock = rig.start()
    served.folder:write("rich.lua", (script:gsub("MOCK", mock.url)))
    served:reload 'provider = "rich" provider_path = { "." }'
    local written = shell.websearch { "a", "--json", "-c", served.folder:file "config.lua" }.stdout
    local results = assert(written:match '^{"results":%b[]', written)
    assert.matches('"extra":', results)
    assert.equal(results, served:post("/v1/search", { query = "a" }).body:sub(1, #results))
  end)

  it("reads a page, or its passages", function()
    local _ <close>, served, mock = rig.start()
    local page = served:post("/v1/fetch", { url = mock.url .. "/page" }).json
    assert.equal("Moons", page.title)
    assert.equal("Io has volcanoes.\n\n## Ice\n\nEuropa has an ocean.", page.markdown)
    local part =
      served:post("/v1/fetch", { url = mock.url .. "/page", query = "ocean", max_chars = 35 })
    assert.matches("Europa", part.json.passages[1].text)
    assert.not_matches("volcanoes", part.json.markdown)
  end)

  it("fails over, and caches", function()
    local _ <close>, served, mock = rig.start(([[
      provider = "down"
      fallback_providers = { "searxng" }
      providers.down = { type = "searxng", base_url = %q }
      cache = {}]]):format(server.closed_url()))
    local first = served:post("/v1/search", { query = "moon" }).json
    assert.same({ "network", true }, { first.attempts[1].kind, first.attempts[2].ok })
    assert.is_true(served:post("/v1/search", { query = "moon" }).json.metadata[1].cached)
    assert.equal(1, mock:request_count())
  end)

  it("gives the library's error, with a status that fits it", function()
    local _ <close>, served, mock = rig.start()
    local function failure(path, body)
      local reply = served:post(path, body)
      local err = reply.json.error
      return { reply.status, err.kind, err.status, reply.headers["retry-after"] }
    end
    assert.same({ 502, "auth", 401 }, failure("/v1/search", { query = "401" }))
    assert.same({ 502, "provider", 404 }, failure("/v1/fetch", { url = mock.url .. "/missing" }))
    assert.same({ 504, "timeout" }, failure("/v1/search", { query = "hang", timeout_seconds = 1 }))
    assert.same({ 429, "rate-limit", 429, "700" }, failure("/v1/search", { query = "429" }))
  end)

  it("names what is wrong with a request, and asks no provider", function()
    local _ <close>, served, mock = rig.start()
    for body, message in pairs {
      [""] = "the body is not JSON",
      ['{"query":'] = "the body is not JSON",
      ["[]"] = 'a JSON object with "query"',
      ["7"] = 'a JSON object with "query"',
      ['{"query":7}'] = "query must be a string",
      ['{"query":" "}'] = "the query is blank",
      ['{"query":"a","max_result":3}'] = "did you mean max_results?",
      ['{"query":"a","page":"2"}'] = "page must be a whole number",
    } do
      local reply = served:post("/v1/search", body)
      assert.same({ 400, "config" }, { reply.status, reply.json.error.kind })
      assert.matches(message, reply.json.error.message, 1, true)
    end
    assert.equal(0, mock:request_count())
    assert.equal(404, served:get("/v2/search").status)
    local reply = served:get "/v1/search"
    assert.same({ 405, "POST" }, { reply.status, reply.headers.allow })
  end)

  it("is described by /openapi.json", function()
    local _ <close>, served, mock = rig.start "defaults = { trace = true }"
    local schemas = served:get("/openapi.json").json.components.schemas
    local function check(value, described, place)
      described = schemas[(described["$ref"] or ""):match "%w*$"] or described
      local wanted = { array = "table", object = "table", integer = "number" }
      assert.equal(wanted[described.type] or described.type, type(value), place)
      for _, name in ipairs(described.required or {}) do assert.not_nil(value[name], name) end
      for key, member in pairs((described.items or described.properties) and value or {}) do
        local inner = described.items or described.properties[key]
        check(member, assert(inner, place .. "." .. key), place .. "." .. key)
      end
    end
    local asked = { query = "moon", category = "videos", exclude_domains = { "a.example" } }
    check(asked, schemas.SearchRequest, "request")
    check(served:post("/v1/search", asked).json, schemas.Response, "response")
    check(served:post("/v1/search", { query = "429" }).json, schemas.Failure, "failure")
    for _, query in ipairs { "", "ocean" } do
      asked = { url = mock.url .. "/page", query = query, max_chars = 35 }
      check(asked, schemas.FetchRequest, "request")
      check(served:post("/v1/fetch", asked).json, schemas.Page, "page")
    end
  end)
end)
