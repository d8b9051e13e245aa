---One configuration as it is served: its engine, its settings and the routes. A reload makes a new
---one, and the old one lasts until its requests have ended.

local Policy = require "websearch.serve.policy"
local access = require "websearch.serve.access"
local errors = require "websearch.errors"
local http = require "websearch.serve.http"
local schema = require "websearch.schema"
local system = require("websearch.core").system

---@class websearch.Service
---@field engine websearch.Engine
---@field scheduler websearch.Scheduler
---@field settings websearch.GatewaySettings
---@field policy websearch.GatewayPolicy
---@field log fun(line: string)
---@field gateway websearch.Gateway? once it is served
---@field mcp websearch.McpServer? once it has been needed
---@field private recent_lines string[]? those that `log_sparingly` has written
---@field private recent_until number?
local Service = {}
Service.__index = Service

---@type table<string, websearch.HttpRoute>
local ROUTES = schema.merge(
  (require "websearch.serve.v1"),
  (require "websearch.serve.searxng"),
  (require "websearch.serve.open_webui"),
  (require "websearch.serve.firecrawl"),
  (require "websearch.serve.mcp"),
  (require "websearch.serve.monitoring"),
  (require "websearch.serve.openapi")
)

local NO_ROUTE = "no such route; the routes are " .. table.concat(schema.sorted_keys(ROUTES), ", ")
local CHALLENGE = { ["WWW-Authenticate"] = "Bearer" }
local RECENT_SECONDS, MAX_RECENT_LINES = 60, 20

---@param engine websearch.Engine
---@param config websearch.ResolvedConfig
---@param settings websearch.GatewaySettings
---@param log fun(line: string)
---@return websearch.Service
function Service.new(engine, config, settings, log)
  -- Only the library's own words are logged: a provider's message may repeat part of the query.
  local function log_failure(err)
    local tried = {}
    for i, attempt in ipairs(err.attempts) do
      local status = attempt.status and ", status " .. attempt.status or ""
      tried[i] = ("%s (%s%s)"):format(attempt.provider, attempt.kind or "ok", status)
    end
    log("a search failed: " .. table.concat(tried, ", "))
  end
  return setmetatable({
    engine = engine,
    scheduler = engine:scheduler(),
    settings = settings,
    policy = Policy.new(engine, config, log_failure),
    log = log,
  }, Service)
end

---A base URL is often typed with a final slash, so spare slashes do not count.
---@param path string
---@return websearch.HttpRoute? route
---@return string name "other" without a route
function Service.find_route(path)
  if not ROUTES[path] then path = path:gsub("//+", "/"):gsub("/$", "") end
  return ROUTES[path], ROUTES[path] and path or "other"
end

---For lines that callers can cause at any rate: it drops repeats, and all past a few a minute.
---@param line string
function Service:log_sparingly(line)
  local now = system.now()
  if now >= (self.recent_until or 0) then
    self.recent_lines, self.recent_until = {}, now + RECENT_SECONDS
  end
  local lines = assert(self.recent_lines)
  if #lines == MAX_RECENT_LINES or schema.contains(lines, line) then return end
  lines[#lines + 1] = line
  self.log(line)
end

-- Gives an error, a status and perhaps headers. No message holds text that the caller sent.
local function find_refusal(request, route, settings)
  if not (route and route.is_public) then
    local status, problem = access.refusal(request, settings)
    local challenge = status == 401 and CHALLENGE or nil
    if problem then return errors.new("auth", problem), status, challenge end
  end
  if not route then return errors.new("config", NO_ROUTE), 404 end
  if schema.contains(route.methods, request.method) then return nil end
  local methods = table.concat(route.methods, ", ")
  return errors.new("config", "this route takes " .. methods), 405, { Allow = methods }
end

---The reply to a request that must not reach its route. Chat apps hide such a reply from their
---users, so the reason is logged too.
---@param request websearch.HttpRequest
---@param route websearch.HttpRoute?
---@return integer? status nil for one that may
---@return string? body
---@return table? headers
function Service:refuse(request, route)
  local err, status, headers = find_refusal(request, route, self.settings)
  if not err then return nil end
  -- MCP clients ask for an event stream as a matter of course, and go on without one.
  if not (status == 405 and route == ROUTES["/mcp"]) then
    self:log_sparingly(("refused %s with %d: %s"):format(request.address, status, err.message))
  end
  return http.failure(route, err, status, headers)
end

-- What was raised could hold a query, so only its place is logged.
local function place_of_fault()
  return debug.traceback("a request failed unexpectedly:", 2)
end

---Runs a route. It never raises.
---@param request websearch.HttpRequest
---@param route websearch.HttpRoute
---@return integer status
---@return string body
---@return table headers
function Service:answer(request, route)
  local ok, status, body, headers = xpcall(route.handle, place_of_fault, self, request)
  if ok and status then return status, body, headers or http.JSON end
  if ok then return http.failure(route, body) end
  self.log(status)
  return http.failure(route, errors.new("other", "the gateway failed unexpectedly"))
end

return Service
