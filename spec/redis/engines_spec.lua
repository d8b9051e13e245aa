local eventually = require "spec.support.eventually"
local redis = require "spec.support.redis"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local socket = require "socket"
local websearch = require "websearch"

local HIT = { url = "https://a.example/", title = "A", description = "Text" }
local ANSWER = { json = { type = "search", web = { results = { HIT } } } }

describe("engines that share a Redis", function()
  local store, mock

  local function new_engine(settings, config)
    settings, config = settings or {}, config or {}
    settings.base_url = mock.url
    settings.api_key = settings.api_key or "secret-key"
    settings.requests_per_second = settings.requests_per_second or math.huge
    config.provider, config.providers = "brave", { brave = settings }
    config.redis, config.env = config.redis or store.url, false
    return assert(websearch.new(config))
  end

  -- Starts `count` searches on each engine, and drives them all until each is answered.
  local function search_together(count, ...)
    local engines, left = { ... }, count * select("#", ...)
    for _, engine in ipairs(engines) do
      for i = 1, count do
        engine:start("query " .. i, {}, function() left = left - 1 end)
      end
    end
    eventually(function()
      for _, engine in ipairs(engines) do engine:step() end
      return left == 0
    end)
    assert.equal(count * #engines, mock:request_count())
  end

  local function await_key(part)
    return eventually(function() return store:call("KEYS", "*:" .. part)[1] end)
  end

  before_each(function() store, mock = redis.start(), server.start { ["*"] = ANSWER } end)

  after_each(function()
    mock:stop()
    store:stop()
  end)

  it("keep to one concurrency limit, from their first search", function()
    mock:route("*", { json = ANSWER.json, after_open = 2, delay = 0.03 })
    local first <close> = new_engine { max_concurrent_requests = 2 }
    local second <close> = new_engine { max_concurrent_requests = 2 }
    search_together(5, first, second)
    assert.equal(2, mock:max_open())
  end)

  it("keep to one pace", function()
    local first <close> = new_engine { requests_per_second = 20 }
    local second <close> = new_engine { requests_per_second = 20 }
    local start = socket.gettime()
    search_together(5, first, second)
    assert.is_true(socket.gettime() - start >= 9 / 20)
  end)

  it("all rest after one's 429, unless they have another key", function()
    mock:route("*", { { status = 429, headers = { ["Retry-After"] = "120" } }, ANSWER })
    local first <close> = new_engine()
    local second <close> = new_engine()
    local stranger <close> = new_engine { api_key = "another-key" }
    assert.is_nil((first:search "one"))
    await_key "rest"
    local _, err = second:search "two"
    assert.equal("rate-limit", err.kind)
    assert.near(120, err.retry_after, 20)
    assert.equal(1, mock:request_count())
    assert.truthy(stranger:search "three")
  end)

  it("share their cache, under names that show no key and no query", function()
    local first <close> = new_engine({}, { cache = { ttl_seconds = 300 } })
    local second <close> = new_engine({}, { cache = { ttl_seconds = 300 } })
    local response = assert(first:search "private words")
    await_key "cache"
    assert.same(response.results, assert(second:search "private words").results)
    assert.equal(1, mock:request_count())
    for _, name in ipairs(store:call("KEYS", "*")) do
      assert.matches("^websearch:%x+:%l+$", name)
    end
  end)

  it("do not trust a cache entry", function()
    local function search()
      local engine <close> = new_engine({}, { cache = { ttl_seconds = 300 } })
      return assert(engine:search "query").results
    end
    local results = search()
    local name = await_key "cache"
    local entry = store:call("GET", name)
    store:call("SET", name, (entry:gsub("Text", "T\27\255t")), "EX", 300)
    local snippet = search()[1].snippet
    assert.truthy(utf8.len(snippet))
    assert.not_matches("%c", snippet)
    assert.equal(1, mock:request_count())
    store:call("SET", name, entry:sub(1, #entry // 2), "EX", 300)
    assert.same(results, search())
  end)

  it("get a killed worker's slot back", function()
    mock:route("*", { { hang = true }, ANSWER })
    local worker <close> = shell.spawn_lua(([[
      require("websearch").new {
        provider = "brave", redis = %q,
        providers = { brave = { base_url = %q, api_key = "secret-key" } },
      }:search("doomed", { timeout_seconds = 1 })
    ]]):format(store.url, mock.url))
    mock:await_requests(1)
    worker:stop()
    local engine <close> = new_engine { max_concurrent_requests = 1 }
    assert.truthy(engine:search "next")
  end)

  it("hand over at once when their shared turn would come too late", function()
    local first <close> = new_engine { requests_per_second = 0.01 }
    local second <close> = new_engine { requests_per_second = 0.01 }
    assert.truthy(first:search "one")
    local _, err = second:search("two", { timeout_seconds = 3 })
    assert.equal("rate-limit", err.kind)
  end)

  for fault, steps in pairs { killed = { "stop", "start" }, frozen = { "freeze", "thaw" } } do
    it("go on alone while Redis is " .. fault .. ", and log that once", function()
      local events = {}
      local engine <close> = new_engine({}, {
        log = function(entry) events[#events + 1] = entry.event:match "^redis.*" end,
      })
      assert.truthy(engine:search "before")
      store[steps[1]](store)
      for i = 1, 5 do assert.truthy(engine:search("during " .. i)) end
      assert.same({ "redis-down" }, events)
      store[steps[2]](store)
      eventually(function() return assert(engine:search "after") and events[2] end)
      assert.same({ "redis-down", "redis-up" }, events)
    end)
  end

  it("are not made with an address that cannot work", function()
    local engine, err = websearch.new { redis = "http://:hunter2@localhost", env = false }
    assert.is_nil(engine)
    assert.equal("config", err.kind)
    assert.matches("expected redis://", err.message)
    assert.not_matches("hunter2", err.message)
  end)
end)
