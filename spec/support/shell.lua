-- Child processes with a clean environment and a scratch HOME.
--
-- Options: `env` (false removes a variable), `stdin` (text), `cwd`, `timeout` (seconds; 60) and
-- `tty` (a terminal, which joins stderr to stdout and ends lines with CRLF).
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local uv = require "luv"

local shell = {}

shell.build = os.getenv "WEBSEARCH_BUILD" or files.root .. "/build"

-- Child processes run on the Lua that runs the specs, which is the one that the build is for.
local VERSION = _VERSION:match "%S+$"
shell.interpreter = uv.exepath()
shell.c_modules = ("%s/lib/lua/%s"):format(shell.build, VERSION)
shell.LUA_PATH = "LUA_PATH_" .. VERSION:gsub("%.", "_")
local LUA_CPATH = "LUA_CPATH_" .. VERSION:gsub("%.", "_")

local function merged(defaults, overrides)
  local result = {}
  for name, value in pairs(defaults) do result[name] = value end
  for name, value in pairs(overrides or {}) do result[name] = value end
  return result
end

local function joined(first, second)
  return table.move(second, 1, #second, #first + 1, { table.unpack(first) })
end

-- One line of shell in which each word stays one word.
function shell.quote(argv)
  local words = {}
  for i, word in ipairs(argv) do words[i] = "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end
  return table.concat(words, " ")
end

local function environment(home, options)
  local defaults = { PATH = os.getenv "PATH", HOME = home, LANG = "C.UTF-8" }
  defaults.TERM = options.tty and "xterm" or nil
  local list = {}
  for name, value in pairs(merged(defaults, options.env)) do
    if value then list[#list + 1] = name .. "=" .. value end
  end
  return list
end

local function open_pipe(descriptor)
  local pipe = uv.new_pipe()
  assert(pipe:open(descriptor))
  return pipe
end

local function close(handle)
  if not handle:is_closing() then handle:close() end
end

local function collect(descriptor)
  local stream = { pipe = open_pipe(descriptor), chunks = {} }
  stream.pipe:read_start(function(_, chunk)
    stream.chunks[#stream.chunks + 1] = chunk
    if not chunk then close(stream.pipe) end
  end)
  return stream
end

-- Runs the loop until `is_done()` or the time is up, and tells which.
local function run_until(is_done, seconds)
  local timer, expired = uv.new_timer(), false
  uv.update_time()
  -- It repeats because a timer that fires as a run begins does not end that run.
  timer:start(math.ceil(seconds * 1000), 1, function() expired = true end)
  while not is_done() and not expired do uv.run "once" end
  timer:close()
  uv.run "nowait"
  return is_done()
end

local Process = {}
Process.__index = Process

function Process:write(text)
  if not self.input:is_closing() then self.input:write(text) end
end

function Process:close_stdin()
  if not self.input:is_closing() then self.input:shutdown(function() close(self.input) end) end
end

-- The next line of "stdout" (or `stream`), or nil at its end or after `seconds`.
function Process:read_line(seconds, stream)
  local source = self.streams[stream or "stdout"]
  local function has_line()
    source.chunks = { table.concat(source.chunks) }
    return source.chunks[1]:find("\n", 1, true)
  end
  run_until(function() return has_line() or source.pipe:is_closing() end, seconds or self.timeout)
  local ending, text = has_line(), source.chunks[1]
  if not ending then return nil end
  source.chunks = { text:sub(ending + 1) }
  return text:sub(1, ending - 1)
end

-- For a server: waits until `is_ready()`, and raises with its output if it ends first.
function Process:await_ready(is_ready)
  eventually(function()
    uv.run "nowait"
    return self.code or is_ready()
  end)
  if not self.code then return end
  local result = self:wait()
  error(("the server did not start:\n%s%s"):format(result.stdout, result.stderr), 2)
end

-- `name` is such as "sigint".
function Process:signal(name)
  if not self.code then self.handle:kill(name) end
end

-- Ends the input, and gives the exit code (128 + N for signal N) and the output not yet read.
function Process:wait(seconds)
  local stdout, stderr = self.streams.stdout, self.streams.stderr
  self:close_stdin()
  local ended = run_until(function()
    return self.code and stdout.pipe:is_closing() and stderr.pipe:is_closing()
  end, seconds or self.timeout)
  self:stop()
  local result = {
    code = self.code, stdout = table.concat(stdout.chunks), stderr = table.concat(stderr.chunks),
  }
  if not ended then error(("%s did not end in time\n%s"):format(self.name, result.stderr), 2) end
  return result
end

function Process:stop()
  self:signal "sigkill"
  for _, stream in pairs(self.streams) do close(stream.pipe) end
  run_until(function() return self.code end, self.timeout)
  self.home:remove()
end
Process.__close = Process.stop

function shell.spawn(argv, options)
  options = options or {}
  local process = setmetatable({ name = argv[1], timeout = options.timeout or 60 }, Process)
  if options.tty then argv = { "script", "-qefc", "exec " .. shell.quote(argv), "/dev/null" } end
  local stdin, stdout, stderr = uv.pipe(), uv.pipe(), uv.pipe()
  process.home = files.temp_dir()
  process.input = open_pipe(stdin.write)
  process.streams = { stdout = collect(stdout.read), stderr = collect(stderr.read) }

  local function on_exit(code, signal)
    process.code = signal == 0 and code or 128 + signal
    process.ending_signal = signal
    close(process.input)
    uv.fs_close(stdin.read) -- Held until now, so that no write of ours raises SIGPIPE.
    if process.handle then process.handle:close() end
  end
  process.handle, process.pid = uv.spawn(argv[1], {
    args = { table.unpack(argv, 2) },
    env = environment(process.home.path, options),
    cwd = options.cwd and tostring(options.cwd),
    stdio = { stdin.read, stdout.write, stderr.write },
  }, on_exit)
  uv.fs_close(stdout.write)
  uv.fs_close(stderr.write)
  if not process.handle then
    on_exit(127, 0)
    process:stop()
    error(("cannot run %s: %s"):format(argv[1], process.pid), 2)
  end
  if options.stdin then process:write(options.stdin) end
  return process
end

function shell.run(argv, options)
  return shell.spawn(argv, options):wait()
end

-- Like `run`, but a failure raises with the output, and success gives stdout.
function shell.check(argv, options)
  local result = shell.run(argv, options)
  if result.code == 0 then return result.stdout end
  error(("%s exited with %d\n%s%s"):format(argv[1], result.code, result.stdout, result.stderr), 2)
end

-- Only programs that load our C modules get the sanitizer that those were built with.
local function sanitized(argv)
  if not os.getenv "SPEC_PRELOAD" then return argv end
  local prefix = { "env", "LD_PRELOAD=" .. os.getenv "SPEC_PRELOAD" }
  for name, value in pairs(uv.os_environ()) do
    if name:find "SAN_OPTIONS$" then prefix[#prefix + 1] = name .. "=" .. value end
  end
  return joined(prefix, argv)
end

function shell.spawn_websearch(args, options)
  return shell.spawn(sanitized(joined({ shell.build .. "/bin/websearch" }, args)), options)
end

function shell.websearch(args, options)
  return shell.spawn_websearch(args, options):wait()
end

-- A copy of `options`, over `defaults`, under which Lua finds the built library and spec/.
function shell.with_library(options, defaults)
  options = merged(defaults or {}, options)
  local modules = ("%s/share/lua/%s"):format(shell.build, VERSION)
  options.env = merged({
    [shell.LUA_PATH] = ("%s/?.lua;%s/?/init.lua;%s/?.lua;;"):format(modules, modules, files.root),
    [LUA_CPATH] = shell.c_modules .. "/?.so;;",
    WEBSEARCH_BUILD = shell.build,
  }, options.env)
  return options
end

-- Runs Lua code, or a file named *.lua with `options.args`, against the built library.
function shell.spawn_lua(program, options)
  options = shell.with_library(options, { args = {} })
  local argv = program:find "^%S+%.lua$" and { shell.interpreter, program }
    or { shell.interpreter, "-e", program }
  return shell.spawn(sanitized(joined(argv, options.args)), options)
end

function shell.lua(program, options)
  return shell.spawn_lua(program, options):wait()
end

return shell
