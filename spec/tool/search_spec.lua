local clock = require "spec.support.clock"
local eventually = require "spec.support.eventually"
local server = require "spec.support.server"
local tool = require "websearch.tool"
local websearch = require "websearch"
local world = require "spec.tool.world"

local hit = world.hit

local function by_query(search)
  local query = search.query
  if query == "bad" then return nil, { kind = "quota", message = "no credit" } end
  return {
    results = { hit(query), hit("shared#" .. query) },
    news = { hit("news-" .. query), hit "b" },
    warnings = { "slow today" },
  }
end

local function brave_tool(mock, config)
  config = config or {}
  config.env = false
  config.providers = { brave = { base_url = mock.url, api_key = "secret-key-123" } }
  local engine = assert(websearch.new(config))
  return engine, assert(tool.new(engine))
end

describe("web_search", function()
  it("writes exactly these bytes", function()
    local _, _, result = world.call '{"query":"q"}'
    assert.equal('{"query":"q","queries":["q"],"results":{"web":[{"url":"https://example.com/a",'
      .. '"title":"Title a","snippet":"a","relevance_score":1,"provider":"mock"}],"news":[]},'
      .. '"metadata":[{"query":"q","provider":"mock"}],"warnings":[]}', result.output)
    assert.is_false(result.is_error)
  end)

  it("takes no hits for an answer", function()
    local _, _, result = world.call({ query = "q" }, function() return { results = {} } end)
    assert.matches('"results":{"web":[],"news":[]}', result.output, 1, true)
    assert.same({ type = "search", query = "q", queries = { "q" } }, result.item.action)
    assert.same({ { type = "text", text = result.output } }, (result:search_results()))
  end)

  it("joins queries in order and without duplicates, whichever ends first", function()
    local function run(slow)
      return world.call({ queries = { "a", "b", "a" } }, function(search)
        if search.query == slow then coroutine.yield(0.01) end
        return by_query(search)
      end)
    end
    local output, seen, result = run "a"
    assert.same({ "a", "shared#a", "b" }, world.urls(output.results.web))
    assert.same({ "news-a", "news-b" }, world.urls(output.results.news))
    assert.same({ 3, 2, 1 }, { #output.metadata, #seen, #output.warnings })
    assert.equal(result.output, select(3, run "b").output)
  end)

  it("keeps the other queries' results when one fails", function()
    local output, _, result = world.call({ queries = { "bad", "a" } }, by_query)
    assert.same({ false, "completed" }, { result.is_error, result.item.status })
    assert.equal("a", world.urls(output.results.web)[1])
    local failed = output.metadata[1]
    assert.same({ "bad", "mock", "quota" }, { failed.query, failed.provider, failed.kind })
    assert.equal("query 1 failed (quota)", output.warnings[1])
  end)

  it("gives an item with the sources of both sections", function()
    local _, _, result = world.call({ query = "a" }, function()
      return { results = { hit "a" }, news = { hit "n" } }
    end)
    assert.same({
      type = "web_search_call", id = "ws_1", status = "completed",
      action = {
        type = "search", query = "a", queries = { "a" },
        sources = {
          { type = "url", url = "https://example.com/a", title = "Title a" },
          { type = "url", url = "https://example.com/n", title = "Title n" },
        },
      },
    }, result.item)
  end)

  it("names an item after its call, or else its queries", function()
    local engine <close> = world.engine()
    local search = assert(tool.new(engine))
    assert.equal("ws_9", search:call({ query = "a" }, "fc_9").item.id)
    assert.equal(search:call({ query = "a" }).item.id, search:call({ query = "a" }).item.id)
    assert.not_equal(search:call({ query = "a" }).item.id, search:call({ query = "b" }).item.id)
    assert.same({ "" }, search:call("{").item.action.queries)
  end)

  it("gives blocks that Claude can cite, none of them empty", function()
    local _, _, result = world.call({ query = "a" }, function()
      local bare = { url = "https://example.com/bare" }
      return { results = { hit("a", { excerpts = { "more" } }), bare }, warnings = { "slow" } }
    end)
    local blocks, note = result:search_results()
    assert.same({
      type = "search_result", source = "https://example.com/a", title = "Title a",
      content = { { type = "text", text = "a" }, { type = "text", text = "more" } },
      citations = { enabled = true },
    }, blocks[1])
    assert.same({ { type = "text", text = blocks[2].title } }, blocks[2].content)
    assert.not_equal("", blocks[2].title)
    assert.matches("slow", note)
  end)

  it("replies in each API's format", function()
    local _, _, result = world.call({ query = "bad" }, by_query)
    local text = result.output
    assert.same({ type = "function_call_output", call_id = "call_1", output = text },
      result:reply "openai")
    assert.same({ role = "tool", tool_call_id = "call_1", content = text },
      result:reply "openai-chat")
    assert.same({ type = "tool_result", tool_use_id = "call_1", content = text, is_error = true },
      result:reply "anthropic")
  end)

  it("tells the model a failure's kind and what to do, and never the key", function()
    local mock <close> = server.start { ["*"] = {
      { status = 401, json = { message = "bad key secret-key-123" } },
      { status = 429, headers = { ["Retry-After"] = "3600" } },
    } }
    local engine <close>, search = brave_tool(mock)
    local result = search:call { query = "q" }
    assert.same({ "auth", "failed" }, { world.read(result).kind, result.item.status })
    assert.matches("Tell the user", result.output)
    assert.not_matches("secret-key", result.output, 1, true)
    -- The second call meets the provider's rest, and must not sit it out.
    for _ = 1, 2 do
      local output = world.read(search:call { queries = { "a", "b" } })
      assert.equal("rate-limit", output.kind)
      assert.near(3600, output.retry_after, 30)
    end
    assert.equal(2, mock:request_count())
    engine:close()
    assert.equal("cancelled", world.read(search:call { query = "q" }).kind)
  end)

  it("says how to choose a provider when there is none", function()
    local engine <close> = assert(websearch.new { env = false })
    assert.matches("BRAVE_API_KEY", assert(tool.new(engine)):call({ query = "q" }).output)
  end)

  it("runs queries together, and gives those that must queue their own time", function()
    local open, most = 0, 0
    local function slowly(search)
      open = open + 1
      most = math.max(most, open)
      coroutine.yield(8)
      open = open - 1
      return { results = { hit(search.query) } }
    end
    local time <close> = clock.stop()
    local engine <close> =
      world.engine(slowly, { wait = coroutine.yield }, { max_concurrent_requests = 2 })
    local result
    local thread = coroutine.create(function()
      result = assert(tool.new(engine)):call { queries = { "1", "2", "3", "4", "5" } }
    end)
    eventually(function()
      assert(coroutine.resume(thread))
      time:advance(engine:timeout() or 0)
      return result
    end)
    assert.same({ 5, 2, 24 }, { #world.read(result).results.web, most, time:elapsed() })
  end)

  it("yields through wait, and cancels its work when its coroutine is closed", function()
    local was_stopped = false
    local engine <close> = world.engine(function()
      local _ <close> = setmetatable({}, { __close = function() was_stopped = true end })
      coroutine.yield(60)
    end, { wait = coroutine.yield })
    local thread = coroutine.create(function() assert(tool.new(engine)):call { query = "q" } end)
    for _ = 1, 3 do assert(coroutine.resume(thread)) end
    assert.is_false(was_stopped)
    assert(coroutine.close(thread))
    for _ = 1, 3 do engine:step() end
    assert.is_true(was_stopped)
  end)

  it("does not raise, or tell the model, what the host's own code raised", function()
    local engine <close> = world.engine(function() coroutine.yield(60) end,
      { wait = function() error "private detail" end })
    local search = assert(tool.new(engine))
    local result = coroutine.wrap(search.call)(search, { query = "q" })
    assert.matches("private detail", result.error.message)
    assert.not_matches("private detail", result.output)
  end)
end)
