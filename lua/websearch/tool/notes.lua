---Runs a call of `note_graph_query`.

local Result = require "websearch.tool.result"
local catalog = require "websearch.tool.catalog"
local errors = require "websearch.errors"
local json = require "websearch.json"
local schema = require "websearch.schema"

local notes = {}

local DEFAULT_LIMIT, MAX_LIMIT = 20, 200

---Each is the method of `websearch.Notes` with the same name. `needs` lists the arguments that name
---notes, in the order that the method takes them.
---@type table<string, { needs: string[], default_depth: integer?, max_depth: integer? }>
local OPERATIONS = {
  schema = { needs = {} },
  neighbors = { needs = { "target" }, default_depth = 1, max_depth = 3 },
  community = { needs = { "target" } },
  related = { needs = { "target" } },
  path = { needs = { "target", "to" }, default_depth = 2, max_depth = 6 },
  insights = { needs = {} },
}

local function clamp(number, most)
  return math.max(1, math.min(number, most))
end

local function ask(folder, values)
  local op = (values.op or ""):lower():gsub("^neighbours$", "neighbors")
  local operation, parameters = OPERATIONS[op], {}
  if not operation then
    return errors.config("op must be one of %s", table.concat(catalog.NOTE_OPERATIONS, ", "))
  end
  for i, name in ipairs(operation.needs) do
    parameters[i] = values[name]
    if not values[name] then
      return errors.config("op %s needs %s: a note's id, name or file URL", op, name)
    end
  end
  local limit = clamp(values.limit or DEFAULT_LIMIT, MAX_LIMIT)
  local depth = operation.max_depth
    and clamp(values.depth or operation.default_depth, operation.max_depth)
  table.insert(parameters, { limit = limit, depth = depth })

  local answer, err = folder[op](folder, table.unpack(parameters))
  if answer and op ~= "schema" then
    answer.advisory = { applied_limit = limit, applied_depth = depth, truncated = answer.truncated }
    answer.truncated = nil
  end
  return answer, err
end

local function longest_list(value, longest)
  for _, key in ipairs(schema.sorted_keys(value)) do
    local member = value[key]
    if type(member) == "table" and member[1] == nil then
      longest = longest_list(member, longest)
    elseif type(member) == "table" and (not longest or #member > #longest) then
      longest = member
    end
  end
  return longest
end

-- Ids and URLs are of no use once shortened, so lists lose their ends instead.
local function write(answer, max_bytes)
  local text = json.encode(answer)
  while #text > max_bytes do
    local list = longest_list(answer)
    if not list then return nil end
    for i = #list, #list * 3 // 4 + 1, -1 do list[i] = nil end
    answer.advisory = answer.advisory or {}
    answer.advisory.truncated, answer.advisory.cut_to_fit_output_limit = true, true
    text = json.encode(answer)
  end
  return text
end

---@param call websearch.ToolCall
---@param values table
---@return websearch.ToolResult
function notes.run(call, values)
  local folders = assert(call.tool.about.folders)
  local name = folders[2] and (values.notes or ""):lower() or folders[1]
  if not schema.contains(folders, name) then
    return call:refuse("notes must be one of " .. table.concat(folders, ", "))
  end
  local refusal = call:charge(1)
  if refusal then return refusal end
  local folder, problem = call.tool.engine:open_notes(name)
  if not folder then return Result.failure(problem --[[@as websearch.Error]]) end

  local scheduler, seconds = call.tool.engine:scheduler(), call.tool.policy.options.timeout_seconds
  -- The notes yield between slices of indexing.
  local has_ended, answer, err = scheduler:call(seconds, ask, folder, values)
  if not has_ended then
    local late = errors.new("timeout", "the notes are still being indexed")
    return Result.failure(late, "Call again: indexing goes on from where it stopped.")
  end
  if not answer then return Result.failure(err or errors.closed()) end
  answer.warnings = call.warnings[1] and call.warnings
  local text = write(answer, call.tool.policy.max_output_bytes)
  if text then return Result.success(answer, text) end
  return Result.failure(errors.new("other", "the answer does not fit the output limit"))
end

return notes
