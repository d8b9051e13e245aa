---websearch new-provider

local Registry = require "websearch.provider.registry"
local config = require "websearch.config"
local errors = require "websearch.errors"
local files = require "websearch.files"
local terminal = require "websearch.cli.terminal"

local new_provider = {}

local SCRIPT = [[
-- $name: a websearch provider. It builds requests and reads replies; the core does the rest.
--
--   websearch check $name.lua            tries it on $name.sample.json, with no network
--   websearch check $name.lua --record   asks the real service, and saves a new sample

-- The service's words for the periods of date_range.
local PERIODS = { day = "1d", week = "7d", month = "30d", year = "365d" }

---@type websearch.ProviderScript
return {
  description = "$name",

  -- Requests go to this origin alone. Users can change it with $NAME_API_BASE_URL.
  base_url = "https://api.example.com",

  -- Users set these under providers.$name. A secret never shows in an error or a log.
  settings = {
    api_key = { env = "$NAME_API_KEY", required = true, secret = true },
  },

  -- Also query_length, max_concurrent_requests and requests_per_second.
  limits = { max_results = 20 },

  -- The options that request passes on. Also region, safe_search, news, include_domains,
  -- exclude_domains and include_full_content.
  supports = { "language", "date_range" },

  request = function(search, settings)
    return {
      path = "/v1/search",
      headers = { Authorization = ws.bearer(settings.api_key) },
      -- The query string: the core escapes it, and leaves out what is nil. For a POST, write
      -- json or form in place of params.
      params = {
        q = search.query,
        count = search.max_results,
        lang = ws.language(search),
        since = PERIODS[search.date_range] or ws.unsupported "date_range",
      },
    }
  end,

  -- Runs for a 2xx reply. For a web page, use reply.html:select "css" in place of reply.json.
  response = function(reply)
    local hits = ws.get(reply.json, "hits")
    -- nil says that this is not the service's answer: a login page, perhaps.
    if type(hits) ~= "table" then return nil end
    return {
      results = hits,
      -- What the service calls each field. The core cleans the text, and drops unusable hits.
      fields = { url = "link", title = "name", snippet = "text", published_at = "date" },
    }
  end,

  -- Optional; runs for any other status. 401, 403, 402 and 429 have the right kind without it.
  failure = function(reply)
    if ws.get(reply.json, "error", "code") == "out_of_credits" then return { kind = "quota" } end
  end,
}
]]

local SAMPLE = [[
{
  "hits": [
    {
      "link": "https://docs.example.com/coroutines",
      "name": "Coroutines",
      "text": "A coroutine runs until it yields, and goes on from there when it is resumed.",
      "date": "2026-03-14"
    },
    {
      "link": "https://blog.example.com/generators",
      "name": "Generators from coroutines",
      "text": "Wrap a coroutine to get an iterator for a generic for loop."
    }
  ]
}
]]

---@param command table
function new_provider.define(command)
  command:argument("name", "The provider's name."):argname "NAME"
  command:option("--dir", "The folder to write to (default: the working folder)."):argname "DIR"
end

-- Both files or neither.
local function write_pair(stem, script)
  local ok, problem = files.create(stem .. ".lua", script)
  if not ok then return nil, problem end
  ok, problem = files.create(stem .. ".sample.json", SAMPLE)
  if not ok then os.remove(stem .. ".lua") end
  return ok, problem
end

local function shell_word(text)
  return text:find "^[%w_./-]+$" and text or "'" .. text:gsub("'", [['\'']]) .. "'"
end

---@param args table
---@return integer status
function new_provider.run(args)
  local name = config.provider_name(args.name):gsub("%.lua$", "")
  if not name:find "^%a[%w_-]*$" or #name > 64 then
    local rule = "a name is a letter, then up to 63 letters, digits, _ and -; --dir names a folder"
    return terminal.fail(errors.new("config", rule))
  end
  if Registry.is_reserved(name) then
    return terminal.fail(errors.new("config", name .. " is built in; choose another name"))
  end
  local getenv = config.environment {}
  local folder = args.dir and files.locate(args.dir, getenv):gsub("(.)/+$", "%1")
  local stem = folder and folder .. "/" .. name or name
  local words = { name = name, NAME = name:upper():gsub("-", "_") }
  local ok, problem = write_pair(stem, (SCRIPT:gsub("%$(%a+)", words)))
  if not ok then return terminal.fail(errors.new("other", "nothing was written: " .. problem)) end

  terminal.note(("wrote %s.lua and %s.sample.json"):format(stem, stem))
  terminal.note("try it: websearch check " .. shell_word(stem .. ".lua"))
  local search = "use it: WEBSEARCH_PROVIDER_PATH=%s websearch -p %s QUERY"
  terminal.note(search:format(shell_word(folder or "."), name))
  return terminal.OK
end

return new_provider
