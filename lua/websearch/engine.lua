---What `websearch.new` returns.

local Driver = require "websearch.runtime.driver"
local Registry = require "websearch.provider.registry"
local Task = require "websearch.runtime.task"
local errors = require "websearch.errors"
local options_module = require "websearch.options"
local plans = require "websearch.provider.plans"
local schema = require "websearch.schema"

---@class websearch.Engine
---@field private config websearch.ResolvedConfig
---@field private registry websearch.Registry
---@field private driver websearch.Driver
---@field private passed_tests table<string, table> by the fingerprint of their settings
---@field private plans table<string, websearch.Plan>
---@field private plan_count integer
local Engine = {}
Engine.__index = Engine

-- Most programs need none of the methods in admin.lua, so it is loaded when one is first asked for.
setmetatable(Engine, { __index = function(_, name) return require("websearch.admin")[name] end })

-- Callers may name any list of providers, so the cache of plans starts again at this size.
local MAX_PLANS = 256

local check = errors.check_argument

-- The driver does not read these, so a change to them needs no new one.
local UNUSED_BY_DRIVER = {
  provider = true, fallback_providers = true, providers = true, provider_path = true,
  defaults = true, serve = true, getenv = true,
}

local function can_share_driver(old, new)
  return schema.is_same(schema.merge(old, UNUSED_BY_DRIVER), schema.merge(new, UNUSED_BY_DRIVER))
end

---@param config websearch.ResolvedConfig
---@param previous websearch.Engine? one that this replaces. If their settings allow, they share a
---driver, with its scheduler, pacing and cache; closing either then closes both.
---@return websearch.Engine? engine
---@return websearch.Error? err
function Engine.new(config, previous)
  local registry = Registry.new(config)
  local err = registry:refresh()[1] or select(2, plans.for_fetch(config, registry))
  if err then return nil, err end
  -- An engine that has no provider to search with can still fetch, list and test.
  local _, chain_error, is_broken = plans.for_search(config, registry)
  if is_broken then return nil, chain_error end
  local driver, start_error
  if previous and can_share_driver(previous.config, config) then
    driver = previous.driver
    registry:inherit(previous.registry)
  else
    driver, start_error = Driver.new(config)
  end
  if not driver then return nil, start_error end
  local engine = { config = config, registry = registry, driver = driver }
  engine.plans, engine.plan_count, engine.passed_tests = {}, 0, {}
  return (setmetatable(engine, Engine))
end

---The providers for a call. For this package's modules.
---@param job_kind websearch.JobKind
---@param options table resolved
---@return websearch.Plan? plan
---@return websearch.Error? err
function Engine:plan(job_kind, options)
  local names = job_kind == "search"
    and (options.providers or options.provider and { options.provider })
  local key = job_kind
  if names or options.provider then
    key = job_kind .. " " .. table.concat(names or { options.provider }, "\0")
  end
  if self.plans[key] then return self.plans[key] end
  local plan, err
  if job_kind == "fetch" then
    plan, err = plans.for_fetch(self.config, self.registry, options.provider)
  else
    plan, err = plans.for_search(self.config, self.registry, names or nil)
  end
  if self.plan_count == MAX_PLANS then self.plans, self.plan_count = {}, 0 end
  self.plans[key], self.plan_count = plan, self.plan_count + 1
  return plan, err
end

---Resolves a call's options and providers. For this package's modules.
---@param job_kind websearch.JobKind
---@param given table?
---@return table? options
---@return any plan a websearch.Plan or, without options, the error
function Engine:prepare(job_kind, given)
  local options, err = options_module.resolve(job_kind, given or {}, self.config.defaults)
  if not options then return nil, err end
  local plan
  plan, err = self:plan(job_kind, options)
  if not plan then return nil, err end
  return options, plan
end

---Starts a task with what `prepare` gave. For this package's modules.
---@param job_kind websearch.JobKind
---@param subject string
---@param options table
---@param plan websearch.Plan
---@return websearch.Task? task
---@return websearch.Error? err
function Engine:start_prepared(job_kind, subject, options, plan)
  return self.driver:start(job_kind, subject, options, plan)
end

---The scheduler that `step` and the blocking calls run. For this package's modules.
---@return websearch.Scheduler
function Engine:scheduler()
  return self.driver.scheduler
end

---The options that a call starts from. For this package's modules.
---@return table
function Engine:defaults()
  return self.config.defaults
end

---For this package's modules.
---@param name string
---@return websearch.ResolvedProvider? provider it may lack its key
---@return websearch.Error? err
---@return boolean is_known false when no script or configured entry has that name
function Engine:find_provider(name)
  local provider, err = self.registry:peek(name)
  return provider, err, self.registry:knows(name)
end

---The provider that searches go to first. For this package's modules.
---@return string? name
---@return string[] others its fallbacks or, when there is none, those that might be meant
function Engine:primary()
  local name, candidates = plans.primary(self.config, self.registry)
  return name, name and self.config.fallback_providers or candidates
