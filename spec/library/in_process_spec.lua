local engines = require "spec.library.engines"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local websearch = require "websearch"

local ONE_HIT = engines.reply "https://a.example/"

describe("an in-process provider", function()
  local function engine_with(search, config)
    config = config or {}
    config.provider = "own"
    config.providers = config.providers or {}
    config.providers.own = { search = search }
    return assert(websearch.new(config))
  end

  it("may yield and sleep", function()
    local engine <close> = engine_with(function(search)
      coroutine.yield()
      coroutine.yield(0.05)
      return { results = { { url = "https://a.example/", title = search.query } } }
    end)
    local response = assert(engine:search "lua")
    assert.equal("lua", response.results[1].title)
    assert.is_true(response.metadata[1].latency_ms >= 50)
  end)

  it("fails its own search when it raises or returns an error, without the query", function()
    local engine <close> = engine_with(function(search)
      if search.query == "raise this" then error("cannot " .. search.query) end
      return nil, { kind = "auth", message = "no entry" }
    end)
    local _, err = engine:search "raise this"
    assert.equal("provider", err.kind)
    assert.matches("in_process_spec.lua:%d+: cannot %[redacted%]$", err.message)
    _, err = engine:search "other"
    assert.equal("All search providers failed: own (auth): no entry", tostring(err))
  end)

  it("fails only its own search when its answer raises", function()
    local function raise() error("broken", 0) end
    local engine <close> = engine_with(function(search)
      if search.query == "answer" then return setmetatable({}, { __index = raise }) end
      return { results = {} }
    end)
    local outcomes = assert(engine:search_many { "answer", "fine" })
    assert.equal("broken", outcomes[1].error.attempts[1].message)
    assert.same({}, outcomes[2].response.results)
  end)

  it("is closed at the deadline", function()
    local has_begun, was_closed
    local engine <close> = engine_with(function()
      local _ <close> = setmetatable({}, { __close = function() was_closed = true end })
      has_begun = true
      coroutine.yield(60)
    end)
    local task = engine:start "lua"
    local _, err = rig.result_at_deadline(engine, task, function() return has_begun end)
    assert.same({ "timeout", true }, { err.kind, was_closed })
  end)

  it("may search through its own engine", function()
    local mock <close> = server.start { ["*"] = ONE_HIT }
    local engine
    engine = engine_with(function(search)
      return assert(engine:search(search.query, { provider = "searxng" }))
    end, { providers = { searxng = { base_url = mock.url } } })
    local result = assert(engine:search "lua").results[1]
    assert.same({ "https://a.example/", "own" }, { result.url, result.provider })
    engine:close()
  end)

  it("takes none of the engine's slots, which its own searches need", function()
    local mock <close> = server.start { ["*"] = ONE_HIT }
    local engine
    engine = engine_with(function(search)
      return engine:search(search.query, { provider = "searxng" })
    end, { max_concurrent_requests = 2, providers = { searxng = { base_url = mock.url } } })
    assert.same({ own = 8 }, rig.tally(assert(engine:search_many(rig.queries(8)))))
    engine:close()
  end)

  it("leaves nothing behind when it is only tested", function()
    local engine <close> = engine_with(function() end)
    local tried = setmetatable({}, { __mode = "k" })
    local function try()
      local function search() return { results = {} }, tried end
      tried[search] = true
      assert.is_true(engine:test("own", { search = search }).success)
    end
    try()
    for _ = 1, 3 do collectgarbage() end
    assert.is_nil(next(tried))
  end)

  it("may close its own engine", function()
    local engine
    engine = engine_with(function()
      engine:close()
      return { results = {} }
    end)
    assert.equal("cancelled", select(2, engine:search "lua").kind)
  end)
end)
