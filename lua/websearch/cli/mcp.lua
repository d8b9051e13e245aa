---websearch mcp

local Lines = require "websearch.cli.lines"
local Server = require "websearch.mcp.server"
local core = require "websearch.core"
local flags = require "websearch.cli.flags"
local rpc = require "websearch.mcp.rpc"
local terminal = require "websearch.cli.terminal"
local tool = require "websearch.tool"

local mcp = {}

local system = core.system

local INPUT = 0
local MAX_LINE_BYTES = 4 * 1024 * 1024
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
end

local function open(args)
  local engine = flags.engine(args, { defaults = flags.options("search", args) })
  local tools, err = tool.all(engine, { max_output_bytes = args.max_output_bytes })
  if not tools then error(err) end
  if args.no_fetch then table.remove(tools, 2) end
  local is_ready, problem = engine:prepare "search"
  if not is_ready then
    terminal.note(("searches will fail: %s"):format(problem))
    terminal.note "an MCP client passes on only the variables that its own settings name"
  end
  return engine, tools
end

-- Many clients hide standard error, but show the error that their first request meets.
local function refuse_first_request(lines, err)
  local deadline = system.now() + FIRST_REQUEST_SECONDS
  while not lines.is_ended and system.wait_readable(deadline - system.now(), INPUT) do
    lines:fill()
    while lines:has_line() do
      local message = rpc.read(lines:take() or "")
      if message and message.id then
        local text = "websearch cannot start: " .. err.message
        return terminal.write(rpc.error(message.id, rpc.INTERNAL_ERROR, text))
      end
    end
    if system.now() > deadline then return end
  end
end

local function receive(server, lines)
  lines:fill()
  while lines:has_line() do
    local line = lines:take()
    if line then server:receive(line) else server:receive_overlong(MAX_LINE_BYTES) end
  end
end

-- Calls that are under way when the input ends are still answered, so requests can be piped in.
local function serve(engine, server, lines)
  while true do
    engine:step()
    local pause = server:advance()
    local output = server:take_output()
    if output then terminal.write(output) end
    if lines.is_ended and server:is_idle() then return end
    local input = lines.is_ended and -1 or INPUT
    local has_input
    if pause then
      has_input = system.wait_readable(pause, input)
    else
      has_input = engine.scheduler:sleep(input)
    end
    if has_input then receive(server, lines) end
  end
end

---@param args table
---@return integer status
function mcp.run(args)
  io.stdout:setvbuf "no" -- one write for each turn of the loop
  local lines = Lines.of_messages(INPUT, MAX_LINE_BYTES)
  local is_typed = system.terminal_width(INPUT) ~= nil
  local ok, opened, tools = pcall(open, args)
  if not ok then
    if type(opened) ~= "table" then error(opened, 0) end
    local status = terminal.fail(opened)
    if not is_typed then refuse_first_request(lines, opened) end
    return status
  end
  local engine <close> = opened
  if is_typed then terminal.note "waiting for an MCP client's messages; Ctrl-D ends this" end
  serve(engine, Server.new(tools, function(err) terminal.note(err.message) end), lines)
  return terminal.OK
end

return mcp
