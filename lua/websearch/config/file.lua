---Finds and reads the config file: Lua assignments, with no library functions.

local config = require "websearch.config"
local errors = require "websearch.errors"
local files = require "websearch.files"

local file = {}

local MAX_INSTRUCTIONS = 10000000

---Where the file is looked for when no path is given, and whether the user named that place.
---@param getenv websearch.Getenv
---@return string? path
---@return boolean is_named
function file.default_path(getenv)
  local named, folder = getenv "WEBSEARCH_CONFIG", files.xdg_folder(getenv, "config")
  return named or folder and folder .. "/config.lua", named ~= nil
end

local SYNTAX = 'the file is Lua assignments such as provider = "brave", with no commas between them'

-- Errors name a setting as providers.brave.api_key, so a file may assign to that name directly.
local TABLES = { cache = true, defaults = true, fetch = true, providers = true, serve = true }

local Entries = {}
function Entries.__index(entries, name)
  entries[name] = {}
  return entries[name]
end

local Globals = {}

function Globals.__index(values, name)
  if name == "math" then return { huge = math.huge } end
  if not TABLES[name] then
    error("a name that is not defined; text needs quotes, and there are no library functions", 2)
  end
  values[name] = {}
  return values[name]
end

function Globals.__newindex(values, name, value)
  if name == "providers" and type(value) == "table" then setmetatable(value, Entries) end
  rawset(values, name, value)
end

local function lines_of(text)
  local lines = {}
  for line in text:gsub("\r\n?", "\n"):gmatch "[^\n]*" do lines[#lines + 1] = line end
  return lines
end

-- Another encoding does no harm in a comment.
local function first_line_not_utf8(text)
  if utf8.len(text) then return nil end
  for number, line in ipairs(lines_of(text)) do
    if not utf8.len((line:gsub("%-%-.*", ""))) then return number end
  end
end

-- Word processors and web pages change quotes and spaces into characters that look the same.
local function explain_syntax(problem, text)
  local line = lines_of(text)[tonumber(problem:match "^:(%d+):")] or ""
  if line:find "\xE2\x80[\x98-\x9F]" then return "replace the curly quotes with straight ones" end
  if line:find "\xC2\xA0" or line:find "\xE2\x80[\x80-\x8F\xAF]" then
    return "the line has a no-break or zero-width space; type it again"
  end
  return SYNTAX
end

-- No message repeats the file's text: an unquoted word may be a key.
local function evaluate(text, path)
  local bad_line = first_line_not_utf8(text)
  if bad_line then
    return nil, ("%s:%d: not UTF-8, perhaps Windows-1252; save it as UTF-8"):format(path, bad_line)
  end
  local values = setmetatable({}, Globals)
  -- The space keeps a file that starts with an escape from being taken for bytecode.
  local chunk, problem = load(" " .. text, "=", "t", values)
  if not chunk then
    problem = tostring(problem):gsub(" near .*", "")
    return nil, ("%s%s; %s"):format(path, problem, explain_syntax(problem, text))
  end

  local thread = coroutine.create(chunk)
  debug.sethook(thread, function() error("the file does not end", 2) end, "", MAX_INSTRUCTIONS)
  local ok, returned = coroutine.resume(thread)
  if not ok then return nil, path .. tostring(returned) end
  return type(returned) == "table" and returned or setmetatable(values, nil)
end

---The configuration from `given`, the environment and the file.
---@param path string?
---@param given websearch.Config
---@param defaults websearch.Config? for the keys that none of them has
---@return websearch.ResolvedConfig? resolved
---@return websearch.Error? err
function file.resolve(path, given, defaults)
  local is_named, getenv = path ~= nil, config.environment(given)
  if not path then path, is_named = file.default_path(getenv) end
  if not path then return config.resolve(given, nil, defaults) end

  path = files.locate(path, getenv)
  local text, problem, is_missing = files.read_text(path)
  if is_missing and not is_named then return config.resolve(given, nil, defaults) end
  if not text then return errors.config("cannot read the config file %s", problem) end
  local values
  values, problem = evaluate(text, path)
  if not values then return errors.config("%s", problem) end
  return config.resolve(given, { values = values, path = path }, defaults)
end

return file
