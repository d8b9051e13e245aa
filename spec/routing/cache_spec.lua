local files = require "spec.support.files"
local rig = require "spec.routing.rig"

local CACHED = { cache = {} }

describe("the cache", function()
  it("is off unless set", function()
    local chain <close> = rig.chain { rig.ANSWER }
    rig.together(chain.engine, { "lua", "lua" })
    chain.engine:search "lua"
    assert.equal(3, chain.first:request_count())
  end)

  it("gives the same answer again, marked, and its own copy", function()
    local hit = {
      url = "https://a.example/", title = "A &amp; <b>", snippet = "vector<int>",
      published_at = "2026-01-02T03:04:05Z", excerpts = { "one", "two" }, relevance_score = 0.37,
    }
    local news = { { url = "https://n.example/" } }
    local body = { results = { hit }, news = news, warnings = { "beware" } }
    local chain <close> = rig.chain({ { json = body } }, CACHED)
    local fresh, again = assert(chain.engine:search "lua"), assert(chain.engine:search "lua")
    for _, field in ipairs { "results", "news", "warnings", "provider" } do
      assert.same(fresh[field], again[field])
    end
    assert.same({ true, {} }, { again.metadata[1].cached, again.attempts })
    again.results[1].title = "changed"
    assert.equal(hit.title, chain.engine:search("lua").results[1].title)
    assert.same({ 1, 2 }, { chain.first:request_count(), chain.engine:stats().cache_hits })
  end)

  it("has in its key every option that changes the answer, and no other", function()
    local variants = {
      {}, { max_results = 6 }, { language = "de" }, { region = "DE" }, { date_range = "week" },
      { date_range = "day" }, { safe_search = "off" }, { safe_search = "strict" }, { news = true },
      { news = false }, { include_full_content = true }, { include_domains = { "a.example" } },
      { include_domains = { "a.example/docs" } }, { exclude_domains = { "a.example" } },
      { provider = "first" }, { provider = "second" },
    }
    local chain <close> = rig.chain({ rig.EMPTY, rig.EMPTY }, CACHED)
    for _, is_cached in ipairs { false, true } do
      for _, options in ipairs(variants) do
        local response = assert(chain.engine:search("lua", options))
        assert.equal(is_cached, response.metadata[1].cached or false, rig.all_text(options))
      end
    end
    assert.is_nil(chain.engine:search("Lua").metadata[1].cached)
    local harmless = { timeout_seconds = 9, trace = true }
    assert.is_true(chain.engine:search("lua", harmless).metadata[1].cached)
  end)

  it("keeps apart what different keys were told", function()
    local folder <close> = files.temp_dir { key = "key-one" }
    local config = { cache = {}, first = { api_key_file = folder:file "key" } }
    local chain <close> = rig.chain({ rig.ANSWER }, config)
    assert(chain.engine:search "lua")
    folder:write("key", "key-two")
    assert(chain.engine:reload())
    assert.is_nil(chain.engine:search("lua").metadata[1].cached)
  end)

  it("forgets after ttl_seconds", function()
    local chain <close> = rig.timed_chain({ rig.ANSWER }, { cache = { ttl_seconds = 60 } })
    assert(chain:search "lua")
    chain.clock:advance(59.999)
    assert.is_true(chain:search("lua").metadata[1].cached)
    chain.clock:advance(0.002)
    assert.is_nil(chain:search("lua").metadata[1].cached)
  end)

  it("stays within max_bytes, dropping what was used least recently", function()
    local chain <close> = rig.chain({ rig.ANSWER }, { cache = { max_bytes = 2000 } })
    for _, query in ipairs(rig.queries(50)) do
      assert(chain.engine:search "favourite" and chain.engine:search(query))
      assert.near(1001, chain.engine:stats().cache_bytes, 999)
    end
    assert.equal(51, chain.first:request_count())
    assert.is_nil(chain.engine:search("query 1").metadata[1].cached)
  end)

  it("holds no failure, and no empty answer that followed one", function()
    local chain <close> = rig.chain({ rig.BROKEN, { rig.BROKEN, rig.EMPTY, rig.ANSWER } }, CACHED)
    assert.is_nil((chain.engine:search "lua"))
    assert.equal(0, #chain.engine:search("lua").results)
    assert.equal(1, #chain.engine:search("lua").results)
    assert.equal("second", chain.engine:search("lua").provider)
    assert.equal(3, chain.second:request_count())
  end)

  it("holds no answer that lacks a part", function()
    local function web_only(request)
      return request.json.topic == "news" and { status = 500 } or { json = { results = {} } }
    end
    local first = { type = "tavily", api_key = "tavily-key" }
    local chain <close> = rig.chain({ web_only }, { cache = {}, first = first })
    for _ = 1, 2 do assert(chain.engine:search("lua", { news = true })) end
    assert.equal(4, chain.first:request_count())
  end)

  it("asks again only those of a merge that failed", function()
    local chain <close> = rig.chain({ rig.hits "a", { rig.BROKEN, rig.hits "b" } }, CACHED)
    local options = { providers = { "first", "second" } }
    assert.equal(1, #chain.engine:search("lua", options).results)
    assert.equal(2, #chain.engine:search("lua", options).results)
    assert.equal(1, chain.first:request_count())
  end)
end)

describe("identical searches in flight", function()
  it("share one request", function()
    local chain <close> = rig.chain({ rig.ANSWER }, CACHED)
    assert.same({ first = 3 }, rig.tally(rig.together(chain.engine, { "lua", "lua", "lua" })))
    assert.same({ 1, 2 }, { chain.first:request_count(), chain.engine:stats().joined })
  end)

  it("share a failure", function()
    local chain <close> = rig.chain({ { status = 401 }, rig.BROKEN }, CACHED)
    for _, outcome in ipairs(rig.together(chain.engine, { "lua", "lua" })) do
      assert.equal("first:auth second:provider", rig.trail(outcome.error))
    end
    assert.equal(1, chain.first:request_count())
  end)

  it("go on when their leader is cancelled, again and again", function()
    local chain <close> = rig.chain({ { rig.HANG, rig.HANG, rig.ANSWER } }, CACHED)
    local tasks = {}
    for i = 1, 5 do tasks[i] = chain.engine:start "lua" end
    for i = 1, 2 do
      rig.step_until_sent(chain.engine, chain.first, i)
      tasks[i]:cancel()
    end
    tasks[4]:cancel()
    assert(tasks[3]:result())
    assert(tasks[5]:result())
    assert.equal(3, chain.first:request_count())
  end)

  it("do not share a timeout with one that has more time, whatever failed first", function()
    local chain <close> = rig.timed_chain({ rig.BROKEN, { rig.HANG, rig.ANSWER } }, CACHED)
    local short = chain.engine:start("lua", { timeout_seconds = 1 })
    local long = chain.engine:start "lua"
    rig.step_until_sent(chain.engine, chain.second, 1)
    chain.clock:advance(1)
    assert.equal("second", assert(rig.result(chain.engine, long)).provider)
    assert.equal("first:provider second:timeout", rig.trail(rig.failure(short:result())))
  end)

  it("do not wait for one that has more time", function()
    local chain <close> = rig.chain({ { rig.HANG, rig.ANSWER } }, CACHED)
    chain.engine:start("lua", { timeout_seconds = 60 })
    rig.step_until_sent(chain.engine, chain.first, 1)
    assert(chain.engine:search "lua")
  end)

  it("do not wait in a batch for one that has more time", function()
    local chain <close> = rig.chain({ { rig.HANG, rig.ANSWER } }, CACHED)
    local long = chain.engine:start("lua", { timeout_seconds = 60 })
    rig.step_until_sent(chain.engine, chain.first, 1)
    assert(chain.engine:search_many({ "lua" })[1].response)
    assert.is_false(long:done())
  end)

  it("time out together in a batch, not one after another", function()
    local chain <close> = rig.timed_chain({ rig.HANG }, CACHED)
    assert.same({ timeout = 3 }, rig.tally(chain:search_many { "lua", "lua", "lua" }))
    assert.equal(10, chain.clock:elapsed())
    assert.equal(1, chain.first:request_count())
  end)
end)
