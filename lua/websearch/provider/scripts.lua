---Finds provider scripts by name, and reads what they declare. Their code runs only in a sandbox.

local contract = require "websearch.provider.contract"
local core = require "websearch.core"
local errors = require "websearch.errors"
local files = require "websearch.files"
local json = require "websearch.json"
local schema = require "websearch.schema"

local scripts = {}

---@class websearch.Script
---@field name string its file's, in lower case and without ".lua"
---@field path string
---@field file_name string
---@field source string
---@field prelude string
---@field is_in_built_in_folder boolean
---@field declared websearch.Declaration

-- Read now: a host may change its working folder or package.path later.
local own_folder = files.split((select(2, ...)))
local PRELUDE = assert(files.read_text(own_folder .. "/prelude.lua"))

local BUILT_IN_FOLDER = own_folder:gsub("provider$", "providers")

local function folders_to_search(provider_path)
  local folders = schema.merge(provider_path)
  for template in package.path:gmatch "[^;]+" do
    local root = template:match "^(.*)%?%.lua$"
    if root then folders[#folders + 1] = root .. "websearch/providers" end
  end
  -- The built-in ones, even where package.path no longer reaches them.
  if not schema.contains(folders, BUILT_IN_FOLDER) then folders[#folders + 1] = BUILT_IN_FOLDER end
  return folders
end

---@param file_name string
---@return string? name of the script; nil for a file that cannot be one
function scripts.name_of(file_name)
  return file_name:lower():match "^([%w_-]+)%.lua$"
end

---The path of every script by its name. The first folder that has a name wins.
---@param provider_path string[]
---@return table<string, string>
function scripts.find_all(provider_path)
  local paths = {}
  for _, folder in ipairs(folders_to_search(provider_path)) do
    local file_names = core.system.list_folder(folder) or {}
    table.sort(file_names)
    for _, file_name in ipairs(file_names) do
      local name = scripts.name_of(file_name)
      if name and not paths[name] then paths[name] = folder .. "/" .. file_name end
    end
  end
  return paths
end

---@param path string
---@return websearch.Script? script
---@return websearch.Error? err
function scripts.load(path)
  local source, problem = files.read_text(path)
  if not source then return errors.config("cannot read the script %s", problem) end
  local folder, file_name = files.split(path)
  local script =
    { path = path, file_name = file_name, source = source, prelude = PRELUDE, settings = "{}" }

  local ok, text = core.describe(script)
  if not ok then return errors.config("%s/%s", folder, text) end
  local declared, err = contract.check(json.decode(text) or {})
  if not declared then return errors.config("%s: %s", path, err) end
  script.name, script.declared = scripts.name_of(file_name), declared
  script.is_in_built_in_folder = folder == BUILT_IN_FOLDER
  return script
end

return scripts
