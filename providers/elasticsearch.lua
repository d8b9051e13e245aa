-- An index of your own on Elasticsearch or OpenSearch.

local PARTIAL = "it timed out or lost a shard, so hits may be missing"
local HTML = { "excerpts" }

local function filters(search, settings)
  local list = {}
  if search.date_range and settings.date_field then
    local last = not ws.period(search) and search.date_to .. "||/d" or nil
    local range = { gte = search.date_from, lte = last, format = "yyyy-MM-dd" }
    list[1] = { range = { [settings.date_field] = range } }
  else
    ws.unsupported "date_range"
  end
  local language = settings.language_field and ws.language(search) or ws.unsupported "language"
  list[#list + 1] = language and { term = { [settings.language_field] = language } }
  return list
end

-- After a prefix an id is one part of a URL. Alone it is the URL, as crawlers often make it.
local function link_from_id(id, settings)
  return settings.url_prefix and ws.escape(id) or ws.trim(id)
end

local function to_result(hit, settings)
  local link = settings.url_field == "_id" and link_from_id(hit._id, settings)
  local result = ws.mapped_hit(hit._source, settings, link)
  result.full_content = ws.first(ws.at(hit._source, settings.text_field))
  result.excerpts = ws.get(hit.highlight, settings.text_field)
  return result
end

-- The total is a bare number before version 7, and may be absent or only a lower bound.
local function has_more(found, search)
  if #ws.table(found.hits) < search.max_results then return false end
  local total = tonumber(ws.get(found.total, "value") or found.total)
  local is_exact = total and ws.get(found.total, "relation") ~= "gte"
  return not is_exact or ws.has_more(search, total)
end

---@type websearch.ProviderScript
return {
  description = "Elasticsearch or OpenSearch",
  base_url_env = "ELASTICSEARCH_URL",
  settings = {
    index = { required = true },
    api_key = { secret = true },
    username = {},
    password = { secret = true },
    url_field = { default = "url", description = "_id stands for the document's id" },
    url_prefix = { description = "goes before the URL field's value" },
    title_field = { default = "title" },
    text_field = { default = "content" },
    date_field = {},
    language_field = {},
  },
  supports = { "language", "date_range", "include_full_content" },
  paging = { by = "offset", max_hits = 10000, free = true },

  request = function(search, settings)
    local title, text = settings.title_field, settings.text_field
    local source = { settings.url_field, title, settings.date_field }
    source[#source + 1] = search.include_full_content and text or nil
    local words = { query = search.query, fields = { title .. "^2", text } }
    local fragments = { fragment_size = 200, number_of_fragments = 3, no_match_size = 200 }
    local login = settings.username and ws.basic_auth(settings.username, settings.password)
    return {
      path = "/" .. settings.index .. "/_search",
      headers = { Authorization = settings.api_key and "ApiKey " .. settings.api_key or login },
      json = {
        size = search.max_results,
        from = search.offset,
        query = {
          bool = { must = { simple_query_string = words }, filter = filters(search, settings) },
        },
        _source = source,
        -- Without the encoder, a "<" in the text could not be told from the tags around a match.
        highlight = { encoder = "html", fields = { [text] = fragments } },
      },
    }
  end,

  response = function(reply, search, settings)
    local body = ws.table(reply.json)
    local hits = ws.get(body.hits, "hits")
    local is_partial = body.timed_out == true or (tonumber(ws.get(body._shards, "failed")) or 0) > 0
    if is_partial and not ws.get(hits, 1) then return nil, { message = PARTIAL } end
    local results = ws.map(hits, function(hit) return to_result(hit, settings) end)
    return {
      results = results,
      html = HTML,
      more = has_more(ws.table(body.hits), search),
      warnings = { is_partial and PARTIAL or nil },
    }
  end,

  failure = function(reply)
    local is_missing = ws.get(reply.json, "error", "type") == "index_not_found_exception"
    if is_missing then return { kind = "config", message = "no such index; check index" } end
  end,
}
