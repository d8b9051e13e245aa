---The command's definition as argparse takes it: for help, mistakes, the manual and completions.

local argparse = require "argparse"
local core = require "websearch.core"
local definition = require "websearch.cli.definition"
local process = require "websearch.cli.process"
local terminal = require "websearch.cli.terminal"

local parser_module = {}

local PIPED_COLUMNS = 80

-- argparse's own action for --help ignores a write that fails.
local function printing(get_text)
  return function()
    local ok, err = pcall(terminal.write, get_text(), "\n")
    process.exit(ok and terminal.OK or terminal.fail(err))
  end
end

local function with_help(parser)
  return parser:add_help { action = printing(function() return parser:get_help() end) }
end

-- argparse gives each alias a line of its own, aligned on the right, and has no setting for it.
local function one_line_label(option)
  local value = option._maxargs > 0 and " " .. option._argname or ""
  return { table.concat(option._aliases, ", ") .. value }
end

-- As the usage line names it; argparse would list all of its choices on one line.
local function argument_label(argument)
  return { argument._argname or argument._name }
end

local function define(name, command)
  definition.module(name).define(command)
  for _, option in ipairs(command._options) do option._get_label_lines = one_line_label end
  for _, argument in ipairs(command._arguments) do argument._get_label_lines = argument_label end
end

---@param wanted string|true|nil the subcommand to define in full, or true for all of them
---@return table parser
---@return table? command the one that was wanted
function parser_module.new(wanted)
  local room = terminal.room() or PIPED_COLUMNS
  local parser = with_help(argparse("websearch", "One search command over any backend."))
    :usage "Usage: websearch [search] QUERY... [options]\n       websearch COMMAND [options]"
    :epilog "Run 'websearch COMMAND --help' for a command's options."
    :usage_max_width(room):help_max_width(room):help_description_margin(room < 64 and 8 or 28)
  parser:flag("--version", "Print the version.")
    :action(printing(function() return "websearch " .. core.version end))
  local found
  for _, entry in ipairs(definition.COMMANDS) do
    local name = entry[1]
    if wanted == name or type(wanted) ~= "string" then
      found = with_help(parser:command(name, entry[2]))
      if wanted then define(name, found) end
    end
  end
  return parser, type(wanted) == "string" and found or nil
end

local function refuse(problem, name, usage)
  terminal.write_json_failure { kind = "config", message = problem }
  terminal.write_error(usage .. "\n\n")
  terminal.note((problem:gsub("\nDid", "; did")))
  if name == "search" and problem:find "^unknown option '%-[^-]" then
    terminal.note "put -- before a query in which a word starts with a dash"
  elseif problem == "too many arguments" or problem:find "^argument 'action' must be" then
    terminal.suggest_search()
  end
end

---@param name string? the subcommand
---@param words string[]
---@return table? args nil once a mistake has been reported
function parser_module.parse(name, words)
  local parser, command = parser_module.new(name)
  if not words[1] then return terminal.write_error(parser:get_help() .. "\n") end
  local ok, args = parser:pparse(words)
  if ok then return args end
  refuse(args, name, (command or parser):get_usage())
end

return parser_module
