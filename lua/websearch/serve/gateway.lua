---The gateway's loop. Each request that waits is a coroutine on its engine's scheduler, and the
---server and the signals are descriptors that the newest engine's scheduler watches.

local Service = require "websearch.serve.service"
local errors = require "websearch.errors"
local http = require "websearch.serve.http"
local system = require("websearch.core").system

---@class websearch.Gateway
---@field server websearch.HttpServer
---@field running integer requests that are under way
---@field totals table<string, websearch.RouteTotals> by route
---@field private service websearch.Service
---@field private retired table<websearch.Service, true> replaced, with requests still under way
---@field private exchanges table<lightuserdata, websearch.Exchange>
---@field private is_stopping boolean?
local Gateway = {}
Gateway.__index = Gateway

---@alias websearch.RouteTotals { statuses: table<integer, integer>, seconds: number }

---A request from its arrival to its reply.
---@class websearch.Exchange
---@field handle lightuserdata
---@field name string its route's
---@field started number
---@field scheduler websearch.Scheduler that of the service that took it
---@field routine websearch.Waiter?

-- No more work is taken on while callers have yet to read this much.
local MAX_UNSENT_BYTES = 128 * 1024 * 1024
-- nginx's status for a caller that has hung up.
local HUNG_UP = 499

local BUSY = errors.new("rate-limit", "the gateway is working on as many requests as it may")
BUSY.retry_after = 1
local CANCELLED = errors.new("cancelled", "the request was cancelled")

---@param server websearch.HttpServer
---@param service websearch.Service
---@return websearch.Gateway
function Gateway.new(server, service)
  local self = { server = server, running = 0, totals = {}, retired = {}, exchanges = {} }
  setmetatable(self, Gateway):adopt(service)
  return self
end

---@private
function Gateway:adopt(service)
  local old = self.service
  -- Engines that share a scheduler close together, so the old one then needs no care.
  if old and old.scheduler ~= service.scheduler then self.retired[old] = true end
  self.service, service.gateway = service, self
  self.server:set_limits(service.settings)
end

---@private
function Gateway:respond(exchange, status, body, headers)
  local totals = self.totals[exchange.name] or { statuses = {}, seconds = 0 }
  totals.statuses[status] = (totals.statuses[status] or 0) + 1
  totals.seconds = totals.seconds + system.now() - exchange.started
  self.totals[exchange.name] = totals
  self.server:respond(exchange.handle, status, body, headers)
  if exchange.routine then self.exchanges[exchange.handle], self.running = nil, self.running - 1 end
end

---@private
function Gateway:cancel(exchange, status)
  exchange.scheduler:cancel(exchange.routine)
  self:respond(exchange, http.failure(nil, CANCELLED, status))
end

---@private
function Gateway:accept(handle, request)
  http.resolve_target(request)
  local service, route, name = self.service, Service.find_route(request.path)
  local exchange =
    { handle = handle, name = name, started = system.now(), scheduler = service.scheduler }
  local status, body, headers = service:refuse(request, route)
  if status or not route then return self:respond(exchange, status, body, headers) end
  if route.is_instant then return self:respond(exchange, service:answer(request, route)) end
  if request.has_hung_up then
    return self:respond(exchange, http.failure(route, CANCELLED, HUNG_UP))
  end
  local _, unsent_bytes = self.server:load()
  if self.running >= service.settings.max_requests or unsent_bytes > MAX_UNSENT_BYTES then
    return self:respond(exchange, http.failure(route, BUSY, 503))
  end
  self.exchanges[handle], self.running = exchange, self.running + 1
  exchange.routine = service.scheduler:spawn(function()
    self:respond(exchange, service:answer(request, route))
  end)
end

-- A wait with no time left would return at once, and let nothing else run.
local function wait_for(scheduler, descriptor, seconds)
  if seconds == 0 then return coroutine.yield() end
  scheduler:watch(descriptor, "r", seconds)
end

---Returns when the gateway is stopping and has no connection left.
---@private
function Gateway:serve_requests(scheduler)
  local server, descriptor = self.server, self.server:descriptor()
  while true do
    server:run()
    for handle, request in server.next_event, server do
      if request then
        self:accept(handle, request)
      else
        self:cancel(self.exchanges[handle], HUNG_UP)
      end
    end
    if self.is_stopping and server:load() == 0 then return end
    wait_for(scheduler, descriptor, server:timeout())
  end
end

---@private
function Gateway:has_requests_on(scheduler)
  for _, exchange in pairs(self.exchanges) do
    if exchange.scheduler == scheduler then return true end
  end
  return false
end

---Steps a replaced engine until its requests have ended, and closes it.
---@private
function Gateway:finish_retired(scheduler, service)
  local engine = service.engine
  while true do
    engine:step()
    if not self:has_requests_on(service.scheduler) then break end
    wait_for(scheduler, engine:pollfd(), engine:timeout())
  end
  self.retired[service] = nil
  engine:close()
end

---Serves on the current engine until a signal comes, or until a stop is complete.
---@private
---@return string? signals
function Gateway:serve_until_signal(descriptor)
  local scheduler, outcome = self.service.scheduler, {}
  local function until_done(body)
    return scheduler:spawn(function()
      body()
      outcome.is_done = true
      scheduler:notify(outcome)
    end)
  end
  local routines = {
    until_done(function() self:serve_requests(scheduler) end),
    until_done(function() scheduler:watch(descriptor, "r") end),
  }
  for service in pairs(self.retired) do
    table.insert(routines, scheduler:spawn(function() self:finish_retired(scheduler, service) end))
  end
  scheduler:await(outcome, function() return outcome.is_done end)
  for _, routine in ipairs(routines) do scheduler:cancel(routine) end
  return system.read(descriptor) or nil
end

---Serves until SIGTERM, and then until what is under way has ended or SIGTERM comes again.
---@param signals integer the descriptor that tells of them
---@param reload fun(current: websearch.Service): websearch.Service? for SIGHUP; nil keeps it
function Gateway:run(signals, reload)
  for received in function() return self:serve_until_signal(signals) end do
    for signal in received:gmatch "." do
      if signal == "t" and self.is_stopping then return end
      if signal == "t" then
        self.service.log(("stopping; %d requests are under way"):format(self.running))
        self.is_stopping = true
        self.server:drain()
      elseif not self.is_stopping then
        local service = reload(self.service)
        if service then self:adopt(service) end
      end
    end
  end
end

---Cancels what is under way, and closes the engines.
function Gateway:close()
  for _, exchange in pairs(self.exchanges) do self:cancel(exchange) end
  self.server:run()
  for service in pairs(self.retired) do service.engine:close() end
  self.service.engine:close()
end

Gateway.__close = Gateway.close

return Gateway
