---websearch serve

local engines = require "websearch.cli.engines"
local errors = require "websearch.errors"
local flags = require "websearch.cli.flags"
local schema = require "websearch.schema"
local terminal = require "websearch.cli.terminal"

local serve = {}

local log = terminal.note_or_drop

---@param command table
function serve.define(command)
  command:option("--listen", "Where to listen (default: 127.0.0.1:8737)."):argname "HOST:PORT"
  flags.add_providers(command)
  flags.add_notes(command)
  flags.add_common(command)
end

-- The owner may use the same config file for their own searches, so this names the private things
-- in it that callers can now reach.
local function tell_what_is_served(service, config)
  local is_ready, problem = service.engine:prepare "search"
  if not is_ready then log(("searches will fail: %s"):format(problem)) end
  for _, provider in ipairs(service.engine:notes_providers()) do
    log(("callers can search the notes of providers.%s"):format(provider.name))
  end
  for _, site in ipairs(config.fetch.sites) do
    log(("callers can read %s with the headers in fetch.sites"):format(site.host))
  end
end

-- It raises an error value. On a reload, `listen` and `previous` are the running gateway's address
-- setting and engine.
local function load_service(args, listen, previous)
  -- One process that stays up needs no state file, which adds half to a request's cost.
  local config =
    engines.config(args, { defaults = flags.options("search", args) }, { state = false })
  local given = schema.merge(config.serve, { listen = args.listen })
  if listen and given.listen ~= listen.given then log "a new serve.listen needs a restart" end
  if listen then given.listen = listen.given end
  local settings = assert(require("websearch.serve.settings").resolve(given))
  local engine = assert(require("websearch.engine").new(config, previous))
  local service = require("websearch.serve.service").new(engine, config, settings, log)
  tell_what_is_served(service, config)
  return service, { given = given.listen }
end

local function reload(args, listen, previous)
  local ok, loaded = pcall(load_service, args, listen, previous)
  log(ok and "reloaded" or ("not reloaded, so the old settings hold: %s"):format(loaded))
  return ok and loaded or nil
end

local function url_of(address, port)
  return (address:find ":" and "http://[%s]:%d" or "http://%s:%d"):format(address, port)
end

---@param args table
---@return integer status
function serve.run(args)
  local core, err = errors.require_optional("websearch.serve.core",
    "serve needs Linux and libmicrohttpd: install libmicrohttpd-dev, and rebuild")
  if err then return terminal.fail(err) end
  local service, listen = load_service(args)
  local address, port = service.settings.address, service.settings.port
  local server <close>, outcome = core.listen(address, port)
  if not server then
    service.engine:close()
    local message = ("cannot listen on %s: %s"):format(url_of(address, port), outcome)
    return terminal.fail(errors.new("other", message))
  end
  local gateway <close> = require("websearch.serve.gateway").new(server, service)
  local signals = assert(core.catch_signals())
  log("listening on " .. url_of(address, outcome))
  gateway:run(signals, function(current) return reload(args, listen, current.engine) end)
  return terminal.OK
end

return serve
