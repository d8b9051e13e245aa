---The command's start: it finds the subcommand, and loads what that needs. This module and those
---that it requires must not require the core, or `preload` would come too late.

local definition = require "websearch.cli.definition"
local preload = require "websearch.cli.preload"
local process = require "websearch.cli.process"

local cli = {}

-- The flags that may come before a subcommand, and how many words each takes.
local LEADING_FLAGS = { ["-c"] = 2, ["--config"] = 2, ["--json"] = 1 }

local function leading_length(word)
  return word and (LEADING_FLAGS[word] or word:find "^%-%-config=" and 1)
end

local function is_help(words)
  return words[1] == "help" and (#words == 1 or #words == 2 and definition.MODULES[words[2]])
end

-- Puts the subcommand first. "search" is assumed.
local function with_command(words)
  if is_help(words) then words = words[2] and { words[2], "--help" } or { "--help" } end
  local first = words[1]
  if not first or first == "-h" or first == "--help" or first == "--version" then return words end
  local position = 1
  while leading_length(words[position]) do position = position + leading_length(words[position]) end
  local name = definition.MODULES[words[position]] and table.remove(words, position)
  return { name or "search", table.unpack(words) }, name or "search", not name
end

---Runs the command, and ends the process.
---@param typed_words string[]
function cli.main(typed_words)
  -- If standard output were closed, a socket could get its descriptor and be sent our output.
  assert(process.fill_closed_streams())
  local words, name, is_assumed = with_command { table.unpack(typed_words) }
  local modules = { "websearch.cli.dispatch", definition.MODULES[name] }
  preload.modules(modules, name == "search" or name == "fetch")
  process.exit(require("websearch.cli.dispatch").run(words, name, is_assumed))
end

return cli
