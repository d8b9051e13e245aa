---The engine's methods for operators: listing, testing and counting its providers.

local Task = require "websearch.runtime.task"
local config = require "websearch.config"
local core = require "websearch.core"
local errors = require "websearch.errors"
local schema = require "websearch.schema"

---@class websearch.Engine
local Engine = {}

local TEST_QUERY, TEST_PAGE = "test", "https://example.com/"
local TEST_MEMORY_SECONDS = 5 * 60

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

---Every provider that can be named, with what it needs and supports.
---@return websearch.ProviderInfo[]
function Engine:providers()
  local list = {}
  for i, name in ipairs(self.registry:names()) do
    list[i] = describe(name, self.registry:peek(name))
  end
  return list
end

local function run_alone(self, job_kind, subject, provider, options)
  if provider.missing then return nil, errors.not_set_up(provider) end
  options.timeout_seconds = self:defaults().timeout_seconds
  local plan = { providers = { provider }, page_providers = {}, warnings = {}, is_alone = true }
  return Task.await(self:start_prepared(job_kind, subject, options, plan))
end

local function try(self, provider)
  if not provider.declared.search then
    return run_alone(self, "fetch", TEST_PAGE, provider, { skips_cache = true })
  end
  return run_alone(self, "search", TEST_QUERY, provider, { max_results = 1, skips_cache = true })
end

---Tries a provider with one small request, without saving `settings`.
---@param name string
---@param settings table? laid over the configured ones
---@return websearch.TestResult
function Engine:test(name, settings)
  errors.check_argument(name, "string", 1, "test")
  errors.check_argument(settings, "table", 2, "test", true)
  name = config.provider_name(name)
  local provider, err = self.registry:resolve(name, settings)
  local started = core.system.now()
  for fingerprint, earlier in pairs(self.passed_tests) do
    if earlier.expires <= started then self.passed_tests[fingerprint] = nil end
  end
  local remembered = provider and self.passed_tests[provider.fingerprint]
  if remembered then return schema.merge(remembered.result, { cached = true }) end

  if provider then err = select(2, try(self, provider)) end
  local latency_ms = math.floor((core.system.now() - started) * 1e6) / 1e3
  local result = { provider = name, success = not err, latency_ms = latency_ms, cached = false }
  if err then
    result.kind, result.message = err.kind, (err.attempts[1] or err).message
  elseif provider then
    self.passed_tests[provider.fingerprint] =
      { result = schema.merge(result), expires = started + TEST_MEMORY_SECONDS }
  end
  return result
end

---@param name string
---@return websearch.Quota? quota
---@return websearch.Error? err
function Engine:quota(name)
  errors.check_argument(name, "string", 1, "quota")
  local provider, err = self.registry:get(config.provider_name(name))
  if not provider then return nil, err end
  if not provider.declared.quota then return { provider = provider.name, unlimited = true } end
  return run_alone(self, "quota", "", provider, {})
end

---@return websearch.Stats? stats
---@return websearch.Error? err
function Engine:stats()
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

return Engine
