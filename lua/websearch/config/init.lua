---Resolves an engine's configuration from the table given, the environment and the file.

local errors = require "websearch.errors"
local files = require "websearch.files"
local options = require "websearch.options"
local schema = require "websearch.schema"
local sites = require "websearch.config.sites"
local typed = require "websearch.typed"

local config = {}

local MiB = 1024 * 1024

local function read_hedge(value)
  if value == false or type(value) == "number" and value >= 0 then return value end
  return nil, "a number of milliseconds, or false"
end

local function read_state(value)
  if type(value) == "boolean" or type(value) == "string" and value ~= "" then return value end
  return nil, "true, false or a folder's path"
end

local CACHE = {
  ttl_seconds = { type = "number", min = 0 },
  max_bytes = { type = "integer", min = 0 },
}

local SERVE = {
  listen = { type = "string" },
  keys = { type = "strings" },
  allow = { type = "strings" },
  hosts = { type = "strings" },
  fetch_any_url = { type = "boolean" },
  max_connections = { type = "integer", min = 1 },
  max_requests = { type = "integer", min = 1 },
  max_body_bytes = { type = "integer", min = 1 },
  client_timeout_seconds = { type = "number", min = 0.1 },
}

local FIELDS = {
  provider = { type = "string" },
  fallback_providers = { type = "strings" },
  env = { type = "boolean" },
  web_fetch_fallback = { type = "boolean" },
  providers = { type = "table" },
  provider_path = { type = "strings" },
  defaults = { type = "table", fields = options.fields.search },
  max_concurrent_requests = { type = "integer", min = 1 },
  max_response_bytes = { type = "integer", min = 1 },
  hedge_ms = { type = "any", read = read_hedge },
  fallback_on_empty = { type = "boolean" },
  cache = { type = "table", fields = CACHE },
  redis = { type = "string" },
  state = { type = "any", read = read_state },
  fetch = {
    type = "table",
    fields = {
      provider = { type = "string" },
      allow_private = { type = "strings" },
      max_response_bytes = { type = "integer", min = 1 },
      proxy = { type = "string" },
      ca_file = { type = "path" },
      user_agent = { read = sites.read_user_agent },
      sites = { type = "table" },
    },
  },
  serve = { type = "table", fields = SERVE },
  wait = { type = "function" },
  log = { type = "function" },
  progress = { type = "function" },
}

---@alias websearch.Getenv fun(name: string): string?

---@class websearch.ResolvedConfig: websearch.Config
---@field getenv websearch.Getenv
---@field providers table<string, { given: table?, filed: table? }>
---@field provider_path string[]
---@field fallback_providers string[]
---@field fetch table
---@field defaults table
---@field folder string? the config file's
---@field state_file string?

---How to read variables: an empty one is unset, and `env = false` unsets them all.
---@param values websearch.Config
---@return websearch.Getenv
function config.environment(values)
  return function(name)
    return values.env ~= false and typed.text(os.getenv(name)) or nil
  end
end

---@param text string
---@return string
function config.provider_name(text)
  return (typed.text(text) or ""):lower()
end

local function add_providers(providers, entries, layer)
  for key, entry in pairs(entries or {}) do
    if type(key) ~= "string" or type(entry) ~= "table" then
      return errors.config "providers maps names to settings, as in { brave = { api_key = … } }"
    end
    local name = config.provider_name(key)
    if not name:find "^[%w_.-]+$" or name == "reader" then
      return errors.config("providers: a name is letters, digits, _, - and ., and not reader")
    end
    providers[name] = providers[name] or {}
    if providers[name][layer] then return errors.config("providers has %s twice", name) end
    providers[name][layer] = schema.merge(entry)
  end
  return true
end

local function script_folders(given, filed, getenv, folder)
  local folders = {}
  local function add(paths, base)
    for _, path in ipairs(paths or {}) do
      folders[#folders + 1] = files.locate(path, getenv, base)
    end
  end
  add(given.provider_path)
  for path in (getenv "WEBSEARCH_PROVIDER_PATH" or ""):gmatch "[^:]+" do add { path } end
  add(filed.provider_path, folder)
  local config_folder = files.xdg_folder(getenv, "config")
  if config_folder then add { config_folder .. "/providers" } end
  return folders
end

local function locate_ca_file(fetch, getenv, folder)
  if fetch and fetch.ca_file then fetch.ca_file = files.locate(fetch.ca_file, getenv, folder) end
  return fetch
end

local function add_state_file(resolved, folder)
  if resolved.redis or not resolved.state then return true end
  local place = resolved.state
  if place == true then place = files.xdg_folder(resolved.getenv, "state") end
  if type(place) ~= "string" then
    return errors.config "state needs a folder: give its path, or set XDG_STATE_HOME or HOME"
  end
  resolved.state_file = files.locate(place, resolved.getenv, folder) .. "/state"
  return true
end

---@param values websearch.Config
---@param file { values: table, path: string }?
---@param defaults websearch.Config? for the keys that neither of them has
---@return websearch.ResolvedConfig? resolved
---@return websearch.Error? err
function config.resolve(values, file, defaults)
  local given, err = schema.check(values, FIELDS, "")
  if not given then return nil, err end
  local filed
  filed, err = schema.check(file and file.values or {}, FIELDS, "")
  if not filed then return errors.config("%s: %s", file and file.path, err) end

  local resolved = schema.merge(
    { max_concurrent_requests = 64, max_response_bytes = 8 * MiB, fallback_providers = {} },
    defaults,
    filed,
    given
  )
  local getenv = config.environment(resolved)
  local folder = file and files.split(file.path)
  local provider = given.provider or getenv "WEBSEARCH_PROVIDER" or filed.provider
  resolved.getenv, resolved.folder = getenv, folder
  resolved.provider = typed.text(provider) and config.provider_name(provider)
  resolved.provider_path = script_folders(given, filed, getenv, folder)
  resolved.cache = resolved.cache
    and schema.merge({ ttl_seconds = 300, max_bytes = 16 * MiB }, filed.cache, given.cache)
  resolved.fetch = schema.merge(
    { max_response_bytes = 10 * MiB },
    locate_ca_file(filed.fetch, getenv, folder),
    locate_ca_file(given.fetch, getenv)
  )
  resolved.fetch.sites, err = sites.resolve((filed.fetch or {}).sites, (given.fetch or {}).sites)
  if err then return nil, err end

  resolved.providers = {}
  local ok
  ok, err = add_providers(resolved.providers, filed.providers, "filed")
  if ok then ok, err = add_providers(resolved.providers, given.providers, "given") end
  if ok then ok, err = add_state_file(resolved, given.state == nil and folder or nil) end
  if not ok then return nil, err end

  resolved.defaults, err = options.resolve("search", filed.defaults or {})
  if resolved.defaults and given.defaults then
    resolved.defaults, err = options.resolve("search", given.defaults, resolved.defaults)
  end
  if not resolved.defaults then return errors.config("defaults: %s", err) end
  return resolved
end

return config
