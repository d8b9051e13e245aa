-- Sends one reply, well or badly. Its fields:
--
--   status, headers, body  200, none and ""; a header's value may be a list, or false for none
--   json                   a table or text as the body, with its content type
--   gzip                   compresses the body
--   delay                  seconds to wait, after either of the next two
--   held                   waits for the next `mock:release()`
--   after_open             waits until so many requests have been open at once
--   drip                   seconds for each byte of the body
--   close                  closes the connection afterwards
--   raw                    these bytes instead of a reply, and then a close
--   hang, reset            never answers; resets the connection
--   reset_after            resets the connection after this many bytes, head included
--   endless                "body" or "headers" that go on until the client leaves
local files = require "spec.support.files"
local json = require "dkjson"
local shell = require "spec.support.shell"

local compressed = {}

local function gzip(text)
  if not compressed[text] then
    local folder <close> = files.temp_dir { body = text }
    local output <close> = assert(io.popen(shell.quote { "gzip", "-nc", folder:file "body" }))
    compressed[text] = output:read "a"
  end
  return compressed[text]
end

local function body_of(reply)
  local body = type(reply.json) == "table" and json.encode(reply.json) or reply.json or reply.body
  return reply.gzip and gzip(body or "") or body or ""
end

-- Without the blank line that ends it.
local function head_of(reply, body)
  local defaults = {
    ["content-length"] = not reply.endless and #body,
    ["content-type"] = reply.json and "application/json",
    ["content-encoding"] = reply.gzip and "gzip",
    connection = reply.close and "close",
  }
  local lines = { ("HTTP/1.1 %d Status\r\n"):format(reply.status or 200) }
  for _, headers in ipairs { reply.headers or {}, defaults } do
    for name, values in pairs(headers) do
      defaults[name:lower()] = nil
      for _, value in ipairs(type(values) == "table" and values or { values or nil }) do
        lines[#lines + 1] = ("%s: %s\r\n"):format(name, value)
      end
    end
  end
  return table.concat(lines)
end

local function send_endlessly(connection, start, filler)
  connection:write(start)
  while true do connection:write(filler) end
end

-- Runs in the connection's coroutine, which is never resumed once the client has left.
-- Returns "close" or "reset" if the connection is to end.
return function(connection, request, reply)
  if reply.held then connection:hold() end
  if reply.after_open then connection:await_open(reply.after_open) end
  if reply.delay then connection:sleep(reply.delay) end
  if reply.hang then coroutine.yield() end
  if reply.reset then return "reset" end

  local body = body_of(reply)
  local head = head_of(reply, body)
  if reply.endless == "headers" then
    send_endlessly(connection, head, ("X-Filler: " .. ("x"):rep(100) .. "\r\n"):rep(100))
  end
  head = head .. "\r\n"
  if reply.endless then send_endlessly(connection, head .. body, ("x"):rep(65536)) end
  if reply.raw then head, body = "", reply.raw end
  if request.method == "HEAD" then body = "" end

  if reply.reset_after then
    connection:write((head .. body):sub(1, reply.reset_after))
    connection:sleep(0.002) -- Lets the client read those bytes before the reset arrives.
    return "reset"
  elseif reply.drip then
    connection:write(head)
    for i = 1, #body do
      connection:sleep(reply.drip)
      connection:write(body:sub(i, i))
    end
  else
    connection:write(head .. body)
  end
  return (reply.close or reply.raw) and "close" or nil
end
