---Search, page reading and the notes' graph as tools for a language model.

local catalog = require "websearch.tool.catalog"
local declaration_module = require "websearch.tool.declaration"
local definitions = require "websearch.tool.definitions"
local errors = require "websearch.errors"
local schema = require "websearch.schema"

local tool = {}

---@class websearch.Tool
---@field name string
---@field engine websearch.Engine for this package's modules, as are the rest
---@field about websearch.ToolAbout
---@field policy websearch.ToolPolicy
---@field uses integer
local Tool = {}
Tool.__index = Tool

---The tool as one API wants it declared. Each call gives a new table.
---@param format websearch.ToolFormat
---@return table
function Tool:definition(format)
  local write = definitions.WRITERS[format] or error(definitions.BAD_FORMAT, 2)
  return write(self.name, self.about)
end

---Runs a model's call. It never raises: a failure is a result that the model can act on.
---@param arguments string|table|nil as the model sent them
---@param call_id string?
---@return websearch.ToolResult
function Tool:call(arguments, call_id)
  local result, action = require("websearch.tool.call").run(self, arguments)
  result:identify(call_id, action)
  return result
end

---@return websearch.Tool? tool
---@return websearch.Error? err
local function make(describe, engine, declaration)
  if type(engine) ~= "table" or not engine.scheduler then
    error("bad argument #1 (engine expected)", 2)
  end
  if declaration ~= nil and type(declaration) ~= "table" then
    error("bad argument #2 (table expected)", 2)
  end
  local about = describe(engine)
  if not about then
    return errors.config 'no notes are configured: add providers = { notes = { path = "…" } }'
  end
  local policy, err = declaration_module.resolve(declaration or {}, engine:defaults())
  if not policy then return nil, err end
  local name = policy.name or about.name
  local made = { name = name, engine = engine, about = about, policy = policy, uses = 0 }
  return (setmetatable(made, Tool))
end

---The `web_search` tool.
---@param engine websearch.Engine
---@param declaration websearch.ToolDeclaration?
---@return websearch.Tool? tool
---@return websearch.Error? err
function tool.new(engine, declaration)
  return make(catalog.search, engine, declaration)
end

---The `web_fetch` tool.
---@param engine websearch.Engine
---@param declaration websearch.ToolDeclaration?
---@return websearch.Tool? tool
---@return websearch.Error? err
function tool.fetch(engine, declaration)
  return make(catalog.fetch, engine, declaration)
end

---The `note_graph_query` tool, for an engine that has notes.
---@param engine websearch.Engine
---@param declaration websearch.ToolDeclaration?
---@return websearch.Tool? tool
---@return websearch.Error? err
function tool.notes(engine, declaration)
  return make(catalog.notes, engine, declaration)
end

---Every tool that the engine can serve, under one declaration, whose `name` is the search tool's.
---@param engine websearch.Engine
---@param declaration websearch.ToolDeclaration?
---@return websearch.Tool[]? tools
---@return websearch.Error? err
function tool.all(engine, declaration)
  local search, err = make(catalog.search, engine, declaration)
  if not search then return nil, err end
  local unnamed = schema.merge(declaration)
  unnamed.name = nil
  return { search, tool.fetch(engine, unnamed), (tool.notes(engine, unnamed)) }
end

return tool
