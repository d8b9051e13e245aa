---A folder of Markdown notes, searched by its text and explored by its links.

local core = require "websearch.core"
local dot = require "websearch.notes.dot"
local errors = require "websearch.errors"
local explore = require "websearch.notes.explore"
local files = require "websearch.files"
local results = require "websearch.notes.results"
local schema = require "websearch.schema"

local LOCK_POLL_SECONDS = 0.005
local SEARCH_ATTEMPTS = 3
local DEFAULT_MAX_RESULTS = 5
local DEFAULT_LIMIT = 20
local NOTES_PER_TURN = 100
---The ticket that every finished update meets.
local ANY_UPDATE = 0

local MISSING_CORE = "searching notes needs SQLite and libyaml: install libsqlite3-dev and "
  .. "libyaml-dev, then build websearch again"
local STILL_INDEXING = "still indexing the notes (%d of %d read): search again to go on from here, "
  .. "or run `websearch notes index`"

---@class websearch.notes.Settings
---@field path string the folder
---@field cache_dir? string where the index goes; default: websearch in the XDG cache folder
---@field watch? boolean false: scan the folder at every call
---@field history? boolean true: record what searches return, and favour those notes
---@field ignore? string|string[] what to leave out, as lines of a .gitignore
---@field progress? fun(done: integer, total: integer) called while files are being indexed
---@field getenv? websearch.Getenv in place of os.getenv
---@field wait? fun(seconds?: number) called between slices of work; without it, calls block

---@class websearch.Notes
---@field root string the folder's real path
---@field index_path string
---@field private given_root? string the folder as it was named, if by an absolute path
---@field private handle any
---@field private is_prepared? boolean `prepare` has done the next call's update
---@field private settings { progress?: function, wait?: function }
local Notes = {}
Notes.__index = Notes

---@return nil
---@return websearch.Error
local function fail(err)
  return nil, errors.new(err.kind, err.message)
end

---Gives the host a turn. False if the notes were closed meanwhile.
---@private
function Notes:pause(seconds)
  if self.settings.wait then
    self.settings.wait(seconds)
  elseif seconds then
    core.system.poll(seconds)
  end
  return self.handle ~= nil
end

---Brings the index up to date with the folder as it is now.
---@private
---@param kind "changes"|"thorough"|"rebuild"
---@param deadline? number
---@return true?
---@return websearch.Error?
function Notes:update(kind, deadline)
  local is_prepared = self.is_prepared and kind == "changes"
  self.is_prepared = nil
  local ticket = is_prepared and ANY_UPDATE or self.handle and self.handle:request(kind)
  local progress, shown = self.settings.progress, nil
  while self.handle do
    local state, done, total = self.handle:step(ticket)
    if not state then return fail(done) end
    -- An update that takes one slice is over before anyone could read of it.
    if progress and total > 0 and done ~= shown and (shown or state ~= "done") then
      shown = done
      progress(done, total)
    end
    if state == "done" and self.handle then
      self.root, self.index_path = self.handle:paths()
      return true
    end
    if deadline and total > 0 and core.system.now() >= deadline then
      return fail { kind = "timeout", message = STILL_INDEXING:format(done, total) }
    end
    self:pause(state == "locked" and LOCK_POLL_SECONDS or nil)
  end
  return fail { kind = "cancelled", message = "the notes are closed" }
end

