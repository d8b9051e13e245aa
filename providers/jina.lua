-- Jina's search and reader: https://jina.ai/reader

local FIELDS = {
  url = "url",
  title = "title",
  snippet = "description",
  published_at = { "publishedTime", "date" },
  full_content = "content",
}

-- Any wider Accept gets plain text.
local function headers(settings, name, value)
  local key = ws.bearer(settings.api_key)
  return { Authorization = key, Accept = "application/json", [name] = value }
end

local function ask(search, settings, tag)
  return {
    tag = tag,
    path = "/",
    headers = headers(settings, "X-Respond-With", not search.include_full_content and "no-content"),
    json = {
      q = search.query,
      num = search.max_results,
      type = tag,
      hl = ws.google_hl(search),
      gl = ws.region(search),
      site = search.include_domains,
    },
  }
end

---@type websearch.ProviderScript
return {
  description = "Jina",
  base_url = "https://s.jina.ai",
  settings = {
    api_key = { required = "search", secret = true },
    reader_url = { type = "url", default = "https://r.jina.ai/" },
  },
  limits = { max_results = 20, include_domains = 20 },
  supports = { "language", "region", "include_domains", "include_full_content", "news" },
  reads = { "data", "url", "title", "description", "publishedTime", "date", "content" },

  request = function(search, settings)
    return { ask(search, settings), search.news and ask(search, settings, "news") }
  end,

  response = function(reply)
    return { [reply.tag or "results"] = ws.get(reply.json, "data"), fields = FIELDS }
  end,

  failure = function(reply)
    local is_empty = reply.status == 422 and ws.error_says(reply, "No search results available")
    if is_empty then return { results = {} } end
  end,

  fetch = {
    request = function(page, settings)
      local seconds = math.min(math.max(math.floor(page.timeout_seconds) - 1, 1), 180)
      return {
        url = settings.reader_url,
        headers = headers(settings, "X-Timeout", seconds),
        json = { url = page.url },
      }
    end,
    response = function(reply)
      local data = ws.table(ws.get(reply.json, "data"))
      -- It answers 200 for a page that was an error or a CAPTCHA.
      local warning = ws.trim(data.warning) or ""
      local status = tonumber(data.httpStatus) or tonumber(warning:match "returned error (%d+)")
      if status and status >= 400 then
        return nil, { message = "the page answered HTTP " .. status }
      end
      if warning:find "CAPTCHA" then return nil, { message = "the page showed a CAPTCHA" } end
      return { markdown = data.content, title = data.title, url = data.url }
    end,
  },
}
