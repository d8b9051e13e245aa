-- `websearch mcp` beside a minimal server on the official Node SDK.
local bench = require "spec.bench.harness"
local files = require "spec.support.files"
local nginx = require "spec.support.nginx"
local shell = require "spec.support.shell"

local PEER, PATH = "@modelcontextprotocol/sdk", "/res/v1/web/search"
local STARTS, ROUNDS, CALLS = 11, 3, 2000

local INITIALIZE = '{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":'
  .. '"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}\n'
local LIST = '{"jsonrpc":"2.0","method":"notifications/initialized"}\n'
  .. '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n'
local CALL = '{"method":"tools/call","params":{"name":"web_search","arguments":'
  .. '{"query":"query %d","count":20}},"jsonrpc":"2.0","id":%d}\n'

local recording = files.recording "brave/web-20-results.json"
local minify = { "node", "-p", "JSON.stringify(JSON.parse(fs.readFileSync(0)))" }
local web <close> = nginx.start { [PATH] = shell.check(minify, { stdin = recording or "{}" }) }
local folder <close> = files.temp_dir()
local config = folder:write("config.lua", ([[
  providers = { brave = { base_url = %q, api_key = "bench-key", requests_per_second = 1/0 } }
]]):format(web.url))

local ours = { shell.build .. "/bin/websearch", "mcp", "-c", config }
local peer = { "node", bench.folder .. "/clients/mcp_server.js", web.url .. PATH }

local function open(argv)
  local process = shell.spawn(argv)
  process:write(INITIALIZE)
  assert(process:read_line():find "serverInfo")
  process:write(LIST)
  assert(process:read_line():find "web_search")
  return process
end

local function time_to_list(argv)
  return function()
    local start = bench.now()
    local _ <close> = open(argv)
    return bench.now() - start
  end
end

local function memory_at_list(argv)
  return function()
    local process <close> = open(argv)
    return 1024 * files.read(("/proc/%d/status"):format(process.pid)):match "VmHWM:%s*(%d+)"
  end
end

local function cpu_of_call(argv)
  return function()
    local process <close> = open(argv)
    local function call(count)
      for id = 2, count + 1 do
        process:write(CALL:format(id, id))
        assert(process:read_line():find('\\"snippet\\"', 1, true), "wrong results")
      end
    end
    call(CALLS // 2)
    local before = bench.cpu_so_far(process)
    call(CALLS)
    return (bench.cpu_so_far(process) - before) / CALLS
  end
end

local function report(work, unit, peer_name, at_most, our_cost, peer_cost)
  bench.row {
    work = work, unit = unit, ours = our_cost, peer = peer_cost, peer_name = peer_name,
    at_most = at_most,
  }
end

report("From spawn to the first tools/list reply", "seconds", PEER, 1 / 10,
  bench.medians(STARTS, time_to_list(ours), time_to_list(peer)))
report("Peak memory by then", "bytes", PEER, 1 / 5,
  bench.medians(ROUNDS, memory_at_list(ours), memory_at_list(peer)))
if not recording then return bench.skip("Calls", "the recordings are absent") end

report("CPU for an MCP call (Brave, 20 results, one at a time)", "seconds", PEER .. " with fetch",
  1 / 2, bench.medians(ROUNDS, cpu_of_call(ours), cpu_of_call(peer)))
