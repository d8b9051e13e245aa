---Decides which providers a call goes to. A query goes only to services that the user named.

local config_module = require "websearch.config"
local errors = require "websearch.errors"
local schema = require "websearch.schema"

local plans = {}

---@class websearch.Plan
---@field specs websearch.Spec[]
---@field page_specs websearch.Spec[] asked for a page before the built-in reader
---@field warnings string[] about members that were skipped
---@field merges boolean?
---@field is_alone boolean? the built-in reader does not follow

local LAST_RESORT = { "duckduckgo", "duckduckgo-lite" }

local NAMED_BY_VARIABLE = {
  brave = { "BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY" },
  searxng = { "SEARXNG_URL", "SEARXNG_BASE_URL", "SEARXNG_API_BASE_URL" },
  tavily = { "TAVILY_API_KEY" },
}

local function searching_entries(config, registry)
  local names = {}
  for _, name in ipairs(schema.sorted_keys(config.providers)) do
    local spec = registry:get(name)
    if spec and spec.declared.request then names[#names + 1] = name end
  end
  return names
end

local function named_by_variables(getenv)
  if getenv "YOU_API_KEY" then return { "you" } end
  local names = {}
  for name, variables in pairs(NAMED_BY_VARIABLE) do
    for _, variable in ipairs(variables) do
      if getenv(variable) then names[name] = true end
    end
  end
  return schema.sorted_keys(names)
end

---The provider that searches go to first.
---@param config websearch.Settled
---@param registry websearch.Registry
---@return string? name
---@return string[] candidates when there is none, those that the user might have meant
function plans.primary(config, registry)
  if config.provider then return config.provider, {} end
  local entries = searching_entries(config, registry)
  if #entries == 1 then return entries[1], {} end
  local named = named_by_variables(config.getenv)
  if #named == 1 then return named[1], {} end
  return nil, #entries > 0 and entries or named
end

local function no_choice(candidates)
  local how = "with provider in the configuration, WEBSEARCH_PROVIDER, or -p on the command line"
  local what = candidates[1] and "choose one of " .. table.concat(candidates, ", ")
    or "no provider is chosen: set one of YOU_API_KEY, BRAVE_API_KEY, TAVILY_API_KEY and "
      .. "SEARXNG_URL, or name one"
  return errors.new("config", what .. " " .. how)
end

local function can_do(spec, job)
  if job == "search" then return spec.declared.request end
  return spec.declared[job]
end

-- Adds a usable provider to `specs`, and a warning for one that lacks its key.
local function enlist(plan, specs, registry, name, job)
  local spec, err = registry:get(name)
  if not spec then return nil, err end
  if not can_do(spec, job) then return errors.config("%s cannot %s", name, job) end
  if spec.lack and not (job == "fetch" and spec.fetches_anyway) then
    table.insert(plan.warnings, ("%s: skipped: %s"):format(name, spec.lack))
    plan.first_lacking = plan.first_lacking or spec
  else
    table.insert(specs, spec)
  end
  return spec
end

---Where pages are asked for; the built-in reader always follows.
---@param config websearch.Settled
---@param registry websearch.Registry
---@param name string? in place of fetch.provider
---@return websearch.Plan? plan
---@return websearch.Error? err
function plans.for_fetch(config, registry, name)
  local plan = { specs = {}, page_specs = {}, warnings = {} }
  name = config_module.provider_name(name or config.fetch.provider or "reader")
  if name == "reader" then return plan end
  local ok, err = enlist(plan, plan.specs, registry, name, "fetch")
  return ok and plan, err
end

local function for_names(config, registry, names, optional)
  local pages, err = plans.for_fetch(config, registry)
  if not pages then return nil, err end
  local plan, seen = { specs = {}, page_specs = pages.specs, warnings = {} }, {}
  for _, typed_name in ipairs(names) do
    local name = config_module.provider_name(typed_name)
    if optional[typed_name] and not registry:knows(name) then
      table.insert(plan.warnings, ("%s: skipped: there is no such provider"):format(name))
    elseif not seen[name] then
      seen[name], err = enlist(plan, plan.specs, registry, name, "search")
      if err then return nil, err end
    end
  end
  return plan
end

local function require_one(plan, err)
  if not plan or plan.specs[1] then return plan, err end
  local lacking = plan.first_lacking
  if not lacking then return errors.config "providers lists no provider" end
  local lack = errors.not_set_up(lacking)
  lack.provider = lacking.name
  return nil, lack
end

---The providers that a call names, asked together.
---@param config websearch.Settled
---@param registry websearch.Registry
---@param names string[]
---@return websearch.Plan? plan
---@return websearch.Error? err
function plans.for_merge(config, registry, names)
  local plan, err = for_names(config, registry, names, {})
  if plan then plan.merges = true end
  return require_one(plan, err)
end

---The configured chain.
---@param config websearch.Settled
---@param registry websearch.Registry
---@return websearch.Plan? plan
---@return websearch.Error? err
---@return boolean? is_broken the configuration is wrong, not just incomplete
function plans.for_chain(config, registry)
  local primary, candidates = plans.primary(config, registry)
  if not primary then return nil, no_choice(candidates), false end
  local names, optional = { primary }, {}
  for _, name in ipairs(config.fallback_providers) do
    names[#names + 1], optional[name] = name, name ~= primary
  end
  local plan, err = for_names(config, registry, names, optional)
  if not plan then return nil, err, true end

  local named = {}
  for _, spec in ipairs(plan.specs) do named[spec] = true end
  for _, name in ipairs(config.web_fetch_fallback and LAST_RESORT or {}) do
    local spec
    spec, err = registry:get(name)
    if not spec then return nil, err, true end
    spec.is_last_resort = not named[spec]
    if spec.is_last_resort then table.insert(plan.specs, spec) end
  end
  plan, err = require_one(plan)
  return plan, err
end

return plans
