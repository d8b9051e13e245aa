---Picks out what is secret in a provider's settings, for errors to leave out and for limits to be
---keyed by.

local core = require "websearch.core"

local secrets = {}

local PUBLIC_HEADERS = { "^accept", "^user%-agent$", "^content%-type$", "^cache%-control$" }
local SECRET_NAMES = { "key", "token", "secret", "pass", "auth", "sig", "code" }

local function matches(name, patterns)
  for _, pattern in ipairs(patterns) do
    if name:lower():find(pattern) then return true end
  end
  return false
end

local function add(list, value)
  if value ~= nil and value ~= "" then list[#list + 1] = tostring(value) end
end

---Adds the password and any key-like parameter of a URL.
---@param list string[]
---@param url string?
function secrets.add_from_url(list, url)
  if not url then return end
  local credentials = url:gsub("^%a[%w+.-]*://", ""):match "^([^/?]*)@"
  if credentials then add(list, core.unescape(credentials:match ":(.*)" or credentials)) end
  for name, value in url:gmatch "[?&]([^=&?]+)=([^&]+)" do
    if matches(name, SECRET_NAMES) then add(list, core.unescape(value)) end
  end
end

-- A JSON body's parameters can nest, and all that stands under a key-like name is secret.
local function add_from_params(list, params, are_secret)
  for name, value in pairs(params) do
    local is_secret = are_secret or matches(tostring(name), SECRET_NAMES)
    if type(value) == "table" then
      add_from_params(list, value, is_secret)
    elseif is_secret then
      add(list, value)
    end
  end
end

---@param settings table every value that was found, by key
---@param fields table<string, websearch.Setting>
---@return string[] secrets in sorted order, so that equal settings give equal lists
function secrets.of(settings, fields)
  local list = {}
  for key, value in pairs(settings) do
    if fields[key].secret then add(list, value) end
    if fields[key].type == "url" then secrets.add_from_url(list, value) end
  end
  for name, value in pairs(settings.headers or {}) do
    if not matches(name, PUBLIC_HEADERS) then
      add(list, value)
      add(list, value:match "^%a+ +(%S+)$")
    end
  end
  add_from_params(list, settings.params or {})
  table.sort(list)
  return list
end

return secrets
