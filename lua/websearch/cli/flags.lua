---The flags that several subcommands have, and what they mean to the library.

local core = require "websearch.core"
local errors = require "websearch.errors"
local options_module = require "websearch.options"
local schema = require "websearch.schema"
local typed = require "websearch.typed"

local flags = {}

---@param command table
---@param names string
---@param description string
---@return table option
function flags.add_number(command, names, description)
  return command:option(names, description):argname("COUNT"):convert(function(text)
    return tonumber(text), ("%s takes a number, not '%s'"):format(names:match "%S+", text)
  end)
end

local function join_with_commas(args, target, text)
  args[target] = args[target] and args[target] .. "," .. text or text
end

---@param command table
function flags.add_providers(command)
  command:option("-p --provider", "Ask this provider alone; or several, with commas, and merge.")
    :argname("NAME"):action(join_with_commas)
end

---@param command table
function flags.add_notes(command)
  command:option("--notes", "Search this folder of Markdown; beside -p, merge the two.")
    :argname "DIR"
end

---@param command table
function flags.add_config(command)
  command:option("-c --config", "The config file."):argname "FILE"
end

---@param command table
function flags.add_json(command)
  command:flag("--json", "Write JSON.")
end

local SPELLINGS = {
  max_results = "-n --max-results",
  timeout_seconds = "--timeout --timeout-seconds",
  include_full_content = "--full-content --include-full-content",
}

local function add_option(command, option)
  local is_number = option.type == "integer" or option.type == "number"
  local add = is_number and flags.add_number or option.type == "boolean" and command.flag
  local names = SPELLINGS[option.name] or ("--" .. option.name:gsub("_", "-"))
  local flag = (add or command.option)(command, names, option.help):target(option.name)
  if option.argument then flag:argname(option.argument) end
  if option.type == "strings" then flag:count "*" end
end

---A flag for each of the core's options that has this scope.
---@param command table
---@param scope "search"|"fetch"|"all"
function flags.add_options(command, scope)
  for _, is_for_providers in ipairs { false, true } do
    for _, option in ipairs(core.options) do
      if option.scope == scope and option.is_for_providers == is_for_providers then
        add_option(command, option)
      end
    end
  end
end

---The flags of both a search and a fetch.
---@param command table
function flags.add_common(command)
  flags.add_config(command)
  flags.add_options(command, "all")
end

---@param command table
function flags.add_search(command)
  flags.add_providers(command)
  flags.add_options(command, "search")
  command:flag("--no-news", "Leave news out."):target("news"):action "store_false"
  flags.add_notes(command)
  flags.add_common(command)
end

---The entries of a flag that is repeated, or typed with commas.
---@param texts string[]
---@return string[]
function flags.list(texts)
  return typed.list(table.concat(texts, ","))
end

---@param job_kind websearch.JobKind
---@param args table
---@return table
function flags.options(job_kind, args)
  local options = {}
  for name in pairs(options_module.fields[job_kind]) do options[name] = args[name] end
  options.include_domains = flags.list(args.include_domains)
  options.exclude_domains = flags.list(args.exclude_domains)
  if job_kind == "search" and (args.provider or args.notes) then
    options.provider, options.providers = nil, typed.list(args.provider or "")
    if args.notes then table.insert(options.providers, "notes") end
  end
  return options
end

---@param command table
function flags.add_settings(command)
  command:option("--set", "A provider's setting, such as base_url=localhost:8080. It is not saved.")
    :argname("KEY=VALUE"):count "*"
end

---What a flag such as `--set` gave, each value to be read as the type that its setting has.
---@param flag string
---@param assignments string[]
---@return table
function flags.settings(flag, assignments)
  local settings = {}
  for _, assignment in ipairs(assignments) do
    local key, text = assignment:match "^([%w_]+)=(.*)$"
    if not key then error(errors.new("config", flag .. " takes KEY=VALUE")) end
    -- The type picks the script, so it is read before any setting's own type is known.
    settings[key] = key == "type" and text or schema.untyped(text)
  end
  return settings
end

return flags
