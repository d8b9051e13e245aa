---One exchange with a gateway over plain HTTP, on Neovim's loop.

local http = require "websearch.client.http"

local vim = rawget(_G, "vim")
local uv = vim.uv or vim.loop

---@type websearch.NeovimWay
return function(settings, request, finish)
  local routine, socket, is_stopped

  local function resume(...)
    if not is_stopped then assert(coroutine.resume(routine, ...)) end
  end

  -- Takes what a call of libuv returns, and gives what its callback gets: a problem, and a value.
  local function await(has_started, problem)
    if not has_started then return problem end
    return coroutine.yield()
  end

  local function close()
    if socket then socket:close() end
    socket = nil
  end

  local function receive()
    local problem, piece = coroutine.yield()
    return piece, not piece and (problem or "closed") or nil
  end

  local function open()
    local host, port = settings.address.host:gsub("[][]", ""), settings.address.port
    local problem, addresses = await(uv.getaddrinfo(host, nil, { socktype = "stream" }, resume))
    if not addresses then return nil, ("cannot find its address (%s)"):format(problem) end
    for _, address in ipairs(addresses) do
      socket = uv.new_tcp()
      problem = await(socket:connect(address.addr, port, resume))
      if not problem then
        socket:read_start(resume)
        return { send = function(text) socket:write(text) end, receive = receive, release = close }
      end
      close()
    end
    return nil, ("cannot connect (%s)"):format(problem)
  end

  routine = coroutine.create(function() finish(http.exchange(settings, request, open)) end)
  resume()
  return function()
    is_stopped = true
    close()
  end
end
