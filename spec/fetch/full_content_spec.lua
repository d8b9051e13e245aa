local clock = require "spec.support.clock"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local site = require "spec.fetch.site"

local FULL = { include_full_content = true, max_results = 20 }

local function hits_at(web, paths)
  local results = {}
  for i, path in ipairs(paths) do results[i] = { url = web.url .. path } end
  return { json = { results = results } }
end

describe("include_full_content", function()
  local web

  before_each(function()
    web = server.start {
      ["*"] = function(request) return { body = "Text of " .. request.path, delay = 0.02 } end,
      ["/hang"] = rig.HANG,
      ["/gone"] = { status = 404 },
    }
  end)

  after_each(function() web:stop() end)

  it("reads nothing unless it is set", function()
    local chain <close> = rig.chain({ hits_at(web, { "/a" }) }, site.config())
    assert.is_nil(chain.engine:search("lua").results[1].full_content)
    assert.equal(0, web:connections())
  end)

  it("reads the hits that are kept, four at a time for each host, without the key", function()
    local paths = {}
    for i = 1, 25 do paths[i] = "/" .. i end
    local config = site.config({}, { first = { api_key = "secret-key" } })
    local chain <close> = rig.chain({ hits_at(web, paths) }, config)
    local response = assert(chain.engine:search("rare ailment", FULL))
    for i = 1, 20 do assert.equal("Text of /" .. i, response.results[i].full_content) end
    assert.same({ 20, {} }, { web:request_count(), response.warnings })
    assert.is_true(web:max_open() <= 4)
    assert.no.matches("secret", rig.all_text(web:requests()))
    assert.no.matches("ailment", rig.all_text(web:requests()))
  end)

  it("keeps a page's headline, and passes on the reader's warning", function()
    web:route("/a", { body = "<title>Pots</title><h1>Pots</h1><p>Clay.</p>" })
    web:route("/b", { body = "<rss><channel>" })
    local chain <close> = rig.chain({ hits_at(web, { "/a", "/b" }) }, site.config())
    local response = assert(chain.engine:search("lua", FULL))
    assert.equal("# Pots\n\nClay.", response.results[1].full_content)
    assert.matches("^doubtful content for result 2: the feed is malformed", response.warnings[1])
  end)

  it("leaves a page that stalls or fails in place, with a warning", function()
    local hits = hits_at(web, { "/a", "/hang", "/gone", "/b" })
    local chain <close> = rig.chain({ hits }, site.config())
    local task = chain.engine:start("lua", rig.with(FULL, { trace = true }))
    local response = assert(rig.result_at_deadline(chain.engine, task, function()
      return site.pages_ended(chain.engine) == 3
    end))
    assert.equal(4, #response.results)
    assert.same({ "Text of /a", "Text of /b" }, rig.pluck(response.results, "full_content"))
    assert.matches("^no full content for result 2: timed out", response.warnings[1])
    assert.matches("^no full content for result 3: .*404", response.warnings[2])
    local stage = response.trace[#response.trace]
    assert.same({ "full_content", 4, 2 }, { stage.name, stage.input_count, stage.output_count })
  end)

  it("keeps time for the pages when one provider of a merge hangs", function()
    local chain <close> = rig.chain({ hits_at(web, { "/a" }), rig.HANG }, site.config())
    local time <close> = clock.stop()
    local task = chain.engine:start("lua", rig.with(FULL, { providers = { "first", "second" } }))
    rig.step_until(chain.engine, function() return chain.events[1] end)
    time:advance(9)
    assert.equal("Text of /a", assert(rig.result(chain.engine, task)).results[1].full_content)
  end)

  it("is under the address rule", function()
    local chain <close> = rig.chain { hits_at(web, { "/a" }) }
    assert.matches("allow_private", assert(chain.engine:search("lua", FULL)).warnings[1])
    assert.equal(0, web:connections())
  end)

  it("takes a provider's own content, and reads no page", function()
    local reply = { json = { results = { { url = web.url, raw_content = "Native" } } } }
    local first = { type = "tavily", api_key = "tavily-key" }
    local chain <close> = rig.chain({ reply }, site.config({}, { first = first }))
    assert.equal("Native", chain.engine:search("lua", FULL).results[1].full_content)
    assert.equal(0, web:connections())
  end)

  it("goes through the fetch provider, in the order of the results", function()
    local config = site.config(
      { provider = "second", allow_private = { "localhost", "127.0.0.0/8" } },
      { second = { max_concurrent_requests = 1 } }
    )
    local hits = hits_at(web, { "/a", "/b", "/c" })
    local chain <close> = rig.chain({ hits, { json = { markdown = "Read" } } }, config)
    local response = assert(chain.engine:search("lua", FULL))
    assert.same({ "Read", "Read", "Read" }, rig.pluck(response.results, "full_content"))
    local asked = rig.pluck(rig.pluck(chain.second:requests(), "params"), "url")
    assert.same(rig.pluck(response.results, "url"), asked)
  end)

  it("reads the pages of a cached answer too", function()
    local chain <close> = rig.chain({ hits_at(web, { "/a" }) }, site.config({}, { cache = {} }))
    for _ = 1, 2 do
      assert.equal("Text of /a", chain.engine:search("lua", FULL).results[1].full_content)
    end
    assert.equal(1, chain.first:request_count())
  end)

  it("stops reading when the search is cancelled", function()
    local chain <close> = rig.chain({ hits_at(web, { "/hang" }) }, site.config())
    local task = chain.engine:start("lua", FULL)
    rig.step_until(chain.engine, function() return web:request_count() == 1 end)
    task:cancel()
    assert.is_true(web:requests()[1].aborted)
  end)
end)
