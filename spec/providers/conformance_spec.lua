-- What every script in providers/ must do. rows.lua holds what is particular to each.
local files = require "spec.support.files"
local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"
local rows = require "spec.providers.rows"
local schema = require "websearch.schema"
local uv = require "luv"
local websearch = require "websearch"

local KEY, QUERY = harness.KEY, harness.QUERY

local OPTIONS = {
  language = "de", region = "DE", date_range = "week", safe_search = "strict", news = true,
  include_domains = { "a.example" }, exclude_domains = { "c.example" }, include_full_content = true,
}
local MARCH = "2026-03-01to2026-03-31"
local PLAIN = { safe_search = false, news = false }

local names, declared = {}, {}
for i, file_name in ipairs(files.list(files.root .. "/providers")) do
  names[i] = file_name:match "^(.*)%.lua$"
end
do
  local engine <close> = assert(websearch.new { env = false })
  for _, info in ipairs(engine:providers()) do declared[info.name] = info end
end

local function has(text, part) return text:find(part, 1, true) ~= nil end

local function carries(wire, expected, now)
  for name, value in pairs(expected) do
    if type(value) == "function" then value = value(now) end
    if name ~= "with" and (wire[name] or false) ~= value then return false end
  end
  return true
end

-- Two times are tried, in case midnight passes during the search.
local function assert_sent(rig, options, expected)
  local before = os.time()
  local wires, response = rig:sent(schema.merge(PLAIN, expected.with, options))
  for _, wire in ipairs(wires) do
    if carries(wire, expected, before) or carries(wire, expected, os.time()) then
      return response, wire
    end
  end
  assert.same(expected, wires)
end

local function assert_did_not_raise(name, err, label)
  assert(not (err and has(err.message, name .. ".lua")), label .. ": " .. tostring(err))
end

local function without_timings(response, err)
  if not response then return { err.kind, err.message } end
  return { response.results, response.news, response.warnings, response.metadata[1].request_id }
end

local function as_reply(failure) return { status = failure[2], json = failure[3] } end

