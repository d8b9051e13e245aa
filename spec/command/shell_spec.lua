local engines = require "spec.library.engines"
local files = require "spec.support.files"
local redis = require "spec.support.redis"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local CALL = '{"jsonrpc":"2.0","id":%d,"method":"tools/call",'
  .. '"params":{"name":"web_search","arguments":{"query":"q%d"}}}\n'

-- A line of bash, in which `websearch` is the built command.
local function spawn_bash(line, options)
  options = options or {}
  options.env = options.env or {}
  options.env.PATH = shell.build .. "/bin:" .. os.getenv "PATH"
  local preload = os.getenv "SPEC_PRELOAD"
  if preload then
    line = ("websearch() { LD_PRELOAD=%s command websearch \"$@\"; }; %s"):format(preload, line)
  end
  return shell.spawn({ "bash", "-c", line }, options)
end

local function bash(line, options)
  return spawn_bash(line, options):wait()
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
    for i = 1, 30 do calls[i] = CALL:format(i, i) end
    local env = { SEARXNG_URL = mock.url }
    local batch = spawn_bash("seq 60 | websearch batch --timeout 2 | (sleep 3; cat)", { env = env })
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

describe("a signal", function()
  for name, number in pairs { sighup = 1, sigint = 2, sigterm = 15 } do
    it(("ends each command by itself: %s"):format(name), function()
      local mock <close> = server.start { ["*"] = { hang = true } }
      for i, case in ipairs {
        { { "lua" } },
        { { "fetch", "--allow-private", "127.0.0.1", mock.url } },
        { { "batch" }, "lua\n" },
        { { "mcp" }, CALL:format(1, 1) },
      } do
        local process <close> =
          shell.spawn_websearch(case[1], { env = { SEARXNG_URL = mock.url }, stdin = case[2] })
        process:read_line(0.01)
        mock:await_requests(i)
        process:signal(name)
        assert.equal("", process:wait().stdout)
        assert.equal(number, process.ending_signal)
      end
    end)
  end

  it("ends a command that is stuck in the user's own code", function()
    local mock <close> = server.start { ["*"] = { status = 500 } }
    local folder <close> = files.temp_dir {
      ["c.lua"] = [[provider = "searxng" fallback_providers = { "own" }
        providers.own.search = function() while true do end end]],
    }
    local options = { env = { SEARXNG_URL = mock.url }, cwd = folder.path }
    local process <close> = shell.spawn_websearch({ "-c", "c.lua", "q" }, options)
    mock:await_requests(1)
    process:read_line(0.2)
    process:signal "sigterm"
    assert.equal(143, process:wait().code)
  end)

  it("stays ignored under nohup", function()
    local reply = engines.reply("https://a.example/", { held = true })
    local mock <close> = server.start { ["*"] = reply }
    local process <close> =
      spawn_bash("trap '' HUP; websearch lua & read; kill -HUP $!; echo sent; wait $!",
        { env = { SEARXNG_URL = mock.url } })
    mock:await_requests(1)
    process:write "\n"
    assert.equal("sent", process:read_line())
    mock:release()
    assert.equal(0, process:wait().code)
  end)
end)

describe("the command with Redis", function()
  local function options_for(folder, mock)
    return { env = { SEARXNG_URL = mock.url, WEBSEARCH_CONFIG = folder:file "c.lua" } }
  end

  it("gives back its slot when a signal ends it", function()
    local store <close> = redis.start()
    local mock <close> =
      server.start { ["*"] = { { hang = true }, engines.reply "https://a.example/" } }
    local config = "redis = %q providers.searxng.max_concurrent_requests = 1"
    local folder <close> = files.temp_dir { ["c.lua"] = config:format(store.url) }
    local first <close> =
      shell.spawn_websearch({ "--timeout", "60", "lua" }, options_for(folder, mock))
    mock:await_requests(1)
    first:signal "sigterm"
    first:wait()
    local second = shell.websearch({ "--timeout", "30", "lua" }, options_for(folder, mock))
    assert.same({ 0, "" }, { second.code, second.stderr })
  end)

  it("says in one line that the password is wrong, and answers", function()
    local store <close> = redis.start("--requirepass", "right")
    local mock <close> = server.start { ["*"] = engines.reply "https://a.example/" }
    local url = store.url:gsub("//", "//:hush@")
    local folder <close> = files.temp_dir { ["c.lua"] = ("redis = %q"):format(url) }
    local result = shell.websearch({ "lua" }, options_for(folder, mock))
    assert.equal(0, result.code)
    assert.matches("^websearch: Redis at [^\n]*password[^\n]*\n$", result.stderr)
    assert.not_matches("hush", result.stderr)
  end)
end)
