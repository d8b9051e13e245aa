---Starts the core's tasks, steps it and hands out its events.

local Backends = require "websearch.runtime.backends"
local Scheduler = require "websearch.runtime.scheduler"
local Task = require "websearch.runtime.task"
local core = require "websearch.core"
local errors = require "websearch.errors"

local fork_count = core.system.fork_count

---@class websearch.Driver
---@field scheduler websearch.Scheduler
---@field is_closed boolean?
---@field private config websearch.ResolvedConfig
---@field private current websearch.Backends
---@field private forks integer as counted when `current` was made
---@field private tasks table<lightuserdata, websearch.Task>
---@field private failed_callbacks websearch.Task[] whose callback's error is yet to be raised
local Driver = {}
Driver.__index = Driver

local MAX_FAILED_CALLBACKS = 1000

local LOG_FIELDS = { "provider", "kind", "status", "retry_after", "latency_ms", "event" }
local LogEvent = { __tostring = function(event) return event.message end }

---@param config websearch.ResolvedConfig
---@return websearch.Driver? driver
---@return websearch.Error? err
function Driver.new(config)
  local self = { config = config, forks = fork_count(), tasks = {}, failed_callbacks = {} }
  self.scheduler = Scheduler.new(setmetatable(self, Driver), config.wait)
  local backends, err = Backends.new(config, self.scheduler)
  self.current = backends
  return backends and self, err
end

---After a fork, the tasks in flight and their callbacks belong to the parent.
---@private
function Driver:restart_in_child()
  for _, task in pairs(self.tasks) do
    task.handle = nil
    task.error = task.error or errors.new("cancelled", "the process forked")
    self.scheduler:notify(task)
  end
  self.tasks, self.failed_callbacks, self.forks = {}, {}, fork_count()
  self.current:abandon()
  if not self.is_closed then self.current = assert(Backends.new(self.config, self.scheduler)) end
end

---This process's backends.
---@return websearch.Backends
function Driver:backends()
  if self.forks ~= fork_count() then self:restart_in_child() end
  return self.current
end

---@param job_kind websearch.JobKind
---@param subject string
---@param options table resolved
---@param plan websearch.Plan
---@param callback websearch.Callback?
---@return websearch.Task? task
---@return websearch.Error? err
function Driver:start(job_kind, subject, options, plan, callback)
  if self.is_closed then return nil, errors.closed() end
  local backends = self:backends()
  local handle, err = backends.engine:start(job_kind, subject, options, backends:bind(plan))
  if not handle then return nil, errors.wrap(err) end
  local task =
    { driver = self, job_kind = job_kind, handle = handle, plan = plan, callback = callback }
  self.tasks[handle] = setmetatable(task, Task)
  return task
end

---@param task websearch.Task
function Driver:cancel(task)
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
function Driver:finish(handle, value, failure, record)
  local task = self.tasks[handle]
  self.tasks[handle], task.handle, task.record = nil, nil, record
  if task.stages and value and value.trace then insert_stages(value.trace, task.stages) end
  if not task.error then
    task.value, task.error = value, failure and errors.of_task(failure, task.job_kind)
  end
  self.scheduler:notify(task)
  if not task.callback then return end
  -- This step may be part of an unrelated search, so the callback's error is kept for later.
  local ok, raised = pcall(task.callback, task.value, task.error)
  if ok then return end
  if errors.is_interrupt(raised) then error(raised, 0) end
  task.raised = { raised }
  local failed = self.failed_callbacks
  if #failed < MAX_FAILED_CALLBACKS then failed[#failed + 1] = task end
end

---Raises the oldest error of a callback that nobody has seen yet.
function Driver:raise_callback_error()
  local failed = self.failed_callbacks
  while failed[1] do table.remove(failed, 1):raise_callback_error() end
end

---@private
function Driver:log(event)
  local words = {}
  for _, field in ipairs(LOG_FIELDS) do
    if event[field] then words[#words + 1] = ("%s=%s"):format(field, event[field]) end
  end
  event.detail, event.message = event.message, table.concat(words, " ")
  -- A broken logger must not cost a search its answer.
  pcall(self.config.log, setmetatable(event, LogEvent))
end

---Hands out the events that the core has queued.
---@param is_closing boolean?
function Driver:dispatch(is_closing)
  local backends = self.current
  -- A callback may close the engine, or fork.
  while backends == self.current and (is_closing or not self.is_closed) do
    local kind, first, second, third, fourth = backends.engine:next_event()
    if kind == "task" then
      self:finish(first, second, third, fourth)
    elseif kind == "log" then
      self:log(first)
    elseif kind == "search" then
      backends:start_host_search(first, second, third, self.tasks[fourth])
    elseif kind == "cancel" then
      backends:stop_host_search(first)
    else
      return
    end
  end
end

function Driver:step()
  if self.is_closed then return end
  self:backends().engine:step()
  self:dispatch()
end

---@return websearch.CoreEngine? engine nil once the driver is closed
function Driver:open_core()
  return not self.is_closed and self:backends().engine or nil
end

---Frees the core. After `close`, the scheduler calls this once no caller waits on it.
function Driver:release()
  self.current:close()
end

---Cancels what is in flight and runs its callbacks.
function Driver:close()
  if self.is_closed then return end
  self.is_closed = true
  if self.forks ~= fork_count() then return self:restart_in_child() end
  self.current.engine:cancel "the engine was closed"
  self:dispatch(true)
  self.scheduler:close()
  self:raise_callback_error()
end

return Driver
