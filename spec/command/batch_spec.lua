local files = require "spec.support.files"
local json = require "websearch.json"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local function by_query(request)
  local query = request.params.q
  if query == "hang" then return { hang = true } end
  if query == "fail" then return { status = 500 } end
  local results = { { url = "https://a.example/", title = query } }
  return { delay = query == "slow" and 0.2 or nil, json = { results = results } }
end

-- Each line as "query=title" or "query=kind".
local function summary(output)
  local words = {}
  for line in output:gmatch "[^\n]+" do
    local entry = assert(json.decode(line))
    local outcome = entry.error and entry.error.kind or entry.response.results[1].title
    words[#words + 1] = ("%s=%s"):format(entry.query, outcome)
  end
  return table.concat(words, " ")
end

describe("websearch batch", function()
  local mock, env

  before_each(function()
    mock = server.start { ["*"] = by_query }
    env = { SEARXNG_URL = mock.url }
  end)
  after_each(function() mock:stop() end)

  it("writes in the order of the input, and a failure costs only its own query", function()
    local result = shell.websearch({ "batch" }, { env = env, stdin = "slow\nfail\nquick\n" })
    assert.equal("slow=slow fail=provider quick=quick", summary(result.stdout))
    assert.same({ 1, "websearch: 1 of 3 failed\n" }, { result.code, result.stderr })
  end)

  it("reads a file as people save it", function()
    local folder <close> = files.temp_dir { queries = "\u{FEFF}one\r\n\r\n  two \rthree" }
    local result = shell.websearch({ "batch", folder:file "queries" }, { env = env })
    assert.same({ 0, "one=one two=two three=three" }, { result.code, summary(result.stdout) })
  end)

  it("names the cause for input that it cannot take", function()
    local stdin = ("x"):rep(100000) .. "\ncaf\xE9\nfine\n"
    local result = shell.websearch({ "batch" }, { env = env, stdin = stdin })
    assert.equal("nil=config caf\u{FFFD}=config fine=fine", summary(result.stdout))
    assert.matches("over 16384 bytes.*not UTF%-8", result.stdout)
    result = shell.websearch({ "batch" }, { env = env, stdin = "\xFF\xFEa\0" })
    assert.equal(2, result.code)
    assert.matches("UTF%-16", result.stderr)
  end)

  it("takes more queries than it runs at a time", function()
    local result = shell.websearch({ "batch" }, { env = env, stdin = ("q\n"):rep(300) })
    assert.equal(("q=q "):rep(299) .. "q=q", summary(result.stdout))
  end)

  it("streams, and keeps what has finished on Ctrl-C", function()
    local folder <close> = files.temp_dir { c = "providers.searxng.max_concurrent_requests = 2" }
    local args = { "batch", "--timeout", "60", "-c", folder:file "c" }
    local process <close> = shell.spawn_websearch(args, { env = env })
    process:write "first\n"
    assert.equal("first=first", summary(assert(process:read_line())))
    -- The last query gets its turn only when the one before it has finished.
    process:write "hang\nbehind\nhang\n"
    mock:await_requests(4)
    assert.is_nil(process:read_line(0.01))
    process:signal "sigint"
    local result = process:wait()
    assert.same({ 130, "behind=behind" }, { result.code, summary(result.stdout) })
  end)

  it("shows progress on a terminal", function()
    local folder <close> = files.temp_dir { queries = "one\ntwo\n" }
    local result = shell.websearch({ "batch", folder:file "queries" }, { env = env, tty = true })
    assert.matches("2 done, 0 failed", result.stdout)
  end)
end)
