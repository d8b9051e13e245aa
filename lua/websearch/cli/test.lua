---websearch test

local engines = require "websearch.cli.engines"
local errors = require "websearch.errors"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local provider_names = require "websearch.cli.provider_names"
local terminal = require "websearch.cli.terminal"

local test = {}

---@param command table
function test.define(command)
  provider_names.add_argument(command)
  flags.add_settings(command)
  flags.add_config(command)
  flags.add_json(command)
end

---@param args table
---@return integer status
function test.run(args)
  local settings = flags.settings("--set", args.set)
  if args.set[1] and #args.names ~= 1 then
    return terminal.fail(errors.new("config", "--set needs the name of one provider"))
  end
  local engine <close> = engines.open(args)
  local status = terminal.OK
  -- With a type among the settings, the name may be a new one.
  local names = settings.type and args.names or provider_names.given_or_chain(args, engine)
  for _, name in ipairs(names) do
    local result = engine:test(name, settings)
    if args.json then
      terminal.write(json.encode(result), "\n")
    elseif result.success then
      local outcome = terminal.paint("green", "ok")
      terminal.write(("%s: %s, %.0f ms\n"):format(result.provider, outcome, result.latency_ms))
    else
      local outcome = terminal.paint("red", "failed") .. (" (%s)"):format(result.kind)
      local line = ("%s, %.0f ms: %s"):format(outcome, result.latency_ms, result.message)
      terminal.write(terminal.wrap(line, result.provider .. ": ", "  "), "\n")
    end
    if not result.success then
      status = math.max(status, result.kind == "config" and terminal.BAD_USAGE or terminal.FAILED)
    end
  end
  return status
end

return test
