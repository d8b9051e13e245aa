-- You.com Search API: https://you.com/docs

local LANGUAGES = ws.choices [[AR EU BN BG CA ZH-HANS ZH-HANT HR CS DA NL EN EN-GB ET FI FR GL DE EL
  GU HE HI HU IS IT JA KN KO LV LT MS ML MR NB PL PT-BR PT-PT PA RO RU SR SK SL ES SV TA TE TH TR UK
  VI]]
local COUNTRIES = ws.choices [[AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN
  PL PT PH RU SA ZA ES SE CH TW TR GB US]]
local WHOLE_PAGES =
  { extraction_mode = "full_page", full_page = { extraction_formats = { "markdown" } } }

local FIELDS = {
  url = "url",
  title = "title",
  snippet = "description",
  published_at = "page_age",
  excerpts = { "snippets", "contents.highlights" },
  full_content = "contents.markdown",
  author = "author",
  thumbnail_url = "thumbnail_url",
}

local function tidied(hit)
  hit.author = ws.first(hit.authors)
  -- Some dates have the month first, as in 7/29/2024 10:38:56 AM.
  if type(hit.page_age) == "string" then
    hit.page_age = hit.page_age:gsub("^(%d%d?/%d%d?)/(%d%d%d%d)", "%2/%1")
  end
  return hit
end

---@type websearch.ProviderScript
return {
  description = "You.com",
  base_url = "https://ydc-index.io",
  settings = {
    api_key = { env = "YDC_API_KEY", required = true, secret = true },
    billing_url = { type = "url", default = "https://api.you.com/v1/billing/account_balance" },
  },
  limits = { max_results = 100, include_domains = 500, exclude_domains = 500 },
  supports = {
    "language", "region", "date_range", "safe_search", "include_domains", "exclude_domains",
    "include_full_content", "news",
  },
  paging = { by = "page", first = 0, max_pages = 10 },
  reads = {
    "results", "web", "news", "url", "title", "description", "page_age", "snippets", "contents",
    "markdown", "highlights", "metadata", "search_uuid", "authors", "thumbnail_url",
  },

  request = function(search, settings)
    -- Left alone, it would wait for slow pages as long as we wait for it.
    local crawl_seconds = ws.seconds_left(search, 2, 60)
    return {
      path = "/v1/search",
      headers = { ["X-API-Key"] = settings.api_key },
      json = {
        query = search.query,
        count = search.max_results,
        offset = search.page,
        freshness = search.date_range,
        country = ws.region(search, COUNTRIES),
        language = ws.language(search, LANGUAGES),
        safesearch = search.safe_search,
        include_domains = search.include_domains,
        exclude_domains = search.exclude_domains,
        extraction = search.include_full_content and WHOLE_PAGES or nil,
        crawl_timeout = search.include_full_content and crawl_seconds or nil,
      },
    }
  end,

  response = function(reply)
    local body = ws.table(reply.json)
    -- Every field is optional, so either of these marks the reply as the service's.
    if type(body.results or body.metadata) ~= "table" or ws.get(body.results, 1) then return nil end
    local web = ws.map(ws.get(body.results, "web") or {}, tidied)
    return web and {
      results = web,
      news = ws.map(ws.get(body.results, "news"), tidied),
      fields = FIELDS,
      metadata = { request_id = ws.get(body.metadata, "search_uuid") },
    }
  end,

  failure = function(reply)
    if reply.body:find("spend_cap_exceeded", 1, true) then return { kind = "quota" } end
    if ws.get(reply.json, "message") == "Missing Authentication Token" then
      return { kind = "config", message = "this is not the search API's host; check base_url" }
    end
  end,

  quota = {
    request = function(_, settings)
      return { url = settings.billing_url, headers = { ["X-API-Key"] = settings.api_key } }
    end,
    response = function(reply)
      return { remaining = ws.get(reply.json, "data", "attributes", "balance"), unit = "US cents" }
    end,
  },
}
