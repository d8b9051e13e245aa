-- A loopback HTTP/1.1 server in a child process, so that a spec can make blocking calls to it.
--
--   local mock <close> = server.start { ["/search"] = { json = { results = {} } } }
--
-- A route maps a path, or "*", to a reply, to a list of replies served in turn (the last repeats),
-- or to a function(request, state) that returns a reply. The function runs in the child, with
-- copies of its upvalues; `state` is one table for the whole server. server/reply.lua lists the
-- fields of a reply, and server/request.lua those of a request.
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local shell = require "spec.support.shell"
local uv = require "luv"
local wire = require "spec.support.server.wire"

local server = { reserved = {} }

local Mock = {}
Mock.__index = Mock

function Mock:ask(...)
  assert(self.commands, "the mock server has stopped")
  self.commands:write(wire.encode { ... }):flush()
  local size = assert(self.answers:read "l", "the mock server died")
  return wire.decode(self.answers:read(tonumber(size)))
end

function Mock:route(path, reply) self:ask("route", path, reply) end
function Mock:release() self:ask "release" end
function Mock:requests() return self:ask "requests" end
function Mock:state() return self:ask "state" end
function Mock:connections() return self:ask("count", "connections") end
function Mock:open() return self:ask("count", "open") end
function Mock:max_open() return self:ask("count", "max_open") end
function Mock:request_count() return self:ask("count", "requests") end

function Mock:await_requests(count)
  eventually(function() return self:request_count() >= count end)
end

function Mock:stop()
  if not self.commands or uv.os_getpid() ~= self.owner then return end
  self.commands:write(wire.encode { "stop" })
  self.commands:close()
  self.answers:close()
  self.commands = nil
end
Mock.__close = Mock.stop

-- With `options.record = false` requests are counted but not kept, for long runs.
function server.start(routes, options)
  -- Plain blocking pipes leave this process's luv loop to the spec.
  local folder <close> = files.temp_dir()
  local fifo = folder:file "answers"
  assert(os.execute(shell.quote { "mkfifo", fifo }))
  local command = shell.quote {
    "env", "-u", "LD_PRELOAD", ("%s=%s/?.lua;;"):format(shell.LUA_PATH, files.root),
    shell.interpreter, files.root .. "/spec/support/server/main.lua",
  }
  local mock = setmetatable({ owner = uv.os_getpid() }, Mock)
  mock.commands = assert(io.popen(("exec %s > %s"):format(command, shell.quote { fifo }), "w"))
  mock.answers = assert(io.open(fifo, "rb"))
  mock.port = mock:ask("listen", routes or {}, options or {})
  mock.url = "http://127.0.0.1:" .. mock.port
  return mock
end

local function bind_port()
  local socket = assert(require("socket").tcp4())
  assert(socket:bind("127.0.0.1", 0))
  return socket, math.tointeger(tonumber((select(2, socket:getsockname()))))
end

-- A port that was free a moment ago, for a program that cannot listen on port 0.
function server.free_port()
  local socket, port = bind_port()
  socket:close()
  return port
end

-- The port stays bound and never listens, so no other program can come to answer on it.
function server.closed_url()
  local socket, port = bind_port()
  server.reserved[port] = socket
  return "http://127.0.0.1:" .. port
end

return server
