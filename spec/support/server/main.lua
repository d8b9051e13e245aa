-- The mock server's process: takes commands on stdin and answers them on stdout.
local parse_request = require "spec.support.server.request"
local send_reply = require "spec.support.server.reply"
local uv = require "luv"
local wire = require "spec.support.server.wire"

local routes, turns, state, requests = {}, {}, {}, {}
local counts = { connections = 0, requests = 0, open = 0, max_open = 0 }
local recording, held, has_news = true, {}, false

local function choose_reply(request)
  local path = routes[request.path] and request.path or "*"
  local reply = routes[path] or { status = 404, body = "no such route" }
  if type(reply) == "table" and reply[1] then
    turns[path] = math.min((turns[path] or 0) + 1, #reply)
    reply = reply[turns[path]]
  end
  if type(reply) == "function" then return reply(request, state) end
  return reply
end

local Connection = {}
Connection.__index = Connection

function Connection:resume()
  if self.socket:is_closing() then return end
  local ok, failure = coroutine.resume(self.thread)
  if ok then return end
  io.stderr:write("mock server: ", debug.traceback(self.thread, failure), "\n")
  self:close "reset"
end

function Connection:sleep(seconds)
  uv.update_time()
  self.timer:start(math.ceil(seconds * 1000), 0, function() self:resume() end)
  coroutine.yield()
end

function Connection:hold()
  held[#held + 1] = self
  coroutine.yield()
end

function Connection:await_open(count)
  while counts.max_open < count do self:sleep(0.001) end
end

function Connection:write(bytes)
  local sent = self.socket:try_write(bytes) or 0
  if sent == #bytes then return end
  local queued = self.socket:write(bytes:sub(sent + 1), function(failure)
    if failure then self:close() else self:resume() end
  end)
  if not queued then self:close() end
  coroutine.yield()
end

function Connection:finish_request()
  self.request = nil
  counts.open = counts.open - 1
end

function Connection:close(how)
  if self.socket:is_closing() then return end
  if self.request then
    self.request.aborted = true
    self:finish_request()
  end
  self.timer:close()
  if how == "reset" then self.socket:close_reset() else self.socket:close() end
end

function Connection:serve(request)
  request.time, request.connection = uv.hrtime() / 1e9, self.number
  if recording then requests[#requests + 1] = request end
  counts.requests, counts.open = counts.requests + 1, counts.open + 1
  counts.max_open = math.max(counts.max_open, counts.open)
  self.request, self.continued = request, false
  self.thread = coroutine.create(function()
    local ending = send_reply(self, request, choose_reply(request))
    self:finish_request()
    if ending then self:close(ending) end
  end)
  self:resume()
end

function Connection:receive(bytes)
  self.input = self.input .. bytes
  if self.request then return end
  local request, rest = parse_request(self.input)
  if request then
    self.input = rest
    self:serve(request)
  elseif rest and rest.expect and not self.continued then
    self.continued = self.socket:write "HTTP/1.1 100 Continue\r\n\r\n"
  end
end

local function accept(listener)
  counts.connections, has_news = counts.connections + 1, true
  local connection = setmetatable({
    socket = uv.new_tcp(), timer = uv.new_timer(), number = counts.connections, input = "",
  }, Connection)
  listener:accept(connection.socket)
  connection.socket:nodelay(true)
  connection.socket:read_start(function(_, bytes)
    has_news = true
    if bytes then connection:receive(bytes) else connection:close() end
  end)
end

local commands = {}

function commands.listen(initial_routes, options)
  routes, recording = initial_routes, options.record ~= false
  local listener = uv.new_tcp()
  assert(listener:bind("127.0.0.1", 0))
  assert(listener:listen(4096, function() accept(listener) end))
  return listener:getsockname().port
end

function commands.release()
  local released = held
  held = {}
  for _, connection in ipairs(released) do connection:resume() end
end

function commands.route(path, reply) routes[path], turns[path] = reply, nil end
function commands.requests() return requests end
function commands.state() return state end
function commands.count(name) return counts[name] end
function commands.stop() os.exit(0) end

local idle = uv.new_idle()

-- Whatever the spec did to its sockets before it asked must show in the answer. So the command
-- waits for a whole turn of the loop that brings no connection and no bytes.
local function answer_when_quiet(command)
  has_news = true
  idle:start(function()
    if not has_news then
      idle:stop()
      io.stdout:write(wire.encode(commands[command[1]](command[2], command[3]))):flush()
    end
    has_news = false
  end)
end

local control, pending = uv.new_pipe(), ""
control:open(0)
control:read_start(function(_, bytes)
  if not bytes then commands.stop() end
  pending = pending .. bytes
  local size, start = pending:match "^(%d+)\n()"
  if not size or #pending < start + size - 1 then return end
  local command = wire.decode(pending:sub(start))
  pending = ""
  answer_when_quiet(command)
end)

-- Another child of the spec may hold our stdin open after the spec has gone.
local parent = uv.os_getppid()
uv.new_timer():start(500, 500, function()
  if uv.os_getppid() ~= parent then commands.stop() end
end)
uv.new_signal():start("sigpipe", function() end)
uv.run()
