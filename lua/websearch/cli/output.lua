---Standard output and standard error. While a reader is slow, the engine's searches go on.

local Scheduler = require "websearch.runtime.scheduler"
local system = require("websearch.core").system

local output = { STDOUT = 1, STDERR = 2 }

local EPIPE = 32

-- For each stream, the texts that are not yet written, so that none is cut in two by another.
local queues = { {}, {} }
local scheduler = Scheduler.new()

---Chooses the scheduler that runs while a write waits. With nil, nothing runs.
---@param chosen websearch.Scheduler?
function output.use_scheduler(chosen)
  scheduler = chosen or Scheduler.new()
end

local function fail(problem, code)
  local message = "cannot write the output: " .. problem
  error { kind = "other", message = message, is_broken_pipe = code == EPIPE }
end

-- Writes what the stream takes now, and tells whether that was all.
local function flush(descriptor)
  local queue = queues[descriptor]
  while queue[1] do
    local first = queue[1]
    local count, problem, code = system.write(descriptor, first.text, first.written)
    first.written = first.written + (count or #first.text)
    if first.written < #first.text then return false end
    table.remove(queue, 1)
    if problem and descriptor == output.STDOUT then fail(problem, code) end
  end
  return true
end

---Returns once the text is written. A failure of standard output raises an error value.
---@param descriptor integer
---@param text string
function output.write(descriptor, text)
  table.insert(queues[descriptor], { text = text, written = 0 })
  while not flush(descriptor) do scheduler:watch(descriptor, "w") end
end

---Never waits: the text is dropped if the reader has yet to take an earlier one.
---@param descriptor integer
---@param text string
function output.write_or_drop(descriptor, text)
  if flush(descriptor) then table.insert(queues[descriptor], { text = text, written = 0 }) end
  flush(descriptor)
end

return output