end

---The configured folders of notes, sorted by name. For this package's modules.
---@return websearch.ResolvedProvider[]
function Engine:notes_providers()
  local found = {}
  for _, name in ipairs(schema.sorted_keys(self.config.providers)) do
    local provider = self.registry:get(name)
    if provider and provider.type == "notes" and not provider.missing then
      found[#found + 1] = provider
    end
  end
  return found
end

---The notes behind a provider of that type. For this package's modules.
---@param name string
---@return websearch.Notes? notes
---@return websearch.Error? err
function Engine:open_notes(name)
  if self.driver.is_closed then return nil, errors.closed() end
  local provider, err = self.registry:get(name)
  if not provider then return nil, err end
  local opened, problem = self.driver:backends():open(provider)
  return opened and opened.notes, problem
end

---@private
function Engine:begin(job_kind, subject, given, callback)
  local options, plan = self:prepare(job_kind, given)
  if not options then return nil, plan end
  return self.driver:start(job_kind, subject, options, plan, callback)
end

---@param query string
---@param options websearch.Options?
---@return websearch.Response? response
---@return websearch.Error? err
function Engine:search(query, options)
  check(query, "string", 1, "search")
  check(options, "table", 2, "search", true)
  return Task.await(self:begin("search", query, options))
end

---Starts a search and returns at once. `step` advances it, and runs the callback when it ends.
---@param query string
---@param options websearch.Options?
---@param callback websearch.Callback?
---@return websearch.Task? task
---@return websearch.Error? err when it cannot start; the callback then never runs
function Engine:start(query, options, callback)
  check(query, "string", 1, "start")
  check(options, "table", 2, "start", true)
  check(callback, "function", 3, "start", true)
  return self:begin("search", query, options, callback)
end

---Queries to be added one by one, with their outcomes in order. For this package's modules.
---@param given websearch.Options?
---@return websearch.Batch? batch
---@return websearch.Error? err
function Engine:batch(given)
  local options, plan = self:prepare("search", given)
  if not options then return nil, plan end
  return (require("websearch.runtime.batch").new(self.driver, options, plan))
end

---@param queries string[]
---@param options websearch.Options?
---@return websearch.Outcome[]? outcomes in the order of the queries
---@return websearch.Error? err when the options or the configuration allow no search at all
function Engine:search_many(queries, options)
  check(queries, "table", 1, "search_many")
  check(options, "table", 2, "search_many", true)
  for i = 1, #queries do check(queries[i], "string", 1, "search_many") end
  local batch <close>, err = self:batch(options)
  if not batch then
    return nil, err --[[@as websearch.Error]]
  end
  for _, query in ipairs(queries) do batch:add(query) end
  self.driver.scheduler:await(batch, batch.done)
  local outcomes = {}
  for i = 1, #queries do outcomes[i] = batch:take() end
  return outcomes
end

---Reads a page as Markdown.
---@param url string
---@param options websearch.FetchOptions?
---@return websearch.Page? page
---@return websearch.Error? err
function Engine:fetch(url, options)
  check(url, "string", 1, "fetch")
  check(options, "table", 2, "fetch", true)
  return Task.await(self:begin("fetch", url, options))
end

---Starts a fetch, as `start` does a search.
---@param url string
---@param options websearch.FetchOptions?
---@param callback websearch.Callback?
---@return websearch.Task? task
---@return websearch.Error? err
function Engine:start_fetch(url, options, callback)
  check(url, "string", 1, "start_fetch")
  check(options, "table", 2, "start_fetch", true)
  check(callback, "function", 3, "start_fetch", true)
  return self:begin("fetch", url, options, callback)
end

---The descriptor that is readable when `step` has work to do.
---@return integer
function Engine:pollfd()
  return self.driver.scheduler:pollfd()
end

---What to wait for on that descriptor.
---@return "r"
function Engine:events()
  return self.driver.scheduler.events()
end

---Seconds until `step` is due even if the descriptor stays quiet; nil for never.
---@return number?
function Engine:timeout()
  return not self.driver.is_closed and self.driver.scheduler:timeout() or nil
end

---Does the work that is ready and runs callbacks. It never blocks.
function Engine:step()
  self.driver.scheduler:step()
  self.driver:raise_callback_error()
end

---Loads edited and new scripts, and reads keys again. Searches in flight finish on the old code.
---@return true? ok
---@return websearch.Error? err names what is broken; its old version goes on serving
function Engine:reload()
  self.registry:rescan()
  local problems = self.registry:refresh()
  self.plans = {}
  local messages = {}
  for i, problem in ipairs(problems) do messages[i] = problem.message end
  if messages[1] then return errors.config("%s", table.concat(messages, "; ")) end
  return true
end

---Cancels what is in flight, runs its callbacks, and frees everything. Safe to repeat.
function Engine:close()
  self.driver:close()
end

Engine.__close = Engine.close

return Engine
