---The `note_graph_query` tool: what a model may ask about the graph of a folder of notes.

local DEFAULT_LIMIT, MAX_LIMIT = 20, 200

---@class websearch.notes.Operation
---@field needs string[] the arguments that name notes, in the order that the method takes them
---@field default_depth? integer
---@field max_depth? integer

---Each is the method of `websearch.Notes` with the same name.
---@type table<string, websearch.notes.Operation>
local operations = {
  schema = { needs = {} },
  neighbors = { needs = { "target" }, default_depth = 1, max_depth = 3 },
  community = { needs = { "target" } },
  related = { needs = { "target" } },
  path = { needs = { "target", "to" }, default_depth = 2, max_depth = 6 },
  insights = { needs = {} },
}

local OPERATION_NAMES = { "schema", "neighbors", "community", "related", "path", "insights" }

local function refuse(message)
  return nil, { kind = "config", message = message }
end

---Models send numbers as strings and floats too. Nil when `value` is no number at all.
local function clamp(value, default, most)
  if value == nil or value == "" then
    return default
  end
  local number = tonumber(value)
  if not number or number ~= number then
    return nil
  end
  return math.floor(math.max(1, math.min(number, most)))
end

---@param notes websearch.Notes
---@param arguments table
---@return table? answer
---@return { kind: string, message: string }? err
local function run(notes, arguments)
  local operation = operations[arguments.op]
  if not operation then
    return refuse("op must be one of " .. table.concat(OPERATION_NAMES, ", "))
  end
  local parameters = {}
  for i, name in ipairs(operation.needs) do
    if type(arguments[name]) ~= "string" or not arguments[name]:find("%S") then
      return refuse(("op %s needs %s: a note's id, name or file URL"):format(arguments.op, name))
    end
    parameters[i] = arguments[name]
  end
  local options = { limit = clamp(arguments.limit, DEFAULT_LIMIT, MAX_LIMIT) }
  if operation.max_depth then
    options.depth = clamp(arguments.depth, operation.default_depth, operation.max_depth)
  end
  if not options.limit or (operation.max_depth and not options.depth) then
    return refuse("depth and limit must be whole numbers")
  end

  table.insert(parameters, options)
  local answer, err = notes[arguments.op](notes, table.unpack(parameters))
  if answer and arguments.op ~= "schema" then
    answer.advisory = {
      applied_limit = options.limit,
      applied_depth = options.depth,
      truncated = answer.truncated,
    }
    answer.truncated = nil
  end
  return answer, err
end

return {
  name = "note_graph_query",
  description = "Explore how the user's own Markdown notes link to each other. Search first to "
    .. "find a note, then pass its URL or name here. When a path is not found, "
    .. "advisory.truncated says whether a greater depth might find one.",
  properties = {
    {
      name = "op",
      type = "string",
      enum = OPERATION_NAMES,
      required = true,
      description = "schema: counts of folders, relation types and communities. neighbors: the "
        .. "notes linked to or from target. community: the cluster that target belongs to. "
        .. "related: the notes most like target. path: the shortest chain of links from target "
        .. "to `to`. insights: isolated notes, sparse clusters, bridges and surprising links.",
    },
    {
      name = "target",
      type = "string",
      description = "A note's id (folder/name), name, alias or file URL. Not for schema and "
        .. "insights.",
    },
    { name = "to", type = "string", description = "For path: the note to reach." },
    {
      name = "depth",
      type = "integer",
      description = "Links to follow. neighbors: 1 to 3, default 1. path: 1 to 6, default 2.",
    },
    { name = "limit", type = "integer", description = "Most notes to list: 1 to 200, default 20." },
  },
  run = run,
}
