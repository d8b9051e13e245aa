---Parses the command line, runs the subcommand and reports what it raises. Results go to standard
---output and all else to standard error.

local core = require "websearch.core"
local definition = require "websearch.cli.definition"
local quick_parser = require "websearch.cli.quick_parser"
local terminal = require "websearch.cli.terminal"

local dispatch = {}

-- A leading space keeps "-site:example.com" from being taken for a flag. It is trimmed later.
local function guard_site_terms(words)
  for i, word in ipairs(words) do
    if word:lower():find "^%-site:" then words[i] = " " .. word end
  end
end

-- This comes before parsing, since a failure to parse the words must be JSON too.
local function asks_for_json(words)
  for _, word in ipairs(words) do
    if word == "--" or word == "--json" then return word == "--json" end
  end
end

local function run(words, name, is_assumed)
  core.system.release_signals() -- the interpreter would turn Ctrl-C into an error
  if asks_for_json(words) then terminal.use_json_failures() end
  if name == "search" then guard_site_terms(words) end
  local args = name and quick_parser.parse(definition.module(name).define, words)
    or require("websearch.cli.parser").parse(name, words)
  if not args then return terminal.BAD_USAGE end
  if is_assumed and definition.MODULES[args.query[1]] and terminal.is_stderr_terminal then
    terminal.note(("searching for '%s'; as a command it goes before flags"):format(args.query[1]))
  end
  return definition.module(assert(name)).run(args)
end

local function with_traceback(raised)
  if type(raised) == "table" and raised.kind then return raised end
  return debug.traceback(tostring(raised), 2)
end

-- It runs after the error has closed the engine.
local function report(raised)
  if type(raised) == "string" then
    terminal.write_json_failure { kind = "other", message = raised:match "[^\n]*" }
    terminal.write_error("websearch: " .. raised .. "\n")
    return terminal.FAILED
  end
  local status = terminal.fail(raised)
  if raised.may_be_query then terminal.suggest_search() end
  return status
end

---@param words string[] with the subcommand first
---@param name string? the subcommand
---@param is_assumed boolean? the user named none
---@return integer status
function dispatch.run(words, name, is_assumed)
  local ok, result = xpcall(run, with_traceback, words, name, is_assumed)
  return ok and result or report(result)
end

return dispatch
