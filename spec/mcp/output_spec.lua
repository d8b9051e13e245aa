local Client = require "spec.mcp.client"
local server = require "spec.support.server"
local tool = require "websearch.tool"
local websearch = require "websearch"

local BUDGET = 4000

local function hit(number, text)
  return {
    url = "https://a.example/" .. number, title = 'A "title" ' .. number, description = text,
    page_age = "2026-01-02T03:04:05", extra_snippets = { "Grüße\\" },
  }
end

local REPLIES = {
  few = { web = { results = { hit(1, "one"), hit(2, "two") } } },
  nothing = { type = "search" },
  news = { web = { results = { hit(1, "one") } }, news = { results = { hit(1), hit(2) } } },
  long = { web = { results = { hit(1, ("word "):rep(390)), hit(2, ("term "):rep(390)) } } },
}

-- MCP takes the hits as JSON text from the core where it can, and the tool as tables.
describe("a search over MCP", function()
  it("gives the same bytes as the tool", function()
    local mock <close> = server.start {
      ["*"] = function(request) return { json = REPLIES[request.params.q] } end,
    }
    local brave = { base_url = mock.url, api_key = "a-key", requests_per_second = 1000 }
    local engine <close> = assert(websearch.new { env = false, providers = { brave = brave } })
    local search = assert(tool.new(engine, { max_output_bytes = BUDGET }))
    for query in pairs(REPLIES) do
      local client <close> = Client.start({ "--max-output-bytes", tostring(BUDGET) },
        { BRAVE_SEARCH_API_KEY = brave.api_key, BRAVE_SEARCH_BASE_URL = mock.url })
      local expected = search:call { query = query }
      assert.equal(query == "long" or nil, expected.value.truncated)
      assert.equal(query == "news" and 1 or 0, #expected.value.results.news)
      local reply = client:ask("tools/call", { name = "web_search", arguments = { query = query } })
      assert.equal(expected.output, reply.result.content[1].text)
    end
  end)
end)
