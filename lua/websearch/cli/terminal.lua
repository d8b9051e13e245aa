---Writing for people: colour, links, wrapping, progress, and the exit status.

local core = require "websearch.core"
local errors = require "websearch.errors"
local output = require "websearch.cli.output"

local terminal = { OK = 0, FAILED = 1, BAD_USAGE = 2 }

-- Each style's codes for on and off. A mark can stand inside bold text.
local STYLES = {
  bold = { 1, 22 }, dim = { 2, 22 },
  red = { 31, 39 }, green = { 32, 39 }, yellow = { 33, 39 }, cyan = { 36, 39 },
}
local MARK_ON, MARK_OFF = "\27[35m", "\27[39m"
local WIDEST = 100

---Progress and hints are shown only if it is.
terminal.is_stderr_terminal = core.system.terminal_width(output.STDERR) ~= nil

local is_stdout_terminal = core.system.terminal_width(output.STDOUT) ~= nil
local has_colour =
  is_stdout_terminal and (os.getenv "NO_COLOR" or "") == "" and os.getenv "TERM" ~= "dumb"
-- Terminals that have no links ignore their escapes, but Linux's own console may show them.
local has_links = has_colour and os.getenv "TERM" ~= "linux"
local shows_progress, has_json_failures = false, false

-- Piped output needs none of it.
local function layout()
  return (require "websearch.cli.layout")
end

---The columns that a line may fill. The window may be resized at any time.
---@param descriptor integer? by default standard output
---@return integer? room nil unless it is a terminal
function terminal.room(descriptor)
  if not (descriptor or is_stdout_terminal) then return nil end
  local columns = core.system.terminal_width(descriptor or output.STDOUT)
  return columns and math.min(columns, WIDEST)
end

---@param style "bold"|"dim"|"red"|"green"|"yellow"|"cyan"
---@param text string
---@return string coloured only when standard output is a terminal
function terminal.paint(style, text)
  if not has_colour or text == "" then return text end
  return ("\27[%dm%s\27[%dm"):format(STYLES[style][1], text, STYLES[style][2])
end

---@param text string without escape sequences
---@param query string?
---@return string with the query's words coloured, as by `paint`
function terminal.mark(text, query)
  if not (has_colour and query) then return text end
  local words = (" " .. query):gsub("%s%-%S+", ""):gsub("%s[Ss][Ii][Tt][Ee]:%S+", "")
  return require("websearch.cli.core").mark(text, words, MARK_ON, MARK_OFF)
end

---@param url string
---@param label string? by default the URL
---@return string text coloured, and a link where the terminal has them
function terminal.link(url, label)
  label = terminal.paint("cyan", label or url)
  return has_links and layout().link(url, label) or label
end

---Rewrites one line of standard error, if that is a terminal; nil clears it.
---@param text string?
function terminal.progress(text)
  if not terminal.is_stderr_terminal or not (text or shows_progress) then return end
  output.write_or_drop(output.STDERR, "\r\27[K" .. (text or ""))
  shows_progress = text ~= nil
end

---@param done integer
---@param total integer
function terminal.show_indexing(done, total)
  terminal.progress(done < total and ("indexing notes: %d of %d"):format(done, total) or nil)
end

---Writes to standard output, and raises an error value when that fails.
---@param ... string
function terminal.write(...)
  if is_stdout_terminal then terminal.progress(nil) end
  output.write(output.STDOUT, select("#", ...) == 1 and ... or table.concat { ... })
end

---Writes to standard error as it is.
---@param text string
function terminal.write_error(text)
  terminal.progress(nil)
  output.write(output.STDERR, text)
end

local function note_line(text)
  local room, line = terminal.room(output.STDERR), "websearch: " .. core.plain_line(text)
  return (room and layout().paragraph(line, room, "", "  ") or line) .. "\n"
end

---One line on standard error, which a terminal gets wrapped.
---@param text string
function terminal.note(text)
  terminal.write_error(note_line(text))
end

function terminal.suggest_search()
  terminal.note "to search for these words, put 'search' before them"
end

---A note that is dropped if standard error is full, since an MCP client may never read it.
---@param text string
function terminal.note_or_drop(text)
  terminal.progress(nil)
  output.write_or_drop(output.STDERR, note_line(text))
end

---From now on a failure also goes to standard output, as `{"error":…}`.
function terminal.use_json_failures()
  has_json_failures = true
end

---@param err { kind: string, message: string }
function terminal.write_json_failure(err)
  if not has_json_failures then return end
  local fields = getmetatable(err) and err or errors.new(err.kind, err.message)
  -- The failure may be that the output cannot be written.
  pcall(terminal.write, core.json.encode { error = fields }, "\n")
end

---@param err { kind: string, message: string, is_broken_pipe: boolean? }?
---@return integer status
function terminal.fail(err)
  assert(err)
  if err.is_broken_pipe then core.system.raise_sigpipe() end
  terminal.write_json_failure(err)
  terminal.note(err.message)
  return err.kind == "config" and terminal.BAD_USAGE or terminal.FAILED
end

---@param text string valid UTF-8
---@param characters integer on a terminal, columns; the cut is then between words
---@return string
function terminal.shorten(text, characters)
  if is_stdout_terminal then return layout().shorten(text, characters) end
  local cut = utf8.offset(text, characters + 1)
  return cut and cut <= #text and text:sub(1, cut - 1) .. "…" or text
end

---One line of text, which a terminal gets broken between words.
---@param text string
---@param lead string before the first line
---@param indent string? before the others; by default as wide as `lead`
---@return string
function terminal.wrap(text, lead, indent)
  local room = terminal.room()
  return room and layout().paragraph(text, room, lead, indent) or lead .. text
end

---Markdown, whose prose a terminal gets wrapped.
---@param markdown string
---@param margin string before each line that is not empty
---@return string
function terminal.document(markdown, margin)
  local room = terminal.room()
  if room then return layout().document(markdown, room, margin) end
  return margin == "" and markdown or margin .. markdown:gsub("\n([^\n])", "\n" .. margin .. "%1")
end

---Rows of plain text as aligned columns.
---@param rows string[][]
---@return string[] texts one for each row
function terminal.columns(rows)
  return layout().columns(rows, terminal.room())
end

return terminal
