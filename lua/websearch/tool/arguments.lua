---Reads arguments as models really send them: whatever has a plain meaning is taken.

local budget = require "websearch.tool.budget"
local core = require "websearch.core"
local json = require "websearch.json"

local arguments = {}

local MAX_TEXT_BYTES, MAX_LIST_LENGTH = 1024 * 1024, 1000
local MAX_NAMED_UNKNOWN, MAX_NAME_BYTES = 5, 40

-- Words that models send for "not given", in arguments where they cannot be a real value.
local PLACEHOLDERS = {
  [""] = true, null = true, none = true, undefined = true, ["n/a"] = true,
  any = true, all = true, auto = true, default = true, ["*"] = true,
}
local WRAPPERS = { arguments = true, input = true, parameters = true }

local function is_absent(value)
  local kind = type(value)
  if kind == "table" then return value == json.null or next(value) == nil end
  return value == false or value == "" or kind == "userdata"
end

local function is_placeholder(value)
  return type(value) == "string" and PLACEHOLDERS[core.trim(value):lower()]
end

-- A reader gives the value, or nothing for "not given", or nil and what the value must be.
local readers = {}

function readers.string(value)
  if type(value) == "table" and next(value, next(value)) == nil then value = value[1] end
  if type(value) == "number" then value = tostring(math.tointeger(value) or value) end
  if type(value) ~= "string" then return nil, "a string" end
  value = core.trim(value)
  return value ~= "" and value or nil
end

function readers.word(value)
  if value == true then return "true" end
  local word, wanted = readers.string(value)
  return not is_placeholder(word) and word or nil, wanted
end

function readers.integer(value)
  if is_placeholder(value) then return nil end
  local number = tonumber(value)
  local whole = number and number == number and math.tointeger(math.min(number, 1 << 53))
  if not whole then return nil, "a whole number" end
  return whole
end

local BOOLEANS =
  { ["true"] = true, yes = true, ["1"] = true, ["false"] = false, no = false, ["0"] = false }

function readers.boolean(value)
  local word, wanted = readers.word(value)
  if not word and not wanted then return nil end
  local meaning = word and BOOLEANS[word:lower()]
  return meaning, meaning == nil and "true or false" or nil
end

function readers.texts(value)
  if type(value) ~= "table" then value = { value } end
  if value[1] == nil then return nil, "a string or a list of strings" end
  if #value > MAX_LIST_LENGTH then return nil, "a shorter list" end
  local texts = {}
  for i = 1, #value do
    local item = value[i]
    if item and not is_absent(item) then
      local text, wanted = readers.string(item)
      if wanted then return nil, "a string or a list of strings" end
      texts[#texts + 1] = text
    end
  end
  return texts[1] and texts
end

-- A list often arrives as the JSON text of one.
function readers.listed_texts(value)
  if value == "null" then return nil end
  local list = type(value) == "string" and value:find "^%s*%[" and json.decode(value)
  if list and is_absent(list) then return nil end
  return readers.texts(list or value)
end

function readers.domains(value)
  local texts, wanted = readers.listed_texts(value)
  local domains = {}
  for _, text in ipairs(texts or {}) do
    for entry in (is_placeholder(text) and "" or text):gmatch "[^,%s]+" do
      domains[#domains + 1] = entry:match "^site:(.+)" or entry
    end
  end
  if #domains > MAX_LIST_LENGTH then return nil, "a shorter list" end
  return domains[1] and domains, wanted
end

local function decode(text)
  if #text > MAX_TEXT_BYTES then return nil, "the arguments are over 1 MiB" end
  local value, problem = json.decode(text)
  if not problem then return value or {} end
  text = core.trim(text)
  if text == "" then return {} end
  local fenced = text:sub(-3) == "```" and text:match "^```%a?%a?%a?%a?(.*)```$"
  return fenced and json.decode(fenced), "the arguments are not JSON: " .. problem
end

-- Takes off the layers that models add: JSON inside a JSON string, and the call's own wrapping.
local function unwrap(given)
  for _ = 1, 4 do
    local problem
    if type(given) == "string" then
      given, problem = decode(given)
      if not given then return nil, problem end
    elseif given == nil or is_absent(given) then
      return {}
    elseif type(given) ~= "table" or given[1] ~= nil then
      break
    else
      local key, inner = next(given)
      if not WRAPPERS[key] or next(given, key) ~= nil then return given end
      given = inner
    end
  end
  return nil, "the arguments are not a JSON object"
end

local function fold(name)
  return (name:lower():gsub("[_ -]", ""))
end

local indexes = setmetatable({}, { __mode = "k" })

local function index_of(properties)
  if indexes[properties] then return indexes[properties] end
  local index = {}
  for _, property in ipairs(properties) do
    for _, name in ipairs { property.name, table.unpack(property.aliases or {}) } do
      index[name], index[fold(name)] = property, property
    end
  end
  indexes[properties] = index
  return index
end

local function keep(values, property, key, value)
  local earlier = values[property.name]
  if type(earlier) == "table" then
    table.move(value, 1, #value, #earlier + 1, earlier)
  elseif earlier == nil or key == property.name then
    values[property.name] = value
  end
end

---@param given any JSON text, or a table
---@param properties websearch.ToolProperty[]
---@return table? values by each property's own name
---@return string? remark what is wrong or, beside values, what was ignored
function arguments.read(given, properties)
  local object, problem = unwrap(given)
  if not object then return nil, problem end
  -- Sorted, so that the same arguments always give the same result.
  local keys = {}
  for key, value in next, object do
    if type(key) == "string" and not is_absent(value) then keys[#keys + 1] = key end
  end
  table.sort(keys)

  local index, values, unknown = index_of(properties), {}, nil
  for _, key in ipairs(keys) do
    local property = index[key] or index[fold(key)]
    if property then
      local value, wanted = readers[property.takes or property.type](object[key])
      if wanted then return nil, ("%s must be %s"):format(property.name, wanted) end
      if value then keep(values, property, key, value) end
    elseif not unknown or #unknown < MAX_NAMED_UNKNOWN then
      unknown = unknown or {}
      unknown[#unknown + 1] = budget.clip(core.plain_line(key), MAX_NAME_BYTES)
    end
  end
  return values, unknown and "unknown arguments were ignored: " .. table.concat(unknown, ", ")
end

return arguments
