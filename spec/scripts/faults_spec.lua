local docs = require "spec.support.docs"
local rig = require "spec.scripts.rig"

-- The script misbehaves for the query "break" alone, in line 3.
local function breaking(code)
  return { request = ("if search.query == 'break' then %s end return {}"):format(code) }
end

describe("a script that", function()
  for _, case in ipairs {
    { "raises", "error 'oops'", "oops" },
    { "raises a table", "error { message = 'oops' }", "oops" },
    { "reads an unknown global", "return undefined", "unknown global 'undefined'" },
    { "recurses for ever", "local function f() return 1 + f() end f()", "" },
    { "loops under pcall", "while true do pcall(function() while true do end end) end", "time" },
    { "backtracks", "('a'):rep(300):find('.-.-.-.-.-.-b')", "time" },
    { "asks for a huge string", "pcall(string.rep, 'x', 1e9)", "memory" },
    { "hoards", "kept = {} for i = 1, 1e9 do kept[i] = ('x'):rep(1e7) end", "memory" },
    { "opens a file", "io.open 'own.lua'", "unknown global 'io'" },
    { "reads the environment", "os.getenv 'HOME'", "unknown global 'os'" },
    { "requires a module", "require 'websearch'", "unknown global 'require'" },
    { "loads code", "load '\\27Lua'", "unknown global 'load'" },
    { "uses the debug library", "debug.getregistry()", "unknown global 'debug'" },
    { "sets a finalizer", "setmetatable({}, { __gc = type })", "cannot have __gc" },
  } do
    it(case[1] .. " fails with its file and line, and the engine goes on", function()
      local own <close> = rig.start { script = breaking(case[2]) }
      -- A hook's allowance is processor time, which a busy machine stretches.
      local failure = own:failure("break", { timeout_seconds = 120 })
      assert.equal("provider", failure.kind)
      assert.matches("^own%.lua:3: .*" .. case[3], failure.message)
      assert.equal("A", own:title())
    end)
  end

  it("raises on a reply names the reply too, and hands over to the next provider", function()
    local own <close> = rig.start {
      script = { response = "return reply.json.absent.hits" },
      others = { spare = {} },
      config = { fallback_providers = { "spare" } },
    }
    local response = assert(own:search "query")
    assert.equal("spare", response.provider)
    assert.matches("^unexpected reply %(HTTP 200, application/json%): own%.lua:4: ",
      response.attempts[1].message)
  end)

  it("backtracks close to the deadline is stopped by the deadline", function()
    local own <close> = rig.start {
      script = { response = "('a'):rep(300):find('.-.-.-.-.-.-b')" },
      routes = { ["*"] = { delay = 0.9 } },
    }
    local failure = own:failure("query", { timeout_seconds = 1 })
    assert.is_true(failure.kind == "timeout" or failure.message:find "deadline" ~= nil)
  end)

  it("raises its key and the query shows neither", function()
    local own <close> = rig.start {
      script = {
        request = "error(settings.api_key .. ' ' .. ws.escape(search.query) .. '\\27[2J')",
      },
      settings = { api_key = "sk-very-secret" },
    }
    local message = own:failure("private words").message
    assert.matches("^own%.lua:3: %[redacted%] %[redacted%]", message)
    assert.not_matches("%c", message)
  end)
end)

describe("each allocation in the sandbox", function()
  it("can fail in turn during a whole search", function()
    local hits = { { url = "https://a.example/", title = "<b>A</b>" } }
    local own <close> = rig.start {
      script = docs.read("docs/provider-recipes.md"):example("Exchanging a token")
        :gsub("results = ", "warnings = { reply.html:text(), reply.headers.Date }, %0"),
      routes = {
        ["/token"] = { json = { access_token = "a-long-token", expires_in = 3600 } },
        ["/v1/search"] = { json = { hits = hits } },
      },
      settings = function(mock)
        local settings = { token_url = mock.url .. "/token", params = { extra = 1 } }
        settings.client_id, settings.client_secret = "client", "hush-hush-secret"
        return settings
      end,
    }
    local engine, failures = own.engine, 0
    local resolved = assert(engine:find_provider "own")
    local options = assert(engine:prepare("search", {}))
    for allocation = 1, math.huge do
      -- A copy is a provider of its own, whose sandbox is yet to be made.
      local copy = setmetatable({ failing_allocation = allocation }, { __index = resolved })
      local plan = { providers = { copy }, page_providers = {}, warnings = {} }
      local task = assert(engine:start_prepared("search", "query", options, plan))
      local response, err = task:result()
      if response then
        assert.equal("https://a.example/", response.results[1].url)
        break
      end
      assert.matches("memory", err.message)
      failures = failures + 1
    end
    assert.is_true(failures > 500)
    assert.equal("<b>A</b>", own:title())
  end)
end)
