---Runs coroutines and does all the waiting. Each wait works from anywhere: it suspends a coroutine
---that was spawned here, and otherwise runs the loop, blocking or through the host's `wait`.
---
---A spawned coroutine may also yield: with nothing to give others a turn, or with seconds to sleep.

local system = require("websearch.core").system

local now, NEVER = system.now, math.huge

---A spawned coroutine or, without `thread`, a caller that waits in the host's loop.
---@class websearch.Waiter
---@field thread thread?
---@field package subject any what it awaits
---@field package is_ended boolean?

---@class websearch.Scheduler
---@field private driver websearch.Driver? steps the core, whose events are awaited here
---@field private wait function? the host's
---@field private spawned table<thread, websearch.Waiter>
---@field private ready table a queue of coroutines to resume, from `first` to `last`
---@field private waiting table<any, websearch.Waiter[]> by subject
---@field private timers table<websearch.Waiter, number>
---@field private watches websearch.Watch[] the first is the core's descriptor
---@field private host_waits table<websearch.Waiter, true>
---@field private woken table<websearch.Waiter, number> host waits that are over, and since when
---@field private is_closed boolean?
local Scheduler = {}
Scheduler.__index = Scheduler

-- A host that has not resumed a woken caller within this many seconds has abandoned it.
local ABANDONED_SECONDS = 1
-- What `await` yields, as distinct from a coroutine's own yield.
local PARKED = {}

---@param driver websearch.Driver?
---@param wait function?
---@return websearch.Scheduler
function Scheduler.new(driver, wait)
  return setmetatable({
    driver = driver,
    wait = wait,
    spawned = {},
    ready = { first = 1, last = 0 },
    waiting = {},
    timers = {},
    watches = { { descriptor = -1 } },
    host_waits = {},
    woken = {},
  }, Scheduler)
end

local function remove(list, item)
  for i = #list, 1, -1 do
    if list[i] == item then return table.remove(list, i) end
  end
end

