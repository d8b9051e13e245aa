---The engine's calls for operators: listing, testing and counting its providers.

local Task = require "websearch.runtime.task"
local config = require "websearch.config"
local core = require "websearch.core"
local errors = require "websearch.errors"
local schema = require "websearch.schema"

---@class websearch.Admin
---@field private registry websearch.Registry
---@field private driver websearch.Driver
---@field private timeout_seconds number
---@field private passed table<string, table> successful tests, by the fingerprint of their settings
local Admin = {}
Admin.__index = Admin

local TEST_QUERY, TEST_PAGE = "test", "https://example.com/"
local TEST_MEMORY_SECONDS = 5 * 60

---@param registry websearch.Registry
---@param driver websearch.Driver
---@param timeout_seconds number
---@return websearch.Admin
function Admin.new(registry, driver, timeout_seconds)
  local self = { registry = registry, driver = driver, timeout_seconds = timeout_seconds }
  self.passed = {}
  return setmetatable(self, Admin)
end

local function describe(name, provider, err)
  if not provider then
    return { name = name, available = false, reason = err.message, supports = {}, categories = {} }
  end
  local declared = provider.declared
  return {
    name = name,
    type = provider.type,
    path = provider.path,
    description = declared.description,
    available = not provider.missing,
    reason = provider.missing,
    needs = provider.needs,
    supports = { table.unpack(declared.supports or {}) },
    categories = schema.sorted_keys(declared.categories or {}),
    limits = schema.merge(declared.limits),
    can_search = declared.search ~= nil,
    can_fetch = declared.fetch ~= nil,
    has_quota = declared.quota ~= nil,
  }
end

---@return websearch.ProviderInfo[]
function Admin:providers()
  local list = {}
  for i, name in ipairs(self.registry:names()) do
    list[i] = describe(name, self.registry:peek(name))
  end
  return list
end

local function run_alone(self, job_kind, subject, provider, options)
  if provider.missing then return nil, errors.not_set_up(provider) end
  options.timeout_seconds = self.timeout_seconds
  local plan = { providers = { provider }, page_providers = {}, warnings = {}, is_alone = true }
  return Task.await(self.driver:start(job_kind, subject, options, plan))
end

local function try(self, provider)
  if not provider.declared.search then
    return run_alone(self, "fetch", TEST_PAGE, provider, { skips_cache = true })
  end
  return run_alone(self, "search", TEST_QUERY, provider, { max_results = 1, skips_cache = true })
end

---@param name string
---@param settings table?
---@return websearch.TestResult
function Admin:test(name, settings)
  name = config.provider_name(name)
  local provider, err = self.registry:resolve(name, settings)
  local started = core.system.now()
  for fingerprint, earlier in pairs(self.passed) do
    if earlier.expires <= started then self.passed[fingerprint] = nil end
  end
  local remembered = provider and self.passed[provider.fingerprint]
  if remembered then return schema.merge(remembered.result, { cached = true }) end

  if provider then err = select(2, try(self, provider)) end
  local latency_ms = math.floor((core.system.now() - started) * 1e6) / 1e3
  local result = { provider = name, success = not err, latency_ms = latency_ms, cached = false }
  if err then
    result.kind, result.message = err.kind, (err.attempts[1] or err).message
  elseif provider then
    self.passed[provider.fingerprint] =
      { result = schema.merge(result), expires = started + TEST_MEMORY_SECONDS }
  end
  return result
end

---@param name string
---@return websearch.Quota? quota
---@return websearch.Error? err
function Admin:quota(name)
  local provider, err = self.registry:get(config.provider_name(name))
  if not provider then return nil, err end
  if not provider.declared.quota then return { provider = provider.name, unlimited = true } end
  return run_alone(self, "quota", "", provider, {})
end

---@return websearch.Stats? stats
---@return websearch.Error? err
function Admin:stats()
  if self.driver.is_closed then return nil, errors.closed() end
  local backends = self.driver:backends()
  local stats = backends.engine:stats()
  if stats.providers.reader.requests == 0 then stats.providers.reader = nil end
  for name, figures in pairs(stats.providers) do
    local provider = name ~= "reader" and self.registry:peek(name)
    if provider then figures.healthy, figures.resting_seconds = backends:state(provider) end
  end
  return stats
end

return Admin
