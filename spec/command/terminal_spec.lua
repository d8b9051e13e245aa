local cli_core = require "websearch.cli.core"
local definition = require "websearch.cli.definition"
local files = require "spec.support.files"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local LONG = ("Coroutines yield to their caller. "):rep(12)
local ATTACK = "\27]0;owned\7 \u{9B}2J \u{202E}"

local function without_styles(text)
  return (text:gsub("\27%[%d*[mK]", ""):gsub("\27%]8;;[!-~]*\27\\", ""):gsub("\r", ""))
end

describe("the command on a terminal of 80 columns", function()
  local mock

  local function run(args, env, is_piped)
    env = env or {}
    env.SEARXNG_URL = mock.url
    return shell.websearch(args, { env = env, tty = not is_piped }).stdout
  end

  -- A URL or a path may be wider.
  local function assert_fits(text)
    assert.not_matches("[\0-\9\11-\31]", without_styles(text))
    -- Progress is erased before more is written, so it is a line of its own.
    for line in without_styles(text:gsub("\r\27%[K", "\n")):gmatch "[^\n]+" do
      assert(cli_core.width(line) <= 80 or line:find "/%S*$", line)
    end
  end

  local function answer(results, more)
    more = more or {}
    more.results = results
    mock:route("*", { json = more })
  end

  before_each(function() mock = server.start { ["*"] = { json = { results = {} } } } end)
  after_each(function() mock:stop() end)

  it("fits results, answers and suggestions in any script, and shows no server's escape", function()
    local results = {}
    for i, text in ipairs { LONG, ("東京の天気。"):rep(30), ("مكتبة عامة "):rep(30), ("😀"):rep(90) } do
      results[i] = {
        url = ("https://a.example/%d%s"):format(i, ATTACK), title = ATTACK .. text,
        content = ATTACK .. text, author = ATTACK .. LONG, publishedDate = "2026-09-01",
      }
    end
    answer(results, { answers = { ATTACK .. LONG }, suggestions = { ATTACK, LONG } })
    local text = run { "lua" }
    assert_fits(text)
    assert.matches(" 4%. .*Suggestions: ", without_styles(text))
    assert.not_matches("\u{9B}", text, 1, true)
    assert.not_matches("\u{202E}", text, 1, true)
  end)

  it("cuts a snippet between words, and leaves piped lines whole", function()
    answer { { url = "https://a.example/", title = LONG, content = LONG } }
    assert.matches("%sCoroutines…\n$", without_styles(run { "lua" }))
    assert.matches(" 1. " .. LONG:sub(1, -2) .. "\n", run({ "lua" }, {}, true), 1, true)
  end)

  it("marks the query's words, but not its operators", function()
    answer { { url = "https://a.example/", title = "Coroutines", content = "A site; no python." } }
    local text = run { "--", "coroutine", "site:a.example", "-python" }
    assert.matches("\27[35mCoroutines\27[39m", text, 1, true)
    assert.matches("A site; no python.", text, 1, true)
  end)

  it("links a URL, and shows a long one's letters", function()
    local url = "https://a.example/" .. ("%E6%9D%B1"):rep(9) .. "%20%E2%80%AE"
    answer { { url = url, title = "T" } }
    local text = run { "lua" }
    assert.matches("\27]8;;" .. url .. "\27\\", text, 1, true)
    assert.matches(("東"):rep(9) .. "%20%E2%80%AE", text, 1, true)
    assert.not_matches("\27]", run({ "lua" }, { TERM = "linux" }), 1, true)
  end)

  it("numbers the news after the results", function()
    answer { { url = "https://a.example/" }, { url = "https://n.example/", category = "news" } }
    assert.matches("News\n\n 2%. ", without_styles(run { "lua" }))
  end)

  it("fits every command's help", function()
    assert_fits(run { "--help" })
    for _, entry in ipairs(definition.COMMANDS) do assert_fits(run { entry[1], "--help" }) end
  end)

  it("fits errors, lists, reports, pages and notes", function()
    mock:route("*", { status = 500, json = { error = ATTACK .. LONG } })
    mock:route("/page", { body = ATTACK .. LONG, headers = { ["Content-Type"] = "text/plain" } })
    local name = ("a long name "):rep(8) .. "\27]0;owned\7.md"
    local folder <close> = files.temp_dir { [name] = "# " .. LONG }
    for _, case in ipairs {
      { "Coroutines", "lua" },
      { "Coroutines", "test" },
      { "unknown provider", "-p", "nope", "lua" },
      { "wikipedia", "providers" },
      { "setting", "providers", "elasticsearch", "json" },
      { "Coroutines", "fetch", "--allow-private", "127.0.0.1", mock.url .. "/page" },
      { "Results", "check", "tavily", "--reply", files.root .. "/spec/fixtures/tavily.json" },
      { "isolated", "notes", "insights", "--notes", folder.path },
      { "Coroutines", "--notes", folder.path, "--full-content", "yield" },
    } do
      local text = run { table.unpack(case, 2) }
      assert.matches(case[1], text)
      assert_fits(text)
    end
  end)
end)
