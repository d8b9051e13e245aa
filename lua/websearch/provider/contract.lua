---What a provider script may declare, and the settings that it has without declaring them.

local errors = require "websearch.errors"
local json = require "websearch.json"
local options = require "websearch.options"
local schema = require "websearch.schema"

local contract = {}

---@class websearch.HookSetting: websearch.Setting
---@field withheld_env? string a variable that it declares and may not read

---A script's table as the host knows it, once it is checked.
---@class websearch.Declaration: websearch.Abilities
---@field settings table<string, websearch.Setting> those that it declares
---@field hook_settings table<string, websearch.HookSetting> the same, with `base_url` and `api_key`
---@field search? table this and the next two are there when it has hooks for that job
---@field fetch? table
---@field quota? table
---@field open? fun(settings: table): table?, websearch.Error? an in-process module's

---@type websearch.JobKind[]
contract.JOBS = { "search", "fetch", "quota" }

local COUNT = { type = "integer", min = 1 }
local RATE = {
  type = "number",
  read = function(rate) return rate > 0 and rate or nil, "more than 0" end,
}

local SUPPORTS = { type = "strings", one_of = options.for_providers }

local function is_names(item) return schema.read(item, { type = "strings" }, "") end

local READS = {
  type = "any",
  read = function(value)
    return schema.list_of(value, is_names), "a list of names, or of lists of them"
  end,
}

local function read_size(size)
  local is_count = math.type(size) == "integer" and size > 0
  return (is_count or size == "varies") and size or nil, 'a number of hits, or "varies"'
end

local function read_paging(paging)
  paging = paging or {}
  if type(paging) ~= "table" or next(paging) and not paging.by then
    return nil, 'false, or a table whose by is "page", "offset" or "token"'
  end
  if paging.by == "offset" and paging.size == "varies" then
    return nil, 'by "token" where its size varies and it counts hits'
  end
  return paging
end

local PAGING = {
  type = "any",
  read = read_paging,
  fields = {
    by = { one_of = { "page", "offset", "token" } },
    first = { type = "integer", min = 0 },
    size = { type = "any", read = read_size },
    max_pages = COUNT,
    max_hits = COUNT,
    free = { type = "boolean" },
  },
}

local CATEGORY = {
  type = "any",
  read = function(value)
    return value == true and {} or type(value) == "table" and value or nil, "true or a table"
  end,
  fields = { max_results = COUNT, paging = PAGING, supports = SUPPORTS, reads = READS },
}

local function read_categories(categories)
  return not categories[1] and categories or nil, "a table such as { news = true }"
end

---The declarations that an in-process provider can make too.
---@type table<string, websearch.Field>
contract.ABILITIES = {
  supports = SUPPORTS,
  paging = PAGING,
  categories = {
    type = "table",
    read = read_categories,
    fields = { news = CATEGORY, images = CATEGORY, videos = CATEGORY },
  },
  suffix_prefix = { one_of = { "*.", ".", "" } },
  site_operators = { type = "table", fields = { include = {}, exclude = {} } },
  limits = {
    type = "table",
    fields = {
      max_results = COUNT,
      query_length = COUNT,
      query_words = COUNT,
      include_domains = COUNT,
      exclude_domains = COUNT,
      max_concurrent_requests = COUNT,
      requests_per_second = RATE,
    },
  },
}

-- The sandbox describes a function as { is_function = true }.
local HOOK = {
  type = "any",
  read = function(value)
    return type(value) == "table" and value.is_function or nil, "a function"
  end,
}

local HOOKS = { request = HOOK, response = HOOK, failure = HOOK, reads = READS }

local function read_required(value)
  if type(value) == "boolean" or value == "search" then return value end
  return nil, 'true, false or "search"'
end

local SETTING = {
  type = { one_of = { "string", "url", "number", "integer", "boolean", "strings", "table" } },
  env = { type = "strings" },
  required = { type = "any", read = read_required },
  secret = { type = "boolean" },
  default = { type = "any" },
  one_of = { type = "strings" },
  description = {},
}

local DECLARATION = schema.merge(contract.ABILITIES, HOOKS, {
  sign = HOOK,
  description = {},
  base_url = {},
  base_url_env = { type = "strings" },
  endpoint = {},
  compression = { type = "boolean" },
  settings = { type = "table" },
  quota = { type = "table", fields = HOOKS },
  fetch = { type = "table", fields = HOOKS },
})

local function read_params(params)
  if params[1] == nil and pcall(json.encode, params) then return params end
  return nil, "a table of names and values"
end

---The settings of every provider.
contract.COMMON_SETTINGS =
  { type = {}, max_concurrent_requests = COUNT, requests_per_second = RATE }

---The settings of a script that its hooks never see.
contract.CORE_SETTINGS = schema.merge(contract.COMMON_SETTINGS, {
  allow_env = { type = "strings" },
  api_key_env = {},
  api_key_file = {},
  api_key_command = { type = "strings" },
  headers = schema.HEADERS,
  params = { type = "table", read = read_params },
  proxy = {},
  ca_file = { type = "path" },
  max_response_bytes = COUNT,
})

local function check_setting(name, declared)
  if type(name) ~= "string" then return errors.config "settings maps names to tables" end
  if contract.CORE_SETTINGS[name] or name == "search" then
    return errors.config("settings.%s: every provider has that setting; use another name", name)
  end
  local place = "settings." .. name
  local setting, err = schema.read(declared, { type = "table", fields = SETTING }, place)
  if not setting then return nil, err end
  if setting.secret and (setting.type == "table" or setting.type == "strings") then
    return errors.config("%s: a secret is one value, not a table or a list", place)
  end
  return setting
end

---@param described table the script's table as it left the sandbox
---@return websearch.Declaration? declaration
---@return websearch.Error? err
function contract.check(described)
  local declared, err = schema.check(described, DECLARATION, "")
  if not declared then return nil, err end
  if declared.request or declared.response or not declared.fetch then
    declared.search =
      { request = declared.request, response = declared.response, reads = declared.reads }
  end
  for _, job in ipairs(contract.JOBS) do
    local hooks = declared[job]
    if hooks and not (hooks.request and hooks.response) then
      local owner = job == "search" and "a script" or job
      return errors.config("%s needs both request and response", owner)
    end
  end

  local settings = {}
  for name, setting in pairs(declared.settings or {}) do
    settings[name], err = check_setting(name, setting)
    if err then return nil, err end
  end
  declared.settings = settings
  local base_url =
    { type = "url", required = true, default = declared.base_url, env = declared.base_url_env }
  declared.hook_settings = schema.merge(settings, {
    api_key = schema.merge(settings.api_key, { secret = true }),
    base_url = schema.merge(settings.base_url, base_url),
  })
  return declared
end

return contract
