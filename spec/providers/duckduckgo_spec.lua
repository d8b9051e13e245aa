local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"
local schema = require "websearch.schema"
local server = require "spec.support.server"
local testing = require "websearch.testing"
local websearch = require "websearch"

local LITE = harness.fixture "duckduckgo-lite.html"
local CHALLENGE = harness.fixture "duckduckgo-challenge.html"

describe("duckduckgo", function()
  it("reads the lite page result by result, without its ads", function()
    local rig <close> = harness.start("duckduckgo", { page = "lite" }):serve(LITE)
    local wires, response = rig:sent()
    assert.equal("/lite/", wires[1].path)
    local first, second, third = table.unpack(response.results)
    assert.same({ "https://a.example/100%25", "" }, { first.url, first.snippet })
    assert.same(
      { "Moon & tide", "More on tides.", "2026-03-10T08:00:00" },
      { second.title, second.snippet, second.published_at }
    )
    assert.is_nil(third)
  end)

  it("unwraps each form of its redirect link, and no other site's", function()
    local rig <close> = harness.start "duckduckgo"
    local function url_of(href)
      local page = '<div class="result"><a class="result__a" href="%s">A</a></div>'
      return assert(rig:serve({ body = page:format(href) }):search()).results[1].url
    end
    local wrapped = "uddg=https%3A%2F%2Fa.example%2F%3Fx%3D1%26y%3D%2541"
    for _, start in ipairs {
      "//duckduckgo.com/l/?", "https://duckduckgo.com/l/?", "http://html.duckduckgo.com/l/?",
      "//lite.duckduckgo.com/l?", "/l/?", "/l/?kh=-1&amp;",
    } do
      assert.equal("https://a.example/?x=1&y=%41", url_of(start .. wrapped .. "&amp;rut=0"), start)
    end
    local other = "https://notduckduckgo.com/l/?" .. wrapped
    assert.equal(other, url_of(other))
  end)

  it("asks the lite host only while base_url is the vendor's", function()
    for url, settings in pairs {
      ["https://html.duckduckgo.com/html/"] = {},
      ["https://lite.duckduckgo.com/lite/"] = { page = "lite" },
      ["https://proxy.example/lite/"] = { page = "lite", base_url = "https://proxy.example/html/" },
    } do
      local provider <close> = testing.load("duckduckgo", settings)
      assert.equal(url, provider:search("tides", nil, LITE).request.url)
    end
  end)

  it("asks the home page's host for a tab, with the period in the tab's own words", function()
    local provider <close> = testing.load "duckduckgo"
    local replies = { { body = "vqd=4-17&" }, { json = '{"results":[]}' } }
    local run = provider:search("tides", { category = "images", date_range = "week" }, replies)
    assert.equal("https://duckduckgo.com/?q=tides", run.requests[1].url)
    assert.matches("^https://duckduckgo%.com/i%.js%?", run.requests[2].url)
    assert.equal("time:Week", run.requests[2].params.f)
  end)

  it("rests on a challenge, whatever its status", function()
    local rig <close> = harness.start "duckduckgo"
    for count, status in ipairs { 200, 202, 400 } do
      rig:configure():serve(schema.merge(CHALLENGE, { status = status }))
      local _, err = rig:search()
      assert.same({ "rate-limit", 3600 }, { err.kind, err.retry_after })
      assert.equal("rate-limit", select(2, rig:search()).kind)
      assert.equal(count, rig.mock:request_count())
    end
  end)

  it("quotes a bang, and writes a region country first", function()
    local rig <close> = harness.start "duckduckgo"
    local wire = rig:sent({ region = "GB" }, "!w tides")[1]
    assert.same({ '"!w" tides', "uk-en" }, { wire.q, wire.kl })
    assert.equal("wt-wt", rig:sent()[1].kl)
  end)
end)

describe("web_fetch_fallback", function()
  local function search(pages, is_on)
    pages["/search"] = { status = 500 }
    local primary <close> = server.start(pages)
    local last <close> = server.start(pages)
    local engine <close> = assert(websearch.new {
      env = false,
      provider = "searxng",
      web_fetch_fallback = is_on,
      providers = { searxng = { base_url = primary.url }, duckduckgo = { base_url = last.url } },
    })
    local response, err = engine:search "tides"
    return response or err, pluck(last:requests(), "path")
  end
  local TRAIL = { "searxng", "duckduckgo", "duckduckgo-lite" }

  it("is off unless set", function()
    assert.same({}, select(2, search {}))
  end)

  it("tries the html page, and then the lite one", function()
    local response, paths = search({ ["/html/"] = { body = "<p>New" }, ["/lite/"] = LITE }, true)
    assert.same({ "/html/", "/lite/" }, paths)
    assert.equal("duckduckgo-lite", response.provider)
    assert.same(TRAIL, pluck(response.attempts, "provider"))
  end)

  it("does not go round a challenge by the other page, and shows the whole trail", function()
    local challenge = schema.merge(CHALLENGE, { status = 202 })
    local err, paths = search({ ["/html/"] = challenge, ["/lite/"] = LITE }, true)
    assert.same({ "/html/" }, paths)
    assert.same(TRAIL, pluck(err.attempts, "provider"))
    assert.same({ "provider", "rate-limit", "rate-limit" }, pluck(err.attempts, "kind"))
    assert.matches("^All search providers failed: searxng.*duckduckgo.*%-lite", err.message)
  end)
end)
