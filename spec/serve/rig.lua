-- A gateway in front of a mock SearXNG, which answers by the query's first word.
local gateway = require "spec.support.gateway"
local server = require "spec.support.server"

local rig = {}

local PAGE = "<html lang=en><title>Moons</title><h1>Moons</h1><p>Io has volcanoes.</p>"
  .. "<h2>Ice</h2><p>Europa has an ocean.</p>"

local function search(request)
  local params = request.params
  local word = params.q:match "%S+"
  if word == "hang" then return { hang = true } end
  if word:find "^%d%d%d$" then
    return { status = tonumber(word), headers = { ["Retry-After"] = word == "429" and "700" } }
  end
  local results, page = {}, tonumber(params.pageno) or 1
  for i = 1, 20 do
    local number = (page - 1) * 20 + i
    results[i] = {
      url = ("https://%s.example/%d"):format(i % 2 == 1 and "odd" or "even", number),
      title = "Hit " .. number,
      content = "Text " .. number,
      publishedDate = "2026-01-02T03:04:05",
    }
    if params.categories == "images" or params.categories == "videos" then
      results[i].category, results[i].thumbnail = params.categories, "https://t.example/" .. i
      results[i].img_src = "https://i.example/" .. i
      results[i].iframe_src = "https://v.example/" .. i
    end
  end
  local answer = { results = results, suggestions = { "more" } }
  return { json = answer, held = word == "held" }
end

local Rig = {}

function Rig:__close()
  local _ <close> = self.mock
  self.served:stop()
end

-- The config file's text: `more` follows what makes the mock the one provider.
function rig.config(mock, more)
  return ([[
    provider = "searxng"
    providers = { searxng = { base_url = %q, requests_per_second = math.huge } }
    fetch = { allow_private = { "127.0.0.1" } }
    %s]]):format(mock.url, (more or ""):gsub("MOCK", mock.url))
end

-- Gives something to close, the gateway and the mock. MOCK in `more` stands for the mock's URL.
function rig.start(more, options)
  local mock = server.start {
    ["/search"] = search,
    ["/page"] = { headers = { ["Content-Type"] = "text/html" }, body = PAGE },
    ["/hang"] = { hang = true },
    ["/missing"] = { status = 404 },
  }
  local has_started, served = pcall(gateway.start, rig.config(mock, more), options)
  if not has_started then
    mock:stop()
    error(served, 0)
  end
  return setmetatable({ mock = mock, served = served }, Rig), served, mock
end

-- A connection whose search has reached the mock.
function rig.begin(served, mock, query)
  local count = mock:request_count()
  local connection = served:connect():start("GET", "/search?q=" .. query)
  mock:await_requests(count + 1)
  return connection
end

function rig.last_params(mock)
  local requests = mock:requests()
  return requests[#requests].params
end

return rig
