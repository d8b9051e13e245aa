---Tries a script's claims: runs it again with one thing changed, and compares.

local json = require "websearch.json"
local schema = require "websearch.schema"

local probes = {}

-- Two of an option's values must differ on the wire. A domain list is never left out, since having
-- one at all changes `max_results`.
local VALUES = {
  language = { "de", "fr", "en" },
  region = { "DE", "FR", "US" },
  date_range = { "week", "day", "month", "year", "2024-01-01to2024-02-01" },
  include_domains = { { "one.example" }, { "two.example" } },
  exclude_domains = { { "one.example" }, { "two.example" } },
}
local BY_TYPE =
  { boolean = { true, false }, integer = { 2, 3 }, number = { 2, 3 }, string = { "one", "two" } }
for name, field in pairs(require("websearch.options").fields.search) do
  VALUES[name] = VALUES[name] or field.one_of or BY_TYPE[field.type]
end

-- A source that cannot search picks its hits by the query's words. Its sample may have the words of
-- no query, but one that has no words matches every hit.
local OTHER_SUBJECTS =
  { search = { "another query", "*" }, fetch = { "https://example.com/another" } }

local MAX_LACKING_NAMED = 10

---@alias websearch.Runner fun(changes: table?, provider_changes: table?): websearch.Run

---@param run { requests: websearch.SentRequest[], record: table }
---@return string the same for two runs that sent the same
function probes.wire(run)
  local sent = {}
  for i, request in ipairs(run.requests) do
    -- A signature changes with the time, which would make every option seem to have an effect.
    local headers = {}
    for name, value in pairs(request.headers) do
      headers[name] = schema.contains(run.record.secrets, value) or value
    end
    sent[i] = { request.method, request.url, headers, request.body }
  end
  return json.encode(sent)
end

---@param run websearch.Run
---@return string the same for two runs that ended alike
function probes.outcome(run)
  local kept = schema.merge(run.response or run.error)
  kept.request_id = kept.metadata and kept.metadata[1].request_id
  kept.metadata, kept.attempts, kept.trace, kept.retry_after = nil, nil, nil, nil
  return json.encode { kept, #run.requests }
end

---Every supported option that cannot drop a hit, with a value.
---@param provider websearch.ResolvedProvider
---@return table
function probes.all_options(provider)
  local options = { max_results = math.min(provider.limits.max_results or 50, 50) }
  for _, name in ipairs { "language", "region", "safe_search", "include_full_content", "news" } do
    options[name] = provider.categories.web.supports[name] and VALUES[name][1] or nil
  end
  return options
end

-- What a run sent, and the URLs that it found.
local function effect(run)
  local parts = { probes.wire(run) }
  for i, result in ipairs(run.response and run.response.results or {}) do
    parts[i + 1] = result.url
  end
  return table.concat(parts, "\n")
end

---Whether another query, or another page, changes a request or the hits.
---@param run websearch.Runner
---@param job_kind websearch.JobKind
---@return boolean
function probes.subject_has_effect(run, job_kind)
  for _, subject in ipairs(OTHER_SUBJECTS[job_kind]) do
    if effect(run { subject = subject }) ~= effect(run()) then return true end
  end
  return false
end

---Whether the option changes a request, alone or beside the others, or is declined.
---@param run websearch.Runner
---@param provider websearch.ResolvedProvider
---@param option string
---@return boolean
function probes.has_effect(run, provider, option)
  for _, others in ipairs { {}, probes.all_options(provider) } do
    local first
    for _, value in ipairs(VALUES[option]) do
      local tried = run { options = schema.merge(others, { [option] = value }) }
      local wire = probes.wire(tried)
      first = first or wire
      if wire ~= first or schema.contains(tried.record.declined, option) then return true end
    end
  end
  return false
end

---@param run websearch.Runner
---@param category string
---@return boolean
function probes.category_has_effect(run, category)
  local web = run { options = { news = false } }
  return probes.wire(run { options = { category = category } }) ~= probes.wire(web)
end

---Whether the second reply is asked for in another way than the first. A token can be tried only
---where a sample reply gives one.
---@param run websearch.Runner
---@param provider websearch.ResolvedProvider
---@param category string
---@return boolean
function probes.paging_has_effect(run, provider, category)
  local paging = provider.categories[category].paging
  local options = { category = category, max_results = tonumber(paging.size) or 50 }
  local first = run { options = options }
  local second = run { options = schema.merge(options, { page = 2 }) }
  if not second.request then return true end
  if paging.by ~= "token" and paging.size ~= "varies" then
    return probes.wire(first) ~= probes.wire(second)
  end
  local sent = {}
  for _, request in ipairs(second.requests) do
    local wire = probes.wire { requests = { request }, record = second.record }
    if sent[wire] then return false end
    sent[wire] = true
  end
  return true
end

local function add_names(names, value)
  if type(value) ~= "table" then return end
  for name, item in pairs(value) do
    if type(name) == "string" then names[name] = true end
    add_names(names, item)
  end
end

-- The names in the replies that `reads` cuts out.
local function unread_names(replies, reads)
  local names = {}
  for _, reply in ipairs(replies) do add_names(names, json.decode(reply.body)) end
  for _, name in ipairs(reads) do names[name] = nil end
  return schema.sorted_keys(names)
end

-- Finds the needed names one at a time, each by halving: a reply may have thousands.
local function fewest_needed(names, is_enough)
  local needed, count = {}, #names
  local function with_first(number)
    return table.move(names, 1, number, #needed + 1, schema.merge(needed))
  end
  while count > 0 and #needed < MAX_LACKING_NAMED and not is_enough(needed) do
    local too_few, enough = 0, count
    while enough - too_few > 1 do
      local middle = (too_few + enough) // 2
      if is_enough(with_first(middle)) then enough = middle else too_few = middle end
    end
    table.insert(needed, 1, names[enough])
    count = enough - 1
  end
  return needed
end

---@param run websearch.Runner
---@param provider websearch.ResolvedProvider
---@param case websearch.TestCase
---@return string[]? lacking nil when `reads` changes nothing; else the names that it needs
function probes.lacking_reads(run, provider, case)
  local job_kind = case.job_kind
  local category = job_kind == "search" and case.options and case.options.category
  local owner = provider.reads[category] and category or job_kind
  local reads = provider.reads[owner]
  if not reads then return nil end
  local options = job_kind == "search" and probes.all_options(provider) or nil
  if category then options = schema.merge(options, { category = category }) end
  local function uncut() return probes.outcome(run({ options = options }, { reads = {} })) end

  -- The clock may move a date between two runs, so the uncut outcome is taken on both sides.
  local function is_enough(extra)
    local names = table.move(extra, 1, #extra, #reads + 1, schema.merge(reads))
    local before = uncut()
    local cut = probes.outcome(run({ options = options }, { reads = { [owner] = names } }))
    return cut == before or uncut() ~= before
  end
  if is_enough {} then return nil end

  return fewest_needed(unread_names(case.replies, reads), is_enough)
end

return probes
