---The description of /v1, made from the tables of options and fields.

local core = require "websearch.core"
local json = require "websearch.json"
local options = require "websearch.options"
local schema = require "websearch.schema"
local serve_core = require "websearch.serve.core"

local STRING, NUMBER = { type = "string" }, { type = "number" }
local INTEGER, BOOLEAN = { type = "integer" }, { type = "boolean" }

local function list_of(items) return { type = "array", items = items } end
local function named(name) return { ["$ref"] = "#/components/schemas/" .. name } end

local function object(properties, required)
  return { type = "object", properties = properties, required = required }
end

local function of_type(name)
  return name == "strings" and list_of(STRING) or { type = name }
end

-- `others` are the members that are not rows of the table.
local function record(fields, others)
  local properties, required = schema.merge(others), {}
  for _, name in ipairs(schema.sorted_keys(fields)) do
    local field = fields[name]
    properties[name] = field.items and list_of(record(field.items)) or of_type(field.type)
    if field.is_required then required[#required + 1] = name end
  end
  properties.best_content = nil -- only the model tool sees it
  return object(properties, required[1] and required)
end

local function request(job_kind, subject)
  local properties = {}
  for name, field in pairs(options.fields[job_kind]) do
    properties[name] =
      schema.merge(of_type(field.type or "string"), { enum = field.one_of, minimum = field.min })
  end
  for _, option in ipairs(core.options) do
    local property = properties[option.name]
    if property then
      properties[option.name] = schema.merge(property, of_type(option.type),
        { description = option.help, maximum = option.most })
    end
  end
  properties[subject] = STRING
  return schema.merge(object(properties, { subject }), { additionalProperties = false })
end

local function schemas()
  local failure = {
    kind = STRING, message = STRING, provider = STRING, status = INTEGER, retry_after = NUMBER,
  }
  local attempts, results = list_of(named "Attempt"), list_of(named "Result")
  local warnings, trace = list_of(STRING), list_of { type = "object" }
  return {
    SearchRequest = request("search", "query"),
    FetchRequest = request("fetch", "url"),
    Result = record(serve_core.result_fields),
    Response = record(serve_core.response_fields, {
      results = results, news = results, provider = STRING, warnings = warnings,
      attempts = attempts, trace = trace,
      metadata = list_of(object {
        provider = STRING, latency_ms = NUMBER, request_id = STRING, cached = BOOLEAN,
      }),
    }),
    Page = record(serve_core.page_fields, {
      offset = INTEGER, next_offset = INTEGER, truncated = BOOLEAN, cached = BOOLEAN,
      provider = STRING, warnings = warnings, attempts = attempts,
      passages = list_of(object { offset = INTEGER, heading = STRING, text = STRING }),
    }),
    Attempt = object(schema.merge(failure, { ok = BOOLEAN, latency_ms = NUMBER })),
    Error =
      object(schema.merge(failure, { attempts = attempts, trace = trace }), { "kind", "message" }),
    Failure = object({ error = named "Error" }, { "error" }),
  }
end

local function operation(id, summary, asks, gives)
  local function content(name) return { ["application/json"] = { schema = named(name) } } end
  return {
    post = {
      operationId = id,
      summary = summary,
      requestBody = { required = true, content = content(asks) },
      responses = {
        ["200"] = { description = "It succeeded.", content = content(gives) },
        default = { description = "It failed.", content = content "Failure" },
      },
    },
  }
end

local function describe()
  return 200, json.encode {
    openapi = "3.1.0",
    info = { title = "websearch", version = core.version },
    paths = {
      ["/v1/search"] = operation("search", "Search the web.", "SearchRequest", "Response"),
      ["/v1/fetch"] = operation("fetch", "Read a page as Markdown.", "FetchRequest", "Page"),
    },
    security = { { bearer = {} }, { apiKey = {} }, json.object() },
    components = {
      schemas = schemas(),
      securitySchemes = {
        bearer = { type = "http", scheme = "bearer" },
        apiKey = { type = "apiKey", ["in"] = "header", name = "X-API-Key" },
      },
    },
  }
end

---@type table<string, websearch.HttpRoute>
return { ["/openapi.json"] = { methods = { "GET", "HEAD" }, handle = describe, is_instant = true } }
