---Finds the value of each of a provider's settings: in the table given, else the environment, else
---the file, else its default.

local core = require "websearch.core"
local errors = require "websearch.errors"
local files = require "websearch.files"
local schema = require "websearch.schema"
local typed = require "websearch.typed"

local values = {}

local KEY_COMMAND_SECONDS = 10

---@class websearch.Sources
---@field name string the provider's
---@field given table
---@field filed table
---@field folder string? the config file's
---@field getenv websearch.Getenv
---@field key_commands { may_run: boolean, outputs: table<string, string> } for api_key_command

---@class websearch.Found
---@field value any
---@field source string? the variable or setting that it came from; nil for a default
---@field missing string? why there is no value, when a place was named for it

local function run_key_command(key_commands, words)
  if #words == 0 or #words >= 64 then return nil, "it must list 1 to 63 words" end
  local id = table.concat(words, "\0")
  if key_commands.outputs[id] then return key_commands.outputs[id] end
  if not key_commands.may_run then return nil, "it runs only in new and reload" end
  local output, problem = core.system.run(words, KEY_COMMAND_SECONDS)
  -- Password managers print notes below the secret.
  key_commands.outputs[id] = output and core.trim(output):match "[^\r\n]*"
  return key_commands.outputs[id], problem
end

local function find_stored_key(sources, layer, folder)
  local setting, text, problem
  if layer.api_key_file then
    setting = "api_key_file"
    text, problem = files.read_text(files.locate(layer.api_key_file, sources.getenv, folder))
  elseif layer.api_key_command then
    setting = "api_key_command"
    text, problem = run_key_command(sources.key_commands, layer.api_key_command)
  else
    return nil
  end
  local source = ("providers.%s.%s"):format(sources.name, setting)
  local key = typed.text(text)
  local missing = not key and ("%s gave no key: %s"):format(source, problem or "it is empty") or nil
  return { value = key, source = source, missing = missing }
end

local function find_in_layer(sources, layer, folder, key, field)
  local value = layer[key]
  local is_pasted = field.secret or field.type == "url"
  if type(value) == "string" and is_pasted then value = typed.text(value) end
  if value == nil then return key == "api_key" and find_stored_key(sources, layer, folder) end
  if field.type == "path" then value = files.locate(value, sources.getenv, folder) end
  return { value = value, source = ("providers.%s.%s"):format(sources.name, key) }
end

local function find_in_environment(sources, field)
  for _, variable in ipairs(field.env or {}) do
    local text = sources.getenv(variable)
    if text then return { value = schema.untyped(text), source = variable } end
  end
end

---@param sources websearch.Sources
---@param key string
---@param field websearch.Setting
---@return websearch.Found? found
---@return websearch.Error? err
function values.find(sources, key, field)
  local found = find_in_layer(sources, sources.given, nil, key, field)
    or find_in_environment(sources, field)
    or find_in_layer(sources, sources.filed, sources.folder, key, field)
    or { value = field.default }
  if found.value == nil then return found end

  local source = found.source or ("the default of " .. key)
  local err
  found.value, err = schema.read(found.value, field --[[@as websearch.Field]], source)
  if err then return nil, err end
  local flaw = field.secret and typed.key_problem(tostring(found.value))
  if flaw then return errors.config("%s %s", source, flaw) end
  if field.type == "url" then
    local url, problem = typed.url(found.value)
    if not url then return errors.config("%s %s", source, problem) end
    found.value = url.text:match "^[^#]*"
  end
  return found
end

return values
