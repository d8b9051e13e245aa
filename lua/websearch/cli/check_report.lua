---A review as people read it. Every text passes through `clean`: no secret, no control character.

local core = require "websearch.core"
local json = require "websearch.json"
local mask = require "websearch.testing.mask"
local schema = require "websearch.schema"
local terminal = require "websearch.cli.terminal"
local typed = require "websearch.typed"

local report = {}

local paint = terminal.paint

local LONGEST_BODY, LONGEST_TEXT = 2000, 200
local DETAILS = { "published_at", "relevance_score" }
local PLACED =
  { url = true, title = true, provider = true, published_at = true, relevance_score = true }
for _, name in ipairs(core.result_fields) do
  if not PLACED[name] then DETAILS[#DETAILS + 1] = name end
end
local PLAIN_FIELDS = {
  fetch = core.page_fields,
  quota = { "used", "limit", "remaining", "unit", "resets_at" },
}

local Writer = {}
Writer.__index = Writer

-- Masked both before and after: cleaning could break a secret's spelling, or join its parts.
function Writer:clean(text, longest)
  text = self.hide(core.plain_line(self.hide(tostring(text))))
  return longest and terminal.shorten(text, longest) or text
end

function Writer:line(format, ...)
  local lead, text = format:format(...):match "^( *)(.*)$"
  self.lines[#self.lines + 1] = terminal.wrap(text, lead, lead .. "    ")
end

function Writer:heading(text)
  self:line ""
  self:line("%s", paint("bold", text))
end

function Writer:fields(indent, owner, names)
  for _, name in ipairs(names) do
    local value = owner[name]
    if name == "extra" and value then
      value = json.encode(value)
    elseif type(value) == "table" then
      local texts = {}
      for i, item in ipairs(value) do texts[i] = type(item) == "table" and item.text or item end
      value = table.concat(texts, " | ")
    end
    if value and value ~= "" then
      self:line("%s%s %s", indent, paint("dim", name .. ":"), self:clean(value, LONGEST_TEXT))
    end
  end
end

function Writer:exchanges(run, paths)
  for i, exchange in ipairs(run.record.exchanges) do
    local request = exchange.request
    self:heading("Request " .. i)
    self:line("  %s %s", request.method, paint("cyan", self:clean(request.url)))
    local headers = schema.merge(request.headers)
    table.sort(headers)
    for _, header in ipairs(headers) do self:line("  %s", self:clean(header)) end
    if request.body then self:line("  %s", self:clean(request.body, LONGEST_BODY)) end
    if exchange.reply then
      local facts = ("HTTP %d, %d bytes"):format(exchange.reply.status, #exchange.reply.body)
      self:line("%s %s (%s)", paint("bold", "Reply " .. i), self:clean(paths[i]), facts)
    end
  end
end

function Writer:results(title, results)
  self:heading(("%s: %d"):format(title, #results))
  for rank, result in ipairs(results) do
    self:line("%3d. %s", rank, self:clean(result.title, LONGEST_TEXT))
    self:line("     %s", terminal.link(self:clean(result.url)))
    self:fields("     ", result, DETAILS)
  end
end

function Writer:search(run)
  self:results("Results", run.response.results)
  if run.response.news[1] then self:results("News", run.response.news) end
  if run.dropped[1] then self:heading("Dropped: " .. #run.dropped) end
  for _, hit in ipairs(run.dropped) do
    self:line("  %s: %s", hit.reason, hit.url == "" and "(no url)" or self:clean(hit.url))
  end
end

function Writer:outcome(run, job_kind)
  if run.response and job_kind == "search" then
    self:search(run)
  elseif run.response then
    self:heading(job_kind == "fetch" and "Page" or "Quota")
    self:fields("  ", run.response, PLAIN_FIELDS[job_kind])
  elseif run.error.status then
    self:heading "Failure"
    self:line("  %s: %s", run.error.kind, self:clean(run.error.message))
  end
  local warnings = run.response and run.response.warnings or run.record.warnings
  if warnings[1] then self:heading "Warnings" end
  for _, warning in ipairs(warnings) do self:line("  %s", self:clean(warning)) end
end

---@param harness websearch.TestHarness
---@param job_kind websearch.JobKind
---@param found websearch.Review
---@param paths string[] of the replies
---@return string
function report.review(harness, job_kind, found, paths)
  local writer = setmetatable({ lines = {}, hide = mask.of(harness.provider, found.run) }, Writer)
  writer:heading(("== %s =="):format(job_kind))
  writer:exchanges(found.run, paths)
  writer:outcome(found.run, job_kind)
  if found.problems[1] or found.advice[1] then writer:line "" end
  for _, text in ipairs(found.problems) do
    writer:line("%s %s", paint("red", "problem:"), writer:clean(text))
  end
  for _, text in ipairs(found.advice) do
    writer:line("%s %s", paint("yellow", "advice:"), writer:clean(text))
  end
  return table.concat(writer.lines, "\n") .. "\n"
end

---What the script can reach: the variables that it reads, and the origins that it may ask.
---@param harness websearch.TestHarness
---@return string
function report.script(harness)
  local provider, variables, origins = harness.provider, {}, {}
  for name, setting in pairs(provider.declared.hook_settings) do
    for _, variable in ipairs(setting.env --[[@as string[] ]]) do variables[variable] = true end
    local url = setting.type == "url" and provider.values[name]
    if url then origins[typed.origin(url)] = true end
  end
  local lines = { paint("bold", core.plain_line(provider.path)) }
  local function add(label, list)
    if not list[1] then return end
    local text = core.plain_line(table.concat(list, ", "))
    lines[#lines + 1] = terminal.wrap(text, ("  %s "):format(label))
  end
  add("variables:", schema.sorted_keys(variables))
  add("origins:  ", schema.sorted_keys(origins))
  add("supports: ", provider.declared.supports or {})
  add("stand-ins:", harness.stand_ins)
  return table.concat(lines, "\n") .. "\n"
end

return report
