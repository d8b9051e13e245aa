---Turns a model's arguments into a search's options, within the operator's policy.

local options = require "websearch.options"

local search_options = {}

local FIELDS = options.fields.search

local PERIODS = {
  day = { "d", "pd", "1d", "1day", "24h", "24hours", "today", "daily" },
  week = { "w", "pw", "1w", "1week", "7d", "7days", "weekly" },
  month = { "m", "pm", "1m", "1month", "30d", "30days", "monthly" },
  year = { "y", "py", "1y", "1year", "365d", "365days", "12months", "yearly" },
}
local PERIOD_BY_SPELLING = { anytime = "", alltime = "", nolimit = "" }
for period, spellings in pairs(PERIODS) do
  PERIOD_BY_SPELLING[period] = period
  for _, spelling in ipairs(spellings) do PERIOD_BY_SPELLING[spelling] = period end
end

local DAY = "(%d%d%d%d%-%d%d%-%d%d)"
local STRICTNESS = { off = 0, ["false"] = 0, moderate = 1, ["true"] = 1, strict = 2 }

local function read_freshness(text)
  local word = text:sub(1, 64):lower():gsub("[%s_]", "")
  local period = word:match "^[lp]ast%-?(.+)" or word:match "^this%-?(.+)" or word
  local first, last = word:match("^" .. DAY .. "[-./]+" .. DAY .. "$")
  if word:find("^" .. DAY .. "$") then first, last = word, word end
  if word:find "^%d%d%d%d$" then first, last = word .. "-01-01", word .. "-12-31" end
  if first then word = first .. "to" .. last end
  return FIELDS.date_range.read(PERIOD_BY_SPELLING[period] or word)
end

local function read_country(text)
  return FIELDS.region.read(text:match "^%a%a[_-](%a%a)$" or text)
end

-- A name such as "English" has the form of a language tag, so the library would accept it.
local function read_language(text)
  return FIELDS.language.read(text:find "^%a%a%a%a" and "?" or text)
end

local function read_count(count)
  return count >= 1 and count or nil, "from 1 to 50"
end

-- Models also count from 0.
local function read_page(page)
  return page >= 0 and page <= 1000 and math.max(page, 1) or nil, "from 1 to 1000"
end

local CATEGORIES = {
  web = "web", general = "web", search = "web", text = "web", news = "news",
  images = "images", image = "images", videos = "videos", video = "videos",
}

local function read_category(text)
  return CATEGORIES[text:lower()], "web, news, images or videos"
end

local ARGUMENTS = {
  { "page", "page", read_page },
  { "category", "category", read_category },
  { "count", "max_results", read_count },
  { "freshness", "date_range", read_freshness },
  { "country", "region", read_country },
  { "language", "language", read_language },
}

local function apply_policy(given, safesearch, policy, warnings)
  if policy.country and given.region then
    if given.region ~= policy.country then
      warnings[#warnings + 1] = "country was ignored: the operator set it to " .. policy.country
    end
    given.region = nil
  end
  if not safesearch then return end
  local asked, in_force = STRICTNESS[safesearch:lower()], policy.options.safe_search or "moderate"
  if not asked or asked < STRICTNESS[in_force] then
    warnings[#warnings + 1] = "safesearch was ignored: it can only be raised, and is " .. in_force
  else
    given.safe_search = ({ "moderate", "strict" })[asked]
  end
end

---@param values table from `arguments.read`
---@param policy websearch.ToolPolicy
---@param warnings string[] added to
---@return table? resolved
---@return string? problem
function search_options.resolve(values, policy, warnings)
  local given =
    { include_domains = values.include_domains, exclude_domains = values.exclude_domains }
  for _, argument in ipairs(ARGUMENTS) do
    local name, option, read = argument[1], argument[2], argument[3]
    if values[name] then
      local value, wanted = read(values[name])
      if not value then return nil, ("%s must be %s"):format(name, wanted) end
      given[option] = value ~= "" and value or nil
    end
  end
  apply_policy(given, values.safesearch, policy, warnings)
  local resolved, err = options.resolve("search", given, policy.options)
  if resolved and policy.narrow then policy.narrow(resolved, given, warnings) end
  return resolved, err and err.message
end

return search_options
