local files = require "spec.support.files"
local scripting = require "spec.command.scripting"
local server = require "spec.support.server"

local function bash(line, options)
  return scripting.spawn_bash(line, options):wait()
end

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

local function large_reply(delay)
  local results = {}
  for i = 1, 5 do
    results[i] = { url = "https://a.example/" .. i, title = "t", content = ("word "):rep(400) }
  end
  return { delay = delay, json = { results = results } }
end

describe("the command behind a slow reader", function()
  it("loses no page to its deadline", function()
    local text = ("word "):rep(40000)
    local page = { delay = 0.05, body = text, headers = { ["Content-Type"] = "text/plain" } }
    local mock <close> = server.start { ["*"] = page }
    local line = "websearch fetch --timeout 2 --allow-private 127.0.0.1 $URL/{1..8}"
    local result = bash(line .. " | (sleep 3; cat)", { env = { URL = mock.url } })
    assert.same({ "", 8 * 40000 }, { result.stderr, count(result.stdout, "word") })
  end)

  it("loses no query of a batch, and no call of an MCP client", function()
    local mock <close> = server.start { ["*"] = large_reply(0.02) }
    local calls = {}
    for i = 1, 30 do calls[i] = scripting.CALL:format(i, i) end
    local env = { SEARXNG_URL = mock.url }
    local batch =
      scripting.spawn_bash("seq 60 | websearch batch --timeout 2 | (sleep 3; cat)", { env = env })
    local mcp = bash("websearch mcp --timeout 2 | (sleep 3; cat)",
      { env = env, stdin = table.concat(calls) })
    assert.equal(30, count(mcp.stdout, '"isError":false'))
    local result = batch:wait()
    assert.same({ "", 60 }, { result.stderr, count(result.stdout, '"response"') })
  end)

  it("stops asking while nothing is read", function()
    local mock <close> = server.start { ["*"] = large_reply() }
    bash("seq 5000 | websearch batch | sleep 1", { env = { SEARXNG_URL = mock.url } })
    assert.is_true(mock:request_count() < 100)
  end)

  it("stops reading an MCP client's requests while its replies pile up", function()
    local request = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'
    local folder <close> = files.temp_dir { requests = (request .. "\n"):rep(50000) }
    -- The shell shares the file's position, so it sees how much was left unread.
    local line = "{ websearch mcp | sleep 2; wc -l; } < requests"
    assert.is_true(tonumber(bash(line, { cwd = folder.path }).stdout) > 40000)
  end)

  it("leaves a shared pipe blocking", function()
    local result = bash "{ websearch --version; grep flags /proc/self/fdinfo/1; } | cat"
    local flags, O_NONBLOCK = tonumber(result.stdout:match "flags:%s*(%d+)", 8), 2048
    assert.equal(0, flags & O_NONBLOCK)
  end)
end)

describe("a write that fails", function()
  it("gives exit status 1 and the cause", function()
    for _, words in ipairs { "--help", "fetch --help", "--version", "providers" } do
      local result = bash(("websearch %s > /dev/full"):format(words))
      assert.equal(1, result.code)
      assert.equal("websearch: cannot write the output: No space left on device\n", result.stderr)
    end
  end)

  it("ends the command by SIGPIPE, in silence, unless that signal is ignored", function()
    local mock <close> = server.start { ["*"] = large_reply() }
    local line = "websearch batch < <(seq 500) | true; exit ${PIPESTATUS[0]}"
    local result = bash(line, { env = { SEARXNG_URL = mock.url } })
    assert.same({ 141, "" }, { result.code, result.stderr })
    result = bash("trap '' PIPE; " .. line, { env = { SEARXNG_URL = mock.url } })
    assert.equal(1, result.code)
    assert.matches("cannot write the output: Broken pipe", result.stderr)
  end)
end)
