-- Runs a function in a process with its own environment, whose only resolver is the one in
-- spec/native/resolver.c.
local files = require "spec.support.files"
local shell = require "spec.support.shell"
local wire = require "spec.support.server.wire"

local child = {}

local MAIN = [[
local wire = require "spec.support.server.wire"
local body = wire.decode(require("spec.support.files").read(%q):match "\n(.*)")
io.write(wire.encode(body()))
]]

-- Gives what the function returned, and the process's stderr. The function gets copies of its
-- upvalues. `options.descriptors` limits the open files, and `options.timeout` the seconds.
function child.run(body, env, options)
  options = options or {}
  local folder <close> = files.temp_dir { body = wire.encode(body) }
  local resolver = shell.c_modules .. "/native/resolver.so"
  local limit = options.descriptors and "--nofile=" .. options.descriptors
  local result = shell.run({
    "prlimit", limit or "--core=0",
    "env", ("LD_PRELOAD=%s %s"):format(os.getenv "SPEC_PRELOAD" or "", resolver),
    shell.interpreter, "-e", MAIN:format(folder:file "body"),
  }, shell.with_library({ env = env }, { timeout = options.timeout or 45 }))
  assert(result.code == 0, result.stderr)
  return wire.decode(result.stdout:match "\n(.*)"), result.stderr
end

return child
