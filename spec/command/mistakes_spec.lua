local engines = require "spec.library.engines"
local files = require "spec.support.files"
local json = require "websearch.json"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("the command, as people type it", function()
  local mock

  local function run(line, options)
    local words = {}
    for word in line:gmatch "%S+" do words[#words + 1] = word end
    options = options or {}
    options.env = options.env or { SEARXNG_URL = mock.url }
    return shell.websearch(words, options)
  end

  local function with_config(text, line)
    local folder <close> = files.temp_dir { ["c.lua"] = text }
    return run("-c c.lua " .. line, { cwd = folder.path, env = {} })
  end

  before_each(function() mock = server.start { ["*"] = engines.reply "https://a.example/" } end)
  after_each(function() mock:stop() end)

  it("takes help for --help, unless it starts a query", function()
    assert.same(run "--help", run "help")
    assert.same(run "fetch --help", run "help fetch")
    assert.matches("\n   %-p, %-%-provider NAME  +Ask", run("help search").stdout)
    assert.equal(0, mock:request_count())
    run "help with lua"
    assert.equal("help with lua", mock:requests()[1].params.q)
  end)

  it("takes --json and --config before a subcommand", function()
    local result = run "--json --config=/dev/null providers searxng"
    assert.equal("searxng", json.decode(result.stdout)[1].name)
    assert.equal(0, mock:request_count())
  end)

  it("tells a person when a subcommand's name is searched for", function()
    assert.matches("searching for 'batch'", run("-n 1 batch", { tty = true }).stdout)
    assert.equal("", run("-n 1 batch").stderr)
  end)

  it("says how to search for words that were taken for a subcommand or a flag", function()
    for line, advice in pairs {
      ["test searxng locally"] = "put 'search' before",
      ["check lua version"] = "put 'search' before",
      ["init vim"] = "put 'search' before",
      ["batch processing"] = "put 'search' before",
      ["notes on lua"] = "put 'search' before",
      ["lua -word"] = "put -- before",
      ["lua --jsno"] = "'--jsno'; did you mean '--json'?",
      ["lua --timeout 5s"] = "--timeout takes a number, not '5s'",
    } do
      local result = run(line)
      assert.equal(2, result.code)
      assert.matches(advice, result.stderr, 1, true)
    end
    assert.equal(0, mock:request_count())
  end)

  it("says how to choose a provider for test and quota", function()
    for _, name in ipairs { "test", "quota" } do
      local result = run(name, { env = {} })
      assert.equal(2, result.code)
      assert.matches("^websearch: no provider is chosen[^\n]*\n$", result.stderr)
    end
  end)

  it("merges the providers of a repeated -p", function()
    local entry = ('{ type = "searxng", base_url = %q }'):format(mock.url)
    local config = ("providers = { a = %s, b = %s }"):format(entry, entry)
    assert.equal("a,b", json.decode(with_config(config, "-p a -p b --json lua").stdout).provider)
  end)

  it("shows one provider's settings, and not its key", function()
    local output = run("providers Tavily", { env = { TAVILY_API_KEY = "hush-hush" } }).stdout
    assert.matches("^tavily\n  about +Tavily\n  ready +yes\n", output)
    assert.matches("setting +search_depth: [^\n]*one of [^\n]*advanced", output)
    assert.not_matches("hush", output)
    assert.matches("^duckduckgo\n", run("providers duckduckgo-lite").stdout)
  end)

  it("tests a provider that is not configured yet", function()
    local result = run("test home --set type=searxng --set base_url=" .. mock.url)
    assert.matches("^home: ok", result.stdout)
  end)

  it("goes on with the same provider after init", function()
    local folder <close> = files.temp_dir()
    assert.equal(0, run("init c.lua", { cwd = folder.path }).code)
    assert.matches('\nprovider = "searxng"\n', folder:read "c.lua")
    assert.equal(0, run("-c c.lua lua", { cwd = folder.path }).code)
  end)

  it("names the cause when an editor has changed a config file's characters", function()
    for text, cause in pairs {
      ["\r\nprovider = “searxng”"] = "c.lua:2: .*curly quotes",
      ["provider =\u{A0}'searxng'"] = "c.lua:1: .*no%-break",
      ["\n\nproviders.notes.path = 'caf\xE9'"] = "c.lua:3: not UTF%-8",
      ["provider = \x93searxng\x94"] = "c.lua:1: not UTF%-8",
    } do
      assert.matches(cause, with_config(text, "lua").stderr)
    end
    local commented = ("providers.searxng.base_url = %q -- caf\xE9"):format(mock.url)
    assert.equal(0, with_config(commented, "lua").code)
  end)

  it("takes settings in a config file as messages name them", function()
    local setting = ("providers.searxng.base_url = %q defaults.language = 'de'"):format(mock.url)
    for i, start in ipairs { "", "providers = {} " } do
      assert.equal(0, with_config(start .. setting, "lua").code)
      assert.equal("de", mock:requests()[i].params.language)
    end
  end)

  it("says what a config file should look like", function()
    for _, text in ipairs { 'provider = "a",\ncache = {}', '{ "provider": "a" }', "\27[32m" } do
      assert.matches("c%.lua:%d: .*Lua assignments", with_config(text, "lua").stderr)
    end
  end)
end)

describe("the command with nothing configured", function()
  it("names the providers that need no key", function()
    local result = shell.websearch { "lua" }
    assert.equal(2, result.code)
    assert.matches("no key: %-p duckduckgo, %-p wikipedia, and %-%-notes DIR", result.stderr)
  end)
end)