local function park(self, waiter, subject, deadline)
  local waiters = self.waiting[subject]
  if waiters then waiters[#waiters + 1] = waiter else self.waiting[subject] = { waiter } end
  waiter.subject = subject
  if deadline < NEVER then self.timers[waiter] = deadline end
end

local function unpark(self, waiter)
  local waiters = self.waiting[waiter.subject]
  if waiters then
    if waiters[2] then remove(waiters, waiter) else self.waiting[waiter.subject] = nil end
  end
  waiter.subject = false
  if self.timers[waiter] then self.timers[waiter] = nil end
end

local function wake(self, waiter)
  unpark(self, waiter)
  if waiter.thread then
    self.ready.last = self.ready.last + 1
    self.ready[self.ready.last] = waiter
  else
    self.woken[waiter] = now()
  end
end

---Has everything that awaits `subject` check its condition again.
---@param subject any
function Scheduler:notify(subject)
  local waiters = self.waiting[subject]
  if not waiters then return end
  self.waiting[subject] = nil
  for i = 1, #waiters do wake(self, waiters[i]) end
end

---Runs `body` as a coroutine, from the next step. An error in it comes out of a step.
---@param body function
---@return websearch.Waiter routine
function Scheduler:spawn(body)
  local routine = { thread = coroutine.create(body), subject = false, is_ended = false }
  self.spawned[routine.thread] = routine
  wake(self, routine)
  return routine
end

---The spawned coroutine that is running, if it can be suspended here.
---@return websearch.Waiter?
function Scheduler:current()
  return coroutine.isyieldable() and self.spawned[coroutine.running()] or nil
end

---Never resumes a coroutine again, and runs none of its clean-up.
---@param routine websearch.Waiter
function Scheduler:abandon(routine)
  unpark(self, routine)
  self.spawned[routine.thread], routine.is_ended = nil, true
  self:notify(routine)
end

---Ends a coroutine and closes its variables. One that is running ends at its next yield.
---@param routine websearch.Waiter
function Scheduler:cancel(routine)
  self:abandon(routine)
  local status = coroutine.status(routine.thread)
  if status == "suspended" or status == "dead" then
    coroutine.close(routine.thread)
  else
    self.spawned[routine.thread] = routine -- so that its next wait yields, and does not block
  end
end

local function resume(self, routine)
  local ok, value = coroutine.resume(routine.thread)
  if routine.is_ended or coroutine.status(routine.thread) == "dead" then
    self:cancel(routine)
    if not ok then error(value, 0) end
  elseif value ~= PARKED then
    self.timers[routine] = now() + (type(value) == "number" and value or 0)
  end
end

-- Returns whether any was ready.
local function run_ready(self)
  local ready = self.ready
  if ready.first > ready.last then return false end
  while ready.first <= ready.last do
    local routine = ready[ready.first]
    ready[ready.first], ready.first = nil, ready.first + 1
    if not routine.is_ended then resume(self, routine) end
  end
  ready.first, ready.last = 1, 0
  return true
end

local function open_core(self)
  return self.driver and self.driver:open_core()
end

-- A step drains the descriptor, so it is made readable again until the host has resumed each caller
-- whose wait is over.
local function wake_host(self)
  local core = open_core(self)
  for waiter, since in pairs(self.woken) do
    if now() - since < ABANDONED_SECONDS then return core and core:wake() end
    self.woken[waiter] = nil
  end
end

---Does the work that is ready. It never blocks, and so does not look at watched descriptors.
function Scheduler:step()
  local driver = self.driver
  if driver then driver:step() end
  if next(self.timers) then
    local time = now()
    for waiter, due in pairs(self.timers) do
      if due <= time then wake(self, waiter) end
    end
  end
  if run_ready(self) and driver then driver:dispatch() end
  if next(self.woken) then wake_host(self) end
end

---Seconds until a step is due though every descriptor stays quiet; nil for never.
---@return number?
function Scheduler:timeout()
  if self.ready.first <= self.ready.last or self.is_closed and next(self.woken) then return 0 end
  local core = open_core(self)
  local seconds = core and core:timeout() or NEVER
  if next(self.timers) then
    local time = now()
    for _, due in pairs(self.timers) do seconds = math.min(seconds, due - time) end
  end
  return seconds < NEVER and math.max(seconds, 0) or nil
end

---With `events` and `timeout`, this makes the scheduler the pollable that the host's `wait` gets.
---@return integer
function Scheduler:pollfd()
  return self.driver:backends().engine:lend_descriptor()
end

---@return "r"
function Scheduler.events()
  return "r"
end

local function poll(self, deadline)
  local watches, core = self.watches, open_core(self)
  watches[1].descriptor = core and core:descriptor() or -1
  system.poll(math.min(self:timeout() or NEVER, deadline - now()), watches)
  for i = 2, #watches do
    if watches[i].is_ready then self:notify(watches[i]) end
  end
  run_ready(self) -- so that the next step can send what they start
end

-- Callers in the host's loop are woken through the core's descriptor, so the core outlasts them.
local function release_when_unused(self)
  if self.driver and not next(self.host_waits) then self.driver:release() end
end

local HostWait = {
  __close = function(waiter)
    local self = waiter.scheduler
    unpark(self, waiter)
    self.host_waits[waiter], self.woken[waiter] = nil, nil
    if self.is_closed then release_when_unused(self) end
  end,
}

local function yield_to_host(self, subject, deadline)
  local waiter <close> = setmetatable({ scheduler = self }, HostWait)
  self.host_waits[waiter] = true
  park(self, waiter, subject, deadline)
  self.wait(self)
end

---Waits until `condition(subject)` holds. Whoever makes it hold must `notify` the subject.
---@param subject any
---@param condition fun(subject: any): any
---@param seconds number? the longest to wait
---@return boolean holds
function Scheduler:await(subject, condition, seconds)
  local routine, deadline = self:current(), seconds and now() + seconds or NEVER
  while not condition(subject) do
    if seconds and now() >= deadline then return false end
    if routine then
      park(self, routine, subject, deadline)
      coroutine.yield(PARKED)
    else
      self:step()
      if condition(subject) then break end
      if self.wait and coroutine.isyieldable() then
        yield_to_host(self, subject, deadline)
      else
        poll(self, deadline)
      end
    end
  end
  return true
end

local function is_ended(routine) return routine.is_ended end
local function is_ready(watch) return watch.is_ready end

local Group = {
  __close = function(group)
    for _, routine in ipairs(group) do group.scheduler:cancel(routine) end
  end,
}

---Runs each body as a coroutine, and waits until all have returned or were cancelled. They are
---cancelled after `seconds`, and with their caller.
---@param bodies function[]
---@param seconds number?
---@return boolean have_ended
function Scheduler:run_all(bodies, seconds)
  local group <close> = setmetatable({ scheduler = self }, Group)
  local deadline = now() + (seconds or NEVER)
  for i, body in ipairs(bodies) do group[i] = self:spawn(body) end
  for _, routine in ipairs(group) do
    if not self:await(routine, is_ended, deadline - now()) then return false end
  end
  return true
end

---Calls `body` as a coroutine of its own, which is cancelled after `seconds` or with its caller.
---@param seconds number
---@param body function
---@return boolean has_ended by returning, or because the scheduler was closed
---@return any ... what it returned. What it raised is raised here.
function Scheduler:call(seconds, body, ...)
  local arguments, results = table.pack(...), { true, n = 1 }
  local function run()
    results = table.pack(pcall(body, table.unpack(arguments, 1, arguments.n)))
  end
  if not self:run_all({ run }, seconds) then return false end
  if not results[1] then error(results[2], 0) end
  return table.unpack(results, 1, results.n)
end

local Watch = { __close = function(watch) remove(watch.list, watch) end }

---Waits until a descriptor can be read or written. It is for programs whose loop this is: a host's
---loop does not see the descriptor.
---@param descriptor integer
---@param events "r"|"w"
---@param seconds number?
---@return boolean is_ready
function Scheduler:watch(descriptor, events, seconds)
  local watch <close> =
    setmetatable({ descriptor = descriptor, is_output = events == "w", list = self.watches }, Watch)
  table.insert(self.watches, watch)
  return self:await(watch, is_ready, seconds)
end

---Frees the core, and then cancels every coroutine.
function Scheduler:close()
  self.is_closed = true
  release_when_unused(self)
  for _, routine in pairs(self.spawned) do self:cancel(routine) end
end

return Scheduler
