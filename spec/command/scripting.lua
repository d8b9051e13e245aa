-- The command as another program runs it.
local shell = require "spec.support.shell"

local scripting = {}

-- A line for `websearch mcp`, to be formatted with an id and the number of a query.
scripting.CALL = '{"jsonrpc":"2.0","id":%d,"method":"tools/call",'
  .. '"params":{"name":"web_search","arguments":{"query":"q%d"}}}\n'

-- A line of bash, in which `websearch` is the built command.
function scripting.spawn_bash(line, options)
  options = options or {}
  options.env = options.env or {}
  options.env.PATH = shell.build .. "/bin:" .. os.getenv "PATH"
  local preload = os.getenv "SPEC_PRELOAD"
  if preload then
    line = ("websearch() { LD_PRELOAD=%s command websearch \"$@\"; }; %s"):format(preload, line)
  end
  return shell.spawn({ "bash", "-c", line }, options)
end

return scripting
