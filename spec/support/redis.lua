-- A Redis server on loopback. SPEC_REDIS_SERVER names another program, such as valkey-server.
--
--   local store <close> = redis.start()  -- or redis.start("--requirepass", "secret")
--   websearch.new { redis = store.url }
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local socket = require "socket"

local redis = {}

local Server = {}
Server.__index = Server

local function read_reply(connection)
  local line = connection:receive "*l"
  if not line then return nil end
  local kind, rest = line:sub(1, 1), line:sub(2)
  if kind == ":" then return tonumber(rest) end
  if kind == "$" then return rest ~= "-1" and connection:receive(rest + 2):sub(1, -3) end
  if kind ~= "*" then return rest end
  local list = {}
  for i = 1, tonumber(rest) do list[i] = read_reply(connection) end
  return list
end

-- One command on a connection of its own. Nil when the server is not there.
function Server:call(...)
  local connection = socket.connect("127.0.0.1", self.port)
  if not connection then return nil end
  local lines = { "*" .. select("#", ...) }
  for i, word in ipairs { ... } do lines[i + 1] = ("$%d\r\n%s"):format(#tostring(word), word) end
  connection:send(table.concat(lines, "\r\n") .. "\r\n")
  local reply = read_reply(connection)
  connection:close()
  return reply
end

-- Also starts a stopped server again, empty and on the same port.
function Server:start()
  self.process = shell.spawn {
    "setpriv", "--pdeathsig", "KILL", os.getenv "SPEC_REDIS_SERVER" or "redis-server",
    "--bind", "127.0.0.1", "--port", tostring(self.port), "--save", "", "--loglevel", "warning",
    table.unpack(self.arguments),
  }
  self.process:await_ready(function() return self:call "PING" end)
  return self
end

function Server:freeze() self.process:signal "sigstop" end
function Server:thaw() self.process:signal "sigcont" end
function Server:stop() self.process:stop() end
Server.__close = Server.stop

function redis.start(...)
  local port = server.free_port()
  local url = "redis://127.0.0.1:" .. port
  return setmetatable({ port = port, url = url, arguments = { ... } }, Server):start()
end

return redis