local function check_replies(name, row, rig)
  it("reads its hits", function()
    local wires, response = rig():sent { max_results = 4 }
    assert.equal(row.routes and 2 or 1, #wires)
    assert.equal(row.path, wires[1].path)
    assert.equal(row.query_as_sent or QUERY, wires[1][row.query])
    if row.count then assert.equal("4", tostring(wires[1][row.count])) end
    if row.key then assert.equal((row.key[2] or "") .. KEY, wires[1][row.key[1]]) end

    local first = response.results[1]
    local expected = schema.merge({
      url = "https://a.example/one", title = "Moon & tide", snippet = "Why <the> sea rises.",
      provider = name, relevance_score = 1, excerpts = first.excerpts,
    }, row.first)
    expected.url = expected.url:gsub("MOCK", rig().mock.url)
    assert.same(expected, first)
    assert.same({ "Moon & tide", "Second" }, pluck(response.results, "title"))
    assert.equal(row.request_id and "request-1", response.metadata[1].request_id)
    assert.same({}, response.warnings)
  end)

  it("takes a base_url with a prefix, or typed with the endpoint's path", function()
    for typed, path in pairs { ["/"] = "", ["/in/front"] = "/in/front", [row.path] = "" } do
      for step, reply in pairs(row.routes or {}) do rig().mock:route(path .. step, reply) end
      local wires = rig():configure({ base_url = rig().mock.url .. typed }):sent()
      assert.equal((path .. row.path):gsub("/$", ""), (wires[1].path:gsub("/$", "")))
    end
  end)

  it("takes no hits for an answer", function()
    for _, reply in ipairs(row.empty) do
      local response = assert(rig():serve(reply):search())
      assert.same({ {}, {}, {} }, { response.results, response.news, response.warnings })
    end
  end)

  it("does not take a login page, an empty body or unknown JSON for no hits", function()
    for content_type, body in pairs {
      ["text/html"] = "<form><p>Please log in.</p></form>",
      ["application/json"] = '{"greeting":"hello"}',
      ["text/plain"] = "",
    } do
      local reply = { body = body, headers = { ["Content-Type"] = content_type } }
      local _, err = rig():serve(reply):search()
      assert.equal("provider", err.kind)
      assert(has(err.message, "200") and has(err.message, content_type), err.message)
      assert_did_not_raise(name, err, body)
    end
  end)

  it("outlasts a null or a wrong type anywhere, and one odd hit costs no other", function()
    local fixture = harness.hits(name).json or "{}"
    local mutations, replies = harness.mutations(fixture), {}
    for i, mutation in ipairs(mutations) do replies[i] = { json = mutation.text } end
    rig():serve(replies)
    local first_hit = ("." .. (row.list or "") .. ".1")
    for _, mutation in ipairs(mutations) do
      local response, err = rig():search()
      assert_did_not_raise(name, err, mutation.path)
      assert(response or err.kind == "provider", mutation.path)
      if mutation.path:sub(1, #first_hit) == first_hit then
        assert.equal("Second", response.results[#response.results].title, mutation.path)
      elseif mutation.path .. ".1" == first_hit and has(mutation.text, ':"odd"') then
        assert.is_nil(response, "what is no list passed for one")
      end
    end
  end)
end

local function check_failures(name, row, rig)
  it("gives each failure its kind, and outlasts odd error bodies", function()
    for _, failure in ipairs(row.failures or {}) do
      local _, err = rig():configure():serve(as_reply(failure)):search()
      assert.same({ failure[1], failure[2] }, { err.kind, err.status }, err.message)
    end
    local failure = row.failures and row.failures[1]
    if not (failure and failure[3]:find "^{") then return end
    for _, mutation in ipairs(harness.mutations(failure[3])) do
      local _, err = rig():configure():serve({ status = failure[2], json = mutation.text }):search()
      assert_did_not_raise(name, err, mutation.text)
    end
  end)

  it("sends a 429 once, and gives its Retry-After", function()
    rig():serve { status = 429, headers = { ["Retry-After"] = "17" }, body = "Too Many Requests" }
    local before = rig().mock:request_count()
    local _, err = rig():search()
    assert.same({ "rate-limit", 17 }, { err.kind, err.retry_after })
    assert.matches("Retry-After: 17", err.message, 1, true)
    assert.equal("rate-limit", select(2, rig():search()).kind)
    assert.equal(before + 1, rig().mock:request_count())
  end)

  it("shows neither key nor query when the server echoes them", function()
    for _, status in ipairs { 200, 400, 401, 403, 500 } do
      local shown = {}
      rig():configure(nil, {
        log = function(event)
          for _, value in pairs(event) do shown[#shown + 1] = tostring(value) end
        end,
      })
      rig():serve(function(request)
        local echo = ("%s %s %s %s"):format(request.target, request.body, KEY, QUERY)
        if not row.key then echo = echo:gsub("k3y%S+", "") end
        return {
          status = status,
          json = {
            success = false, message = echo, error = { code = "x", info = echo, message = echo },
            response = { status = echo }, problem = { text = echo },
          },
        }
      end)
      local _, err = rig():search()
      local text = err.message .. table.concat(shown, " ")
      assert(shown[1] and not has(text, "k3y") and not has(text, "moons"), text)
    end
  end)

  for _, variable in ipairs(row.variables or {}) do
    it("reads its key from " .. variable .. ", and names that when it is refused", function()
      uv.os_setenv(variable, KEY)
      finally(function() uv.os_unsetenv(variable) end)
      for _, status in ipairs { 401, name ~= "searxng" and 403 or nil } do
        rig():configure({ api_key = false }, { env = true }):serve { status = status, json = "{}" }
        local _, err = rig():search()
        assert.equal("auth", err.kind)
        assert.matches("check the key in " .. variable, err.message, 1, true)
      end
    end)
  end
end

local function check_options(name, row, rig)
  it("has a row entry for each option that it declares, and no other", function()
    local expected = {}
    for option in pairs(row.options) do
      if option ~= "days" then expected[#expected + 1] = option end
    end
    local supports = { table.unpack(declared[name].supports) }
    table.sort(expected)
    table.sort(supports)
    assert.same(expected, supports)
  end)

  for option, value in pairs(OPTIONS) do
    local expected = row.options[option]
    if expected then
      it("passes on " .. option, function()
        local response = assert_sent(rig(), { [option] = value }, expected)
        assert.is_false(has(table.concat(response.warnings), "cannot honour"))
        if option == "news" then assert.is_table(response.news[1]) end
        if option == "include_full_content" then
          local page = row.page_text or "# Tides\n\nThe whole page."
          assert.equal(page, response.results[1].full_content)
        end
        local without = rig():sent(schema.merge(PLAIN, expected.with))[1]
        assert(not next(expected) or not carries(without, expected, os.time()), "sent unasked")
      end)
    elseif type(value) ~= "table" and option ~= "include_full_content" then
      it("warns that it cannot honour " .. option, function()
        local response = assert(rig():search { [option] = value })
        assert.matches("cannot honour " .. option, response.warnings[1])
      end)
    end
  end

  if row.options.days then
    it("passes on a range of days or a named period, never both", function()
      local _, wire = assert_sent(rig(), { date_range = MARCH }, row.options.days)
      for key in pairs(row.options.date_range) do
        assert(row.options.days[key] or not wire[key], key)
      end
      _, wire = assert_sent(rig(), { date_range = "week" }, row.options.date_range)
      for key in pairs(row.options.days) do
        assert(row.options.date_range[key] or not wire[key], key)
      end
    end)
  end

  if row.site_terms then
    it("puts domain lists in the query", function()
      local included = { [row.query] = QUERY .. " (site:a.example OR site:b.example)" }
      assert_sent(rig(), { include_domains = { "a.example", "b.example" } }, included)
      local excluded = { [row.query] = QUERY .. " " .. row.site_terms .. "c.example" }
      assert_sent(rig(), { exclude_domains = { "c.example" } }, excluded)
    end)
  end
end

local function check_recordings(name, row, rig)
  for _, case in ipairs(row.recordings or {}) do
    it("reads the recording " .. case[1], function()
      local reply = harness.recording(name .. "/" .. case[1])
      if not reply then return pending "the recordings are absent" end
      reply.status = case.status
      rig():configure(case.settings):serve(reply)
      local response, err = rig():search(schema.merge({ max_results = 50 }, case.options))
      assert.equal(case.kind, err and err.kind, tostring(err))
      if not response then return end
      assert.same({ case[2], case.news or 0 }, { #response.results, #response.news })
      local first = response.results[1]
      if not first then return end
      assert.equal(1, first.url:find(case[3]:gsub("MOCK", rig().mock.url), 1, true), first.url)
      assert.not_equal("", first.title)
      assert.equal(case.has_no_snippets or false, first.snippet == "")
      for _, result in ipairs(response.results) do
        assert.is_nil((result.title .. result.snippet):match "</%a+>", result.snippet)
        assert.is_nil((result.title .. result.snippet):match "&#%w+;", result.snippet)
      end
    end)
  end

  local source = files.read(files.root .. "/providers/" .. name .. ".lua")
  if not has(source, "reads = ") then return end
  it("gives the same results without its reads", function()
    local replies = { harness.hits(name), table.unpack(row.empty) }
    for _, failure in ipairs(row.failures or {}) do replies[#replies + 1] = as_reply(failure) end
    for _, case in ipairs(row.recordings or {}) do
      replies[#replies + 1] = harness.recording(name .. "/" .. case[1])
    end
    local whole = "local script = (function() %s end)() script.reads = nil return script"
    local folder <close> = files.temp_dir { [name .. ".lua"] = whole:format(source) }
    local options = {
      max_results = 50,
      news = row.options.news and true,
      include_full_content = row.options.include_full_content and true,
    }
    for _, reply in ipairs(replies) do
      local cut = without_timings(rig():serve(reply):configure():search(options))
      rig():configure(nil, { provider_path = { folder.path } })
      assert.same(without_timings(rig():search(options)), cut)
    end
  end)
end

local function check_quota(name, row, rig)
  it("reports its quota", function()
    rig():serve { json = row.quota.json }
    local quota = assert(rig().engine:quota(name))
    for field, value in pairs(row.quota.gives) do assert.equal(value, quota[field], field) end
    local requests = rig().mock:requests()
    local wire = harness.wire(requests[#requests])
    assert.same({ row.quota.path, (row.key[2] or "") .. KEY }, { wire.path, wire[row.key[1]] })
  end)

  it("does not make up a quota from an odd reply", function()
    assert.equal("provider", select(2, rig():serve({ json = "{}" }).engine:quota(name)).kind)
    for _, mutation in ipairs(harness.mutations(row.quota.json)) do
      local _, err = rig():serve({ json = mutation.text }).engine:quota(name)
      assert_did_not_raise(name, err, mutation.path)
    end
  end)
end

describe("the catalogue", function()
  it("has a row for each script, and a script for each row", function()
    local listed = {}
    for name in pairs(rows) do listed[#listed + 1] = name end
    table.sort(listed)
    assert.same(names, listed)
  end)

  it("has rows for just the hooks that each script has", function()
    for _, name in ipairs(names) do
      local info, row = declared[name], rows[name]
      assert.same(
        { name, row.path ~= nil, row.page ~= nil, row.quota ~= nil },
        { name, info.can_search, info.can_fetch, info.has_quota }
      )
    end
  end)
end)

for _, name in ipairs(names) do
  local row = rows[name]
  if row and row.path then
    describe(name, function()
      local shared
      local function rig() return shared end
      lazy_setup(function() shared = harness.start(name) end)
      before_each(function() shared:configure():serve(harness.hits(name)) end)
      lazy_teardown(function() shared:close() end)

      check_replies(name, row, rig)
      check_failures(name, row, rig)
      check_options(name, row, rig)
      check_recordings(name, row, rig)
      if row.quota then check_quota(name, row, rig) end
    end)
  end
end
