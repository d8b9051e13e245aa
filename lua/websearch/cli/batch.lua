---websearch batch

local Lines = require "websearch.cli.lines"
local core = require "websearch.core"
local errors = require "websearch.errors"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local terminal = require "websearch.cli.terminal"

local command = {}

local MAX_LINE_BYTES = 16 * 1024

local as_line = json.ordered { "query", "response", "error" }

---@param parser table
function command.define(parser)
  parser:argument("file", "One query a line (default: standard input)."):args("?"):argname "FILE"
  flags.add_search(parser)
end

local function open(path)
  local file, problem = io.open(path, "rb")
  return file or error(errors.new("config", "cannot read " .. problem))
end

local function add_queries(batch, lines)
  while batch:has_room() and lines:has_line() do
    local line = lines:take()
    if not line then
      batch:add_failure(errors.new("config", ("a line is over %d bytes"):format(MAX_LINE_BYTES)))
    elseif not utf8.len(line) then
      batch:add_failure(errors.new("config", "a line is not UTF-8; save the file as UTF-8"), line)
    elseif core.plain_line(line) ~= "" then
      batch:add(core.trim(line))
    end
  end
end

local function write_finished(batch, counts)
  local texts = {}
  for outcome, query in batch.take, batch do
    -- Only Ctrl-C cancels, and what it cut short is not an outcome.
    if outcome.response or outcome.error.kind ~= "cancelled" then
      local response = outcome.response and json.response(outcome.response)
      texts[#texts + 1] =
        json.encode(as_line { query = query, response = response, error = outcome.error })
      counts.done, counts.failed = counts.done + 1, counts.failed + (response and 0 or 1)
    end
  end
  if not texts[1] then return end
  terminal.write(table.concat(texts, "\n"), "\n")
  terminal.progress(("%d done, %d failed"):format(counts.done, counts.failed))
end

-- Returns false when it was interrupted.
local function pump(engine, batch, lines, counts)
  local interrupts = assert(core.system.catch_interrupts())
  while true do
    add_queries(batch, lines)
    engine:step()
    add_queries(batch, lines)
    write_finished(batch, counts)
    if lines.is_ended and not lines:has_line() and batch:done() then return true end
    local wants_input = batch:has_room() and not lines.is_ended
    local is_interrupted, has_input =
      engine.scheduler:sleep(interrupts, wants_input and lines.descriptor or -1)
    if is_interrupted then return false end
    if has_input then lines:fill() end
  end
end

---@param args table
---@return integer status
function command.run(args)
  local is_named = args.file and args.file ~= "-"
  local file <close> = is_named and open(args.file)
  local engine <close> = flags.engine(args)
  local options = flags.options("search", args)
  for _, notes in ipairs(flags.searched_notes(engine, options)) do notes:refresh() end
  local batch, err = engine:batch(options)
  if not batch then return terminal.fail(err) end

  if not file and core.system.terminal_width(0) then
    terminal.note "type one query a line; Ctrl-D ends this"
  end
  local counts = { done = 0, failed = 0 }
  local lines = Lines.new(core.system.descriptor(file or io.stdin), MAX_LINE_BYTES, "\r\n")
  if not pump(engine, batch, lines, counts) then
    batch:cancel()
    engine:step()
    write_finished(batch, counts)
    terminal.note(("interrupted; kept %d finished"):format(counts.done))
    return terminal.INTERRUPTED
  end
  terminal.progress(nil)
  if counts.failed == 0 then return terminal.OK end
  terminal.note(("%d of %d failed"):format(counts.failed, counts.done))
  return terminal.FAILED
end

return command
