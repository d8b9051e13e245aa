---websearch search -i: a prompt for paging through results, and opening and reading them.

local Lines = require "websearch.cli.lines"
local browser = require "websearch.cli.browser"
local core = require "websearch.core"
local files = require "websearch.files"
local output = require "websearch.cli.output"
local schema = require "websearch.schema"
local show = require "websearch.cli.show"
local terminal = require "websearch.cli.terminal"

local interactive = {}

interactive.KEYS = {
  { "n, p", "Show the next or the previous page." },
  { "l", "List this page again." },
  { "NUMBER, o NUMBER", "Open that result in the browser. Several numbers open several." },
  { "r NUMBER", "Read that result here, one screen at a time. Enter shows the next." },
  { "WORDS", "Search for these. Put / before words that look like one of the keys." },
  { "q, Ctrl-D", "Quit." },
}

local INPUT = 0
local MAX_LINE_BYTES = 16 * 1024

---@class websearch.Session
---@field engine websearch.Engine
---@field options table
---@field view websearch.View
---@field pages table<integer, websearch.Response> of this query, kept so that going back is free
---@field number integer of the page that is shown
---@field unread string[] the screens that are left of the result being read
local Session = {}
Session.__index = Session

-- A failure leaves the earlier query and its pages in place.
function Session:show(query, pages, number)
  local response, err = pages[number], nil
  if not response then
    terminal.progress "searching…"
    response, err = self.engine:search(query, schema.merge(self.options, { page = number }))
  end
  if not response then return terminal.note(assert(err).message) end
  pages[number] = response
  self.view.query, self.pages, self.number, self.unread = query, pages, number, {}
  show.write_response(response, self.view)
end

function Session:turn(step)
  local response = self.pages[self.number]
  if not response then return terminal.note "type some words to search for first" end
  if step > 0 and not response.next_page then return terminal.note "this is the last page" end
  if self.number + step < 1 then return terminal.note "this is the first page" end
  self:show(self.view.query, self.pages, self.number + step)
end

function Session:result(digits)
  local response = self.pages[self.number]
  if not response then return terminal.note "type some words to search for first" end
  local result, problem = show.numbered(response, assert(tonumber(digits)))
  return result or terminal.note(assert(problem))
end

function Session:open(numbers)
  for digits in numbers:gmatch "%d+" do
    local result = self:result(digits)
    if not result then return end
    local _, err = browser.open(result.url)
    if err then return terminal.note(err.message) end
  end
end

-- Only a provider that runs in this process, such as the notes, can give a file's URL.
local function read_file(url)
  local text, problem = files.read_text(core.unescape(assert(core.parse_url(url)).path))
  if not text then return nil, { message = "cannot read " .. problem } end
  local function clean_line(indent, line) return indent .. core.plain_line(line) end
  return { title = "", markdown = text:gsub("([ \t]*)([^\n]*)", clean_line) }
end

function Session:load(result)
  if result.full_content then return { title = result.title, markdown = result.full_content } end
  if result.url:find "^file:" then return read_file(result.url) end
  terminal.progress "reading…"
  local options = { timeout_seconds = self.options.timeout_seconds }
  local page, err = self.engine:fetch(result.url, options)
  if page then show.warnings(page) end
  return page, err
end

-- Two rows are left for the prompt. A line that the terminal must fold takes several.
local function screens_of(text)
  local columns, rows = core.system.terminal_width(output.STDOUT)
  if not columns then return { text } end
  local width = require("websearch.cli.core").width
  local screens, start, used = {}, 1, 0
  for position, line in text:gmatch "()([^\n]*)\n" do
    local height = math.max(1, math.ceil(width(line) / columns))
    if used > 0 and used + height > rows - 2 then
      screens[#screens + 1], start, used = text:sub(start, position - 1), position, 0
    end
    used = used + height
  end
  screens[#screens + 1] = text:sub(start)
  return screens
end

-- On many pages, the links' URLs would be half of the text.
local function without_link_targets(markdown)
  return (markdown:gsub("!?%[([^][\n]*)%]%(https?://[^%s()]*%)", "%1"))
end

function Session:read(digits)
  local result = self:result(digits)
  if not result then return end
  local page, err = self:load(result)
  if not page then return terminal.note(assert(err).message) end
  local shown = { title = page.title, markdown = without_link_targets(page.markdown) }
  self.unread = screens_of(show.page(shown, self.view.query) .. "\n")
  self:show_next_screen()
end

function Session:show_next_screen()
  if self.unread[1] then terminal.write(table.remove(self.unread, 1)) end
end

local STEPS = { n = 1, next = 1, p = -1, previous = -1, l = 0 }
local HELP_WORDS = { ["?"] = true, h = true, help = true }
local QUIT_WORDS = { q = true, quit = true, exit = true }

function Session:run_line(line)
  local key = line:lower()
  local opened = key:match "^o? ?(%d[%d ]*)$" or key:match "^open (%d[%d ]*)$"
  local read = key:match "^r ?(%d+)$" or key:match "^read (%d+)$"
  if key == "" then
    self:show_next_screen()
  elseif STEPS[key] then
    self:turn(STEPS[key])
  elseif opened then
    self:open(opened)
  elseif read then
    self:read(read)
  elseif HELP_WORDS[key] or key == "o" or key == "r" then
    terminal.write_error(table.concat(terminal.columns(interactive.KEYS), "\n") .. "\n")
  else
    self:show(line:gsub("^/ ?", ""), {}, 1)
  end
end

function Session:prompt()
  if self.unread[1] then return "Enter for more, l for the list> " end
  if not self.pages[self.number] then return "search (? for help)> " end
  return ("\npage %d (n, p, o NUMBER, r NUMBER, ? for help)> "):format(self.number)
end

---@param engine websearch.Engine
---@param options table
---@param view websearch.View its query may be empty
---@return integer status
function interactive.run(engine, options, view)
  local is_ready, err = engine:prepare("search", options)
  if not is_ready then return terminal.fail(err) end
  local session = { engine = engine, options = options, view = view, pages = {}, unread = {} }
  setmetatable(session, Session)
  if view.query ~= "" then session:show(view.query, {}, math.max(options.page or 1, 1)) end
  local lines = Lines.new(engine:scheduler(), INPUT, MAX_LINE_BYTES, true)
  while true do
    terminal.write_error(session:prompt())
    local line = lines:read()
    if line == nil then terminal.write_error "\n" end
    line = line and core.plain_line(line)
    if line == nil or line and QUIT_WORDS[line:lower()] then return terminal.OK end
    if line then session:run_line(line) else terminal.note "that line is too long" end
  end
end

return interactive
