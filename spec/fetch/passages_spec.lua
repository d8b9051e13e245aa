local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local site = require "spec.fetch.site"
local uv = require "luv"
local websearch = require "websearch"

local FILLER = ("<p>The café opens early. Its bread sells out by #.</p>"):rep(300)
  :gsub("()#", tostring) -- passages leave out repeats
local ANSWER = "Glaze melts at 1,200 degrees."
local HTML = { ["Content-Type"] = "text/html" }
local KILN = ("<title>T</title>%s<h2>The kiln</h2><p>%s</p><h2>Hours</h2>%s"):format(
  FILLER, ANSWER, FILLER)

describe("passages", function()
  local web, engine
  setup(function()
    web = server.start {
      ["/kiln"] = { headers = HTML, body = KILN },
      ["/short"] = { headers = HTML, body = "<p>Hello there</p>" },
      ["/huge"] = { body = ("Glaze melts. "):rep(100000) },
      ["/hang"] = rig.HANG,
      ["/gone"] = { status = 404 },
    }
    engine = assert(websearch.new { env = false, fetch = { allow_private = { "127.0.0.1" } } })
  end)
  teardown(function()
    engine:close()
    web:stop()
  end)

  describe("of a fetch", function()
    it("answer its query, with offsets to read on from", function()
      local page = assert(engine:fetch(web.url .. "/kiln", { query = "when do glazes melt" }))
      assert.equal("## The kiln\n\n" .. ANSWER, page.markdown)
      assert.same({ true, {} }, { page.truncated, page.warnings })
      assert.is_nil(page.next_offset)
      local passage = page.passages[1]
      assert.same({ "The kiln", ANSWER }, { passage.heading, passage.text })
      local options = { offset = passage.offset, max_chars = #ANSWER }
      assert.equal(ANSWER, engine:fetch(web.url .. "/kiln", options).markdown)
    end)

    it("take 4,000 characters unless max_chars says otherwise", function()
      for max_chars, options in pairs { [4000] = {}, [9000] = { max_chars = 9000 } } do
        options.query = "bread"
        local length = utf8.len(engine:fetch(web.url .. "/kiln", options).markdown)
        assert.is_true(length <= max_chars and length > max_chars - 100, length)
      end
    end)

    it("are the same for a page that comes from the cache", function()
      local caching <close> = assert(websearch.new {
        env = false, fetch = { allow_private = { "127.0.0.1" } }, cache = { ttl_seconds = 60 },
      })
      local first = assert(caching:fetch(web.url .. "/kiln", { query = "glaze" }))
      local second = assert(caching:fetch(web.url .. "/kiln", { query = "glaze" }))
      assert.same({ true, first.passages }, { second.cached, second.passages })
    end)

    it("are all of a short page", function()
      local page = assert(engine:fetch(web.url .. "/short", { query = "kiln" }))
      assert.same({ "Hello there", false }, { page.markdown, page.truncated })
      assert.same({ { offset = 0, text = "Hello there" } }, page.passages)
    end)

    it("say when nothing matches", function()
      local page = assert(engine:fetch(web.url .. "/kiln", { query = "zzyzx" }))
      assert.equal(0, page.passages[1].offset)
      assert.matches("nothing on the page matches", page.warnings[1])
    end)

    it("are not asked for by a blank query, and do not go with an offset", function()
      assert.is_nil(engine:fetch(web.url .. "/short", { query = " " }).passages)
      local _, err = engine:fetch(web.url .. "/kiln", { query = "kiln", offset = 5 })
      assert.same({ "config", "give query or offset, not both" }, { err.kind, err.message })
    end)

    it("never send the query to the page's server", function()
      assert(engine:fetch(web.url .. "/kiln", { query = "ailment" }))
      for _, request in ipairs(web:requests()) do
        assert.not_matches("ailment", require("dkjson").encode(request))
      end
    end)

    it("can be cancelled at any moment #threads", function()
      for doublings = 0, 20 do
        local task = assert(engine:start_fetch(web.url .. "/huge", { query = "glaze" }))
        for _ = 1, 1 << doublings do
          engine:step()
          if not task:done() then uv.sleep(1) end
        end
        task:cancel()
        local page, err = task:result()
        if page then return assert.matches("^Glaze melts", page.markdown) end
        assert.equal("cancelled", err.kind)
      end
    end)
  end)

  describe("of a search #threads", function()
    local function hits(...)
      local results = {}
      for i, path in ipairs { ... } do
        results[i] = { url = web.url .. path, excerpts = { "Bread is sold.", "Glaze is glass." } }
      end
      return { json = { results = results } }
    end

    it("become each result's excerpts, without the whole page", function()
      local chain <close> = rig.chain({ hits("/kiln", "/short") }, site.config())
      local results = assert(chain.engine:search("glaze", { excerpt_chars = 200 })).results
      assert.same({ "## The kiln\n\n" .. ANSWER }, results[1].excerpts)
      assert.same({ "Hello there" }, results[2].excerpts)
      assert.is_nil(results[1].full_content)
    end)

    it("are found though another page stalls until the deadline", function()
      local chain <close> = rig.chain({ hits("/hang", "/short") }, site.config())
      local task = chain.engine:start("glaze", { excerpt_chars = 200 })
      local response = assert(rig.result_at_deadline(chain.engine, task, function()
        return site.pages_ended(chain.engine) == 1
      end))
      assert.same({ "Hello there" }, response.results[2].excerpts)
    end)

    it("leave the page and the cache whole for a search that wants them", function()
      local config = site.config()
      config.cache = { ttl_seconds = 60 }
      local chain <close> = rig.chain({ hits "/kiln" }, config)
      assert(chain.engine:search("glaze", { excerpt_chars = 30 }))
      local options = { excerpt_chars = 200, include_full_content = true }
      local response = assert(chain.engine:search("glaze", options))
      assert.is_true(response.metadata[1].cached and #response.results[1].full_content > 20000)
      assert.same({ "## The kiln\n\n" .. ANSWER }, response.results[1].excerpts)
    end)

    it("are the provider's excerpts, within the limit, where a page fails", function()
      local chain <close> = rig.chain({ hits "/gone" }, site.config())
      local response = assert(chain.engine:search("glaze", { excerpt_chars = 20 }))
      assert.same({ "Glaze is glass." }, response.results[1].excerpts)
      assert.matches("result 1: the page answered HTTP 404", response.warnings[1])
    end)
  end)
end)
