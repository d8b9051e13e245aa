---Decides which providers a call goes to. A query goes only to services that the user named.

local config_module = require "websearch.config"
local errors = require "websearch.errors"
local schema = require "websearch.schema"

local plans = {}

---@class websearch.Plan
---@field providers websearch.ResolvedProvider[]
---@field page_providers websearch.ResolvedProvider[] asked for a page before the built-in reader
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
    local provider = registry:get(name)
    if provider and provider.declared.search then names[#names + 1] = name end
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
---@param config websearch.ResolvedConfig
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
  if candidates[1] then
    return errors.new("config", ("choose one of %s %s"):format(table.concat(candidates, ", "), how))
  end
  return errors.new("config", "no provider is chosen: set one of YOU_API_KEY, BRAVE_API_KEY, "
    .. ("TAVILY_API_KEY and SEARXNG_URL, or name one %s. "):format(how)
    .. "These need no key: -p duckduckgo, -p wikipedia, and --notes DIR for a folder of Markdown")
end

-- Adds a usable provider to the plan, and a warning for one that lacks its key.
local function add_provider(plan, registry, name, job_kind)
  local provider, err = registry:get(name)
  if not provider then return nil, err end
  if not provider.declared[job_kind] then return errors.config("%s cannot %s", name, job_kind) end
  if provider.missing and not (job_kind == "fetch" and provider.can_still_fetch) then
    table.insert(plan.warnings, ("%s: skipped: %s"):format(name, provider.missing))
    plan.first_skipped = plan.first_skipped or provider
  else
    table.insert(plan.providers, provider)
  end
  return plan
end

---Where pages are asked for; the built-in reader always follows.
---@param config websearch.ResolvedConfig
---@param registry websearch.Registry
---@param name string? in place of fetch.provider
---@return websearch.Plan? plan
---@return websearch.Error? err
function plans.for_fetch(config, registry, name)
  local plan = { providers = {}, page_providers = {}, warnings = {} }
  name = config_module.provider_name(name or config.fetch.provider or "reader")
  if name == "reader" then return plan end
  return add_provider(plan, registry, name, "fetch")
end

-- In a chain, an unknown name after the first is only skipped.
local function for_names(config, registry, names, merges)
  local pages, err = plans.for_fetch(config, registry)
  if not pages then return nil, err end
  local plan = { providers = {}, page_providers = pages.providers, warnings = {}, merges = merges }
  local seen = {}
  for i, typed_name in ipairs(names) do
    local name = config_module.provider_name(typed_name)
    if not merges and i > 1 and not registry:knows(name) then
      table.insert(plan.warnings, ("%s: skipped: there is no such provider"):format(name))
    elseif not seen[name] then
      seen[name], err = add_provider(plan, registry, name, "search")
      if err then return nil, err end
    end
  end
  return plan
end

local function none_usable(plan)
  local skipped = plan.first_skipped
  if not skipped then return errors.new("config", "providers lists no provider") end
  local err = errors.not_set_up(skipped)
  err.provider = skipped.name
  return err
end

---Where a search goes: to the configured chain, unless the call names providers.
---@param config websearch.ResolvedConfig
---@param registry websearch.Registry
---@param names string[]? to be asked together
---@return websearch.Plan? plan
---@return websearch.Error? err
---@return boolean? is_broken the configuration is wrong, not just incomplete
function plans.for_search(config, registry, names)
  local merges = names ~= nil
  if not names then
    local primary, candidates = plans.primary(config, registry)
    if not primary then return nil, no_choice(candidates), false end
    names = { primary, table.unpack(config.fallback_providers) }
  end
  local plan, err = for_names(config, registry, names, merges)
  if not plan then return nil, err, true end

  for _, name in ipairs(not merges and config.web_fetch_fallback and LAST_RESORT or {}) do
    local provider
    provider, err = registry:get(name)
    if not provider then return nil, err, true end
    provider.is_last_resort = not schema.contains(plan.providers, provider)
    if provider.is_last_resort then table.insert(plan.providers, provider) end
  end
  if not plan.providers[1] then return nil, none_usable(plan), false end
  return plan
end

return plans
