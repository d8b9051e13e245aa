local engines = require "spec.library.engines"
local files = require "spec.support.files"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local websearch = require "websearch"

describe("the command", function()
  it("prints its help and its version", function()
    local help = shell.websearch { "--help" }
    assert.equal(0, help.code)
    assert.matches("batch .*fetch .*mcp ", help.stdout)
    assert.equal("websearch " .. websearch.version .. "\n", shell.websearch({ "--version" }).stdout)
  end)

  it("makes its manual and its completions from its own definition", function()
    local manual = shell.websearch({ "manual" }).stdout
    assert.matches(".SS \\&new\\-provider", manual, 1, true)
    assert.matches("\\-\\-date\\-range RANGE", manual, 1, true)
    assert.not_matches("if\\-unset", manual, 1, true)
    for _, name in ipairs { "bash", "zsh", "fish" } do
      assert.matches("date-range", shell.websearch({ "completions", name }).stdout, 1, true)
    end
    shell.check({ "bash", "-n" }, { stdin = shell.websearch({ "completions", "bash" }).stdout })
  end)

  it("lists providers with what they need", function()
    local output = shell.websearch({ "providers" }, { env = { TAVILY_API_KEY = "k" } }).stdout
    assert.matches("\nbrave +no +BRAVE_API_KEY +language region dates", output)
    assert.matches("\ntavily +yes ", output)
  end)

  it("writes a config that chooses You.com, and never overwrites it", function()
    local folder <close> = files.temp_dir()
    local options = { env = { XDG_CONFIG_HOME = folder:file "new" } }
    assert.equal(0, shell.websearch({ "init" }, options).code)
    assert.matches('\nprovider = "you"', folder:read "new/websearch/config.lua")
    assert.matches("set YOU_API_KEY", shell.websearch({ "lua" }, options).stderr)
    folder:write("new/websearch/config.lua", "-- mine")
    assert.equal(1, shell.websearch({ "init" }, options).code)
    assert.equal("-- mine", folder:read "new/websearch/config.lua")
  end)

  it("tests settings without saving them", function()
    local mock <close> =
      server.start { ["*"] = { engines.reply "https://a.example/", { status = 429 } } }
    local args =
      { "test", "searxng", "--set", "base_url=" .. mock.url, "--set", "requests_per_second=9" }
    local result = shell.websearch(args)
    assert.matches("^searxng: ok, %d+ ms\n$", result.stdout)
    result = shell.websearch(args)
    assert.equal(1, result.code)
    assert.matches("^searxng: failed %(rate%-limit%)", result.stdout)
    assert.equal(2, shell.websearch({ "test", "searxng" }).code)
  end)

  it("tests the provider that the defaults send searches to", function()
    local mock <close> = server.start { ["*"] = engines.reply "https://a.example/" }
    local folder <close> =
      files.temp_dir { ["config.lua"] = 'provider = "brave" defaults.provider = "searxng"' }
    local options = { env = { SEARXNG_URL = mock.url } }
    local result = shell.websearch({ "test", "-c", folder:file "config.lua" }, options)
    assert.matches("^searxng: ok, %d+ ms\n$", result.stdout)
  end)

  it("shows quotas", function()
    local mock <close> =
      server.start { ["/usage"] = { json = { key = { usage = 3, limit = 10 } } } }
    local env = { TAVILY_API_KEY = "k", TAVILY_API_BASE_URL = mock.url .. "/search" }
    assert.equal(
      "tavily: used 3, limit 10, remaining 7 credits\n"
        .. "searxng: no known limit; its script cannot ask for usage\n",
      shell.websearch({ "quota", "tavily", "searxng" }, { env = env }).stdout
    )
  end)
end)
