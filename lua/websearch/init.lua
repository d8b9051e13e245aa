---One search call over any backend.

-- Every Lua must be able to parse this file, so as to get here.
if _VERSION < "Lua 5.4" then
  error(("websearch needs Lua 5.4 or later, and this is %s. In Neovim, OpenResty, LuaJIT and older "
    .. 'Lua, use require "websearch.client": see docs/client.md.'):format(_VERSION), 0)
end

local Engine = require "websearch.engine"
local config = require "websearch.config"
local core = require "websearch.core"
local errors = require "websearch.errors"

local websearch = { version = core.version }

---Makes an engine. It reads the environment, and no file.
---@param given websearch.Config?
---@return websearch.Engine? engine
---@return websearch.Error? err
function websearch.new(given)
  errors.check_argument(given, "table", 1, "new", true)
  local resolved, err = config.resolve(given or {})
  if not resolved then return nil, err end
  return Engine.new(resolved)
end

---Makes an engine from a file: `path`, else `$WEBSEARCH_CONFIG`, else `websearch/config.lua` in the
---XDG config folder if that exists.
---@param path string?
---@param overrides websearch.Config? takes precedence over the environment and the file
---@return websearch.Engine? engine
---@return websearch.Error? err
function websearch.from_config(path, overrides)
  errors.check_argument(path, "string", 1, "from_config", true)
  errors.check_argument(overrides, "table", 2, "from_config", true)
  local resolved, err = require("websearch.config.file").resolve(path, overrides or {})
  if not resolved then return nil, err end
  return Engine.new(resolved)
end

return websearch
