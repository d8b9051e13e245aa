---Runs first in every sandbox. It completes the `ws` helpers, and returns the functions that the
---core calls there. It is not a module.

local helpers, configured = ...

local NOTHING = {}

function helpers.table(value)
  return type(value) == "table" and value or {}
end

function helpers.first(value)
  return type(value) == "table" and value[1] or value
end

-- A name may itself hold dots, and a list on the way stands for its first element.
function helpers.at(value, path)
  if path == "" then return value end
  value = helpers.first(value)
  if not path or type(value) ~= "table" then return nil end
  local name, rest = path:match "^([^.]*)%.?(.*)$"
  return value[path] or helpers.at(value[name], rest)
end

-- An item that is no table or element is kept, for the core to count as a hit without a URL.
function helpers.map(list, convert)
  if type(list) ~= "table" or list[1] == nil and next(list) then return nil end
  local converted = {}
  for _, item in ipairs(list) do
    if type(item) == "table" or type(item) == "userdata" then item = convert(item) end
    converted[#converted + 1] = item or nil
  end
  return converted
end

function helpers.mapped_hit(document, settings, link)
  local function field(path) return helpers.first(helpers.at(document, path)) end
  link = link or helpers.trim(field(settings.url_field))
  return {
    url = link and (settings.url_prefix or "") .. link,
    title = field(settings.title_field),
    published_at = field(settings.date_field),
  }
end

local NAMED_AUTHORS = 3

function helpers.authors(names)
  local named = {}
  for _, name in ipairs(helpers.table(names)) do
    if type(name) == "string" and name ~= "" then named[#named + 1] = name end
  end
  local rest = #named > NAMED_AUTHORS and " et al." or ""
  return named[1] and table.concat(named, ", ", 1, math.min(#named, NAMED_AUTHORS)) .. rest
end

function helpers.has_more(search, total, first_page)
  total = tonumber(total or "")
  -- Read raw, or the check would blame the script for the one that its paging lacks.
  local page, offset = rawget(search, "page"), rawget(search, "offset")
  local earlier = page and (page - (first_page or 1)) * search.max_results
  return total and total > (earlier or offset or 0) + search.max_results
end

function helpers.choices(words, aliases)
  local choices = {}
  for word in words:gmatch "%S+" do choices[word:lower()] = word end
  for alias, word in pairs(aliases or NOTHING) do choices[alias] = word end
  return choices
end

-- What to try after a tag itself, in the spellings that services have for the same language.
local EQUIVALENT_TAGS = {
  zh = { "zh-hans", "zh-cn" },
  ["zh-cn"] = { "zh-hans" },
  ["zh-sg"] = { "zh-hans", "zh-cn" },
  ["zh-hans"] = { "zh-cn" },
  ["zh-tw"] = { "zh-hant" },
  ["zh-hk"] = { "zh-hant", "zh-tw" },
  ["zh-mo"] = { "zh-hant", "zh-tw" },
  ["zh-hant"] = { "zh-tw" },
  pt = { "pt-br", "pt-pt" },
  no = { "nb" },
  nb = { "no" },
  nn = { "no", "nb" },
}

local function choose_language(search, choices)
  local tag = search.language and search.language:lower()
  while tag do
    if choices[tag] then return choices[tag] end
    for _, equivalent in ipairs(EQUIVALENT_TAGS[tag] or NOTHING) do
      if choices[equivalent] then return choices[equivalent] end
    end
    tag = tag:match "^(.+)%-"
  end
end

function helpers.language(search, choices)
  if not search.language then return nil end
  if choices then return choose_language(search, choices) or helpers.unsupported "language" end
  return search.language:match "^%a%a%f[%A]" or helpers.unsupported "language"
end

function helpers.region(search, choices)
  local code = search.region and search.region:lower()
  return code and (not choices and code or choices[code] or helpers.unsupported "region")
end

local PERIODS = { day = "day", week = "week", month = "month", year = "year" }

function helpers.period(search, periods)
  return (periods or PERIODS)[search.date_range]
end

function helpers.time_span(search)
  if not search.date_range then return nil end
  local last = not helpers.period(search) and helpers.seconds(search.date_to) + 86399
  return helpers.seconds(search.date_from), last or nil
end

function helpers.is_in_range(search, date)
  local seconds = search.date_range and helpers.seconds(date)
  local first, last = helpers.time_span(search)
  return not seconds or seconds >= first and seconds <= (last or seconds)
end

-- Services seldom say whether a bound's own day counts. With the filter, either reading is right.
function helpers.days_around(search)
  local first, last = helpers.time_span(search)
  if not first then return nil end
  helpers.filter_dates()
  return helpers.day(first - 1), last and last < search.now and helpers.day(last + 1) or nil
end

function helpers.seconds_left(job, margin, most)
  return math.min(math.max(math.floor(job.timeout_seconds - margin), 1), most)
end

function helpers.us_date(day)
  return day and (day:gsub("^(%d+)-(%d+)-(%d+)$", "%2/%3/%1"))
end

-- Several services pass these two on to Google.
local GOOGLE_CODES = { ["zh-cn"] = "zh-cn", ["zh-tw"] = "zh-tw", he = "iw", no = "no" }

function helpers.google_hl(search)
  return choose_language(search, GOOGLE_CODES) or helpers.language(search)
end

function helpers.google_tbs(search)
  if not search.date_range then return nil end
  if helpers.period(search) then return "qdr:" .. search.date_range:sub(1, 1) end
  local first, last = helpers.us_date(search.date_from), helpers.us_date(search.date_to)
  return ("cdr:1,cd_min:%s,cd_max:%s"):format(first, last)
end

function helpers.quote_words(query, marks)
  return (" " .. query):gsub(" ([" .. marks:gsub("%p", "%%%0") .. "]%S+)", ' "%1"'):sub(2)
end

function helpers.bearer(key)
  return key and "Bearer " .. key
end

local MESSAGE_KEYS = {
  "message", "detail", "error_description", "error", "errors", "error_message", "reason", "msg", 1,
}

local function find_message(value, depth)
  if type(value) == "string" then return value end
  if type(value) ~= "table" or depth == 0 then return nil end
  for _, key in ipairs(MESSAGE_KEYS) do
    local message = find_message(value[key], depth - 1)
    if message then return message end
  end
end

function helpers.error_text(reply)
  return find_message(reply.json, 4)
end

function helpers.error_says(reply, phrase)
  return (helpers.error_text(reply) or ""):lower():find(phrase:lower(), 1, true) ~= nil
end

local function copy(values, extra)
  local result = helpers.json.object()
  for key, value in pairs(values or NOTHING) do result[key] = value end
  for key, value in pairs(extra or NOTHING) do result[key] = value end
  return result
end

-- The user's `params` go wherever the request carries its own.
local function add_params(request)
  if request.url or request.shared then return request end
  local place = type(request.json) == "table" and "json" or request.form and "form" or "params"
  if type(request[place] or NOTHING) ~= "table" then return request end -- for the core to refuse
  return copy(request, { [place] = copy(request[place], configured.params) })
end

local function describe(value, depth)
  if type(value) == "function" then return { is_function = true } end
  if value == math.huge then return nil end
  if type(value) ~= "table" then return value end
  if depth == 8 then error("the script's table is nested too deeply", 0) end
  local described = {}
  for key, item in pairs(value) do described[key] = describe(item, (depth or 0) + 1) end
  return described
end

return { add_params = add_params, describe = describe, error_text = helpers.error_text }
