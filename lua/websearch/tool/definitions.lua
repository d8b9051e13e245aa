---A tool's definition in each API's format. None holds a null or an empty table, so any JSON
---library writes it correctly.

local json = require "websearch.json"

local definitions = {}

local in_order = json.ordered {
  "type", "name", "title", "description", "enum", "items", "maxItems", "properties", "required",
}

local function describe(property, is_strict)
  local is_nullable = is_strict and not property.required
  return in_order {
    type = is_nullable and { property.type, "null" } or property.type,
    description = property.description,
    enum = property.enum and { table.unpack(property.enum) },
    items = property.type == "array" and { type = "string" } or nil,
    maxItems = property.max_items,
  }
end

-- One flat object: the APIs refuse anyOf at the root. Under OpenAI's strict rules every property is
-- required, and an unused one is null.
local function parameters(about, is_strict)
  local properties, names, required = {}, {}, {}
  for _, property in ipairs(about.properties) do
    if property.description then
      properties[property.name], names[#names + 1] = describe(property, is_strict), property.name
      if is_strict or property.required then required[#required + 1] = property.name end
    end
  end
  local object = { type = "object", properties = json.ordered(names)(properties) }
  object.required = required[1] and required
  if is_strict then object.additionalProperties = false end
  return in_order(object)
end

local function strict_function(name, about)
  return in_order {
    name = name,
    description = about.description,
    parameters = parameters(about, true),
    strict = true,
  }
end

---@enum (key) websearch.ToolFormat
definitions.WRITERS = {
  openai = function(name, about)
    local definition = strict_function(name, about)
    definition.type = "function"
    return definition
  end,
  ["openai-chat"] = function(name, about)
    return in_order { type = "function", ["function"] = strict_function(name, about) }
  end,
  anthropic = function(name, about)
    return in_order {
      name = name,
      description = about.description,
      input_schema = parameters(about, false),
    }
  end,
  mcp = function(name, about)
    return in_order {
      name = name,
      title = about.title,
      description = about.description,
      inputSchema = parameters(about, false),
      annotations = { readOnlyHint = true, openWorldHint = not about.is_local },
    }
  end,
}

definitions.BAD_FORMAT = "the format must be openai, openai-chat, anthropic or mcp"

return definitions
