---websearch init

local config = require "websearch.config"
local config_file = require "websearch.config.file"
local errors = require "websearch.errors"
local files = require "websearch.files"
local flags = require "websearch.cli.flags"
local terminal = require "websearch.cli.terminal"
local websearch = require "websearch"

local setup = {}

local TEMPLATE = [[
-- websearch's configuration: Lua assignments, with no library functions.
-- Flags and environment variables take precedence over this file.

-- Where searches go. `websearch providers` lists the choices, and the key that each needs.
provider = %q

-- Tried in order when that one fails.
-- fallback_providers = { "brave", "searxng" }

-- providers = {
--   you = { api_key_file = "~/.config/websearch/you.key" },
--   brave = { api_key_command = { "pass", "show", "brave" } },
--   searxng = { base_url = "http://localhost:8080" },
--   notes = { path = "~/notes" },
-- }

-- Options for every search.
-- defaults = { max_results = 10, language = "en", exclude_domains = { "example.com" } }
]]

---@param command table
function setup.define(command)
  command:argument("file", "Where to write it (default: where it is looked for).")
    :args("?"):argname "FILE"
  flags.add_config(command)
end

-- The new file names the provider that the environment selects now, so searches stay with it.
local function provider_in_use()
  local engine <close> = websearch.new()
  return engine and engine:primary()
end

---@param args table
---@return integer status
function setup.run(args)
  if args.file and not (args.file:find "/" or args.file:lower():find "%.lua$") then
    local message = "a config file's name ends in .lua or has a folder, as in ./" .. args.file
    error { kind = "config", message = message, may_be_query = true }
  end
  local getenv = config.environment {}
  local path = args.file or args.config or config_file.default_path(getenv)
  if not path then return terminal.fail(errors.new("config", "HOME is not set; name a file")) end
  path = files.locate(path, getenv)
  -- Private, since keys may be put in it.
  local ok, problem = files.create(path, TEMPLATE:format(provider_in_use() or "you"), true)
  if not ok then return terminal.fail(errors.new("other", "nothing was written: " .. problem)) end
  terminal.note("wrote " .. path)
  return terminal.OK
end

return setup
