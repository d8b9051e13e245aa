---One call of a tool: its arguments, its warnings and the tasks that it has started.

local Result = require "websearch.tool.result"
local arguments = require "websearch.tool.arguments"
local errors = require "websearch.errors"

---@class websearch.ToolCall
---@field tool websearch.Tool
---@field warnings string[]
---@field action table? for the Responses API's item
---@field is_text_only boolean? its caller takes the result's `output`, and not its tables
---@field private tasks table<table, websearch.Task> by outcome
local Call = {}
Call.__index = Call

local CORRECT = "Correct the arguments and call again. The least that works is like %s."

---A failure that the model can correct by calling again with other arguments.
---@param problem string
---@return websearch.ToolResult
function Call:refuse(problem)
  return Result.failure(errors.new("config", problem), CORRECT:format(self.tool.about.example))
end

---@param warning string for the model, in the call's output
function Call:warn(warning)
  table.insert(self.warnings, warning)
end

---Counts toward `max_uses`.
---@param uses integer
---@return websearch.ToolResult? refusal
function Call:charge(uses)
  local tool = self.tool
  local left = tool.policy.max_uses - tool.uses
  if uses <= left then
    tool.uses = tool.uses + uses
    return nil
  end
  local message = ("%d of this tool's %d uses are left"):format(left, tool.policy.max_uses)
  local advice = left > 0 and "Call again with fewer at once." or "Answer with what you have."
  return Result.failure(errors.new("quota", message), advice)
end

---Starts a task of the engine's, whose outcome is there after `await`.
---@param job_kind websearch.JobKind
---@param subject string
---@param options table resolved
---@param plan websearch.Plan
---@return { response: any, error: websearch.Error? } outcome
function Call:begin(job_kind, subject, options, plan)
  local task, err = self.tool.engine:start_prepared(job_kind, subject, options, plan)
  local outcome = { error = err }
  if task then self.tasks[outcome] = task end
  return outcome
end

---Returns once every task has ended.
function Call:await()
  for outcome, task in pairs(self.tasks) do outcome.response, outcome.error = task:result() end
end

function Call:__close()
  for _, task in pairs(self.tasks) do task:cancel() end
end

local function work(self, given)
  local about = self.tool.about
  local module = require(about.module)
  self.action = module.action and module.action()
  local values, remark = arguments.read(given, about.properties)
  if not values then return self:refuse(remark) end
  self.warnings[1] = remark
  return module.run(self, values)
end

---Waits as a blocking search does. Closing the caller's coroutine cancels the call's tasks.
---@param tool websearch.Tool
---@param given any the model's arguments
---@param is_text_only boolean?
---@return websearch.ToolResult result
---@return table? action
function Call.run(tool, given, is_text_only)
  local self <close> =
    setmetatable({ tool = tool, is_text_only = is_text_only, warnings = {}, tasks = {} }, Call)
  local ok, result = pcall(work, self, given)
  if ok then return result, self.action end
  if errors.is_interrupt(result) then error(result, 0) end
  -- The model is not shown what was raised, which could hold anything.
  local failure = Result.failure(errors.new("other", "the tool failed unexpectedly"))
  failure.error = errors.new("other", tostring(result))
  return failure, self.action
end

return Call
