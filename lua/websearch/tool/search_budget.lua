---Cuts a search's output to its budget: the longest texts first, to what answers the query, and
---only then the last results.

local budget = require "websearch.tool.budget"
local json = require "websearch.json"
local schema = require "websearch.schema"

local search_budget = {}

-- A result with less text than this tells a model too little to be worth its URL.
local LEAST_TEXT_BYTES = 120
local MAX_TITLE_BYTES = 200

local SHORTENED = "texts were shortened to fit the output limit"
local DROPPED = "%d of %d results were left out and texts were shortened to fit the output limit"
local SKIPPED = "; next_page skips them, so to miss none, page with a count of at most %d"

local OMISSION = "\n\n[…]\n\n"

local function fitted_excerpts(excerpts, query, room, shorten)
  local text = table.concat(excerpts, OMISSION)
  if #text - #OMISSION * (#excerpts - 1) <= room then return excerpts, room - #text end
  if room < LEAST_TEXT_BYTES then return nil, 0 end
  local kept, rest = {}, shorten(text, query, room) .. OMISSION
  for excerpt in rest:gmatch "(.-)\n\n%[…%]\n\n" do kept[#kept + 1] = excerpt end
  return kept, 0
end

-- A shortened copy of a hit. The snippet gets room first, then the excerpts, then the page.
local function with_text(entry, room, shorten)
  local hit = entry.hit
  local copy = json.result(schema.merge(hit))
  copy.title, copy.snippet = budget.clip(hit.title, MAX_TITLE_BYTES), budget.clip(hit.snippet, room)
  copy.excerpts, copy.full_content = nil, nil
  room = room - #hit.snippet
  if hit.excerpts then
    copy.excerpts, room = fitted_excerpts(hit.excerpts, entry.query, room, shorten)
  end
  local page = entry.best_content or hit.full_content
  if page and room >= math.min(#page, LEAST_TEXT_BYTES) then
    copy.full_content = shorten(page, entry.query, room)
  end
  return copy
end

-- Which text stays matters little to its size, and a start is quicker to find.
local function shorten_to_measure(text, _, size)
  return budget.head(text, size)
end

-- Long queries, errors and warnings must not crowd the results out.
local function shorten_remarks(output, max_bytes)
  local size = 1024
  while size > 16 and #json.encode(output) > max_bytes // 2 do
    size = size // 2
    local queries, warnings = {}, {}
    for i, entry in ipairs(output.metadata) do
      queries[i] = budget.clip(entry.query, size)
      entry.query, entry.error = queries[i], entry.error and budget.clip(entry.error, size)
    end
    for i = 1, math.min(#output.warnings, size // 16) do
      warnings[i] = budget.clip(output.warnings[i], size)
    end
    output.query, output.queries, output.warnings = queries[1], queries, warnings
  end
end

-- Adds a hit's sizes as JSON: `bare` without its texts, and `text` for those, up to the budget.
local function measure(entry, max_bytes)
  entry.bare = #json.encode(with_text(entry, 0, shorten_to_measure))
  entry.text = #json.encode(with_text(entry, max_bytes, shorten_to_measure)) - entry.bare
end

local function is_better(a, b)
  return a.rank < b.rank or a.rank == b.rank and a.place < b.place
end

-- Keeps every list's first hit before any list's second. Returns how many hits are kept, and the
-- bytes that each may have.
local function allot(entries, room)
  local by_rank = table.move(entries, 1, #entries, 1, {})
  table.sort(by_rank, is_better)
  local needs, promised = {}, 0
  for _, entry in ipairs(by_rank) do
    local frame, least = entry.bare + #",", math.min(entry.text, LEAST_TEXT_BYTES)
    entry.is_kept = frame + least + promised <= room
    if entry.is_kept then
      room, promised, needs[#needs + 1] = room - frame, promised + least, entry.text
    end
  end
  return #needs, budget.fair_share(needs, room)
end

local function describe_drops(output, dropped, kept, total)
  local advice = output.next_page and SKIPPED:format(math.max(kept // #output.queries, 1)) or ""
  return DROPPED:format(dropped, total) .. advice
end

---Changes `output`, and none of the tables that it was made from.
---@param output table
---@param entries websearch.HitEntry[] its hits
---@param max_bytes integer
function search_budget.cut(output, entries, max_bytes)
  for _, entry in ipairs(entries) do measure(entry, max_bytes) end
  local sections = output.results
  sections.web, sections.news, output.truncated = {}, {}, true
  shorten_remarks(output, max_bytes)
  local warnings, total = output.warnings, #entries
  warnings[#warnings + 1] = describe_drops(output, total, total, total) -- at its longest
  local kept, share = allot(entries, max_bytes - #json.encode(output))
  warnings[#warnings] = kept < total and describe_drops(output, total - kept, kept, total)
    or SHORTENED

  for _, entry in ipairs(entries) do
    local hit = entry.hit
    local is_too_long = entry.text > share or #hit.title > MAX_TITLE_BYTES or entry.best_content
    if entry.is_kept and is_too_long then
      hit = budget.fill(entry.bare + share, entry.bare, function(room)
        return with_text(entry, room, budget.passages)
      end)
    end
    if entry.is_kept then table.insert(sections[entry.section], hit) end
  end
end

return search_budget
