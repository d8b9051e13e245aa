---Errors as values: a stable `kind` for programs, and a message for people.

local core = require "websearch.core"

local errors = {}

local Error = {
  __jsonorder = { "kind", "message", "provider", "status", "retry_after", "attempts" },
  __tostring = function(err) return err.message end,
  __concat = function(left, right) return tostring(left) .. tostring(right) end,
}

---@param fields table has at least `kind` and `message`
---@return websearch.Error
function errors.wrap(fields)
  fields.attempts = fields.attempts or {}
  return setmetatable(fields, Error)
end

---@param kind websearch.ErrorKind
---@param message string
---@return websearch.Error
function errors.new(kind, message)
  return errors.wrap { kind = kind, message = core.plain_line(message) }
end

---For `return errors.config(...)`.
---@param format string
---@return nil
---@return websearch.Error
function errors.config(format, ...)
  return nil, errors.new("config", format:format(...))
end

---@return websearch.Error
function errors.closed()
  return errors.new("cancelled", "the engine is closed")
end

---Raises, in the caller of the public function `name`, if an argument has the wrong type.
---@param value any
---@param wanted type
---@param position integer
---@param name string
---@param is_optional boolean?
function errors.check_argument(value, wanted, position, name, is_optional)
  if type(value) == wanted or is_optional and value == nil then return end
  local message = "bad argument #%d to '%s' (%s expected, got %s)"
  error(message:format(position, name, wanted, type(value)), 3)
end

---Loads a C module that is built only where its libraries are installed.
---@param name string
---@param advice string the error for one that was not built
---@return any module
---@return websearch.Error? err
function errors.require_optional(name, advice)
  local is_loaded, module = pcall(require, name)
  if is_loaded then return module end
  return errors.config("%s", package.searchpath(name, package.cpath) and module or advice)
end

---Whether it is the error that the `lua` interpreter makes of Ctrl-C, which must reach the program.
---@param raised any
---@return boolean
function errors.is_interrupt(raised)
  return type(raised) == "string" and raised:find "interrupted!$" ~= nil
end

---For a provider that lacks its key or another required setting.
---@param provider websearch.ResolvedProvider
---@return websearch.Error
function errors.not_set_up(provider)
  return errors.new("config", ("%s is not set up: %s"):format(provider.name, provider.missing))
end

---Gives a task's error the message that lists every provider that was tried.
---@param fields table from the core
---@param job_kind websearch.JobKind
---@return websearch.Error
function errors.of_task(fields, job_kind)
  local attempts, needs_javascript = fields.attempts, fields.needs_javascript
  fields.needs_javascript = nil
  if fields.kind == "cancelled" or #attempts == 0 then return errors.wrap(fields) end
  local trail, messages = {}, {}
  for i, attempt in ipairs(attempts) do
    trail[i] = ("%s (%s): %s"):format(attempt.provider, attempt.kind, attempt.message)
    messages[attempt.message or ""] = true
  end
  if job_kind == "search" then
    fields.message = "All search providers failed: " .. table.concat(trail, "; ")
  elseif next(messages, next(messages)) then
    fields.message = "All fetch providers failed: " .. table.concat(trail, "; ")
  end
  -- The core names no provider.
  if needs_javascript then fields.message = fields.message .. ": firecrawl, jina or crawl4ai" end
  return errors.wrap(fields)
end

return errors
