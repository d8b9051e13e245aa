---The URLs that the web has shown to a model that can also read private notes. It may fetch only
---these, since a URL of its own making could carry a note's text to any server.

local core = require "websearch.core"

---@class websearch.ShownUrls
---@field private notes table<string, boolean> the providers that are notes
---@field private recent table<string, string> URLs, by their text and by their identity
---@field private older table<string, string>
---@field private count integer in `recent`
local ShownUrls = {}
ShownUrls.__index = ShownUrls

local GENERATION_SIZE = 20000

-- Tools are made anew for each request to a model, so the record belongs to the engine.
local by_engine = setmetatable({}, { __mode = "k" })

---@param engine websearch.Engine
---@return websearch.ShownUrls|false shown false for an engine without notes
function ShownUrls.of(engine)
  if by_engine[engine] == nil then
    local notes = {}
    for _, provider in ipairs(engine:notes_providers()) do notes[provider.name] = true end
    by_engine[engine] = next(notes) ~= nil
      and setmetatable({ notes = notes, recent = {}, older = {}, count = 0 }, ShownUrls)
  end
  return by_engine[engine]
end

---The record that limits what this tool reads, if one does.
---@param tool websearch.Tool
---@return websearch.ShownUrls|false
function ShownUrls.limiting(tool)
  if tool.policy.fetch_any_url or tool.policy.options.has_allowlist then return false end
  return ShownUrls.of(tool.engine)
end

local function comparable(text)
  return (core.unescape(text):lower():gsub("%+", " "))
end

-- A provider may answer with the URL that it was asked about, or with a link to its own search.
local function is_echo(url, queries)
  local address = comparable(url):gsub("^https?://", ""):gsub("^www%.", ""):gsub("/$", "")
  local parameters = address:match "[?#](.*)" or ""
  for _, query in ipairs(queries) do
    if query:find(address, 1, true) or parameters:find(query, 1, true) then return true end
  end
  return false
end

---Whether a provider could take a word of the query for a URL that carries text, in a path or in a
---subdomain, and answer with it.
---@param query string
---@return boolean
function ShownUrls.may_be_echoed(query)
  for word in comparable(query):gmatch "%S+" do
    local rest = word:gsub("^www%.", ""):match "%.(.*)"
    if word:find "://" or rest and rest:find "[./?#]%P" then return true end
  end
  return false
end

local function all_comparable(asked)
  local queries = {}
  for i, query in ipairs(asked) do queries[i] = comparable(query) end
  return queries
end

---The hits that the web has shown by itself: no notes, and no echoes of the model's queries.
---@param hits websearch.Result[]
---@param asked string[]
---@return websearch.Result[]
function ShownUrls:readable(hits, asked)
  local queries, found = all_comparable(asked), {}
  for _, hit in ipairs(hits) do
    if not self.notes[hit.provider] and not is_echo(hit.url, queries) then
      found[#found + 1] = hit
    end
  end
  return found
end

---@private
function ShownUrls:add(text, queries)
  local url = core.parse_url(text)
  if not url or url.scheme == "file" or queries[1] and is_echo(text, queries) then return end
  if self.count == GENERATION_SIZE then self.older, self.recent, self.count = self.recent, {}, 0 end
  self.recent[url.text], self.recent[core.url_identity(text)] = url.text, url.text
  self.count = self.count + 1
end

-- Where a URL ends in Markdown: at a closing bracket that it did not open.
local function url_length(text, start)
  local depth, at = 0, start
  while true do
    at = text:find('[%s<>"`()%[%]]', at + 1) or #text + 1
    local sign = text:sub(at, at)
    depth = depth + ((sign == "(" or sign == "[") and 1 or -1)
    if depth < 0 or not sign:find "[()%[%]]" then return at - start end
  end
end

-- A plain search for "://" is many times quicker than a pattern tried at each byte.
local function url_start(text, from)
  while true do
    local mark = text:find("://", from, true)
    if not mark then return nil end
    local scheme = text:sub(math.max(mark - #"https", from), mark - 1):match "https?$"
    if scheme then return mark - #scheme end
    from = mark + 1
  end
end

---@private
function ShownUrls:add_from_text(text, queries)
  local start = url_start(text, 1)
  while start do
    local after = start + url_length(text, start)
    local url = text:sub(start, after - 1):gsub("\\(%p)", "%1")
    self:add(url, queries)
    -- It may end a sentence.
    if url:find("^[.,;:!?'*]", -1) then self:add(url:match "^.*[^.,;:!?'*]", queries) end
    start = url_start(text, after)
  end
end

---Records the hits' URLs and the links in their texts. Those of notes do not count: a model that
---can write a note could have put them there.
---@param hits websearch.Result[]
---@param asked string[] the model's queries
function ShownUrls:add_hits(hits, asked)
  local queries = all_comparable(asked)
  for _, hit in ipairs(hits) do
    if not self.notes[hit.provider] then
      self:add(hit.url, queries)
      local excerpts = table.concat(hit.excerpts or {}, "\n")
      for _, text in ipairs { hit.snippet or "", excerpts, hit.full_content or "" } do
        self:add_from_text(text, queries)
      end
    end
  end
end

---@param page websearch.Page
function ShownUrls:add_page(page)
  self:add(page.url, {})
  self:add_from_text(page.markdown, {})
end

---The shown URL of the same page. Fetch that one: what the model has added to it, such as a
---fragment or a tracking parameter, could be a note's text.
---@param text string
---@return string?
function ShownUrls:find(text)
  local url = core.parse_url(text)
  for _, key in ipairs(url and { url.text, core.url_identity(text) } or {}) do
    local shown = self.recent[key] or self.older[key]
    if shown then return shown end
  end
end

return ShownUrls
