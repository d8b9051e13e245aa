---Most of a short run goes on two things: loading libcurl's libraries, and compiling our modules.
---This does them at the same time.

local process = require "websearch.cli.process"

local preload = {}

local REQUIRE = '= require "websearch.'

-- Compiles a module and those that it requires at its top. It runs none of them, since most would
-- wait for the core. A module that is missing or broken is left for `require` to report.
local function compile(name, seen)
  if seen[name] or package.loaded[name] or package.preload[name] then return end
  seen[name] = true
  local path = package.searchpath(name, package.path)
  local file <close> = path and io.open(path, "rb")
  local source = file and file:read "a"
  local chunk = source and load(source, "@" .. path)
  if not chunk then return end
  package.preload[name] = function() return chunk(name, path) end
  local position = source:find(REQUIRE, 1, true)
  while position do
    compile(source:match('"(.-)"', position), seen)
    position = source:find(REQUIRE, position + 1, true)
  end
end

---@param names string[] the modules that will be required next
---@param starts_curl boolean? for a run that will send a request at once
function preload.modules(names, starts_curl)
  local core_path = package.searchpath("websearch.core", package.cpath)
  if core_path then process.load_core_in_background(core_path, starts_curl) end
  -- One collection at the end fits into the wait for the core, and none is due for a while after.
  collectgarbage "stop"
  local seen = {}
  for _, name in ipairs(names) do compile(name, seen) end
  collectgarbage "restart"
  collectgarbage()
end

return preload
