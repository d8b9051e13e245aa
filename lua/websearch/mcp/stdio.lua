---MCP's stdio transport: each line is a message, and each reply is written when it is ready.

local rpc = require "websearch.mcp.rpc"

local stdio = { MAX_LINE_BYTES = 4 * 1024 * 1024 }

-- No more requests are read while this much waits for the client to read it.
local MAX_UNSENT_BYTES = 4 * 1024 * 1024
local TOO_LONG = ("Invalid request: the line is over %d bytes"):format(stdio.MAX_LINE_BYTES)

---Calls that are under way when the input ends are still answered, so requests can be piped in.
---@param server websearch.McpServer
---@param scheduler websearch.Scheduler
---@param read_line fun(): string|false|nil false for a line that is too long; nil at the end
---@param write fun(text: string)
function stdio.serve(server, scheduler, read_line, write)
  local replies, unsent_bytes, running = {}, 0, 0
  local function has_room() return unsent_bytes < MAX_UNSENT_BYTES end
  local function has_news() return replies[1] or running == 0 end

  -- Closed as each coroutine ends, even one that is cancelled.
  local progress = setmetatable({}, {
    __close = function(self)
      running = running - 1
      scheduler:notify(self)
    end,
  })

  local function spawn(body, line)
    running = running + 1
    scheduler:spawn(function()
      local _ <close> = progress
      local reply = body(line)
      replies[#replies + 1], unsent_bytes = reply, unsent_bytes + #(reply or "")
    end)
  end

  local function handle(line)
    if line then return server:handle(line) end
    return rpc.error(nil, rpc.INVALID_REQUEST, TOO_LONG)
  end

  spawn(function()
    for line in read_line do
      scheduler:await(server, has_room)
      spawn(handle, line)
    end
  end)

  while scheduler:await(progress, has_news) and replies[1] do
    local bytes = unsent_bytes
    local text = table.concat(replies, "\n") .. "\n"
    replies = {}
    write(text)
    unsent_bytes = unsent_bytes - bytes
    scheduler:notify(server)
  end
end

return stdio
