---The Model Context Protocol, for tools: a message in and its reply out, on any transport. It keeps
---no session, since each request shows which of the protocol's two openings its client uses.

local Call = require "websearch.tool.call"
local core = require "websearch.core"
local json = require "websearch.json"
local rpc = require "websearch.mcp.rpc"
local schema = require "websearch.schema"

---@class websearch.McpServer
---@field private tools websearch.Tool[]
---@field private scheduler websearch.Scheduler
---@field private on_fault fun(err: websearch.Error)
---@field private calls table<websearch.RpcMessage, websearch.Waiter>
---@field private call_count integer
---@field private max_calls integer
local Server = {}
Server.__index = Server

local MAX_CALLS = 1000
local MAX_QUOTED_BYTES = 128
local UNSUPPORTED_VERSION = -32022

-- Newest first.
local HANDSHAKE_VERSIONS = { "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07" }
local STATELESS_VERSION = "2026-07-28"

Server.STATELESS_VERSION = STATELESS_VERSION
Server.VERSIONS = { STATELESS_VERSION, table.unpack(HANDSHAKE_VERSIONS) }

local META = "io.modelcontextprotocol/"
local VERSION_KEY, CAPABILITIES_KEY = META .. "protocolVersion", META .. "clientCapabilities"
local IDENTITY = { name = "websearch", version = core.version }
local IDENTITY_META = { [META .. "serverInfo"] = IDENTITY }
local CAPABILITIES = { tools = json.object() }

---@param tools websearch.Tool[]
---@param scheduler websearch.Scheduler that of the tools' engine
---@param on_fault fun(err: websearch.Error) told of failures that the model cannot mend
---@param max_calls integer? in progress at once, and in a batch
---@return websearch.McpServer
function Server.new(tools, scheduler, on_fault, max_calls)
  local self = { tools = tools, scheduler = scheduler, on_fault = on_fault }
  self.calls, self.call_count, self.max_calls = {}, 0, max_calls or MAX_CALLS
  return setmetatable(self, Server)
end

local function meta_of(request)
  local meta = request.params._meta
  return type(meta) == "table" and meta or {}
end

---The version that a request of the stateless revision names.
---@param request websearch.RpcMessage
---@return any
function Server.version_of(request)
  return meta_of(request)[VERSION_KEY]
end

---@param request websearch.RpcMessage
---@return boolean
local function is_stateless(request)
  return request.is_stateless or request.method == "server/discover"
    or Server.version_of(request) ~= nil
end
Server.is_stateless = is_stateless

---@param id string?
---@param version string
---@param supported string[]
---@return string reply
function Server.refuse_version(id, version, supported)
  local data = { supported = supported, requested = version }
  return rpc.error(id, UNSUPPORTED_VERSION, "Unsupported protocol version", data)
end

local function answer(request, result)
  if is_stateless(request) then result.resultType, result._meta = "complete", IDENTITY_META end
  return rpc.result(request.id, result)
end

-- Closed when a call ends, also when it is cancelled.
local OpenCall = {
  __close = function(open)
    open.server.calls[open.request], open.server.call_count = nil, open.server.call_count - 1
  end,
}

---@package
function Server:call(request)
  local name, names, tool = request.params.name, {}, nil
  for i, candidate in ipairs(self.tools) do
    names[i] = candidate.name
    if candidate.name == name then tool = candidate end
  end
  if not tool then
    local message = "Unknown tool; the tools are " .. table.concat(names, ", ")
    return rpc.error(request.id, rpc.INVALID_PARAMS, message)
  end
  if self.call_count >= self.max_calls then
    local message = ("%d calls are already in progress"):format(self.max_calls)
    return rpc.error(request.id, rpc.INTERNAL_ERROR, message)
  end

  self.calls[request], self.call_count = self.scheduler:current(), self.call_count + 1
  local _ <close> = setmetatable({ server = self, request = request }, OpenCall)
  local result = Call.run(tool, request.params.arguments, true)
  if result.error and result.error.kind == "other" then self.on_fault(result.error) end
  return answer(request, result:reply "mcp")
end

