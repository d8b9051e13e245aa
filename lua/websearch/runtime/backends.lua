---The core's engine and its handle for each provider. A forked child makes new ones. The searches
---of in-process providers run here, each as a coroutine of the scheduler.

local core = require "websearch.core"
local errors = require "websearch.errors"
local page_settings = require "websearch.runtime.page_settings"
local schema = require "websearch.schema"

---@class websearch.Backends
---@field engine websearch.CoreEngine
---@field private scheduler websearch.Scheduler
---@field private host_providers table<lightuserdata, websearch.ResolvedProvider>
---@field private host_searches table<lightuserdata, websearch.Waiter>
---@field private host_settings table added to a module provider's own settings
---@field private handles table<websearch.ResolvedProvider, userdata>
---@field private opened table<websearch.ResolvedProvider, table>
---@field private bound table<websearch.Plan, table>
local Backends = {}
Backends.__index = Backends

local WEAK_KEYS = { __mode = "k" }

---@param config websearch.ResolvedConfig
---@param scheduler websearch.Scheduler
---@return websearch.Backends? backends
---@return websearch.Error? err
function Backends.new(config, scheduler)
  local redis, load_error
  if config.redis then
    redis, load_error = errors.require_optional("websearch.redis",
      "redis needs hiredis: install libhiredis-dev, and build websearch again")
  end
  if load_error then return nil, load_error end
  local hedge_ms = config.hedge_ms == false and math.huge or config.hedge_ms
  local engine, err = core.new {
    max_concurrent_requests = config.max_concurrent_requests,
    hedge_seconds = hedge_ms and hedge_ms / 1000,
    fallback_on_empty = config.fallback_on_empty,
    logs = config.log ~= nil,
    cache_seconds = config.cache and config.cache.ttl_seconds,
    cache_bytes = config.cache and config.cache.max_bytes,
    store = config.redis or config.state_file,
    store_driver = redis and redis.driver,
    pages = page_settings(config),
  }
  if not engine then return nil, errors.wrap(err) end
  local self = setmetatable({
    engine = engine,
    host_settings = { progress = config.progress, getenv = config.getenv },
    scheduler = scheduler,
    host_providers = setmetatable({}, { __mode = "v" }),
    host_searches = {},
    handles = setmetatable({}, WEAK_KEYS),
    opened = setmetatable({}, WEAK_KEYS),
    bound = setmetatable({}, WEAK_KEYS),
  }, Backends)
  return self
end

---An in-process provider's `search`, with the `notes` that its module opened.
---@param provider websearch.ResolvedProvider
---@return table? opened
---@return websearch.Error? err
function Backends:open(provider)
  if not provider.declared.open then return { search = provider.values.search } end
  if self.opened[provider] then return self.opened[provider] end
  local opened, err = provider.declared.open(schema.merge(self.host_settings, provider.values))
  self.opened[provider] = opened
  return opened, err
end

---@private
function Backends:add(provider)
  if provider.source then return self.engine:add_script(provider) end
  local handle, address = self.engine:add_host_provider(provider)
  self.host_providers[address] = provider
  return handle
end

---@private
function Backends:handles_of(providers)
  local handles = {}
  for i, provider in ipairs(providers) do
    self.handles[provider] = self.handles[provider] or self:add(provider)
    handles[i] = self.handles[provider]
  end
  return handles
end

---The plan as the core takes it.
---@param plan websearch.Plan
---@return table
function Backends:bind(plan)
  self.bound[plan] = self.bound[plan]
    or {
      chain = self:handles_of(plan.providers),
      page_chain = self:handles_of(plan.page_providers),
      warnings = plan.warnings,
      merges = plan.merges,
      is_alone = plan.is_alone,
    }
  return self.bound[plan]
end

---@param provider websearch.ResolvedProvider
---@return boolean is_healthy
---@return number rest seconds
function Backends:state(provider)
  if not self.handles[provider] then return true, 0 end
  return self.engine:provider_state(self.handles[provider])
end

local function search_in_host(self, provider, search)
  local opened, err = self:open(provider)
  if not opened then return nil, err end
  return opened.search(search)
end

local function keep_stages(task, name, stages)
  task.stages = task.stages or {}
  for _, stage in ipairs(stages) do
    if type(stage) == "table" then
      stage.provider = name
      table.insert(task.stages, stage)
    end
  end
end

---@param handle lightuserdata
---@param address lightuserdata the provider's
---@param search table
---@param task websearch.Task? none for a probe, which outlives its search
function Backends:start_host_search(handle, address, search, task)
  local provider, routine = self.host_providers[address], nil
  routine = self.scheduler:spawn(function()
    local ok, value, err = pcall(search_in_host, self, provider, search)
    -- It may have cancelled its own search, or closed the engine.
    if self.host_searches[handle] ~= routine then return end
    self.host_searches[handle] = nil
    if not ok then value, err = nil, tostring(value) end
    local stages = type(value) == "table" and rawget(value, "trace")
    if task and type(stages) == "table" then keep_stages(task, provider.name, stages) end
    self.engine:answer(handle, value, err)
  end)
  self.host_searches[handle] = routine
end

---@param handle lightuserdata
function Backends:stop_host_search(handle)
  local routine = self.host_searches[handle]
  self.host_searches[handle] = nil
  if routine then self.scheduler:cancel(routine) end
end

---For a forked child, in which any clean-up would act on what the parent still uses.
function Backends:abandon()
  for _, routine in pairs(self.host_searches) do self.scheduler:abandon(routine) end
  self.host_searches = {}
  self.engine:close()
end

function Backends:close()
  for _, opened in pairs(self.opened) do opened.notes:close() end
  self.opened = {}
  self.engine:close()
end

return Backends
