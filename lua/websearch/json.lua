---JSON as the project reads and writes it. Equal values give equal bytes.

local core = require "websearch.core"

local json = {
  encode = core.json.encode,
  decode = core.json.decode,
  null = core.json.null,
  object = core.json.object,
  ordered = core.json.ordered,
  raw = core.json.raw,
}

local as_response = json.ordered {
  "results", "news", "answers", "suggestions", "next_page", "provider", "metadata", "warnings",
  "attempts", "trace",
}
local as_result = json.ordered(core.result_fields)
local as_entry = json.ordered { "provider", "ok", "kind", "message", "latency_ms", "request_id" }
local as_passage = json.ordered { "offset", "heading", "text" }
local as_heading = json.ordered { "level", "text", "offset" }
local as_page = json.ordered {
  "url", "title", "author", "published_at", "language", "markdown", "passages", "outline", "offset",
  "truncated", "next_offset", "provider",
}

---Marks a result so that it is written with its keys in the documented order.
---@type fun(result: websearch.Result): websearch.Result
json.result = as_result

---The same for a whole response. Its `results` may be JSON text, from the option `gives_json`.
---@param response websearch.Response
---@return websearch.Response
function json.response(response)
  local results = response.results --[[@as table|string]]
  if type(results) == "string" then
    response.results = json.raw(results)
  else
    for _, result in ipairs(results) do as_result(result) end
  end
  for _, result in ipairs(response.news) do as_result(result) end
  for _, entry in ipairs(response.metadata) do as_entry(entry) end
  for _, entry in ipairs(response.attempts) do as_entry(entry) end
  return as_response(response)
end

---The same for a page, or for some of its fields.
---@param page table
---@return table
function json.page(page)
  for _, passage in ipairs(page.passages or {}) do as_passage(passage) end
  for _, heading in ipairs(page.outline or {}) do as_heading(heading) end
  return as_page(page)
end

return json
