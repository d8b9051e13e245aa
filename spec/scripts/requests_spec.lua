local rig = require "spec.scripts.rig"
local routing = require "spec.routing.rig"

local AWKWARD = [[a&b=c #d/e?f+g %41 "é" <\>]]

local function sent(request, query, settings)
  local own <close> = rig.start { script = { request = request }, settings = settings }
  assert(own:search(query))
  return own.mock:requests()[1]
end

describe("a script's request", function()
  it("keeps the query as text in a parameter, a form and JSON", function()
    assert.same({ q = AWKWARD }, sent("return { params = { q = search.query } }", AWKWARD).params)
    assert.same({ q = AWKWARD }, sent("return { form = { q = search.query } }", AWKWARD).form)
    assert.same({ q = AWKWARD }, sent("return { json = { q = search.query } }", AWKWARD).json)
  end)

  it("keeps the query as text in a path", function()
    local joined = sent("return { path = '/s/' .. search.query }", "a?b#c d")
    local escaped = sent("return { path = '/s/' .. ws.escape(search.query) }", "a/b")
    assert.same({ "/s/a%3Fb%23c%20d", "/s/a%2Fb" }, { joined.target, escaped.target })
  end)

  it("sorts parameters, repeats a list's name, and writes whole numbers plainly", function()
    local request = sent "return { params = { z = 5.0, a = { 1, 'x' }, m = true, f = 0.5 } }"
    assert.equal("a=1&a=x&f=0.5&m=true&z=5", request.query)
  end)

  it("replaces the parameters of a base URL that was copied from a browser", function()
    for typed, target in pairs {
      ["/search?q=old"] = "/search?q=new",
      ["/search?q=%s&theme=plain&q"] = "/search?theme=plain&q=new",
      ["//?qq=1"] = "/search?qq=1&q=new",
    } do
      local function settings(mock) return { base_url = mock.url .. typed } end
      assert.equal(target, sent(nil, "new", settings).target)
    end
  end)

  it("is a POST when it has a body, unless it names a method", function()
    assert.equal("GET", sent("return { json = false, body = false }").method)
    local request = sent "return { body = 'a\\0b', headers = { ['Content-Type'] = 'x/y' } }"
    assert.same({ "POST", "a\0b" }, { request.method, request.body })
    assert.equal("x/y", request.headers["content-type"])
    assert.equal("PUT", sent("return { method = 'put', json = { 1 } }").method)
  end)

  it("can write each kind of empty JSON value", function()
    local request = sent "return { json = { a = {}, b = ws.json.object(), c = ws.json.null } }"
    assert.equal('{"a":[],"b":{},"c":null}', request.body)
  end)

  it("gives way to the user's headers and params", function()
    local request = sent(
      "return { params = { a = 1, b = 1 }, headers = { Accept = 'script', Gone = false, N = 2 } }",
      nil,
      { headers = { accept = "user" }, params = { b = 2 } }
    )
    assert.same({ a = "1", b = "2" }, request.params)
    assert.same({ "user", "2" }, { request.headers.accept, request.headers.n })
    assert.is_nil(request.headers.gone)
  end)

  it("can be refused by the script, with a kind", function()
    local request = "return nil, { kind = 'config', message = \"set an index\" }"
    local own <close> = rig.start { script = { request = request } }
    local failure = own:failure()
    assert.same({ "config", "set an index" }, { failure.kind, failure.message })
  end)

  for _, case in ipairs {
    { "return", "request returned nothing" },
    { "return 'https://a.example/'", "a request must be a table" },
    { "return { false }", "a list with no request" },
    { "return { {}, {}, {}, {}, {}, {}, {}, {}, {} }", "at most 8 requests" },
    { "return { path = 'x' }", "must start with /" },
    { "return { path = '/a/../admin' }", "cannot have . or .." },
    { "return { path = '/a/%2E%2e' }", "cannot have . or .." },
    { "return { path = '/', url = settings.base_url }", "a path or a url, not both" },
    { "return { params = 'q=1' }", "params must be a table" },
    { "return { body = { q = 1 } }", "body must be a string" },
    { "return { params = { f = { a = 1 } } }", "parameter f must be text" },
    { "return { params = { q = ('x'):rep(9000) } }", "longer than 8192 bytes" },
    { "return { json = {}, form = {} }", "only one of json, form and body" },
    { "return { json = { f = type } }", "cannot write JSON" },
    { "return { body = ('x'):rep(5e6) }", "body is larger than" },
    { "return { method = 'CONNECT' }", "method must be" },
    { "return { tag = ('x'):rep(70000) }", "tag is larger than" },
  } do
    it("is not sent after " .. case[1], function()
      local own <close> = rig.start { script = { request = case[1] } }
      local failure = own:failure "query"
      assert.equal("provider", failure.kind)
      assert.matches("^own%.lua", failure.message)
      assert.matches(case[2], failure.message, 1, true)
      assert.equal(0, own.mock:request_count())
    end)
  end
end)

describe("a list of requests", function()
  local LIST = {
    request = [[return {
      { path = "/first", tag = { page = 1 } }, nil, false, { path = "/second", tag = { page = 2 } },
    }]],
    response = [[
      return { results = { { url = "https://a.example/" .. reply.tag.page, title = reply.body } } }
    ]],
  }

  it("joins results in the list's order, whichever reply comes first", function()
    local routes = { ["/first"] = { body = "one", delay = 0.05 }, ["/second"] = { body = "two" } }
    local own <close> = rig.start { script = LIST, routes = routes }
    local results = assert(own:search()).results
    assert.same({ "one", "https://a.example/1" }, { results[1].title, results[1].url })
    assert.same({ "two", "https://a.example/2" }, { results[2].title, results[2].url })
  end)

  it("warns when only a later one fails", function()
    local routes = { ["/first"] = { body = "one" }, ["/second"] = { status = 500 } }
    local own <close> = rig.start { script = LIST, routes = routes }
    local response = assert(own:search())
    assert.equal(1, #response.results)
    assert.same({ "own: a later request failed (provider): HTTP 500" }, response.warnings)
  end)

  it("fails when the first one does", function()
    local routes = { ["/first"] = { status = 401 }, ["/second"] = { body = "two" } }
    local own <close> = rig.start { script = LIST, routes = routes }
    assert.equal("auth", own:failure().kind)
  end)
end)

describe("a redirect", function()
  local function moved(status, location)
    return { status = status, headers = { Location = location } }
  end
  local POST = { request = "return { path = '/old', json = { q = 1 }, headers = { K = 'v' } }" }

  for status, method in pairs { [302] = "GET", [303] = "GET", [307] = "POST", [308] = "POST" } do
    it(("with %d is followed on the same origin, by %s"):format(status, method), function()
      local routes = { ["/old"] = moved(status, "/new"), ["/new"] = rig.HITS }
      local own <close> = rig.start { script = POST, routes = routes }
      assert.equal("A", own:title())
      local request = own:requests_to("/new")[1]
      assert.same({ method, "v" }, { request.method, request.headers.k })
      assert.equal(method == "POST" and '{"q":1}' or "", request.body)
    end)
  end

  it("ends when it goes in a circle", function()
    local own <close> = rig.start { routes = { ["*"] = moved(302, "/search") } }
    assert.equal("more than 5 redirects", own:failure().message)
  end)

  it("is counted for each step by itself", function()
    local own <close> = rig.start {
      script = {
        response = [[
          local step = (reply.tag or 0) + 1
          return { results = {}, next = step < 8 and { path = "/search", tag = step } }
        ]],
      },
      routes = { ["/search"] = moved(307, "/new"), ["/new"] = rig.HITS },
    }
    assert(own:search())
    assert.equal(8, #own:requests_to "/new")
  end)
end)

describe("a further step", function()
  it("is taken at most 8 times", function()
    local own <close> = rig.start { script = { response = "return { next = { path = '/' } }" } }
    assert.equal("own.lua asked for more than 8 further steps", own:failure().message)
    assert.equal(9, own.mock:request_count())
  end)

  local PAGED = { response = "return { results = reply.json.hits, next = { path = '/more' } }" }

  it("that fails leaves the pages before it, with a warning", function()
    local routes = { ["/search"] = rig.HITS, ["/more"] = { status = 503 } }
    local own <close> = rig.start { script = PAGED, routes = routes }
    local response = assert(own:search())
    assert.equal("A", response.results[1].title)
    assert.matches("a later request failed", response.warnings[1])
  end)

  it("that outlasts the deadline leaves them too", function()
    local routes = { ["/search"] = rig.HITS, ["/more"] = { hang = true } }
    local own <close> = rig.start { script = PAGED, routes = routes }
    local function is_waiting() return own:requests_to("/more")[1] end
    local response = routing.result_at_deadline(own.engine, own.engine:start "lua", is_waiting)
    assert.equal("A", response.results[1].title)
  end)
end)
