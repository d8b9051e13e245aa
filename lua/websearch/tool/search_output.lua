---Writes the outcomes of a call's queries for the model. Nothing that varies from one run to the
---next goes in, such as a latency or a request's id.

local Result = require "websearch.tool.result"
local budget = require "websearch.tool.budget"
local core = require "websearch.core"
local json = require "websearch.json"
local schema = require "websearch.schema"
local search_budget = require "websearch.tool.search_budget"

local search_output = {}

local MAX_REMARKS, MAX_REMARK_BYTES, REMARK_SHARE = 5, 1000, 40

local as_output = json.ordered {
  "query", "queries", "results", "answers", "suggestions", "next_page", "metadata", "warnings",
  "truncated",
}
local as_sections = json.ordered { "web", "news" }
local as_entry = json.ordered { "query", "provider" }

---A hit on its way into the output.
---@class websearch.HitEntry
---@field hit websearch.Result
---@field section "web"|"news"
---@field place integer in the output
---@field rank integer its best place in a query's own list
---@field query string the first that found it
---@field best_content string? the passages of a page that is longer than the whole budget
---@field bare integer? these three are search_budget.lua's
---@field text integer?
---@field is_kept boolean?

local SECTIONS = { { name = "web", field = "results" }, { name = "news", field = "news" } }

-- Lists each page once, and gives the hits by section and as entries.
local function gather(queries, outcomes, category)
  local sections, entries = as_sections { web = {}, news = {} }, {}
  -- Within one list, the core has already removed repeats.
  local seen = (outcomes[2] or outcomes[1].response.news[1]) and {}
  for _, section in ipairs(SECTIONS) do
    local by_image = category == "images" and section.name == "web"
    for i, outcome in ipairs(outcomes) do
      for rank, hit in ipairs(outcome.response and outcome.response[section.field] or {}) do
        local key = seen and core.url_identity(by_image and hit.image_url or hit.url)
        local entry = seen and seen[key]
        if not entry then
          entry = {
            hit = hit, section = section.name, place = #entries + 1, rank = rank,
            query = queries[i], best_content = hit.best_content,
          }
          entries[entry.place] = entry
          table.insert(sections[section.name], json.result(hit))
        end
        if seen then seen[key], entry.rank = entry, math.min(entry.rank, rank) end
        hit.best_content = nil
      end
    end
  end
  return sections, entries
end

local function describe(query, outcome)
  local response = outcome.response
  if response then return as_entry { query = query, provider = response.provider } end
  local entry = Result.explain(outcome.error)
  entry.query, entry.provider = query, outcome.error.provider
  return entry
end

local function add_warnings(warnings, outcomes)
  local seen = {}
  for i, outcome in ipairs(outcomes) do
    local own = outcome.response and outcome.response.warnings
      or { ("query %d failed (%s)"):format(i, outcome.error.kind) }
    for _, warning in ipairs(own) do
      if not seen[warning] then warnings[#warnings + 1], seen[warning] = warning, true end
    end
  end
  return warnings
end

-- A few, and short, so that they cannot crowd the results out.
local function add_remarks(output, response, name, max_bytes)
  for _, text in ipairs(response[name] or {}) do
    local texts = output[name] or {}
    text = budget.clip(text, math.min(max_bytes // REMARK_SHARE, MAX_REMARK_BYTES))
    if #texts < MAX_REMARKS and not schema.contains(texts, text) then texts[#texts + 1] = text end
    output[name] = texts
  end
end

-- Whole pages can come to megabytes, which need not be written out to see that they are too much.
local function page_bytes(entries)
  local total = 0
  for _, entry in ipairs(entries) do total = total + #(entry.hit.full_content or "") end
  return total
end

-- A lone query's hits may be JSON text, from the option `gives_json`. That goes into the output as
-- it is, unless it must be cut or compared with news: then it is decoded for the usual way.
local function with_hits_as_text(output, response, max_bytes)
  if not response or type(response.results) ~= "string" then return nil end
  output.results = as_sections { web = json.raw(response.results), news = {} }
  local text = not response.news[1] and json.encode(output)
  if text and #text <= max_bytes then return text end
  response.results = json.decode(response.results)
end

---@param queries string[]
---@param outcomes websearch.Outcome[] at least one of which has a response
---@param warnings string[] the call's own; added to
---@param max_bytes integer
---@param category string? images on one page are told apart by their own URLs
---@return table value
---@return string text
function search_output.write(queries, outcomes, warnings, max_bytes, category)
  local metadata = {}
  for i, query in ipairs(queries) do metadata[i] = describe(query, outcomes[i]) end
  local output = as_output {
    query = queries[1],
    queries = queries,
    metadata = metadata,
    warnings = add_warnings(warnings, outcomes),
  }
  for _, outcome in ipairs(outcomes) do
    if outcome.response then
      add_remarks(output, outcome.response, "answers", max_bytes)
      add_remarks(output, outcome.response, "suggestions", max_bytes)
      output.next_page = output.next_page or outcome.response.next_page
    end
  end
  local text = with_hits_as_text(output, outcomes[1].response, max_bytes)
  if text then return output, text end

  local entries
  output.results, entries = gather(queries, outcomes, category)
  text = page_bytes(entries) < max_bytes and json.encode(output) or nil
  if text and #text <= max_bytes then return output, text end
  search_budget.cut(output, entries, max_bytes)
  return output, json.encode(output)
end

return search_output
