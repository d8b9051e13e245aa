---Steps the core, hands out its events, and does all the waiting.

local Backends = require "websearch.runtime.backends"
local Task = require "websearch.runtime.task"
local core = require "websearch.core"
local errors = require "websearch.errors"

local system = core.system

---@class websearch.Scheduler
---@field is_closed boolean?
---@field private config websearch.Settled
---@field private current websearch.Backends
---@field private forks integer as counted when `current` was made
---@field private tasks table<lightuserdata, websearch.Task>
---@field private waiters table<table, true> coroutines that are asleep in the host's loop
---@field private last_finish number
local Scheduler = {}
Scheduler.__index = Scheduler

-- A waiter that has not come for its result in this many seconds was abandoned by its host.
local WAKE_PATIENCE = 1

local LOG_FIELDS = { "provider", "kind", "status", "retry_after", "latency_ms", "event" }
local LogEvent = { __tostring = function(event) return event.message end }

---@param config websearch.Settled
---@return websearch.Scheduler? scheduler
---@return websearch.Error? err
function Scheduler.new(config)
  local backends, err = Backends.new(config)
  if not backends then return nil, err end
  local self = setmetatable({
    config = config,
    current = backends,
    forks = system.fork_count(),
    tasks = {},
    waiters = {},
    last_finish = 0,
  }, Scheduler)
  return self
end

---After a fork: what was in flight is the parent's, and so are its callbacks.
---@private
function Scheduler:start_afresh()
  for _, task in pairs(self.tasks) do
    task.handle = nil
    task.error = task.error or errors.new("cancelled", "the process forked")
  end
  self.tasks, self.forks = {}, system.fork_count()
  self.current.engine:close()
  if not self.is_closed then self.current = assert(Backends.new(self.config)) end
end

---This process's own.
---@return websearch.Backends
function Scheduler:backends()
  if self.forks ~= system.fork_count() then self:start_afresh() end
  return self.current
end

---@param job websearch.Job
---@param subject string
---@param options table settled
---@param plan websearch.Plan
---@param callback websearch.Callback?
---@return websearch.Task? task
---@return websearch.Error? err
function Scheduler:start(job, subject, options, plan, callback)
  if self.is_closed then return nil, errors.closed() end
  local backends = self:backends()
  local handle, err = backends.engine:start(job, subject, options, backends:bind(plan))
  if not handle then return nil, errors.wrap(err) end
  local task = Task.new(self, job, handle, plan, callback)
  self.tasks[handle] = task
  return task
end

---@param task websearch.Task
function Scheduler:cancel(task)
  local engine = self:backends().engine
  if task.handle then engine:cancel("cancelled", task.handle) end
end

-- An in-process provider's own stages come before those in which the core cleaned its results.
local function insert_stages(trace, stages)
  for _, stage in ipairs(stages) do
    local place = #trace + 1
    for i, other in ipairs(trace) do
      if other.provider == stage.provider and other.name == "clean" then place = i end
    end
    table.insert(trace, place, stage)
  end
end

---@private
function Scheduler:finish(handle, value, failure, record)
  local task = self.tasks[handle]
  self.tasks[handle], task.handle, task.record = nil, nil, record
  if task.stages and value and value.trace then insert_stages(value.trace, task.stages) end
  if not task.error then
    task.value, task.error = value, failure and errors.of_task(failure, task.job)
  end
  if next(self.waiters) then self.last_finish = system.now() end
  if task.callback then task.callback(task.value, task.error) end
end

---@private
function Scheduler:log(event)
  local words = {}
  for _, field in ipairs(LOG_FIELDS) do
    if event[field] then words[#words + 1] = ("%s=%s"):format(field, event[field]) end
  end
  event.detail, event.message = event.message, table.concat(words, " ")
  -- A broken logger must not cost a search its answer.
  pcall(self.config.log, setmetatable(event, LogEvent))
end

---@private
function Scheduler:take_events(backends, is_closing)
  -- A callback may close the engine, or fork.
  while backends == self.current and (is_closing or not self.is_closed) do
    local kind, first, second, third, fourth = backends.engine:next_event()
    if kind == "task" then
      self:finish(first, second, third, fourth)
    elseif kind == "log" then
      self:log(first)
    elseif kind == "search" then
      backends.guests:start(first, second, third, self.tasks[fourth])
    elseif kind == "cancel" then
      backends.guests:stop(first)
    else
      return
    end
  end
end

---A step drains the descriptor, so it is raised again until each finished waiter has woken.
---@private
function Scheduler:wake_waiters()
  if system.now() - self.last_finish > WAKE_PATIENCE then return end
  for waiter in pairs(self.waiters) do
    if waiter.work:done() then return self.current.engine:wake() end
  end
  self.last_finish = 0
end

function Scheduler:step()
  if self.is_closed then return end
  local backends = self:backends()
  backends.engine:step()
  self:take_events(backends)
  if self.is_closed then return end
  if backends.guests:step(backends.engine) then self:take_events(backends) end
  if next(self.waiters) and not self.is_closed then self:wake_waiters() end
end

---@return integer
function Scheduler:pollfd()
  return self:backends().engine:lend_descriptor()
end

---@return "r"
function Scheduler.events()
  return "r"
end

---@return number? seconds nil for never
function Scheduler:timeout()
  if self.is_closed then return 0 end
  local backends = self:backends()
  local seconds = math.min(backends.engine:timeout(), backends.guests:timeout())
  return seconds < math.huge and seconds or nil
end

---Blocks until a step is due or one of the other descriptors is readable.
---@param ... integer
---@return boolean ... for each of the others, whether it is readable
function Scheduler:sleep(...)
  local seconds = self:timeout() or math.huge
  return select(2, system.wait_readable(seconds, self.current.engine:descriptor(), ...))
end

local Waiter = {
  __close = function(waiter)
    local scheduler = waiter.scheduler
    scheduler.waiters[waiter] = nil
    if scheduler.is_closed and not next(scheduler.waiters) then scheduler.current:close() end
  end,
}

---@private
function Scheduler:yield_to_host(work)
  local waiter <close> = setmetatable({ scheduler = self, work = work }, Waiter)
  self.waiters[waiter] = true
  self.config.wait(self)
end

---Returns once `work` is done: blocking, or through the host's `wait`.
---@param work { done: fun(self: any): boolean }
function Scheduler:wait_for(work)
  if self.current.guests:is_caller() then
    coroutine.yield(function() return work:done() end)
  end
  while not work:done() do
    self:step()
    if work:done() then break end
    if self.config.wait and coroutine.isyieldable() then
      self:yield_to_host(work)
    else
      self:sleep()
    end
  end
end

---Cancels what is in flight and runs its callbacks.
function Scheduler:close()
  if self.is_closed then return end
  self.is_closed = true
  if self.forks ~= system.fork_count() then return self:start_afresh() end

  local backends, failure = self.current, nil
  backends.engine:cancel "the engine was closed"
  -- Every task must end, whatever a callback raises.
  repeat
    local ok, raised = pcall(self.take_events, self, backends, true)
    failure = failure or not ok and { raised }
  until ok
  -- Waiters are woken through the descriptor, so the last of them closes the core.
  if not next(self.waiters) then backends:close() end
  if failure then error(failure[1], 0) end
end

return Scheduler
