---One script on the real core, with its requests kept and its replies given or live.

local Registry = require "websearch.provider.registry"
local Driver = require "websearch.runtime.driver"
local config_module = require "websearch.config"
local contract = require "websearch.provider.contract"
local core = require "websearch.core"
local errors = require "websearch.errors"
local files = require "websearch.files"
local json = require "websearch.json"
local options_module = require "websearch.options"
local samples = require "websearch.testing.samples"
local schema = require "websearch.schema"
local scripts = require "websearch.provider.scripts"

---@class websearch.SentRequest
---@field method string
---@field url string
---@field path string
---@field params table<string, string|string[]> decoded; a repeated name is a list
---@field headers table<string, string> by lower-case name
---@field body? string
---@field json? any the body decoded, when it was sent as JSON
---@field form? table<string, string|string[]> the same for a form

---@class websearch.Run
---@field request? websearch.SentRequest the first
---@field requests websearch.SentRequest[]
---@field response? table what `search`, `fetch` or `quota` returns
---@field error? websearch.Error
---@field dropped { url: string, reason: string }[]
---@field record table the core's, for this package's modules

---@class websearch.TestCase
---@field job_kind websearch.JobKind
---@field subject string the query, or the page's URL
---@field options? table
---@field replies? table[] from `samples.to_reply`; without them the requests are really sent

---@class websearch.TestHarness
---@field provider websearch.ResolvedProvider
---@field stand_ins string[] the settings that were made up
---@field private driver websearch.Driver
local Harness = {}
Harness.__index = Harness

local STAND_INS = {
  url = "https://stand-in.example",
  number = 1,
  integer = 1,
  boolean = true,
  strings = { "stand-in" },
  table = {},
}

local function is_path(script)
  return script:find "/" or script:lower():find "%.lua$"
end

-- Returns the provider's name, and the settings that make it this very file.
local function place_script(config, script)
  if not is_path(script) then return config_module.provider_name(script), {} end
  local path = files.locate(script, config.getenv)
  local folder, file_name = files.split(path)
  local name = scripts.name_of(file_name)
  if not name then
    return errors.config("%s: a script is NAME.lua, with letters, digits, _ and - in NAME", script)
  end
  local source, problem = files.read_text(path)
  if not source then return errors.config("cannot read the script %s", problem) end
  config.provider_path = { folder }
  return name, { type = name }
end

local function stand_ins_for(provider)
  local made = {}
  for key, setting in pairs(provider.declared.hook_settings) do
    if setting.required and provider.values[key] == nil then
      local choice = setting.one_of and setting.one_of[1]
      made[key] = choice or STAND_INS[setting.type] or "stand-in-" .. key
    end
  end
  -- A key that was to come from a file or a command.
  if not next(made) then made.api_key = "stand-in-api_key" end
  return made
end

-- Returns the provider, an error, and the names of the settings that were made up.
local function resolve(config, script, settings, is_live)
  local name, overrides = place_script(config, script)
  if not name then return nil, overrides end
  config.providers = { [name] = config.providers[name] }
  local registry = Registry.new(config)
  -- Only a refresh runs a key command. Whatever it finds wrong, resolving finds again.
  if is_live then registry:refresh() end
  overrides = schema.merge(overrides, settings)
  local provider, err = registry:resolve(name, overrides)
  local made = {}
  if provider and not provider.path then
    return errors.config("%s is not a script", provider.name)
  end
  if provider and provider.missing and not is_live then
    made = stand_ins_for(provider)
    provider, err = registry:resolve(name, schema.merge(overrides, made))
  end
  if provider and provider.missing and not provider.can_still_fetch then
    return nil, errors.not_set_up(provider)
  end
  return provider, err, schema.sorted_keys(made)
end

