---JSON-RPC 2.0 messages. An id is kept as the text that was sent, since decoding would round or
---respell some.

local json = require "websearch.json"
local value_end = require("websearch.core").json.value_end

local rpc = {
  PARSE_ERROR = -32700,
  INVALID_REQUEST = -32600,
  METHOD_NOT_FOUND = -32601,
  INVALID_PARAMS = -32602,
  INTERNAL_ERROR = -32603,
}

---@class websearch.RpcMessage
---@field id string? as JSON text; a notification has none
---@field method string
---@field params table
---@field line string
---@field client any who sent it, on a transport that has several
---@field is_stateless boolean? its transport says that it is of the stateless revision

---A member's value as it is written. Of several with one name the last counts, as in decoding.
---@param object string valid JSON text of an object
---@param name string
---@return string?
function rpc.member_text(object, name)
  local found
  local at = object:find('"', 1, true)
  while at do
    local key_end = value_end(object, at)
    local key = object:sub(at + 1, key_end - 1)
    if key:find("\\", 1, true) then key = json.decode(object:sub(at, key_end)) end
    local start = assert(object:find("[^%s:]", key_end + 1))
    local stop = value_end(object, start)
    if key == name then found = object:sub(start, stop) end
    at = object:find('"', stop + 1, true)
  end
  return found
end

---The messages of a batch, as they are written.
---@param text string
---@return string[]? messages nil unless the text is a JSON array
function rpc.split_batch(text)
  local at = text:match "^%s*%[%s*()"
  if not at or select(2, json.decode(text)) then return nil end
  local messages = {}
  while text:sub(at, at) ~= "]" do
    local stop = value_end(text, at)
    messages[#messages + 1], at = text:sub(at, stop), text:match("^[%s,]*()", stop + 1)
  end
  return messages
end

---@param id string
---@param result table
---@return string
function rpc.result(id, result)
  return '{"jsonrpc":"2.0","id":' .. id .. ',"result":' .. json.encode(result) .. "}"
end

---@param id string? nil where it is unknown; MCP then leaves it out, where JSON-RPC has null
---@param code integer
---@param message string
---@param data table?
---@return string
function rpc.error(id, code, message, data)
  local body = json.encode { code = code, message = message, data = data }
  return '{"jsonrpc":"2.0",' .. (id and '"id":' .. id .. "," or "") .. '"error":' .. body .. "}"
end

local function invalid(id, message)
  return nil, rpc.error(id, rpc.INVALID_REQUEST, "Invalid request: " .. message)
end

local function is_object(value)
  return type(value) == "table" and value[1] == nil
end

-- The decoder accepts control characters and bad UTF-8 in a string, which we must not send back.
local function is_id(text)
  return text:find "^[%d-]" or text:find '^"[^\0-\31]*$' and utf8.len(text)
end

---@param line string
---@return websearch.RpcMessage? message
---@return string? refusal the reply to a line that is no message; some need none
function rpc.read(line)
  local value, problem = json.decode(line)
  if problem and not line:find "%S" then return nil end
  if problem then return nil, rpc.error(nil, rpc.PARSE_ERROR, "Parse error: " .. problem) end
  if not line:find "^%s*{" then return invalid(nil, "a message is a JSON object") end
  local method = value.method
  if not method and (value.error or rpc.member_text(line, "result")) then return nil end

  local id = rpc.member_text(line, "id")
  if id and not is_id(id) then return invalid(nil, "id must be a string or a number") end
  if type(method) ~= "string" then return invalid(id, "method must be a string") end
  if value.jsonrpc ~= "2.0" then return invalid(id, 'jsonrpc must be "2.0"') end
  if value.params ~= nil and not is_object(value.params) then
    return nil, id and rpc.error(id, rpc.INVALID_PARAMS, "params must be an object")
  end
  return { id = id, method = method, params = value.params or {}, line = line }
end

---Whether two ids are one, however a string's characters are escaped.
---@param a string
---@param b string
---@return boolean
function rpc.is_same_id(a, b)
  if a == b then return true end
  if not (a:find("\\", 1, true) or b:find("\\", 1, true)) then return false end
  return json.decode(a) == json.decode(b)
end

return rpc
