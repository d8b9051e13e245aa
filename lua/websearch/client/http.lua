---One HTTP exchange with a gateway, on any host's sockets.

local errors = require "websearch.client.errors"
local read_reply = require("websearch.client.reply").read

local http = {}

---Its calls give nil and a problem when they fail, and they all keep to one deadline.
---@class websearch.ClientConnection
---@field is_reused boolean?
---@field send fun(text: string): any, string?
---@field receive fun(): string?, string?
---@field release fun(keeps_alive: boolean?)

---@param settings websearch.ClientSettings
---@param request websearch.ClientRequest
---@return string path
---@return string[] headers
function http.describe(settings, request)
  return ("%s/v1/%s"):format(settings.address.path, request.job_kind), {
    "Content-Type: application/json",
    "Accept-Encoding: identity",
    settings.key and "Authorization: Bearer " .. settings.key,
  }
end

local function request_text(settings, request)
  local path, headers = http.describe(settings, request)
  return ("POST %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n%s\r\n\r\n")
    :format(path, settings.address.authority, #request.body, table.concat(headers, "\r\n"))
    .. request.body
end

local function try(settings, text, open)
  local connection, problem = open()
  if not connection then return errors.of_connection(problem) end
  -- A failed send shows in the read, unless the server has answered early, as with a 413.
  connection.send(text)
  local reply, err, was_silent = read_reply(connection.receive, settings.max_reply_bytes)
  connection.release(reply and reply.keeps_alive)
  return reply, err, connection.is_reused and was_silent and assert(err).kind == "network"
end

---@param settings websearch.ClientSettings
---@param request websearch.ClientRequest
---@param open fun(): websearch.ClientConnection?, string?
---@return websearch.ClientReply? reply
---@return websearch.Error? err
function http.exchange(settings, request, open)
  local text = request_text(settings, request)
  local reply, err, was_stale = try(settings, text, open)
  -- A server may close an idle connection just as it is used again.
  if was_stale then reply, err = try(settings, text, open) end
  return reply, err
end

return http
