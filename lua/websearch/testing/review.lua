---Reviews a script by how it runs on sample replies. A problem is a fault; advice is a likely one.

local mask = require "websearch.testing.mask"
local options = require "websearch.options"
local probes = require "websearch.testing.probes"
local schema = require "websearch.schema"

local review = {}

---@class websearch.Review
---@field run websearch.Run the one that was asked for
---@field problems string[]
---@field advice string[]

---What to ask for when nothing else is given.
---@type table<websearch.JobKind, string>
review.SUBJECTS = { search = "lua coroutines", fetch = "https://example.com/", quota = "" }

-- The field of `search` that each option in `supports` brings.
local OPTION_OF = { date_from = "date_range", date_to = "date_range" }
for _, option in ipairs(options.for_providers) do OPTION_OF[option] = option end

local JOB_FIELDS = {
  search = schema.merge(OPTION_OF, {
    query = true, max_results = true, category = true, page = true, offset = true, token = true,
  }),
  fetch = { url = true },
  quota = {},
}

local POSITIONS = { page = true, offset = true, token = true }

local LOGIN_PAGE = {
  status = 200,
  headers = "Content-Type: text/html\r\n",
  body = "<!DOCTYPE html><title>Sign in</title><form><input name=user></form>",
}

local function add(list, format, ...)
  local text = format:format(...)
  if not schema.contains(list, text) then list[#list + 1] = text end
end

local function suggest(name, known)
  local nearest = schema.nearest(name, known)
  return nearest and ("did you mean %s?"):format(nearest)
    or "the fields are " .. table.concat(known, ", ")
end

local function explain_job_read(name, provider, job_kind)
  local known = schema.merge(JOB_FIELDS[job_kind], { now = true, timeout_seconds = true })
  if not known[name] then
    -- The script's `failure` serves every job, and may look at what only a search has.
    if job_kind ~= "search" and JOB_FIELDS.search[name] then return nil end
    local holder = job_kind == "search" and job_kind or "the " .. job_kind .. " job's table"
    return ("%s has no field %s; %s"):format(holder, name, suggest(name, schema.sorted_keys(known)))
  end
  local option, is_position = OPTION_OF[name], POSITIONS[name]
  for _, category in pairs(provider.categories) do
    if category.supports[option] or category.paging.by == name then return nil end
  end
  if is_position then
    return ('search.%s is always nil, because paging.by is not "%s"'):format(name, name)
  end
  if name == "category" and not provider.declared.categories then
    return "search.category is always nil, because the script names no categories"
  end
  if not option then return nil end
  return ("search.%s is always nil, because supports does not list %s"):format(name, option)
end

local function explain_setting_read(name, provider)
  local known = provider.declared.hook_settings
  if known[name] then return nil end
  return ("settings.%s is not declared; %s"):format(name, suggest(name, schema.sorted_keys(known)))
end

---What is wrong with the fields that a run's script read and wrote.
---@param run websearch.Run
---@param provider websearch.ResolvedProvider
---@param job_kind websearch.JobKind
---@param problems string[] is added to
---@return string[] problems
function review.add_misspelt(run, provider, job_kind, problems)
  for _, field in ipairs(run.record.unknown_fields) do
    local problem
    if field.place == "search" then
      problem = explain_job_read(field.name, provider, job_kind)
    elseif field.place == "settings" then
      problem = explain_setting_read(field.name, provider)
    elseif field.place == "extra" then
      problem = ("extra.%s is left out: a value is a string, a finite number or a boolean, and a"
        .. " name is up to 64 letters, digits and _.-"):format(field.name)
    else
      problem = ("%s has no field %s; %s")
        :format(field.place, field.name, suggest(field.name, field.known))
    end
    if problem then add(problems, "%s", problem) end
  end
  return problems
end

local function lacks_reply(run, case)
  return #run.requests > #case.replies
end

-- A failure that the script or the HTTP status reported is not a fault in the script.
local function is_fault(run, case)
  local err = run.error
  if not err then return false end
  if err.status then return run.record.raised[1] or run.record.has_unread_reply end
  return not (err.kind == "other" and lacks_reply(run, case))
end

local function check_outcome(self, case)
  local run, given = self.run, #case.replies
  if is_fault(run, case) then
    add(self.problems, "%s", run.error.message)
  elseif given == 0 then
    add(self.advice, "there is no sample reply, so response was not tried")
  elseif lacks_reply(run, case) then
    add(run.error and self.problems or self.advice, "request %d has no sample reply", given + 1)
  elseif run.error then
    add(self.advice, "the reply is read as a failure, so no results were tried")
  elseif #run.requests < given then
    add(self.advice, "only %d of the %d replies were asked for", #run.requests, given)
  end
  -- A hook that raises in a later step leaves the search its earlier results.
  for _, raised in ipairs(run.response and run.record.raised or {}) do
    add(self.problems, "%s", raised)
  end
end

local function check_results(self)
  local response, has = self.run.response, {}
  if not response then return end
  for _, section in ipairs { response.results, response.news } do
    for _, result in ipairs(section) do
      has.result = true
      for _, name in ipairs { "title", "snippet" } do
        has[name] = has[name] or result[name] ~= ""
        if result[name]:find "</%a+>" or result[name]:find "&#?%w+;" then
          add(self.advice, 'a %s looks like HTML; if it is, return html = { "%s" }', name, name)
        end
      end
    end
  end
  for _, name in ipairs { "title", "snippet" } do
    if has.result and not has[name] then add(self.advice, "no result has a %s", name) end
  end
  local first = self.run.dropped[1]
  if not has.result and first and first.reason == "no usable URL" then
    add(self.problems, "no hit has a usable url")
  end
  for _, hit in ipairs(self.run.dropped) do
    if hit.reason == "no usable URL" and hit.url:find "^%.*/" then
      add(self.advice, "a url is relative; to keep it, use ws.resolve(settings.base_url, url)")
    end
  end
end

local function check_paging(self, provider, run)
  for _, name in ipairs(schema.sorted_keys(provider.categories)) do
    local by = provider.categories[name].paging.by
    if name ~= "web" and not probes.category_has_effect(run, name) then
      add(self.problems, "categories names %s, but it changes nothing on the wire", name)
    elseif by and not probes.paging_has_effect(run, provider, name) then
      add(self.problems, "search.%s changes nothing on the wire in a %s search", by, name)
    end
  end
end

-- Some services send these unasked, though not in every reply. Each test says whether one did.
local SENT_UNASKED = {
  news = function(response) return response.news[1] end,
  include_full_content = function(response) return (response.results[1] or {}).full_content end,
}

local function check_option(self, provider, run, option)
  if probes.has_effect(run, provider, option) then return end
  local fault = ("supports lists %s, but it changes nothing on the wire"):format(option)
  if not SENT_UNASKED[option] then return add(self.problems, "%s", fault) end
  local response = run({ options = { [option] = true } }).response
  if response and not SENT_UNASKED[option](response) then
    add(self.advice, "%s, and the sample gives none", fault)
  end
end

local function check_claims(self, job_kind, provider, run)
  if not probes.subject_has_effect(run, job_kind) then
    local subject = job_kind == "search" and "the query" or "the page's URL"
    if not self.run.response then
      return add(self.advice, "%s is in no request so far; later steps need replies", subject)
    end
    add(self.problems, "%s changes nothing on the wire", subject)
  end
  if job_kind ~= "search" then return end
  for _, option in ipairs(provider.declared.supports or {}) do
    check_option(self, provider, run, option)
  end
  check_paging(self, provider, run)
end

local function check_reads(self, case, provider, run)
  local lacking = probes.lacking_reads(run, provider, case)
  if not lacking then return end
  local names = lacking[1] and ('; add "%s"'):format(table.concat(lacking, '", "')) or ""
  add(self.problems, "reads changes the result%s", names)
end

-- Replaces the last sample with a login page, and then with error pages.
local function check_error_pages(self, case, run)
  local function instead(reply)
    local replies = schema.merge(case.replies)
    replies[math.max(1, math.min(#replies, #self.run.requests))] = reply
    return run { replies = replies }
  end
  local login = instead(LOGIN_PAGE)
  if case.job_kind == "search" and #login.requests == 1 and login.response then
    add(self.advice, "a login page is taken for an answer; return nil for such a reply")
  end
  for _, status in ipairs { 401, 429, 502 } do
    local tried = instead(schema.merge(LOGIN_PAGE, { status = status }))
    local raised = tried.error and tried.error.status == status and tried.record.raised[1]
    if raised then
      return add(self.advice, "failure raises on an error page that is not JSON: %s", raised)
    end
  end
end

local function check_settings(self, provider)
  local settings = provider.declared.hook_settings
  for _, name in ipairs(schema.sorted_keys(settings)) do
    local is_shown = not settings[name].secret and settings[name].type ~= "url"
    if is_shown and mask.is_secret_name(name) then
      add(self.advice, "settings.%s looks like a secret; declare it with secret = true", name)
    end
  end
end

---@param harness websearch.TestHarness
---@param case websearch.TestCase with replies, so that nothing is sent
---@return websearch.Review? review
---@return websearch.Error? err
function review.of(harness, case)
  local provider, job_kind = harness.provider, case.job_kind
  local first, err = harness:run_fresh(case)
  if not first then return nil, err end
  local self = { run = first, problems = {}, advice = {} }
  review.add_misspelt(first, provider, job_kind, self.problems)
  check_outcome(self, case)
  check_settings(self, provider)
  if not first.request then return self end

  -- Each probe takes the script down other branches, which may hold faults of their own.
  local function run(changes, provider_changes)
    local tried = assert(harness:run_fresh(schema.merge(case, changes), provider_changes))
    review.add_misspelt(tried, provider, job_kind, self.problems)
    if not tried.request and tried.error.kind == "provider" then
      add(self.problems, "%s", tried.error.message)
    end
    return tried
  end
  if job_kind == "search" then check_results(self) end
  if job_kind ~= "quota" then check_claims(self, job_kind, provider, run) end
  check_reads(self, case, provider, run)
  check_error_pages(self, case, run)
  return self
end

return review
