-- Exa: https://exa.ai/docs

local FIELDS = {
  url = "url",
  title = "title",
  published_at = "publishedDate",
  excerpts = "highlights",
  full_content = "text",
  author = "author",
  thumbnail_url = "image",
}

local function ask(search, settings, tag)
  local last_day = not ws.period(search) and search.date_to
  return {
    tag = tag,
    path = "/search",
    headers = { ["x-api-key"] = settings.api_key },
    json = {
      query = search.query,
      numResults = search.max_results,
      type = settings.search_type,
      category = tag or search.category,
      userLocation = search.region,
      moderation = search.safe_search ~= "off",
      startPublishedDate = search.date_from and search.date_from .. "T00:00:00.000Z",
      endPublishedDate = last_day and last_day .. "T23:59:59.999Z" or nil,
      includeDomains = search.include_domains,
      excludeDomains = search.exclude_domains,
      -- Without highlights a hit has no text at all.
      contents = { highlights = true, text = search.include_full_content },
    },
  }
end

---@type websearch.ProviderScript
return {
  description = "Exa",
  base_url = "https://api.exa.ai",
  settings = {
    api_key = { required = true, secret = true },
    search_type = { description = "Exa's type, such as auto, fast or deep" },
  },
  limits = {
    max_results = 100,
    include_domains = 1200,
    exclude_domains = 1200,
    requests_per_second = 10,
  },
  supports = {
    "region", "date_range", "safe_search", "include_domains", "exclude_domains",
    "include_full_content", "news",
  },
  categories = { news = true },
  reads = { "requestId" },

  request = function(search, settings)
    return { ask(search, settings), search.news and ask(search, settings, "news") }
  end,

  response = function(reply)
    return {
      [reply.tag or "results"] = "results",
      fields = FIELDS,
      metadata = { request_id = ws.get(reply.json, "requestId") },
    }
  end,
}
