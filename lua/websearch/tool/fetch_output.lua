---Writes the pages of a `web_fetch` call for the model, within the budget.

local budget = require "websearch.tool.budget"
local json = require "websearch.json"

local fetch_output = {}

---@class websearch.PageRequest
---@field offset integer?
---@field query string?

local as_pages = json.ordered { "pages", "warnings" }
local as_failure = json.ordered { "url", "error", "kind" }

-- The texts are in `markdown`, so the model needs only where to read on.
local function places(passages)
  local list = {}
  for i, passage in ipairs(passages) do
    list[i] = { heading = passage.heading, offset = passage.offset }
  end
  return list
end

-- The headings of as many levels as fit, or else the first of the top level.
local function outline_within(outline, max_bytes)
  local sizes, kept = { 0, 0, 0, 0, 0, 0 }, {}
  for _, heading in ipairs(outline) do
    local size = sizes[heading.level]
    if size <= max_bytes then sizes[heading.level] = size + #json.encode(heading) + 1 end
  end
  local deepest, size = 0, 0
  while deepest < #sizes and (size == 0 or size + sizes[deepest + 1] <= max_bytes) do
    deepest, size = deepest + 1, size + sizes[deepest + 1]
  end
  for _, heading in ipairs(outline) do
    if heading.level <= deepest then
      max_bytes = max_bytes - #json.encode(heading) - 1
      if max_bytes < 0 then break end
      kept[#kept + 1] = heading
    end
  end
  return kept[1] and kept
end

local function whole(page, warnings)
  return json.page {
    url = page.url,
    title = page.title,
    author = page.author,
    published_at = page.published_at,
    language = page.language,
    markdown = page.markdown,
    offset = page.offset ~= 0 and page.offset or nil,
    passages = page.passages and page.truncated and places(page.passages) or nil,
    truncated = page.truncated,
    next_offset = page.next_offset,
    provider = page.provider,
    warnings = warnings,
  }
end

local function joined(warnings, size)
  return { warnings[1] and budget.clip(table.concat(warnings, "; "), size) }
end

---The page with as much of its Markdown as the budget has room for.
---@param page websearch.Page
---@param request websearch.PageRequest
---@param warnings string[]
---@param max_bytes integer
---@return table value
---@return string text
function fetch_output.page(page, request, warnings, max_bytes)
  local output = whole(page, warnings)
  local offset, query = page.offset or 0, request.query
  local text = #page.markdown < max_bytes and json.encode(output)
  local is_part = page.truncated or offset > 0 or not text or #text > max_bytes
  -- The first part that a model gets tells it where the other sections are.
  if is_part and not query and (request.offset or 0) == 0 then
    output.outline = outline_within(json.page(page).outline, max_bytes // 8)
    text = text and json.encode(output)
  end
  if text and #text <= max_bytes then return output, text end

  output.url = budget.clip(page.url, max_bytes // 6)
  output.title = budget.clip(page.title, max_bytes // 16)
  output.author = page.author and budget.clip(page.author, max_bytes // 32)
  output.language = page.language and budget.clip(page.language, max_bytes // 32)
  output.warnings, output.passages = joined(warnings, max_bytes // 8), nil
  output.markdown, output.truncated, output.next_offset = "", false, offset + #page.markdown
  return budget.fill(max_bytes, #json.encode(output), function(room)
    output.markdown = query and budget.passages(page.markdown, query, room)
      or budget.head(page.markdown, room)
    output.truncated = page.truncated or #output.markdown < #page.markdown
    local goes_on = output.truncated and not query
    output.next_offset = goes_on and offset + utf8.len(output.markdown) or nil
    return output
  end)
end

local function failure(url, err, max_bytes)
  local output = as_failure { url = "", error = "", kind = err.kind }
  return (budget.fill(max_bytes, #json.encode(output), function(room)
    output.url = budget.clip(url, room // 2)
    output.error = budget.clip(err.message, room - #output.url)
    return output
  end))
end

---Several pages, each with a fair share of the budget.
---@param urls string[]
---@param outcomes { response: websearch.Page?, error: websearch.Error? }[]
---@param request websearch.PageRequest
---@param warnings string[] the call's own
---@param max_bytes integer
---@return table value
---@return string text
function fetch_output.pages(urls, outcomes, request, warnings, max_bytes)
  local function write(i, size)
    local page = outcomes[i].response
    if not page then return failure(urls[i], outcomes[i].error, size) end
    return (fetch_output.page(page, request, page.warnings, size))
  end

  local output = as_pages { pages = {}, warnings = joined(warnings, max_bytes // 16) }
  local room, needs = max_bytes - #json.encode(output) - #urls, {}
  for i = 1, #urls do needs[i] = #json.encode(write(i, room)) end
  local share = budget.fair_share(needs, room)
  for i = 1, #urls do output.pages[i] = write(i, share) end
  return output, json.encode(output)
end

return fetch_output
