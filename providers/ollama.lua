-- Ollama's hosted web search, not the local server: https://docs.ollama.com/capabilities/web-search

-- `content` is the whole page.
local FIELDS = { url = "url", title = "title", full_content = "content" }

---@type websearch.ProviderScript
return {
  description = "Ollama's hosted search",
  base_url = "https://ollama.com",
  settings = { api_key = { required = true, secret = true } },
  limits = { max_results = 10 },
  supports = { "include_full_content" },
  reads = {},

  request = function(search, settings)
    return {
      path = "/api/web_search",
      headers = { Authorization = ws.bearer(settings.api_key) },
      json = { query = search.query, max_results = search.max_results },
    }
  end,

  response = function(reply)
    -- With no hits, `results` may be null or missing.
    local is_empty = type(reply.json) == "table" and not next(reply.json)
    return { results = "results", fields = FIELDS, empty_if_missing = is_empty }
  end,

  failure = function(reply)
    -- Its limits are by the hour and longer.
    if ws.error_says(reply, "request limit") then return { kind = "quota" } end
  end,
}
