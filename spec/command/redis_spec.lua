local engines = require "spec.library.engines"
local files = require "spec.support.files"
local redis = require "spec.support.redis"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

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
