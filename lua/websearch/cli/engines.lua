---Makes the command's engine from the config file, the environment and the flags.

local Engine = require "websearch.engine"
local config_file = require "websearch.config.file"
local files = require "websearch.files"
local output = require "websearch.cli.output"
local signals = require "websearch.cli.signals"
local terminal = require "websearch.cli.terminal"

local engines = {}

-- Searches go on without Redis, so nothing else would tell the user that limits are not shared.
local function report_outage(event)
  if event.event == "redis-down" then
    terminal.note_or_drop(event.detail .. "; going on without it")
  end
end

---An engine's configuration, with what the flags add to it. It raises an error value.
---@param args table
---@param overrides table?
---@param defaults websearch.Config? in place of the command's own, which turn the state file on
---@return websearch.ResolvedConfig
function engines.config(args, overrides, defaults)
  overrides = overrides or {}
  if args.notes then overrides.providers = { notes = { path = args.notes } } end
  if terminal.is_stderr_terminal then overrides.progress = terminal.show_indexing end
  -- The file's provider is not used then, so a mistake in it must not stop the search.
  if args.notes and not args.provider then overrides.provider = "notes" end
  defaults = defaults or { state = files.xdg_folder(os.getenv, "state") }
  local resolved = assert(config_file.resolve(args.config, overrides, defaults))
  -- A logger costs each search 5% more CPU, so there is one only where it is needed.
  if resolved.redis then resolved.log = report_outage end
  return resolved
end

---The engine that the configuration and the flags describe. It raises an error value.
---@param args table
---@param overrides table? to the configuration
---@return websearch.Engine
function engines.open(args, overrides)
  local engine = assert(Engine.new(engines.config(args, overrides)))
  signals.guard(engine)
  output.use_scheduler(engine:scheduler())
  return engine
end

---The notes that these options will search. A command indexes them beforehand, so that a first run
---is not cut short by the deadline; a failure is left for the search to report.
---@param engine websearch.Engine
---@param options table
---@return websearch.Notes[]
function engines.searched_notes(engine, options)
  local resolved, plan = engine:prepare("search", options)
  local searched = {}
  for _, provider in ipairs(resolved and plan.providers or {}) do
    local is_asked = provider.type == "notes" and (plan.merges or provider == plan.providers[1])
    searched[#searched + 1] = is_asked and engine:open_notes(provider.name) or nil
  end
  return searched
end

return engines
