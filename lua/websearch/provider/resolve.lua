---Joins what a provider declares with what the user set, into the table that the core takes.

local contract = require "websearch.provider.contract"
local core = require "websearch.core"
local errors = require "websearch.errors"
local json = require "websearch.json"
local literals = require "websearch.provider.literals"
local schema = require "websearch.schema"
local secrets = require "websearch.provider.secrets"
local typed = require "websearch.typed"
local values = require "websearch.provider.values"
local variables = require "websearch.provider.variables"

local resolve = {}

local DEFAULT_CONCURRENCY = 5

---@class websearch.ResolvedProvider
---@field name string
---@field declared websearch.Declaration
---@field values table every setting that has a value
---@field needs string[] the variable, or else the name, of each setting that is required
---@field missing string? what it needs before it can be used
---@field can_still_fetch boolean? its fetch hooks do not need what it lacks
---@field fingerprint string changes with anything that changes its answers or its limits
---@field secrets string[]
---@field max_concurrent_requests integer
---@field is_last_resort boolean?
---@field [string] any what only the core reads

-- Returns a copy of the sources whose two tables of settings are checked.
local function check_sources(sources, fields)
  local checked = schema.merge(sources)
  for _, layer in ipairs { "given", "filed" } do
    local copy, err = schema.check(sources[layer], fields, "providers." .. sources.name .. ".")
    if not copy then return nil, err end
    checked[layer] = copy
  end
  return checked
end

-- People put the key itself in api_key_env, so only what looks like a variable's name is shown.
local function with_variable(field, variable)
  local label = variable:match "^[%u_][%u%d_]*$" or "the variable that api_key_env names"
  return schema.merge(field, { env = { variable }, env_label = label })
end

local function first_variable(field)
  return field.env_label or field.env and field.env[1]
end

local function describe_missing(name, key, field)
  local variable, place = first_variable(field), "providers." .. name
  local advice = ("set %s%s.%s"):format(variable and variable .. " or " or "", place, key)
  if not field.withheld_env then return advice end
  local hint = "%s; its script asks for %s, which it may read only if %s.allow_env lists it"
  return hint:format(advice, field.withheld_env, place)
end

-- Returns the provider with its settings alone, an error, and where each value came from.
local function gather(sources, declared, fields)
  local self = { name = sources.name, declared = declared, values = {}, needs = {} }
  local found_in = {}
  for _, key in ipairs(schema.sorted_keys(fields)) do
    local field = fields[key]
    local found, err = values.find(sources, key, field)
    if not found then return nil, err end
    self.values[key], found_in[key] = found.value, found.source
    if field.required and field.default == nil then
      table.insert(self.needs, first_variable(field) or key)
    end
    if found.value == nil and (found.missing or field.required) then
      local is_for_search = field.required == "search" and not found.missing
      self.can_still_fetch = is_for_search and self.can_still_fetch ~= false
      self.missing = self.missing or found.missing or describe_missing(self.name, key, field)
    end
  end
  return self, nil, found_in
end

local function category_abilities(declared, own)
  local supports = {}
  for _, option in ipairs(own.supports or declared.supports or {}) do supports[option] = true end
  return {
    supports = supports,
    max_results = own.max_results or declared.limits and declared.limits.max_results,
    paging = own.paging or declared.paging or {},
  }
end

local function add_abilities(self, declared)
  local limits, rate = declared.limits or {}, self.values.requests_per_second
  self.limits, self.site_operators = limits, declared.site_operators or {}
  self.suffix_prefix = declared.suffix_prefix
  self.categories = { web = category_abilities(declared, {}) }
  for name, own in pairs(declared.categories or {}) do
    self.categories[name] = category_abilities(declared, own)
  end
  self.max_concurrent_requests = self.values.max_concurrent_requests
    or limits.max_concurrent_requests
    or DEFAULT_CONCURRENCY
  self.requests_per_second = rate or limits.requests_per_second
  self.is_rate_fixed = rate ~= nil
end