---@private
function Server:cancel(notification)
  if notification.params.requestId == nil then return end
  local params = rpc.member_text(notification.line, "params")
  local id = params and params:find "^{" and rpc.member_text(params, "requestId")
  if not id then return end
  for request, routine in pairs(self.calls) do
    if request.client == notification.client and rpc.is_same_id(request.id, id) then
      self.scheduler:cancel(routine)
    end
  end
end

local function initialize(_, request)
  local asked = request.params.protocolVersion
  return answer(request, {
    protocolVersion = schema.contains(HANDSHAKE_VERSIONS, asked) and asked or HANDSHAKE_VERSIONS[1],
    capabilities = CAPABILITIES,
    serverInfo = IDENTITY,
  })
end

local function ping(_, request)
  return answer(request, json.object())
end

local function never_cached(result)
  result.ttlMs, result.cacheScope = 0, "private"
  return result
end

local function discover(_, request)
  local result = { supportedVersions = { STATELESS_VERSION }, capabilities = CAPABILITIES }
  return answer(request, never_cached(result))
end

local function list_tools(self, request)
  local result = { tools = {} }
  for i, tool in ipairs(self.tools) do result.tools[i] = tool:definition "mcp" end
  return answer(request, is_stateless(request) and never_cached(result) or result)
end

local HANDSHAKE_METHODS = {
  initialize = initialize, ping = ping, ["tools/list"] = list_tools, ["tools/call"] = Server.call,
}
local STATELESS_METHODS =
  { ["server/discover"] = discover, ["tools/list"] = list_tools, ["tools/call"] = Server.call }

---Takes a message that has been read, as `handle` takes its text.
---@param request websearch.RpcMessage
---@return string? reply
---@return integer? code of the error, when the request reached no method
function Server:answer(request)
  if not request.id then
    if request.method == "notifications/cancelled" then self:cancel(request) end
    return nil
  end
  local methods = HANDSHAKE_METHODS
  if is_stateless(request) then
    local meta = meta_of(request)
    local version = meta[VERSION_KEY]
    if type(version) == "string" and version ~= STATELESS_VERSION then
      return Server.refuse_version(request.id, version, { STATELESS_VERSION }), UNSUPPORTED_VERSION
    end
    if type(version) ~= "string" or type(meta[CAPABILITIES_KEY]) ~= "table" then
      local message = ("params._meta must hold %s and %s"):format(VERSION_KEY, CAPABILITIES_KEY)
      return rpc.error(request.id, rpc.INVALID_PARAMS, message), rpc.INVALID_PARAMS
    end
    methods = STATELESS_METHODS
  end
  local handle = methods[request.method]
  if handle then return handle(self, request) end
  local message = "Method not found: " .. request.method:sub(1, MAX_QUOTED_BYTES)
  return rpc.error(request.id, rpc.METHOD_NOT_FOUND, message), rpc.METHOD_NOT_FOUND
end

---@private
function Server:handle_part(text, client)
  local message, refusal = rpc.read(text)
  if not message then return refusal end
  message.client = client
  if message.id and (is_stateless(message) or message.method == "initialize") then
    return rpc.error(message.id, rpc.INVALID_REQUEST, "Invalid request: not allowed in a batch")
  end
  return self:answer(message)
end

---Version 2025-03-26 requires batches. With no session, they are taken from any older client.
---@param texts string[]
---@param client any
---@return string? reply
function Server:handle_batch(texts, client)
  if #texts == 0 or #texts > self.max_calls then
    local message = ("Invalid request: a batch holds 1 to %d messages"):format(self.max_calls)
    return rpc.error(nil, rpc.INVALID_REQUEST, message)
  end
  local handlers, replies = {}, {}
  for i, text in ipairs(texts) do
    handlers[i] = function()
      local reply = self:handle_part(text, client)
      replies[#replies + 1] = reply
    end
  end
  self.scheduler:run_all(handlers)
  return replies[1] and "[" .. table.concat(replies, ",") .. "]"
end

---Takes one message or batch from the client, and waits for the reply. Give each a coroutine of the
---scheduler: cancelling that stops the work, and is also how a client's cancel is carried out.
---@param text string
---@return string? reply none for a notification
function Server:handle(text)
  local texts = rpc.split_batch(text)
  if texts then return self:handle_batch(texts) end
  local message, refusal = rpc.read(text)
  if not message then return refusal end
  return (self:answer(message))
end

return Server
