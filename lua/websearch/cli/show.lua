---Responses as people read them.

local core = require "websearch.core"
local terminal = require "websearch.cli.terminal"

local paint, wrap = terminal.paint, terminal.wrap

local show = {}

local SNIPPET_CHARACTERS = 320
local MARGIN = "    "

---@class websearch.View how a response is shown
---@field query string
---@field shows_excerpts boolean?
---@field is_numbered_through boolean? the numbers of the news go on from those of the results

local function clock(seconds)
  if seconds < 3600 then return ("%d:%02d"):format(seconds // 60, seconds % 60) end
  return ("%d:%02d:%02d"):format(seconds // 3600, seconds // 60 % 60, seconds % 60)
end

local function facts_of(result)
  local facts = { result.published_at and result.published_at:sub(1, #"YYYY-MM-DD") }
  facts[#facts + 1] = result.author
  facts[#facts + 1] = result.duration_seconds and clock(result.duration_seconds)
  facts[#facts + 1] = result.width and result.height and result.width .. "×" .. result.height
  return facts
end

-- A URL is never broken, so that it can be copied. The facts follow it where they fit.
local function url_line(url, before, facts)
  local room = terminal.room()
  local label = room and require("websearch.cli.layout").url(url, room - #MARGIN - #before)
  local line = MARGIN .. paint("dim", before) .. terminal.link(url, label)
  if facts == "" then return line end
  local whole = line .. "  " .. paint("dim", facts)
  if not room or require("websearch.cli.core").width(whole) <= room then return whole end
  return line .. "\n" .. wrap(paint("dim", facts), MARGIN)
end

local function add_result(lines, number, result, view, names_provider)
  local function marked(text) return terminal.mark(text, view.query) end
  local function add_document(markdown)
    lines[#lines + 1] = "\n" .. terminal.document(marked(markdown), MARGIN)
  end
  local facts = facts_of(result)
  facts[#facts + 1] = names_provider and result.provider or nil
  local title = result.title ~= "" and marked(result.title) or result.url
  lines[#lines + 1] = wrap(paint("bold", title), ("%2d. "):format(number))
  lines[#lines + 1] = url_line(result.url, "", table.concat(facts, ", "))
  if result.image_url then lines[#lines + 1] = url_line(result.image_url, "image: ", "") end
  if result.snippet ~= "" then
    lines[#lines + 1] = wrap(marked(terminal.shorten(result.snippet, SNIPPET_CHARACTERS)), MARGIN)
  end
  if view.shows_excerpts and result.excerpts then
    add_document(table.concat(result.excerpts, "\n\n[…]\n\n"))
  end
  if result.full_content then add_document(result.full_content) end
  lines[#lines + 1] = ""
end

local function response_text(response, view)
  local lines, is_merged = {}, #response.metadata > 1
  for i, answer in ipairs(response.answers or {}) do
    lines[i] = wrap(terminal.mark(answer, view.query), "") .. "\n"
  end
  for i, result in ipairs(response.results) do add_result(lines, i, result, view, is_merged) end
  if response.news[1] then lines[#lines + 1] = paint("bold", "News") .. "\n" end
  local before = view.is_numbered_through and #response.results or 0
  for i, result in ipairs(response.news) do
    add_result(lines, before + i, result, view, is_merged)
  end
  if response.suggestions then
    lines[#lines + 1] = wrap(table.concat(response.suggestions, "; "), "Suggestions: ") .. "\n"
  end
  return table.concat(lines, "\n")
end

---Writes the results, after their warnings and their trace.
---@param response websearch.Response
---@param view websearch.View
function show.write_response(response, view)
  show.warnings(response)
  if response.trace then terminal.write_error(show.trace(response.trace)) end
  if not response.results[1] and not response.news[1] then terminal.note "no results" end
  terminal.write(response_text(response, view))
end

---@param response websearch.Response
---@param number number as shown, with the news after the results
---@return websearch.Result? result
---@return string? problem
function show.numbered(response, number)
  local result = response.results[number] or response.news[number - #response.results]
  if result then return result end
  local count = #response.results + #response.news
  return nil, ("there is no result %s; this page has %d"):format(number, count)
end

---@param page { title: string, markdown: string, offset: integer? }
---@param query string?
---@return string
function show.page(page, query)
  local text = terminal.document(terminal.mark(page.markdown, query), "")
  -- Only the first part has the headline, so that the parts add up to the page.
  if page.title == "" or (page.offset or 0) > 0 then return text end
  return wrap(paint("bold", page.title), "# ") .. "\n\n" .. text
end

---Another run cannot know which provider answered this page, so after a failover the flags name it.
---@param response websearch.Response
---@param first_provider string? of a chain that was not merged
function show.next_page(response, first_provider)
  if not response.next_page then return end
  if first_provider and response.provider ~= first_provider then
    local advice = "for more in the same order: --page %d --provider %s"
    terminal.note(advice:format(response.next_page, response.provider))
  elseif not response.results[1] then
    terminal.note(("there may be more: --page %d"):format(response.next_page))
  end
end

---@param trace websearch.Stage[]
---@return string
function show.trace(trace)
  local lines = {}
  for _, stage in ipairs(trace) do
    local name = stage.provider and stage.provider .. " " .. stage.name or stage.name
    lines[#lines + 1] = ("%s: %.3f ms, %d in, %d out%s"):format(
      name,
      stage.duration_ms,
      stage.input_count,
      stage.output_count,
      stage.kind and ", " .. stage.kind or ""
    )
    for _, entry in ipairs(stage.scores or {}) do
      lines[#lines + 1] = ("    %.4f  %s"):format(entry.score, entry.url)
    end
    for _, entry in ipairs(stage.dropped or {}) do
      local url = core.plain_line(entry.url or "")
      lines[#lines + 1] = ("    dropped (%s)  %s"):format(entry.reason, url)
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

---Notes the warnings, and each provider that failed before another answered.
---@param outcome websearch.Response|websearch.Page
function show.warnings(outcome)
  local said = {}
  local function say(text)
    if not said[text] then terminal.note(text) end
    said[text] = true
  end
  for _, attempt in ipairs(outcome.attempts) do
    if not attempt.ok and attempt.kind ~= "cancelled" then
      say(("%s: failed (%s): %s"):format(attempt.provider, attempt.kind, attempt.message))
    end
  end
  for _, warning in ipairs(outcome.warnings) do say(warning) end
end

return show
