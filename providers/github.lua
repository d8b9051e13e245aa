-- GitHub repositories: https://docs.github.com/rest/search

local INCOMPLETE = "its search timed out, so hits may be missing"

local FIELDS = {
  url = "html_url",
  title = "full_name",
  snippet = "description",
  published_at = "pushed_at",
  author = "owner.login",
  extra = {
    stars = "stargazers_count",
    forks = "forks_count",
    language = "language",
    license = "license.spdx_id",
    archived = "archived",
  },
}

-- Seconds until the allowance is renewed, once it is used up.
local function wait(reply, search)
  local reset = tonumber(reply.headers["x-ratelimit-reset"])
  if reply.headers["x-ratelimit-remaining"] ~= "0" or not reset then return nil end
  return math.max(reset - search.now, 1)
end

local function pushed(search)
  if not search.date_range then return "" end
  if ws.period(search) then return " pushed:>=" .. search.date_from end
  return (" pushed:%s..%s"):format(search.date_from, search.date_to)
end

---@type websearch.ProviderScript
return {
  description = "GitHub repositories",
  base_url = "https://api.github.com",
  settings = { api_key = { env = { "GITHUB_TOKEN", "GH_TOKEN" }, secret = true } },
  limits = { max_results = 100, query_length = 256 },
  supports = { "date_range" },
  paging = { by = "page", max_hits = 1000 },
  reads = { "incomplete_results", "total_count" },

  request = function(search, settings)
    return {
      path = "/search/repositories",
      headers = {
        Authorization = ws.bearer(settings.api_key),
        Accept = "application/vnd.github+json",
      },
      params = {
        q = search.query .. pushed(search),
        per_page = search.max_results,
        page = search.page,
      },
    }
  end,

  response = function(reply, search)
    local body = ws.table(reply.json)
    local warning = body.incomplete_results == true and INCOMPLETE or nil
    if warning and not reply.body:find '"html_url"' then return nil, { message = warning } end
    return {
      results = "items",
      fields = FIELDS,
      more = ws.has_more(search, body.total_count),
      warnings = { warning },
      retry_after = wait(reply, search),
    }
  end,

  -- A 403 is more often a rate limit than a bad token.
  failure = function(reply, search)
    if reply.status ~= 403 and reply.status ~= 429 then return nil end
    if reply.headers["retry-after"] then return { kind = "rate-limit" } end
    local seconds = wait(reply, search) or ws.error_says(reply, "rate limit") and 60
    if seconds then return { kind = "rate-limit", retry_after = seconds } end
  end,
}
