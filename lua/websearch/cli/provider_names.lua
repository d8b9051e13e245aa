---The providers that a subcommand such as `test` is given as its arguments.

local config = require "websearch.config"

local provider_names = {}

---@param command table
function provider_names.add_argument(command)
  command:argument("names", "Providers (default: the configured chain)."):args("*"):argname "NAME"
end

---Checks every name before any provider is asked, since "test driven design" may be meant as a
---query. It raises an error value.
---@param names string[]
---@param engine websearch.Engine
---@return string[] names as they are configured
function provider_names.known(names, engine)
  local known = {}
  for i, typed_name in ipairs(names) do
    known[i] = config.provider_name(typed_name)
    local _, err, is_known = engine:find_provider(known[i])
    if not is_known then error { kind = "config", message = tostring(err), may_be_query = true } end
  end
  return known
end

---@param args table
---@param engine websearch.Engine
---@return string[]
function provider_names.given_or_chain(args, engine)
  if args.names[1] then return provider_names.known(args.names, engine) end
  local defaults = engine:defaults()
  if defaults.providers or defaults.provider then
    return defaults.providers or { defaults.provider }
  end
  local primary, fallbacks = engine:primary()
  if not primary then error((select(2, engine:prepare "search"))) end
  return { primary, table.unpack(fallbacks) }
end

return provider_names