---The note that a caller's name, id, path or file URL means.
---@private
function Notes:find(graph, name)
  if type(name) ~= "string" then
    error("a note's name must be a string, not " .. type(name), 0)
  end
  local target = name:match "^%[%[(.*)%]%]$" or name
  if target:find "^file://" then target = core.unescape(target:match "^file://([^#]*)") end
  for _, folder in ipairs { self.root, self.given_root } do
    if target:sub(1, #folder + 1) == folder .. "/" then
      target = target:sub(#folder + 1)
      break
    end
  end
  local note, ambiguous = graph:find(target)
  if note then return note end
  local message = ambiguous and "several notes are called %s: give the folder too"
    or "no note is called %s"
  return errors.config(message, name)
end

---Answers a question from the current graph, with the notes that `names` mean.
---@private
---@return any
---@return websearch.Error?
function Notes:ask(question, options, ...)
  local updated, err = self:update "changes"
  if not updated then return nil, err end
  local graph <close> = self.handle:graph()
  local notes = {}
  for i = 1, select("#", ...) do
    notes[i], err = self:find(graph, (select(i, ...)))
    if err then return nil, err end
  end
  ---@type table<string, any>
  local checked = {
    -- For loops over every note.
    pace = function(note)
      if note % NOTES_PER_TURN == 0 then self:pause() end
    end,
  }
  for _, name in ipairs { "limit", "depth" } do
    local value = options and options[name]
    checked[name] = value and math.tointeger(value)
    if value and not (checked[name] and checked[name] >= 1) then
      return errors.config("%s must be a whole number of at least 1", name)
    end
  end
  -- Short of the largest C int, so that one more can be asked for.
  checked.limit = math.min(checked.limit or DEFAULT_LIMIT, 1 << 30)
  return question(graph, checked, table.unpack(notes))
end

---@class websearch.notes.Report
---@field notes integer
---@field indexed integer files that were new or changed
---@field skipped integer files that were as the index had them
---@field pruned integer notes whose file is gone
---@field errors integer the length of `problems`
---@field problems { path: string, message: string }[]
---@field text_seconds number
---@field graph_seconds number

---Updates the index now, and says what that did. Every other call updates it too.
---@param options? { rebuild?: boolean }
---@return websearch.notes.Report?
---@return websearch.Error?
function Notes:index(options)
  local updated, err = self:update(options and options.rebuild and "rebuild" or "thorough")
  if not updated then return nil, err end
  local graph <close> = self.handle:graph()
  local report = self.handle:report()
  report.notes = graph:size()
  report.problems, report.errors = graph:problems(math.maxinteger)
  return report
end

---Takes up what has changed, however long that takes.
---@return true?
---@return websearch.Error?
function Notes:refresh()
  return self:update "changes"
end

---Does the next call's update now, with no deadline, and that call then does none. So it is only
---for a caller that already has its question, and asks it at once.
---@return true?
---@return websearch.Error?
function Notes:prepare()
  self.is_prepared = nil
  local updated, err = self:update "changes"
  self.is_prepared = updated
  return updated, err
end

---One try at a search. Gives nothing at all when the index has to be mended first.
---@private
function Notes:try_search(query, request)
  local updated, err = self:update("changes", request.deadline)
  if not updated then return nil, err end
  local graph <close> = self.handle:graph()
  local search <close>, refusal = self.handle:search(query, request)
  if not search then return fail(refusal) end
  local state = search:step()
  while state == "more" and self:pause() do
    state = search:step()
  end
  return state == "done" and results.present(graph, search, request.trace) or nil
end

---@class websearch.notes.SearchOptions
---@field max_results? integer 5; at most 50
---@field date_from? string YYYY-MM-DD
---@field date_to? string YYYY-MM-DD
---@field include_full_content? boolean
---@field trace? boolean
---@field now? number Unix time
---@field timeout_seconds? number how long it may spend on indexing first

---@param query string
---@param options? websearch.notes.SearchOptions
---@return { results: table[], warnings: string[], suggestions?: string[], trace?: table[] }?
---@return websearch.Error?
function Notes:search(query, options)
  options = options or {}
  local wanted = math.max(1, math.min(options.max_results or DEFAULT_MAX_RESULTS, math.maxinteger))
  if not math.tointeger(wanted) then return errors.config "max_results must be a whole number" end
  local request = {
    max_results = wanted,
    now = math.floor(options.now or os.time()),
    date_from = options.date_from,
    date_to = options.date_to,
    include_full_content = options.include_full_content,
    trace = options.trace,
    deadline = options.timeout_seconds and core.system.now() + options.timeout_seconds,
  }
  for _ = 1, SEARCH_ATTEMPTS do
    local response, err = self:try_search(query, request)
    if response or err then return response, err end
  end
  return fail { kind = "other", message = "cannot use the index " .. self.index_path }
end

---@alias websearch.notes.Limits { limit?: integer, depth?: integer }

---Counts of notes, categories, relations and communities.
---@return table?
---@return websearch.Error?
function Notes:schema()
  return self:ask(explore.schema)
end

---The notes within `depth` edges (1), nearest first.
---@param name string
---@param options? websearch.notes.Limits
---@return table?
---@return websearch.Error?
function Notes:neighbors(name, options)
  return self:ask(explore.neighbors, options, name)
end

---A shortest path, of at most `depth` hops if that is set.
---@param from string
---@param to string
---@param options? websearch.notes.Limits
---@return table?
---@return websearch.Error?
function Notes:path(from, to, options)
  return self:ask(explore.path, options, from, to)
end

---The notes most related to one, each with the signals behind its score.
---@param name string
---@param options? websearch.notes.Limits
---@return table?
---@return websearch.Error?
function Notes:related(name, options)
  return self:ask(explore.related, options, name)
end

---The community that a note belongs to.
---@param name string
---@param options? websearch.notes.Limits
---@return table?
---@return websearch.Error?
function Notes:community(name, options)
  return self:ask(explore.community, options, name)
end

---Isolated notes, sparse communities, bridges and surprising edges.
---@param options? websearch.notes.Limits
---@return table?
---@return websearch.Error?
function Notes:insights(options)
  return self:ask(explore.insights, options)
end

---The whole graph as Graphviz DOT, coloured by community.
---@return string?
---@return websearch.Error?
function Notes:graph()
  return self:ask(dot.render)
end

---Safe to repeat. Calls under way fail as cancelled.
function Notes:close()
  if self.handle then
    self.handle:close()
    self.handle = nil
  end
end
Notes.__close = Notes.close

local function is_path(value)
  return type(value) == "string" and value ~= "" and not value:find("\0", 1, true)
end

local notes = {}

---Opens a folder. This is cheap: the first call that needs the index makes or updates it.
---@param settings websearch.notes.Settings
---@return websearch.Notes?
---@return websearch.Error?
function notes.open(settings)
  local native, load_error = errors.require_optional("websearch.notes.core", MISSING_CORE)
  if load_error then return nil, load_error end
  if not is_path(settings.path) then
    return errors.config "path must name the folder of notes"
  end
  local getenv = settings.getenv or os.getenv
  local cache_dir = settings.cache_dir or files.xdg_folder(getenv, "cache")
  if not cache_dir or not is_path(cache_dir) then
    return errors.config "the notes' index needs a folder: set cache_dir, XDG_CACHE_HOME or HOME"
  end
  local path = files.locate(settings.path, getenv)
  local ignore = schema.read(settings.ignore or {}, { type = "strings" }, "ignore")
  if not ignore then return errors.config "ignore must be a list of strings" end
  local handle, err = native.open(path, files.locate(cache_dir, getenv),
    table.concat(ignore, "\n"), settings.watch ~= false, settings.history)
  if not handle then return fail(err) end
  local root, index_path = handle:paths()
  local opened = {
    root = root,
    given_root = path:match "^(/.-)/*$",
    index_path = index_path,
    handle = handle,
    settings = { progress = settings.progress, wait = settings.wait },
  }
  return (setmetatable(opened, Notes))
end

return notes
