---Settings as people type and paste them.

local core = require "websearch.core"

local typed = {}

---Without the spaces, line ends and quotes that come along in a paste; nil when nothing is left.
---@param value string?
---@return string?
function typed.text(value)
  if not value then return nil end
  local text = core.trim(value)
  local quote = text:match "^[\"']"
  if quote and #text >= 2 and text:sub(-1) == quote then text = core.trim(text:sub(2, -2)) end
  return text ~= "" and text or nil
end

local function is_loopback(host)
  return host == "localhost"
    or host == "[::1]"
    or host:find "%.localhost$" ~= nil
    or host:find "^127%.%d+%.%d+%.%d+$" ~= nil
end

---An http or https URL. A missing scheme is taken for http on loopback alone, since a key sent over
---http to any other host could be read on the way.
---@param text string
---@return websearch.Url? url
---@return string? problem completes a sentence that starts with the setting's name
function typed.url(text)
  local has_scheme = text:find "^%a[%w+.-]*://"
  local url = core.parse_url(has_scheme and text or "http://" .. text)
  if not url or url.scheme == "file" then return nil, "is not an http or https URL" end
  if has_scheme or is_loopback(url.host) then return url end
  local port = url.port == 80 and "" or ":" .. url.port
  return nil, ("needs a scheme, as in https://%s%s%s"):format(url.host, port, url.path)
end

---@param text string a URL that is known to be good
---@return string origin always with its port
function typed.origin(text)
  local url = assert(core.parse_url(text))
  return ("%s://%s:%d"):format(url.scheme, url.host, url.port)
end

---The entries of a list that is typed with commas.
---@param text string
---@return string[]
function typed.list(text)
  local items = {}
  for item in text:gmatch "[^,]+" do items[#items + 1] = typed.text(item) end
  return items
end

return typed
