-- An engine with one provider, whose every host is one loopback server.
local files = require "spec.support.files"
local json = require "dkjson"
local rows = require "spec.providers.rows"
local schema = require "websearch.schema"
local server = require "spec.support.server"
local websearch = require "websearch"

local harness = { KEY = "k3y-of/the+spec", QUERY = "tides & moons" }

local function as_reply(name, text)
  if name:find "%.json$" then return { json = text } end
  if name:find "%.xml$" then return { body = text } end
  return { body = text, headers = { ["Content-Type"] = "text/html; charset=utf-8" } }
end

function harness.fixture(name)
  return as_reply(name, files.read(files.root .. "/spec/fixtures/" .. name))
end

function harness.hits(name)
  return rows[name].reply or harness.fixture(rows[name].fixture or name .. ".json")
end

-- Nil where the recordings are absent.
function harness.recording(name)
  local text = files.recording(name)
  return text and as_reply(name, text)
end

-- All that a request carries, by name: JSON members as "a.b.1", and headers in lower case.
function harness.wire(request)
  local wire = schema.merge(request.params, request.form, request.headers, { path = request.path })
  local function add(value, path)
    if type(value) ~= "table" then wire[path] = value return end
    for key, item in pairs(value) do add(item, path and path .. "." .. key or key) end
  end
  add(request.json or {})
  return wire
end

-- Every way to put a null or a value of the wrong type in a document, as { path, text }.
function harness.mutations(text)
  local root, list = { (json.decode(text, 1, json.null)) }, {}
  local function visit(parent, key, path)
    local original = parent[key]
    for _, odd in ipairs { json.null, 7, "odd", true, { { 1 } }, { odd = {} } } do
      parent[key] = odd
      list[#list + 1] = { path = path, text = json.encode(root[1]) }
    end
    parent[key] = original
    if type(original) ~= "table" then return end
    for name in pairs(original) do visit(original, name, path .. "." .. name) end
  end
  visit(root, 1, "")
  return list
end

local Rig = {}
Rig.__index = Rig

-- Replaces the engine, and with it every rest and learnt rate.
function Rig:configure(settings, config)
  if self.engine then self.engine:close() end
  local row, own = rows[self.name], { base_url = self.mock.url, requests_per_second = math.huge }
  own.api_key = row.key and harness.KEY
  for _, setting in ipairs(row.urls or {}) do own[setting] = self.mock.url .. "/" .. setting end
  own = schema.merge(own, row.settings, settings)
  for key, value in pairs(own) do own[key] = value or nil end
  self.engine = assert(websearch.new(schema.merge({
    env = false,
    provider = row.path and self.name,
    providers = { [self.name] = own },
    fetch = { provider = row.page and self.name, allow_private = { "127.0.0.1" } },
  }, config)))
  return self
end

function Rig:serve(reply)
  self.mock:route("*", reply)
  return self
end

function Rig:search(options, query)
  return self.engine:search(query or harness.QUERY, options)
end

-- The wire of each request that a search sends, and its response.
function Rig:sent(options, query)
  local before = self.mock:request_count()
  local response = assert(self:search(options, query))
  local requests, wires = self.mock:requests(), {}
  for i = before + 1, #requests do wires[#wires + 1] = harness.wire(requests[i]) end
  return wires, response
end

function Rig:close()
  self.engine:close()
  self.mock:stop()
end
Rig.__close = Rig.close

-- A setting given as false is left out. The server answers with the provider's fixture.
function harness.start(name, settings, config)
  local routes = { ["*"] = rows[name].path and harness.hits(name) }
  local mock = server.start(schema.merge(routes, rows[name].routes))
  return setmetatable({ name = name, mock = mock }, Rig):configure(settings, config)
end

-- The names of the scripts that can search, in order.
function harness.searchers()
  local names = {}
  for name, row in pairs(rows) do names[#names + 1] = row.path and name or nil end
  table.sort(names)
  return names
end

return harness
