---A child process on Neovim's loop: text goes in, and its output comes back.

local errors = require "websearch.client.errors"

local vim = rawget(_G, "vim")
local uv = vim.uv or vim.loop

local process = {}

---@param argv string[]
---@param input string
---@param max_bytes integer of output
---@param on_end fun(ended: { code: integer, stdout: string, stderr: string }?, err: table?)
---@return fun()? stop ends the child and closes its pipes; nil if it could not start
function process.start(argv, input, max_bytes, on_end)
  local stdin, stdout, stderr = uv.new_pipe(), uv.new_pipe(), uv.new_pipe()
  local texts, size, awaited = { [stdout] = {}, [stderr] = {} }, 0, 3
  local child, code, problem

  local function stop()
    -- SIGTERM lets the command give back the request slots that it shares.
    if child and not code then child:kill "sigterm" end
    for _, pipe in ipairs { stdin, stdout, stderr } do pipe:close() end
  end

  -- The exit and the ends of both outputs come in any order.
  local function count_down()
    awaited = awaited - 1
    if awaited > 0 then return end
    local output, messages = table.concat(texts[stdout]), table.concat(texts[stderr])
    on_end { code = code, stdout = output, stderr = messages }
  end

  local arguments = { args = vim.list_slice(argv, 2), stdio = { stdin, stdout, stderr } }
  child, problem = uv.spawn(argv[1], arguments, function(status, signal)
    code = signal == 0 and status or 128 + signal
    child:close()
    count_down()
  end)
  if not child then
    stop()
    if problem:find "^ENOENT" then problem = "it is not installed, or not on Neovim's PATH" end
    on_end(errors.fail("config", "cannot run %s: %s", argv[1], problem))
    return nil
  end

  for pipe, parts in pairs(texts) do
    pipe:read_start(function(_, part)
      if not part then return count_down() end
      parts[#parts + 1], size = part, size + #part
      if size > max_bytes then on_end(errors.too_large(max_bytes)) end
    end)
  end
  stdin:write(input)
  stdin:shutdown()
  return stop
end

return process