---@param config websearch.ResolvedConfig
---@param script string a file's path, or a provider's name
---@param settings table? laid over the configured ones
---@param is_live boolean? real keys are needed; else what is missing is made up
---@return websearch.TestHarness? harness
---@return websearch.Error? err
function Harness.new(config, script, settings, is_live)
  config = schema.merge(config)
  config.redis, config.state, config.state_file = nil, nil, nil
  config.cache, config.log, config.fallback_on_empty = nil, nil, nil
  local provider, unresolved, stand_ins = resolve(config, script, settings, is_live)
  if not provider then return nil, unresolved end
  local driver, err = Driver.new(config)
  if not driver then return nil, err end
  return (setmetatable({ provider = provider, stand_ins = stand_ins, driver = driver }, Harness))
end

---The jobs that the script has hooks for.
---@return websearch.JobKind[]
function Harness:jobs()
  local jobs = {}
  for _, job_kind in ipairs(contract.JOBS) do
    if self.provider.declared[job_kind] then jobs[#jobs + 1] = job_kind end
  end
  return jobs
end

local function decode_pairs(text)
  local params = {}
  for pair in text:gmatch "[^&]+" do
    local name, value = pair:gsub("%+", " "):match "^([^=]*)=?(.*)$"
    name, value = core.unescape(name), core.unescape(value)
    local earlier = params[name]
    if type(earlier) == "table" then
      earlier[#earlier + 1] = value
    else
      params[name] = earlier and { earlier, value } or value
    end
  end
  return params
end

local function describe_request(sent)
  local headers = samples.parse_headers(table.concat(sent.headers, "\n"))
  local content_type = sent.body and headers["content-type"] or ""
  return {
    method = sent.method,
    url = sent.url,
    path = assert(core.parse_url(sent.url)).path,
    params = decode_pairs(sent.url:match "%?(.*)" or ""),
    headers = headers,
    body = sent.body,
    json = content_type:find "json" and json.decode(sent.body) or nil,
    form = content_type:find "urlencoded" and decode_pairs(sent.body) or nil,
  }
end

local function describe_run(response, err, record)
  local run = { response = response, error = err, requests = {}, dropped = {}, record = record }
  for i, exchange in ipairs(record.exchanges) do
    run.requests[i] = describe_request(exchange.request)
  end
  run.request = run.requests[1]
  for _, stage in ipairs(response and response.trace or {}) do
    run.dropped = stage.dropped or run.dropped
  end
  -- With one provider, its own message says it all.
  if err and err.attempts[1] then err.message = err.attempts[1].message end
  return run
end

---@param case websearch.TestCase
---@param provider websearch.ResolvedProvider? a copy, with its own state and tokens
---@return websearch.Run? run
---@return websearch.Error? err when it could not start
function Harness:run(case, provider)
  local job_kind = case.job_kind
  if not self.provider.declared[job_kind] then
    return errors.config("%s has no hooks for %s", self.provider.name, job_kind)
  end
  if self.provider.missing and job_kind ~= "fetch" then
    return nil, errors.not_set_up(self.provider)
  end
  local options, err =
    options_module.resolve(job_kind == "quota" and "fetch" or job_kind, case.options or {})
  if not options then return nil, err end
  options.trace, options.skips_cache = true, true
  options.check = { replies = case.replies }
  local providers = { provider or self.provider }
  local plan = { providers = providers, page_providers = {}, warnings = {}, is_alone = true }
  local task <close>, refusal = self.driver:start(job_kind, case.subject, options, plan)
  if not task then return nil, refusal end
  local response, failure = task:result()
  return describe_run(response, failure, task.record)
end

---As `run`, on a newly loaded script with no tokens.
---@param case websearch.TestCase
---@param changes table? to the provider
---@return websearch.Run? run
---@return websearch.Error? err
function Harness:run_fresh(case, changes)
  -- The collector does not see the size of the last copy's sandbox.
  collectgarbage()
  return self:run(case, schema.merge(self.provider, changes))
end

function Harness:close()
  self.driver:close()
end

Harness.__close = Harness.close

return Harness
