---Runs a call of `web_fetch`.

local Result = require "websearch.tool.result"
local ShownUrls = require "websearch.tool.shown_urls"
local catalog = require "websearch.tool.catalog"
local errors = require "websearch.errors"
local fetch_output = require "websearch.tool.fetch_output"
local schema = require "websearch.schema"
local wrapped_url = require "websearch.tool.wrapped_url"

local fetch = {}

local ANOTHER_PAGE = "This page cannot be read. Try another."
local ADVICE = { config = ANOTHER_PAGE, provider = ANOTHER_PAGE, other = ANOTHER_PAGE }

local NOT_FOUND = 404

local NOT_SHOWN = "beside private notes, only a URL that a web result or a page has shown is read"
local SEARCH_FIRST = "Search for the page by its subject, and fetch a result's URL. If the user "
  .. "needs this URL, tell them that an allowlist or fetch_any_url (--fetch-any-url) permits it."

---The `action` of the call's Responses API item, before the URL is read.
---@return table
function fetch.action()
  return { type = "open_page" }
end

-- The URLs, and for some of them another reading to try.
local function choose_urls(call, values)
  local urls, others = values.urls or { values.url }, {}
  if values.url and not schema.contains(urls, values.url) then
    call:warn "url was ignored, since urls was given"
  end
  for i, url in ipairs(urls) do urls[i], others[i] = wrapped_url.read(url) end
  return urls, others
end

local function find_problem(urls, values)
  if not urls[1] then return "url is missing or blank" end
  if #urls > catalog.MAX_URLS then
    return ("urls holds %d pages; give at most %d in one call"):format(#urls, catalog.MAX_URLS)
  end
  if (values.offset or 0) < 0 then return "offset must be 0 or more" end
  if (values.max_chars or 1) < 1 then return "max_chars must be 1 or more" end
end

-- Claude Code sends its prompt with every call, also when it reads on.
local function make_options(call, values)
  local policy, offset, query = call.tool.policy, values.offset, values.query
  if query and (offset or 0) > 0 then
    call:warn "query was ignored, since offset was given"
    query = nil
  end
  local max_chars = values.max_chars or not query and policy.max_output_bytes
  return setmetatable({
    offset = offset,
    query = query,
    max_chars = max_chars and math.min(max_chars, policy.max_output_bytes) or nil,
  }, policy.options)
end

-- For each URL the readings of it that may be fetched, best first; and how many URLs have one.
local function admit(call, urls, others)
  local shown, admitted, count = ShownUrls.limiting(call.tool), {}, 0
  for i, url in ipairs(urls) do
    local readings = {}
    for _, asked in ipairs { url, others[i] } do
      local found = not shown and asked or shown and shown:find(asked)
      if found then readings[#readings + 1] = { url = found, asked = asked } end
    end
    admitted[i], count = readings, count + (readings[1] and 1 or 0)
  end
  return admitted, count
end

local function begin(call, reading, options, plan)
  -- A shown URL may have a fragment that the model did not ask for.
  if reading.url:match "#.*" ~= reading.asked:match "#.*" then
    options = setmetatable({ offset = options.offset or 0 }, { __index = options })
  end
  return call:begin("fetch", reading.url, options, plan)
end

local function read(call, admitted, options, plan)
  local outcomes, shown = {}, ShownUrls.of(call.tool.engine)
  for i, readings in ipairs(admitted) do
    outcomes[i] = readings[1] and begin(call, readings[1], options, plan)
      or { error = errors.new("config", NOT_SHOWN) }
  end
  call:await()
  for i, readings in ipairs(admitted) do
    if readings[2] and outcomes[i].error and outcomes[i].error.status == NOT_FOUND then
      outcomes[i] = begin(call, readings[2], options, plan)
    end
  end
  call:await()
  for _, outcome in ipairs(outcomes) do
    local page = outcome.response
    if page and shown then shown:add_page(page) end
    if page and page.markdown == "" and (options.offset or 0) > 0 then
      table.insert(page.warnings, "offset is past the end of the page")
    end
  end
  return outcomes
end

local function conclude(call, urls, outcomes, options, is_list)
  local warnings, max_bytes = call.warnings, call.tool.policy.max_output_bytes
  for _, outcome in ipairs(outcomes) do
    local page = outcome.response
    if page and is_list then
      return Result.success(fetch_output.pages(urls, outcomes, options, warnings, max_bytes))
    elseif page then
      table.move(page.warnings, 1, #page.warnings, #warnings + 1, warnings)
      return Result.success(fetch_output.page(page, options, warnings, max_bytes))
    end
  end
  local err = outcomes[1].error
  return Result.failure(err, ADVICE[err.kind])
end

---@param call websearch.ToolCall
---@param values table
---@return websearch.ToolResult
function fetch.run(call, values)
  local urls, others = choose_urls(call, values)
  call.action.url = urls[1]
  local problem = find_problem(urls, values)
  if problem then return call:refuse(problem) end
  local admitted, count = admit(call, urls, others)
  if count == 0 then return Result.failure(errors.new("config", NOT_SHOWN), SEARCH_FIRST) end
  local is_ready, plan = call.tool.engine:prepare "fetch"
  if not is_ready then return Result.failure(plan --[[@as websearch.Error]]) end
  local refusal = call:charge(count)
  if refusal then return refusal end

  local options = make_options(call, values)
  local outcomes = read(call, admitted, options, plan)
  return conclude(call, urls, outcomes, options, values.urls ~= nil)
end

return fetch
