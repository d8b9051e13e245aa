---websearch batch

local Lines = require "websearch.cli.lines"
local core = require "websearch.core"
local engines = require "websearch.cli.engines"
local errors = require "websearch.errors"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local signals = require "websearch.cli.signals"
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
  if file then return file end
  local is_word = not path:find "[./]"
  error { kind = "config", message = "cannot read " .. problem, may_be_query = is_word }
end

local function add_query(batch, line)
  if not line then
    batch:add(nil, errors.new("config", ("a line is over %d bytes"):format(MAX_LINE_BYTES)))
  elseif not utf8.len(line) then
    batch:add(line, errors.new("config", "a line is not UTF-8; save the file as UTF-8"))
  elseif core.plain_line(line) ~= "" then
    batch:add(core.trim(line))
  end
end

local function write_finished(batch, counts)
  local texts = {}
  for outcome, query in batch.take, batch do
    -- Only a signal cancels a query, and such a query gets no line.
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

-- No query is added while the output waits for its reader, who may not want any more.
local function run_queries(scheduler, batch, lines, counts)
  local is_writing, is_input_ended = false, false
  local function wants_query() return batch:has_room() and not is_writing end
  local function has_work() return batch:has_outcome() or is_input_ended and batch:done() end
  scheduler:spawn(function()
    for line in lines.read, lines do
      scheduler:await(batch, wants_query)
      add_query(batch, line)
    end
    is_input_ended = true
    scheduler:notify(batch)
  end)
  while scheduler:await(batch, has_work) and batch:has_outcome() do
    is_writing = true
    write_finished(batch, counts)
    is_writing = false
    scheduler:notify(batch)
  end
end

---@param args table
---@return integer status
function command.run(args)
  local is_named = args.file and args.file ~= "-"
  local file <close> = is_named and open(args.file)
  local engine <close> = engines.open(args)
  local options = flags.options("search", args)
  for _, notes in ipairs(engines.searched_notes(engine, options)) do notes:refresh() end
  local batch, err = engine:batch(options)
  if not batch then return terminal.fail(err) end

  if not file and core.system.terminal_width(0) then
    terminal.note "type one query a line; Ctrl-D ends this"
  end
  local counts, scheduler = { done = 0, failed = 0 }, engine:scheduler()
  signals.before_dying(function()
    write_finished(batch, counts)
    terminal.write "" -- the rest of a line that the signal interrupted
    terminal.note(("interrupted; kept %d finished"):format(counts.done))
  end)
  local lines = Lines.new(scheduler, core.system.descriptor(file or io.stdin), MAX_LINE_BYTES)
  run_queries(scheduler, batch, lines, counts)
  terminal.progress(nil)
  if counts.failed == 0 then return terminal.OK end
  terminal.note(("%d of %d failed"):format(counts.failed, counts.done))
  return terminal.FAILED
end

return command
