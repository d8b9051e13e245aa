---Checks `fetch.sites` and `fetch.user_agent`.

local core = require "websearch.core"
local errors = require "websearch.errors"
local schema = require "websearch.schema"

local sites = {}

---@class websearch.Site
---@field host string
---@field port integer?
---@field needs_https boolean
---@field headers table<string, string>

local FIELDS = { headers = schema.HEADERS }

---@param text string
---@return string? text
---@return string wanted
function sites.read_user_agent(text)
  text = core.trim(text)
  return text ~= "" and not text:find "%c" and text or nil, "one line of text"
end

local function read_name(name)
  if type(name) ~= "string" then return nil end
  name = core.trim(name):lower()
  local scheme, address = name:match "^(https?)://(.-)/?$"
  address = address or name
  local url = not address:find "[/?#@*]" and core.parse_url("http://" .. address)
  if not url then return nil end
  local port = address:find ":%d+$" and url.port or nil
  return { host = url.host, port = port, needs_https = scheme == "https" }
end

local function specificity(site)
  return (site.port and 2 or 0) + (site.needs_https and 1 or 0)
end

---@param ... table? the `sites` of each layer; a later one wins for the same name
---@return websearch.Site[]? list the more specific ones first
---@return websearch.Error? err
function sites.resolve(...)
  local by_name = {}
  for i = 1, select("#", ...) do
    local seen = {}
    for name, entry in pairs(select(i, ...) or {}) do
      local site = read_name(name)
      -- A name that is no host may hold a password, so it is not shown.
      if not site then
        return errors.config("fetch.sites maps hosts, with no path or wildcard, to settings, as in "
          .. '{ ["wiki.corp"] = { headers = { … } } }')
      end
      local place = "fetch.sites." .. site.host
      local values, err = schema.read(entry, { type = "table", fields = FIELDS }, place)
      if not values then return nil, err end
      local key = ("%s %s %s"):format(site.host, site.port, site.needs_https)
      if seen[key] then return errors.config("fetch.sites has %s twice", site.host) end
      site.headers, seen[key], by_name[key] = values.headers or {}, true, site
    end
  end
  local list = {}
  for _, site in pairs(by_name) do list[#list + 1] = site end
  table.sort(list, function(a, b) return specificity(a) > specificity(b) end)
  return list
end

return sites