local function advise_on_key(self, fields, found_in)
  local places = {}
  for _, key in ipairs(schema.sorted_keys(fields)) do
    if fields[key].secret then places[#places + 1] = found_in[key] end
  end
  places[#places + 1] = not places[1] and found_in.headers or nil
  if places[1] then return "check the key in " .. table.concat(places, " and ") end
  return self.declared.settings.api_key and describe_missing(self.name, "api_key", fields.api_key)
end

-- A base URL typed with the search endpoint's path must serve the other endpoints too.
local function without_endpoint(base_url, endpoint)
  local path, query = base_url:match "^([^?]*)(.*)$"
  path = path:gsub("/$", "")
  local is_typed = endpoint and path:sub(-#endpoint) == endpoint and path:sub(-#endpoint - 1) ~= "/"
  return is_typed and path:sub(1, -#endpoint - 1) .. query or base_url
end

local function add_site(self, declared, found_in)
  local set = self.values
  self.base_url = without_endpoint(set.base_url, declared.endpoint)
  local is_moved = declared.base_url
    and typed.origin(declared.base_url) ~= typed.origin(set.base_url)
  self.origins, self.headers = {}, {}
  for _, key in ipairs(schema.sorted_keys(declared.settings)) do
    if declared.settings[key].type == "url" and set[key] then
      local is_withheld = is_moved and not found_in[key]
      table.insert(self.origins, { url = set[key], setting = key, is_withheld = is_withheld })
    end
  end
  for name, value in pairs(set.headers or {}) do
    table.insert(self.headers, schema.header_line(name, value))
  end
  self.has_params = set.params ~= nil
  self.proxy, self.ca_file = set.proxy, set.ca_file
  self.compression = declared.compression ~= false
end

local function add_program(self, script)
  local declared, set = script.declared, self.values
  local own = {}
  for key in pairs(declared.hook_settings) do own[key] = set[key] end
  own.base_url = self.base_url
  self.file_name, self.source, self.prelude = script.file_name, script.source, script.prelude
  self.literals = literals(script.source)
  local ok, text = pcall(json.encode, { settings = own, params = set.params })
  self.settings = text
  self.reads = {}
  for _, job in ipairs(contract.JOBS) do self.reads[job] = declared[job] and declared[job].reads end
  for name, category in pairs(declared.categories or {}) do self.reads[name] = category.reads end
  return ok
end

local function fingerprint(self, ...)
  local parts = { self.name, self.max_concurrent_requests, tostring(self.requests_per_second) }
  return core.digest(json.encode { parts, ... })
end

---@param sources websearch.Sources
---@param script websearch.Script
---@param config websearch.ResolvedConfig
---@param others table<string, table> the other providers' settings, by name
---@return websearch.ResolvedProvider? provider
---@return websearch.Error? err
function resolve.script(sources, script, config, others)
  local declared = script.declared
  local fields = schema.merge(declared.hook_settings, contract.CORE_SETTINGS)
  local checked, invalid = check_sources(sources, fields)
  if not checked then return nil, invalid end
  local stated = schema.merge(checked.filed, checked.given)
  variables.assign(script, sources.name, stated.allow_env or {}, others)
  if stated.api_key_env then fields.api_key = with_variable(fields.api_key, stated.api_key_env) end
  local self, err, found_in = gather(checked, declared, fields)
  if not self or self.missing and not self.can_still_fetch then return self, err end
  if declared.base_url and not core.parse_url(declared.base_url) then
    return errors.config("%s: base_url is not an http or https URL", script.path)
  end

  add_abilities(self, declared)
  add_site(self, declared, found_in)
  if not add_program(self, script) then
    return errors.config("providers.%s has a setting that is not plain data", self.name)
  end
  self.env = config.env ~= false
  self.max_response_bytes = self.values.max_response_bytes or config.max_response_bytes
  self.key_advice = advise_on_key(self, fields, found_in)
  self.secrets = secrets.of(self.values, fields)
  self.gate = json.encode { typed.origin(self.base_url), self.secrets }
  secrets.add_from_url(self.secrets, self.proxy)
  local set = self.values
  self.fingerprint =
    fingerprint(self, script.source, self.settings, { set.headers or {}, set.proxy, set.ca_file })
  return self
end

---For a provider that runs in the host: the user's own function, or a module that `open`s one.
---@param sources websearch.Sources
---@param module table? declares as a script does
---@return websearch.ResolvedProvider? provider
---@return websearch.Error? err
function resolve.host_provider(sources, module)
  local own = module and module.settings
    or schema.merge(contract.ABILITIES, { search = { type = "function", required = true } })
  local fields = schema.merge(own, contract.COMMON_SETTINGS)
  local checked, invalid = check_sources(sources, fields)
  if not checked then return nil, invalid end
  local self, err = gather(checked, module, fields)
  if not self then return nil, err end
  self.declared = schema.merge(module or self.values, { search = {} })
  add_abilities(self, self.declared)

  local identity = {}
  for key, value in pairs(self.values) do
    identity[key] = type(value) == "table" and json.encode(value) or tostring(value)
  end
  self.secrets, self.gate = {}, "host " .. self.name
  self.gives_files = module ~= nil
  self.fingerprint = fingerprint(self, identity)
  return self
end

return resolve
