---Files and paths as people write them.

local core = require "websearch.core"

local files = {}

local MAX_BYTES = 1024 * 1024
local XDG_IN_HOME = { config = ".config", cache = ".cache", state = ".local/state" }

---A text file as it is saved.
---@param path string
---@param max_bytes integer
---@return string? text
---@return string? problem starts with the path
---@return boolean? is_missing
function files.read(path, max_bytes)
  local file <close>, problem, code = io.open(path, "rb")
  if not file then return nil, problem, code == 2 end
  local text, read_problem = file:read(max_bytes + 1)
  if read_problem then return nil, ("%s: %s"):format(path, read_problem) end
  text = text or ""
  if #text > max_bytes then return nil, ("%s: larger than %d bytes"):format(path, max_bytes) end
  if files.is_utf16(text) then return nil, path .. ": saved as UTF-16; save it as UTF-8" end
  return text
end

---A small text file without its BOM. It fails as `read` does.
---@param path string
---@return string? text
---@return string? problem
---@return boolean? is_missing
function files.read_text(path)
  local text, problem, is_missing = files.read(path, MAX_BYTES)
  return text and files.without_bom(text), problem, is_missing
end

---@param start string a file's first bytes
---@return boolean
function files.is_utf16(start)
  return start:find "^\xFF\xFE" ~= nil or start:find "^\xFE\xFF" ~= nil
end

---@param text string
---@return string
function files.without_bom(text)
  return text:find "^\xEF\xBB\xBF" and text:sub(4) or text
end

---@param path string
---@return string folder
---@return string name
function files.split(path)
  local folder, name = path:match "^(.*)/([^/]*)$"
  return folder == "" and "/" or folder or ".", name or path
end

---Expands a leading `~`, and puts a relative path under `folder` when one is given.
---@param path string
---@param getenv websearch.Getenv
---@param folder string?
---@return string
function files.locate(path, getenv, folder)
  local home = (path == "~" or path:find "^~/") and getenv "HOME"
  if home then return home .. path:sub(2) end
  return folder and not path:find "^/" and folder .. "/" .. path or path
end

---`websearch` in one of the XDG folders.
---@param getenv websearch.Getenv
---@param kind "config"|"cache"|"state"
---@return string?
function files.xdg_folder(getenv, kind)
  local base, home = getenv(("XDG_%s_HOME"):format(kind:upper())), getenv "HOME"
  -- The XDG rules ignore a relative path, which would reach into the working folder.
  if base and base:find "^/" then return base .. "/websearch" end
  return home and home:find "^/" and ("%s/%s/websearch"):format(home, XDG_IN_HOME[kind]) or nil
end

---Writes a new file, and the folders above it. It never replaces one.
---@param path string
---@param text string
---@param is_private boolean? readable by this user alone
---@return boolean? ok
---@return string? problem
function files.create(path, text, is_private)
  return core.system.create_file(path, text, is_private)
end

return files
