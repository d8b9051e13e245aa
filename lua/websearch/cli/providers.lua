---websearch providers

local core = require "websearch.core"
local engines = require "websearch.cli.engines"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local provider_names = require "websearch.cli.provider_names"
local schema = require "websearch.schema"
local terminal = require "websearch.cli.terminal"

local providers = {}

local SHORT_NAMES = {
  date_range = "dates",
  safe_search = "safe",
  include_domains = "include",
  exclude_domains = "exclude",
  include_full_content = "content",
}

---@param command table
function providers.define(command)
  command:argument("names", "Show these in full, with their settings."):args("*"):argname "NAME"
  flags.add_config(command)
  flags.add_json(command)
end

local function abilities(info)
  local words = {}
  for i, option in ipairs(info.supports) do words[i] = SHORT_NAMES[option] or option end
  for _, category in ipairs(info.categories) do
    if not schema.contains(words, category) then words[#words + 1] = category end
  end
  if info.can_fetch then words[#words + 1] = info.can_search and "fetch" or "fetch only" end
  if info.has_quota then words[#words + 1] = "quota" end
  return table.concat(words, " ")
end

local function write_table(list)
  local rows = { { "PROVIDER", "READY", "NEEDS", "SUPPORTS" } }
  for i, info in ipairs(list) do
    local needs = info.needs and core.plain_line(table.concat(info.needs, ", ")) or "mending"
    rows[i + 1] = { info.name, info.available and "yes" or "no", needs, abilities(info) }
    if not info.needs then terminal.note(info.reason) end
  end
  local lines = terminal.columns(rows)
  for i, info in ipairs(list) do
    if not info.available then lines[i + 1] = terminal.paint("dim", lines[i + 1]) end
  end
  lines[1] = terminal.paint("bold", lines[1])
  terminal.write(table.concat(lines, "\n"), "\n")
end

-- What the script declares, and never the user's value, which may be a key.
local function describe_setting(setting)
  local facts = {}
  local function add(fact) facts[#facts + 1] = fact or nil end
  add(setting.description and setting.description:gsub("%.$", ""))
  add(setting.required == "search" and "required to search" or setting.required and "required")
  add(setting.one_of and "one of " .. table.concat(setting.one_of, ", "))
  add(setting.default ~= nil and not setting.secret and "default " .. json.encode(setting.default))
  return facts[1] and table.concat(facts, "; ") or "optional"
end

local function write_details(info, provider)
  local rows = {}
  local function add(label, text)
    if text and text ~= "" then rows[#rows + 1] = { "  " .. label, core.plain_line(text) } end
  end
  add("about", info.description)
  add("ready", info.available and "yes" or "no: " .. info.reason)
  add("script", info.path)
  add("supports", abilities(info))
  add("categories", table.concat(info.categories, " "))
  for _, name in ipairs(schema.sorted_keys(info.limits or {})) do
    add("limit", ("%s: %s"):format(name, info.limits[name]))
  end
  local settings = provider and provider.declared.settings or {}
  for _, name in ipairs(schema.sorted_keys(settings)) do
    add("setting", ("%s: %s"):format(name, describe_setting(settings[name])))
  end
  terminal.write(terminal.paint("bold", info.name), "\n")
  terminal.write(table.concat(terminal.columns(rows), "\n"), "\n")
end

-- A script's variant, such as duckduckgo-lite, is listed under the script's name.
local function only(list, names, engine)
  local by_name, chosen = {}, {}
  for _, info in ipairs(list) do by_name[info.name] = info end
  for i, name in ipairs(names) do
    chosen[i] = by_name[name] or by_name[engine:find_provider(name).type]
  end
  return chosen
end

---@param args table
---@return integer status
function providers.run(args)
  local engine <close> = engines.open(args)
  local list = engine:providers()
  local names = provider_names.known(args.names, engine)
  if names[1] then list = only(list, names, engine) end
  if args.json then
    for _, info in ipairs(list) do info.limits = info.limits and json.object(info.limits) end
    terminal.write(json.encode(list), "\n")
  elseif names[1] then
    for _, info in ipairs(list) do write_details(info, (engine:find_provider(info.name))) end
  else
    write_table(list)
  end
  return terminal.OK
end

return providers
