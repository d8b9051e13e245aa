local definition = require "websearch.cli.definition"
local engines = require "spec.library.engines"
local json = require "websearch.json"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("with --json, a failure", function()
  local function failure(words, env)
    local result = shell.websearch(words, { env = env })
    assert.matches('^{"error":{"kind":[^\n]*}\n$', result.stdout)
    assert.matches("websearch: ", result.stderr)
    return json.decode(result.stdout).error, result.code
  end

  it("of a search is the library's error", function()
    local mock <close> =
      server.start { ["*"] = { status = 429, headers = { ["Retry-After"] = 90 } } }
    local err, code = failure({ "--json", "lua" }, { SEARXNG_URL = mock.url })
    assert.same({ "rate-limit", 429, "searxng", 1 }, { err.kind, err.status, err.provider, code })
    assert.equal("searxng", err.attempts[1].provider)
  end)

  for _, words in ipairs {
    { "--json", "lua" },
    { "--json", "-c", "absent.lua", "lua" },
    { "search", "--json" },
    { "search", "--json", "--no-such-flag", "lua" },
    { "fetch", "--json", "--max-chars", "0", "https://a.example/" },
    { "test", "--json", "absent" },
  } do
    it("of `" .. table.concat(words, " ") .. "` is a config error", function()
      local err, code = failure(words)
      assert.same({ "config", 2, {} }, { err.kind, code, err.attempts })
    end)
  end

  it("is not JSON when --json is a word of the query", function()
    assert.equal("", shell.websearch { "search", "--", "--json" }.stdout)
  end)
end)

describe("--stdin", function()
  it("gives the query, and options that take the place of flags", function()
    local mock <close> =
      server.start { ["*"] = engines.reply "https://a.example/ https://b.example/" }
    local result = shell.websearch({ "search", "--json", "--stdin", "-n", "2" }, {
      env = { SEARXNG_URL = mock.url },
      stdin = '\u{FEFF}{"query": "-lua é", "max_results": 1}\r\n',
    })
    assert.equal("https://a.example/", engines.urls(json.decode(result.stdout).results))
    assert.equal("-lua é", mock:requests()[1].params.q)
  end)

  for input, message in pairs {
    ["lua"] = "takes a JSON object",
    ['{"query": 1}'] = "takes a JSON object",
    ['{"query": "lua", "max_result": 1}'] = "max_result",
    [(" "):rep(2 ^ 20 + 1)] = "is over 1048576 bytes",
  } do
    it("refuses '" .. input:sub(1, 40) .. "'", function()
      local result = shell.websearch({ "search", "--stdin" }, { stdin = input })
      assert.matches(message, result.stderr)
      assert.equal(2, result.code)
    end)
  end
end)

describe("a failure under --json", function()
  it("is JSON, from every command", function()
    for _, entry in ipairs(definition.COMMANDS) do
      for _, mistake in ipairs { { "--nope" }, { "-c", "/no/such.lua", "word" } } do
        local result = shell.websearch { entry[1], "--json", table.unpack(mistake) }
        assert.same({ entry[1], 2, "config" },
          { entry[1], result.code, json.decode(result.stdout).error.kind })
      end
    end
  end)
end)
