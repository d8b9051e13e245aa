---Reads one HTTP/1.1 reply from bytes that come in pieces of any size.

local errors = require "websearch.client.errors"

local MAX_LINE_BYTES = 64 * 1024

---A method that gives nil has set `err`.
---@class websearch.ClientReader
---@field receive fun(): string?, string? the next piece, or nil and a problem such as "closed"
---@field max_bytes integer
---@field received integer
---@field piece string
---@field position integer
---@field problem string?
---@field err websearch.Error?
local Reader = {}
Reader.__index = Reader

function Reader:fail(_, err)
  self.err = err
  return nil
end

function Reader:refuse()
  return self:fail(errors.fail("provider", "the url's reply is not valid HTTP"))
end

function Reader:fill()
  if self.position <= #self.piece then return true end
  local piece, problem = self.receive()
  self.problem = problem
  if not piece then return self:fail(errors.of_connection(tostring(problem))) end
  self.piece, self.position, self.received = piece, 1, self.received + #piece
  if self.received > self.max_bytes then return self:fail(errors.too_large(self.max_bytes)) end
  return true
end

function Reader:line()
  local line = ""
  repeat
    if not self:fill() then return nil end
    local ending = self.piece:find("\n", self.position, true)
    line = line .. self.piece:sub(self.position, ending or -1)
    self.position = (ending or #self.piece) + 1
    if #line > MAX_LINE_BYTES then return self:refuse() end
  until ending
  return line:sub(1, line:sub(-2) == "\r\n" and -3 or -2)
end

-- Adds the next `count` bytes to the list.
function Reader:take(count, parts)
  while count > 0 do
    if not self:fill() then return nil end
    local part = self.piece:sub(self.position, self.position + math.min(count, #self.piece) - 1)
    parts[#parts + 1], self.position, count = part, self.position + #part, count - #part
  end
  return true
end

-- Neither this nor `chunks` may use `line` as an iterator, from which Lua 5.1 cannot yield.
function Reader:headers()
  local headers = {}
  while true do
    local line = self:line()
    if not line then return nil end
    if line == "" then return headers end
    local name, value = line:match "^([^:]+):[ \t]*(.*)$"
    if not name then return self:refuse() end
    headers[name:lower()] = value:lower():match "^.*%S" or ""
  end
end

function Reader:chunks(parts)
  while true do
    local line = self:line()
    if not line then return nil end
    local digits = line:match "^%x+"
    if not digits or #digits > 8 then return self:refuse() end
    local size = tonumber(digits, 16)
    if size == 0 then return self:headers() end
    local ending = self:take(size, parts) and self:line()
    if ending ~= "" then return ending and self:refuse() end
  end
end

function Reader:body(headers, parts)
  if headers["transfer-encoding"] then return self:chunks(parts) end
  local length = headers["content-length"]
  if length and not length:find "^%d+$" then return self:refuse() end
  if length then return self:take(tonumber(length), parts) end
  self:take(math.huge, parts)
  return self.problem == "closed"
end

function Reader:reply()
  local minor, status, headers
  repeat
    local line = self:line()
    if not line then return nil end
    minor, status = line:match "^HTTP/1%.(%d) (%d%d%d)"
    if not status then return self:refuse() end
    status, headers = tonumber(status), self:headers()
    if not headers then return nil end
  until status >= 200
  local parts = {}
  if status ~= 204 and status ~= 304 and not self:body(headers, parts) then return nil end
  local is_last = minor == "0" or (headers.connection or ""):find "close" or self.problem
  return {
    status = status,
    headers = headers,
    body = table.concat(parts),
    keeps_alive = not is_last and self.position > #self.piece,
  }
end

---@param receive fun(): string?, string? as in a reader
---@param max_bytes integer for all of it, with its head
---@return websearch.ClientReply? reply
---@return websearch.Error? err
---@return boolean? was_silent not a byte came
local function read(receive, max_bytes)
  local reader = setmetatable({ receive = receive, max_bytes = max_bytes }, Reader)
  reader.received, reader.piece, reader.position = 0, "", 1
  local reply = reader:reply()
  if reply then return reply end
  return nil, reader.err, reader.received == 0
end

return { read = read }
