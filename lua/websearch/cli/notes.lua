---websearch notes

local core = require "websearch.core"
local engines = require "websearch.cli.engines"
local errors = require "websearch.errors"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local notes_module = require "websearch.notes"
local report = require "websearch.notes.report"
local schema = require "websearch.schema"
local terminal = require "websearch.cli.terminal"

local notes_command = {}

---How many notes each action names. All but `graph` have a function in `report`.
local NOTES_NAMED = {
  index = 0, neighbors = 1, path = 2, related = 1, community = 1, insights = 0, graph = 0,
}
local ACTIONS = { "index", "neighbors", "path", "related", "community", "insights", "graph" }
local USAGES = { [0] = "names no note", "names one note", "names two notes" }

---@param command table
function notes_command.define(command)
  command:argument("action", table.concat({
    "index: update the index, and list the files that have faults.",
    "neighbors NOTE: the notes that it links to, or that link to it.",
    "path NOTE NOTE: a shortest chain of links between them.",
    "related NOTE: the notes most like it, and why.",
    "community NOTE: the cluster that it belongs to.",
    "insights: isolated notes, sparse communities, bridges and surprising edges.",
    "graph: the whole graph as Graphviz DOT, coloured by community.",
  }, "\n")):choices(ACTIONS):argname "ACTION"
  command:argument("names", "A note's id, name, alias, title or file URL."):args("*"):argname "NOTE"
  command:option("--notes", "The folder of Markdown (default: the configured one)."):argname "DIR"
  command:option("-p --provider", "Which configured folder, where there are several.")
    :argname "NAME"
  flags.add_number(command, "-n --limit", "The most notes in a list (default: 20).")
  flags.add_number(command, "--depth", "Links to follow (default: 1 for neighbors, any for path).")
  command:flag("--rebuild", "With index: throw the index away first.")
  flags.add_config(command)
  flags.add_json(command)
end

local function find_settings(engine, args)
  local named = args.notes and "notes" or args.provider and args.provider:lower()
  local found = {}
  for _, provider in ipairs(engine:notes_providers()) do
    if not named or provider.name == named then found[#found + 1] = provider end
  end
  if #found == 1 then return found[1].values end
  error(errors.new("config", found[1] and "several folders are configured: choose one with -p"
    or "name a folder with --notes DIR, or set providers.notes.path"))
end

local function open(args)
  local engine <close> = engines.open(args)
  local settings = { watch = false, progress = terminal.show_indexing }
  return (assert(notes_module.open(schema.merge(find_settings(engine, args), settings))))
end

---@param args table
---@return integer status
function notes_command.run(args)
  local action, arguments = args.action, args.names
  if #arguments ~= NOTES_NAMED[action] then
    local message = "'notes %s' %s; the folder goes after --notes"
    return terminal.fail(errors.new("config", message:format(action, USAGES[NOTES_NAMED[action]])))
  end
  if action == "graph" and args.json then
    return terminal.fail(errors.new("config", "'notes graph' writes DOT, not JSON"))
  end
  local notes <close> = open(args)
  table.insert(arguments, { limit = args.limit, depth = args.depth, rebuild = args.rebuild })
  local answer = assert(notes[action](notes, table.unpack(arguments)))
  terminal.progress(nil)

  if action == "graph" then
    terminal.write(answer)
  elseif args.json then
    terminal.write(json.encode(answer), "\n")
  else
    local rows, remarks = report[action](answer)
    for _, row in ipairs(rows) do
      for i, cell in ipairs(row) do row[i] = core.plain_line(cell) end
    end
    for _, line in ipairs(terminal.columns(rows)) do terminal.write(line, "\n") end
    for _, remark in ipairs(remarks) do terminal.note(remark) end
  end
  return terminal.OK
end

return notes_command
