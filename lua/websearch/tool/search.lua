---Runs a call of `web_search`.

local Result = require "websearch.tool.result"
local ShownUrls = require "websearch.tool.shown_urls"
local catalog = require "websearch.tool.catalog"
local core = require "websearch.core"
local schema = require "websearch.schema"
local search_options = require "websearch.tool.search_options"
local search_output = require "websearch.tool.search_output"

local search = {}

local MAX_QUERY_BYTES = 4096
-- MCP clients give up on a call after a minute.
local LONGEST_SECONDS = 50

-- The characters of passages for each result, which together leave a quarter of the budget.
local MOST_READ_CHARS, LEAST_READ_CHARS, READ_SHARE = 2000, 300, 0.75
local NOT_READ = "%d of the results' pages could not be read"
local READING_IS_OFF = "read was ignored: the operator has turned off the reading of results"

local NOT_SET_UP = "Calling again will not help. Pass this error on to the user."

---The `action` of the call's Responses API item, before the queries are read.
---@return table
function search.action()
  return { type = "search", query = "", queries = { "" } }
end

local function cleaned(texts)
  local queries = {}
  for _, text in ipairs(texts or {}) do
    local query = core.plain_line(text)
    if query ~= "" then queries[#queries + 1] = query end
  end
  return queries
end

local function choose_queries(call, values)
  local lone, queries = cleaned(values.query), cleaned(values.queries)
  if not queries[1] then return lone end
  if lone[1] and not schema.contains(queries, lone[1]) then
    call:warn "query was ignored, since queries was given"
  end
  return queries
end

local function find_problem(queries, warnings)
  if not queries[1] then
    return "query is missing or blank" .. (warnings[1] and "; " .. warnings[1] or "")
  end
  if #queries > catalog.MAX_QUERIES then
    local message = "queries holds %d searches; give at most %d in one call"
    return message:format(#queries, catalog.MAX_QUERIES)
  end
  for _, query in ipairs(queries) do
    if #query > MAX_QUERY_BYTES then
      return ("a query is over %d bytes; give a few keywords"):format(MAX_QUERY_BYTES)
    end
  end
end

-- Extends a query's deadline by the longest that the call's earlier queries can make it queue.
-- A batch's deadlines ignore all queueing, so behind other calls it could wait without end.
local function with_queue_time(options, plan, earlier)
  local provider, timeout = plan.providers[1], options.timeout_seconds
  local wait = earlier // provider.max_concurrent_requests * timeout
    + earlier / (provider.requests_per_second or math.huge)
  if wait == 0 or timeout >= LONGEST_SECONDS then return options end
  return setmetatable({ timeout_seconds = math.min(timeout + wait, LONGEST_SECONDS) }, options)
end

local function chars_to_read(call, queries, options)
  local room = READ_SHARE * call.tool.policy.max_output_bytes / (#queries * options.max_results)
  return math.max(LEAST_READ_CHARS, math.min(math.floor(room), MOST_READ_CHARS))
end

-- The options with those that only the tool sets.
local function with_own_options(call, options, queries, reads, excerpt_chars)
  local own = { excerpt_chars = excerpt_chars }
  if reads or options.include_full_content then
    -- Workers find the passages of whole pages, so that the budget has only short texts to cut.
    own.content_chars = call.tool.policy.max_output_bytes
  else
    -- Hits that are only passed on need not become tables.
    own.gives_json = call.is_text_only and not queries[2] and not ShownUrls.of(call.tool.engine)
  end
  own.__index = own
  return setmetatable(own, options)
end

-- Beside notes, a result must not be read if it is a URL that the provider took from the query.
local function must_check_results(call, queries)
  for _, query in ipairs(ShownUrls.limiting(call.tool) and queries or {}) do
    if ShownUrls.may_be_echoed(query) then return true end
  end
  return false
end

-- Reads the results that web_fetch would, once the search has ended.
local function read_checked(call, queries, outcomes, max_chars)
  local is_ready, plan = call.tool.engine:prepare "fetch"
  local shown, pages = ShownUrls.of(call.tool.engine), {}
  if not is_ready or not shown then return end
  for i, outcome in ipairs(outcomes) do
    local options = { query = queries[i], max_chars = max_chars }
    setmetatable(options, call.tool.policy.options)
    local hits = outcome.response and outcome.response.results or {}
    for _, hit in ipairs(shown:readable(hits, queries)) do
      pages[hit] = pages[hit] or call:begin("fetch", hit.url, options, plan)
    end
  end
  call:await()
  local failures = 0
  for hit, page in pairs(pages) do
    hit.excerpts = page.response and { page.response.markdown } or hit.excerpts
    failures = failures + (page.response and 0 or 1)
  end
  if failures > 0 then call:warn(NOT_READ:format(failures)) end
end

-- A repeated query is asked once.
local function ask(call, queries, options, plan)
  local outcomes, by_query, started = {}, {}, 0
  for i, query in ipairs(queries) do
    if not by_query[query] then
      by_query[query] = call:begin("search", query, with_queue_time(options, plan, started), plan)
      started = started + 1
    end
    outcomes[i] = by_query[query]
  end
  call:await()
  return outcomes
end

local function conclude(call, queries, outcomes, category)
  for _, outcome in ipairs(outcomes) do
    if outcome.response then
      local most = call.tool.policy.max_output_bytes
      return Result.success(search_output.write(queries, outcomes, call.warnings, most, category))
    end
  end
  return Result.failure(outcomes[1].error)
end

---@param call websearch.ToolCall
---@param values table
---@return websearch.ToolResult
function search.run(call, values)
  local queries = choose_queries(call, values)
  if queries[1] then call.action.query, call.action.queries = queries[1], queries end
  local problem = find_problem(queries, call.warnings)
  if problem then return call:refuse(problem) end
  local options, mistake = search_options.resolve(values, call.tool.policy, call.warnings)
  if not options then return call:refuse(mistake --[[@as string]]) end
  local is_ready, plan = call.tool.engine:prepare "search"
  if not is_ready then return Result.failure(plan --[[@as websearch.Error]], NOT_SET_UP) end
  local refusal = call:charge(#queries)
  if refusal then return refusal end

  local reads = values.read and (options.excerpt_chars or 0) == 0
  if reads and options.include_full_content == false then
    call:warn(READING_IS_OFF)
    reads = false
  end
  local chars = reads and chars_to_read(call, queries, options) or nil
  local reads_later = reads and must_check_results(call, queries)
  options = with_own_options(call, options, queries, values.read, not reads_later and chars or nil)
  local outcomes = ask(call, queries, options, plan)
  if reads_later then read_checked(call, queries, outcomes, chars) end
  local result = conclude(call, queries, outcomes, options.category)
  result.outcomes = outcomes
  local shown = ShownUrls.of(call.tool.engine)
  if shown and not result.is_error then
    for _, hits in pairs(result.value.results) do shown:add_hits(hits, queries) end
  end
  return result
end

return search
