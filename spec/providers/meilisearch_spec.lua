-- Against the real server, which SPEC_MEILISEARCH names. `make newest` sets it.
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local http = require "socket.http"
local json = require "websearch.json"
local ltn12 = require "ltn12"
local pluck = require "spec.support.pluck"
local schema = require "websearch.schema"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local websearch = require "websearch"

local PROGRAM, KEY, MARCH_1 = os.getenv "SPEC_MEILISEARCH", "the-master-key-of-the-spec", 1772323200

describe("meilisearch, on a real server", function()
  if not PROGRAM then return pending "SPEC_MEILISEARCH is not set" end
  local folder, process, url

  local function call(method, path, body)
    local chunks, text = {}, body and json.encode(body) or ""
    http.request {
      method = method, url = url .. path, source = ltn12.source.string(text),
      sink = ltn12.sink.table(chunks),
      headers = {
        authorization = "Bearer " .. KEY, ["content-type"] = "application/json",
        ["content-length"] = #text,
      },
    }
    return json.decode(table.concat(chunks)) or {}
  end

  local function await(path, status)
    eventually(function() return call("GET", path).status == status end)
  end

  local function search(query, options, settings)
    local own = {
      base_url = url, api_key = KEY, index = "pages", text_field = "body.text", date_field = "at",
      language_field = "lang",
    }
    local config = { env = false, providers = { meilisearch = schema.merge(own, settings) } }
    local engine <close> = assert(websearch.new(config))
    return engine:search(query, options)
  end

  lazy_setup(function()
    local address = "127.0.0.1:" .. server.free_port()
    folder, url = files.temp_dir(), "http://" .. address
    process = shell.spawn({
      "setpriv", "--pdeathsig", "KILL", PROGRAM, "--http-addr", address, "--master-key", KEY,
      "--no-analytics", "--log-level", "OFF",
    }, { cwd = folder.path })
    await("/health", "available")
    local pages = {}
    for id = 1, 23 do
      pages[id] = {
        id = id, url = "https://a.example/" .. id, title = "Page " .. id,
        at = MARCH_1 + (id - 1) * 86400, lang = id % 2 == 0 and "de" or "en",
        body = { text = ("filler "):rep(200) .. "the <tide> & the moon" .. (" filler"):rep(200) },
      }
    end
    call("PUT", "/indexes/pages/settings/filterable-attributes", { "at", "lang" })
    await("/tasks/" .. call("POST", "/indexes/pages/documents", pages).taskUid, "succeeded")
  end)

  lazy_teardown(function()
    process:stop()
    folder:remove()
  end)

  it("gives a snippet around the match, and the whole text when asked", function()
    local first = assert(search "moon").results[1]
    assert.same({ "Page 1", "2026-03-01T00:00:00Z" }, { first.title, first.published_at })
    assert.matches("filler the <tide> & the moon filler", first.snippet, 1, true)
    assert.is_true(#first.snippet < 400)
    assert.is_true(#search("moon", { include_full_content = true }).results[1].full_content > 2800)
    assert.same({}, search("volcano").results)
  end)

  it("pages through every hit", function()
    local titles, page = {}, 1
    while page do
      local response = assert(search("moon", { page = page, max_results = 10 }))
      for _, result in ipairs(response.results) do titles[#titles + 1] = result.title end
      page = response.next_page
    end
    assert.equal(23, #titles)
    for id, title in ipairs(titles) do assert.equal("Page " .. id, title) end
  end)

  it("filters by date and language", function()
    local response = search("moon", { language = "de", date_range = "2026-03-02to2026-03-04" })
    assert.same({ "Page 2", "Page 4" }, pluck(response.results, "title"))
  end)

  it("tells a wrong key, index or field", function()
    assert.equal("auth", select(2, search("moon", nil, { api_key = "wrong" })).kind)
    assert.equal("config", select(2, search("moon", nil, { index = "absent" })).kind)
    local _, err = search("moon", { language = "de" }, { language_field = "title" })
    assert.matches("must be filterable", err.message)
  end)
end)
