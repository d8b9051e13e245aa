local files = require "spec.support.files"
local rig = require "spec.scripts.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local HITS = '{"hits":[{"url":"https://a.example/","title":"A","snippet":"First."}]}'

local function run(folder, args, env)
  return shell.websearch(args, { cwd = folder.path, env = env })
end

-- Checks own.lua, which has a sample beside it unless `contents` says otherwise.
local function check(parts, args, contents, env)
  local folder <close> = files.temp_dir(contents or { ["own.sample.json"] = HITS })
  folder:write("own.lua", type(parts) == "table" and rig.script(parts) or parts)
  return run(folder, { "check", "own.lua", table.unpack(args or {}) }, env)
end

local function assert_has(result, code, ...)
  for _, text in ipairs { ... } do
    assert.matches(text, result.stdout .. result.stderr, 1, true)
  end
  assert.equal(code, result.code)
end

describe("websearch new-provider", function()
  it("writes a script that passes its check and searches", function()
    local folder <close> = files.temp_dir()
    assert_has(run(folder, { "new-provider", "My-Wiki" }), 0, "websearch check my-wiki.lua")
    local checked = run(folder, { "check", "my-wiki.lua" })
    assert_has(checked, 0, "Results: 2")
    assert.not_matches("advice", checked.stdout)

    local mock <close> = server.start { ["*"] = { json = folder:read "my-wiki.sample.json" } }
    local env =
      { WEBSEARCH_PROVIDER_PATH = ".", MY_WIKI_API_KEY = "key", MY_WIKI_API_BASE_URL = mock.url }
    assert_has(run(folder, { "-p", "my-wiki", "lua" }, env), 0, "Generators from coroutines")
    assert.equal("Bearer key", mock:requests()[1].headers.authorization)
  end)

  it("makes the folder that --dir names", function()
    local folder <close> = files.temp_dir()
    assert.equal(0, run(folder, { "new-provider", "own", "--dir", "a/b/" }).code)
    assert.same({ "own.lua", "own.sample.json" }, files.list(folder:file "a/b"))
  end)

  for _, name in ipairs { "own.lua", "own.sample.json" } do
    it("writes nothing when " .. name .. " is there", function()
      local folder <close> = files.temp_dir { [name] = "mine" }
      assert_has(run(folder, { "new-provider", "own" }), 1, "nothing was written")
      assert.same({ { name }, "mine" }, { files.list(folder.path), folder:read(name) })
    end)
  end

  it("refuses a name that could not be found again", function()
    local folder <close> = files.temp_dir()
    assert_has(run(folder, { "new-provider", 'a/b"' }), 2, "a name is a letter")
    assert_has(run(folder, { "new-provider", "notes" }), 2, "choose another name")
    assert_has(run(folder, { "new-provider", "reader" }), 2, "choose another name")
    assert.same({}, files.list(folder.path))
  end)

  it("suggests commands that can be pasted", function()
    local folder <close> = files.temp_dir()
    assert_has(run(folder, { "new-provider", "own", "--dir", "a b's" }), 0,
      [[check 'a b'\''s/own.lua']], [[PATH='a b'\''s' websearch]])
  end)
end)

describe("websearch check", function()
  it("names the flag that lacks its value", function()
    assert_has(check({}, { "--option", "news" }), 2, "--option takes KEY=VALUE")
  end)

  it("shows the request, the results and each dropped hit, and sends nothing", function()
    local mock <close> = server.start { ["*"] = rig.HITS }
    local reply = [[{"hits":[{"url":"https://a.example/","title":"A"},{"url":"javascript:x"},
      {"url":"https://a.example/?utm_source=x"},{"url":"https://b.example/"}]}]]
    local result = check({}, {
      "--query", "a&b", "--reply", "r.json", "--set", "base_url=" .. mock.url,
      "--option", "exclude_domains=b.example",
    }, { ["r.json"] = reply })
    assert_has(result, 0, "GET " .. mock.url .. "/search?q=a%26b", "Results: 1",
      "no usable URL: javascript:x", "a duplicate: https://a.example/?utm_source=x",
      "ruled out by the domain lists: https://b.example/")
    assert.equal(0, mock:connections())
  end)

  it("makes up the settings that are required, and runs no key command", function()
    local folder <close> = files.temp_dir {
      ["own.lua"] = rig.script {
        declares = [[settings = { api_key = { required = true }, size = { type = "integer",
          required = true }, mode = { one_of = { "fast" }, required = true } },]],
        request = "return { params = { q = search.query, m = settings.mode, s = settings.size } }",
      },
      ["config.lua"] = 'providers = { own = { api_key_command = { "touch", "ran" } } }',
    }
    local result = run(folder, { "check", "own.lua", "-c", "config.lua" })
    assert_has(result, 0, "stand-ins: api_key, base_url, mode, size", "m=fast", "no sample reply")
    assert.is_false(files.exists(folder:file "ran"))
  end)

  it("prints no secret and no terminal escape", function()
    local key = "sk/very+secret"
    local reply = ([[{"hits":[{"url":"https://a.example/?k=sk%%2Fvery%%2Bsecret",
      "title":"\u001b[2J%s"},{"url":"\u001b]0;%s\u0007"}]}]]):format(key, key)
    local result = check({
      request = [[return { params = { q = search.query, k = settings.api_key }, ["\27[2J"] = 1,
        body = "\27[2J" .. settings.api_key,
        headers = { A = ws.basic_auth("user", settings.api_key) } }]],
    }, nil, { ["own.sample.json"] = reply }, { OWN_API_KEY = key })
    assert_has(result, 1, "k=[redacted]", "A: Basic [redacted]")
    assert.not_matches("very", result.stdout .. result.stderr)
    assert.not_matches("[\27\7]", result.stdout .. result.stderr)
  end)

  local function request_with(fields)
    return ("return { params = { q = search.query, %s } }"):format(fields)
  end

  for _, case in ipairs {
    { { request = "return { parms = { q = search.query } }" }, "parms; did you mean params?" },
    { { request = request_with "n = search.max_result" }, "did you mean max_results?" },
    { { request = request_with "k = settings.apikey" }, "apikey is not declared; did you mean" },
    { { request = request_with "l = search.language" }, "supports does not list language" },
    { { request = "return { path = '/' }" }, "the query changes nothing on the wire" },
    { { response = "return { result = reply.json.hits }" }, "did you mean results?" },
    { { response = "return { results = reply.jsn }" }, "reply has no field jsn" },
    {
      { response = "return { results = { { url = 'https://a.example/', titel = 'A' } } }" },
      "result has no field titel; did you mean title?",
    },
    {
      { response = "return { results = reply.json.hits, fields = { url = 'url', snipet = 'x' } }" },
      "did you mean snippet?",
    },
    {
      { response = "return { results = reply.json.hits, fields = { url = 'link' } }" },
      "no hit has a usable url",
    },
    { { response = "return reply.json.a.b" }, "own.lua:4: attempt to index" },
    { { response = "return { next = { path = '/more' } }" }, "request 2 has no sample reply" },
    { { failure = "return { kind = 'auth', mesage = 'x' }" }, "did you mean message?" },
    { { declares = "reads = { 'hits', 'url', 'snippet' }," }, 'changes the result; add "title"' },
    { { declares = "reads = { 'hits', { 'url', 'snippet' } }," }, 'add "title"' },
    { { response = "return { results = 'hist' }" }, "unexpected reply" },
    { { response = "return { results = 'hits', fields = { ulr = 'url' } }" }, "did you mean url?" },
    { { declares = "reads = { 'title' }," }, 'changes the result; add "hits", "snippet", "url"' },
    {
      {
        declares = "supports = { 'region' },",
        request = request_with "r = search.region and search.region.a.b",
      },
      "own.lua:3: attempt to index",
    },
  } do
    it("catches: " .. case[2], function() assert_has(check(case[1]), 1, "problem: ", case[2]) end)
  end

  it("catches each supports entry that changes nothing, and no other", function()
    local options = require("websearch.options").for_providers
    local declares = ("supports = { '%s' },"):format(table.concat(options, "', '"))
    local idle = check {
      declares = declares,
      request = request_with "n = search.max_results",
    }
    local passed_on = {}
    for i, option in ipairs(options) do
      assert_has(idle, 1, ("supports lists %s, but it changes nothing"):format(option))
      passed_on[i] = ("p%d = search.%s"):format(i, option)
    end
    local request = request_with(table.concat(passed_on, ", "))
    assert_has(check { declares = declares, request = request }, 0)
  end)

  it("only advises on what a service may send unasked, and not when the sample has it", function()
    local script = { declares = "supports = { 'news', 'include_full_content' }," }
    assert_has(check(script), 0, "advice: supports lists news", "advice: supports lists include")
    script.response = "return { results = 'hits', news = { { url = 'https://b.example/' } }, "
      .. "fields = { url = 'url', title = 'title', snippet = 'title', full_content = 'title' } }"
    assert.not_matches("supports lists", check(script).stdout)
  end)

  it("judges requests without a sample, unless the query may come in a later step", function()
    assert_has(check({ declares = "supports = { 'region' }," }, nil, {}), 1, "lists region")
    local script = { declares = "supports = { 'region' },", request = "return { path = '/' }" }
    assert_has(check(script, nil, {}), 0, "later steps need replies")
  end)

  it("takes a script that picks its hits by the query, but not one that only says so", function()
    local script = { request = "return { path = '/' }", top = "-- ws.relevance" }
    assert_has(check(script), 1, "the query changes nothing")
    script.response = "return { results = ws.map(reply.json.hits, function(hit) "
      .. "return ws.relevance(search.query, hit.snippet) > 0 and hit end) }"
    assert_has(check(script), 0)
  end)

  it("reports a misspelt declaration as bad configuration", function()
    assert_has(check { declares = "limit = {}," }, 2, "own.lua", "did you mean limits?")
  end)

  for _, case in ipairs {
    { { response = "return { results = ws.table(ws.get(reply.json, 'hits')) }" }, "a login page" },
    { { failure = "return { kind = reply.json.kind }" }, "failure raises on an error page" },
    { { declares = "settings = { client_secret = {} }," }, "declare it with secret = true" },
    {
      { response = "return { results = reply.json.hits, fields = { url = 'url', title = 'x' } }" },
      "no result has a title",
    },
  } do
    it("advises: " .. case[2], function() assert_has(check(case[1]), 0, "advice: ", case[2]) end)
  end

  it("reads a reply with its status and headers, as curl -i saves it", function()
    local saved = "\xEF\xBB\xBFHTTP/1.1 100 Continue\r\n\r\nHTTP/2 429 \nRetry-After: 7\n\n"
    local result = check({}, nil, { ["own.sample.http"] = saved .. '{"message":"slow down"}' })
    assert_has(result, 0, "rate-limit: HTTP 429: slow down (Retry-After: 7)")
  end)

  it("takes a reply for each step, and masks a token that is only passed along", function()
    local result = check({
      response = [[
        if reply.tag then return { results = reply.json.hits } end
        return { next = { params = { t = reply.json.access_token }, tag = 2 } }
      ]],
    }, { "--reply", "a.json", "--reply", "b.json" }, {
      ["a.json"] = '{"access_token":"a-long-token"}', ["b.json"] = HITS,
    })
    assert_has(result, 0, "Request 2", "?t=[redacted]", "Results: 1")
  end)

  it("covers the fetch and quota hooks", function()
    local script = {
      declares = [[
        fetch = {
          request = function(page) return { json = { url = page.url } } end,
          response = function(reply) return { markdown = reply.body, titel = "T" } end,
        },
        quota = {
          request = function() return { path = "/usage" } end,
          response = function(reply) return { used = reply.json.n, limit = 10 } end,
        },
      ]],
    }
    local contents = { ["own.fetch.txt"] = "# Page", ["own.quota.json"] = '{"n":4}' }
    assert_has(check(script, nil, contents), 1, "markdown: # Page", "mean title?", "remaining: 6")
    assert_has(check(script, { "--quota", "--reply", "own.quota.json" }, contents), 0, "used: 4")
  end)

  it("names what it cannot read", function()
    assert_has(check({}, { "--reply", "absent.json" }), 2, "cannot read the reply absent.json")
    assert_has(check({}, { "--quota" }), 2, "own has no hooks for quota")
    local twice = { ["own.sample.json"] = HITS, ["own.sample.html"] = "" }
    assert_has(check({}, nil, twice), 2, "are both reply 1")
    local folder <close> = files.temp_dir()
    assert_has(run(folder, { "check", "absent.lua" }), 2, "cannot read the script absent.lua")
  end)
end)

describe("websearch check --record", function()
  local KEY = "sk-very-secret"
  local ECHO = { json = HITS:gsub("First", KEY), headers = { ["Set-Cookie"] = "id=very" } }

  local function record(routes, parts, ...)
    local mock <close> = server.start(routes)
    local folder = files.temp_dir { ["own.lua"] = rig.script(parts), ["own.sample.json"] = "older" }
    local env = { OWN_API_KEY = KEY, OWN_API_BASE_URL = mock.url }
    local result = run(folder, { "check", "own.lua", "--record", ... }, env)
    return folder, result, mock:request_count()
  end

  it("asks once, saves the body without secrets, and keeps the older sample", function()
    local folder <close>, result, count = record({ ["*"] = ECHO }, {})
    assert_has(result, 0, "saved ./own.sample.json", "Results: 1")
    assert.equal(1, count)
    assert.equal(HITS:gsub("First", "[redacted]"), folder:read "own.sample.json")
    assert.equal("older", folder:read "own.sample.json.old")
  end)

  it("saves every step, with headers where the script needs them, and no token", function()
    local token = { access_token = "very-first", refresh_token = "very-second" }
    local folder <close>, result = record({
      ["/search"] = { json = token, headers = { ["X-Next"] = "/more", ["X-Api-Key"] = "very" } },
      ["/more"] = ECHO,
    }, {
      response = [[
        local path = reply.headers["x-next"]
        return path and { next = { path = path } } or { results = reply.json.hits }
      ]],
    })
    assert_has(result, 0, "Results: 1")
    assert.not_matches("very", folder:read "own.sample.1.http" .. folder:read "own.sample.2.http")
    assert_has(run(folder, { "check", "own.lua" }), 0, "Results: 1")
  end)

  it("saves a reply that the script cannot read yet", function()
    local folder <close>, result = record({ ["*"] = { json = '{"items":[]}' } }, {})
    assert_has(result, 1, "unexpected reply")
    assert.equal('{"items":[]}', folder:read "own.sample.json")
  end)

  it("saves a refusal only to a file that is named for it", function()
    local routes = { ["*"] = { status = 401, json = { message = "bad " .. KEY } } }
    local folder <close>, result = record(routes, {})
    assert_has(result, 1, "nothing was saved: HTTP 401: bad [redacted]")
    assert.equal("older", folder:read "own.sample.json")
    local named <close> = record(routes, {}, "--reply", "refused.http")
    assert.matches("^HTTP/1.1 401\r\n.*bad %[redacted%]", named:read "refused.http")
  end)

  it("replaces no file that is named, and asks nothing", function()
    local folder <close>, result, count = record({ ["*"] = ECHO }, {}, "--reply", "own.sample.json")
    assert_has(result, 2, "own.sample.json is there already")
    assert.same({ 0, "older" }, { count, folder:read "own.sample.json" })
  end)

  it("needs the real key", function()
    local declares = "settings = { api_key = { required = true } },"
    local args = { "--record", "--set", "base_url=" .. server.closed_url() }
    assert_has(check({ declares = declares }, args), 2, "set OWN_API_KEY")
  end)
end)
