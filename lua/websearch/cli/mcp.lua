---websearch mcp

local Lines = require "websearch.cli.lines"
local Scheduler = require "websearch.runtime.scheduler"
local Server = require "websearch.mcp.server"
local core = require "websearch.core"
local engines = require "websearch.cli.engines"
local flags = require "websearch.cli.flags"
local rpc = require "websearch.mcp.rpc"
local stdio = require "websearch.mcp.stdio"
local terminal = require "websearch.cli.terminal"
local tool = require "websearch.tool"

local mcp = {}

local INPUT = 0
-- A client's first request follows its start at once.
local FIRST_REQUEST_SECONDS = 2

---@param command table
function mcp.define(command)
  flags.add_providers(command)
  flags.add_number(command, "-n --max-results", "Results for a query, unless the model says.")
  flags.add_common(command)
  flags.add_notes(command)
  flags.add_number(command, "--max-output-bytes", "The most that a call returns (default: 32000).")
  command:flag("--no-fetch", "Do not offer web_fetch.")
  command:flag("--fetch-any-url", "Beside notes, also fetch URLs that no result or page has shown.")
end

local function open(args)
  local engine = engines.open(args, { defaults = flags.options("search", args) })
  local declaration =
    { max_output_bytes = args.max_output_bytes, fetch_any_url = args.fetch_any_url }
  local tools = assert(tool.all(engine, declaration))
  if args.no_fetch then table.remove(tools, 2) end
  local is_ready, problem = engine:prepare "search"
  if not is_ready then
    terminal.note(("searches will fail: %s"):format(problem))
    terminal.note "an MCP client passes on only the variables that its own settings name"
  end
  return engine, tools
end

-- Many clients hide standard error, but show the error that their first request meets.
local function refuse_first_request(err)
  local scheduler = Scheduler.new()
  local lines = Lines.new(scheduler, INPUT, stdio.MAX_LINE_BYTES, true)
  local _, id = scheduler:call(FIRST_REQUEST_SECONDS, function()
    for line in lines.read, lines do
      local message = rpc.read(line or "")
      if message and message.id then return message.id end
    end
  end)
  local text = "websearch cannot start: " .. err.message
  if id then terminal.write(rpc.error(id, rpc.INTERNAL_ERROR, text), "\n") end
end

---@param args table
---@return integer status
function mcp.run(args)
  local is_typed = core.system.terminal_width(INPUT) ~= nil
  local ok, opened, tools = pcall(open, args)
  if not ok then
    if type(opened) ~= "table" then error(opened, 0) end
    local status = terminal.fail(opened)
    if not is_typed then refuse_first_request(opened) end
    return status
  end
  local engine <close> = opened
  if is_typed then terminal.note "waiting for an MCP client's messages; Ctrl-D ends this" end
  local scheduler = engine:scheduler()
  local lines = Lines.new(scheduler, INPUT, stdio.MAX_LINE_BYTES, true)
  local server = Server.new(tools, scheduler, function(err) terminal.note_or_drop(err.message) end)
  stdio.serve(server, scheduler, function() return lines:read() end, terminal.write)
  return terminal.OK
end

return mcp
