-- `websearch serve` under wrk, beside a hand-written Node gateway and searx.
-- SPEC_SEARCHES sets another number of requests for the memory run.
local bench = require "spec.bench.harness"
local files = require "spec.support.files"
local gateway = require "spec.support.gateway"
local nginx = require "spec.support.nginx"
local searx = require "spec.install.searx"
local shell = require "spec.support.shell"
local uv = require "luv"

local REQUESTS = math.tointeger(os.getenv "SPEC_SEARCHES") or 1000000
local CONNECTIONS, ROUNDS, MOST_GROWTH = 64, 3, 2 * 1024 * 1024
local PATH, PAGE = "/res/v1/web/search", "/usr/share/doc/python3/html/library/stdtypes.html"
local V1 = { "/v1/search", '{"query":"query NUMBER","max_results":20}' }
local SEARXNG = { "/search?q=query+NUMBER&format=json", "" }
local SMALL = '{"web":{"results":[{"url":"https://a.example/","title":"A","description":"B"}]}}'

local recording = files.recording "brave/web-20-results.json"
if not recording then return bench.skip("The gateway", "the recordings are absent") end
local minify = { "node", "-p", "JSON.stringify(JSON.parse(fs.readFileSync(0)))" }
local web <close> = nginx.start({
  [PATH] = shell.check(minify, { stdin = recording }),
  ["/small" .. PATH] = SMALL,
  ["/page.html"] = files.read(PAGE),
}, { directives = "types { text/html html; }" })

local function start_gateway(base_url)
  return gateway.start(([[
    providers.brave = {
      base_url = %q, api_key = "bench-key", requests_per_second = 1/0, max_concurrent_requests = %d,
    }
    defaults = { max_results = 20 }
    fetch = { allow_private = { "127.0.0.1" } }]]):format(base_url, CONNECTIONS))
end

local function start_wrk(url, connections, seconds, args)
  return shell.spawn {
    "wrk", "-t1", "-c" .. connections, "-d" .. seconds, "--timeout=30",
    "-s", bench.folder .. "/clients/wrk.lua", url, "--", table.unpack(args),
  }
end

-- The number of replies, and the 99th percentile of their seconds.
local function outcome_of(wrk)
  local output = wrk:wait().stdout
  local count, failed, p99 = output:match "outcome (%d+) (%d+) (%d+)"
  assert(failed == "0" and count ~= "0", output)
  return tonumber(count), p99 / 1e6
end

-- Work goes on after wrk has left, so this waits for its end and counts what reached the provider.
local function cpu_of_request(served, seconds, args)
  return function()
    local start, before = bench.cpu_so_far(served.process), #web:requests()
    local replies = outcome_of(start_wrk(served.url, CONNECTIONS, seconds, args))
    local cpu
    repeat
      cpu = bench.cpu_so_far(served.process)
      uv.sleep(100)
    until bench.cpu_so_far(served.process) - cpu < 0.005
    local asked = #web:requests() - before
    assert(asked >= replies, "some replies came without a request to the provider")
    return (cpu - start) / asked
  end
end

local function check_results(url, args)
  local argv = { "curl", "-sf", url .. args[1], args[2] ~= "" and "-d" .. args[2] or nil }
  assert(#require("dkjson").decode(shell.check(argv)).results == 20, "wrong results from " .. url)
end

local function compare(served, peer, peer_name, args, at_most, rounds, seconds)
  check_results(served.url, args)
  check_results(peer.url, args)
  local ours, theirs =
    bench.medians(rounds, cpu_of_request(served, 2, args), cpu_of_request(peer, seconds, args))
  bench.row {
    work = ("CPU for a request to %s (Brave, 20 results, %d connections)")
      :format(args[1]:match "[^?]*", CONNECTIONS),
    unit = "seconds", ours = ours, peer = theirs, peer_name = peer_name, at_most = at_most,
  }
end

local served <close> = start_gateway(web.url)
do
  local node <close> =
    shell.spawn { "node", bench.folder .. "/clients/gateway.js", web.url .. PATH }
  local peer = { process = node, url = node:read_line() }
  outcome_of(start_wrk(peer.url, CONNECTIONS, 2, V1)) -- for its compiler
  compare(served, peer, "Node.js http and undici", V1, 1 / 2, ROUNDS, 2)
end
do
  local peer <close> = searx.start(nil, {
    search_url = web.url .. PATH .. "?q={query}", results_query = "web/results",
    content_query = "description",
  })
  compare(served, peer, "searx", SEARXNG, 1 / 10, 1, 6)
end

local fetch = { "/v1/fetch", ('{"url":"%s/page.html?NUMBER"}'):format(web.url) }
local reading = start_wrk(served.url, 8, 5, fetch)
local _, p99 = outcome_of(start_wrk(served.url, 1, 5, { "/healthz", "", "2" }))
bench.row {
  work = ("/healthz at p99, while 8 callers read a page of %s %d times")
    :format(bench.format(#files.read(PAGE), "bytes"), (outcome_of(reading))),
  unit = "seconds", ours = p99, target = "≤ 20 ms", met = p99 <= 0.02,
}

local soaked <close> = start_gateway(web.url .. "/small")
local count, early, late = 0, nil, nil
while count < REQUESTS do
  count = count + outcome_of(start_wrk(soaked.url, CONNECTIONS, 3, V1))
  late = 1024 * files.read(("/proc/%d/status"):format(soaked.process.pid)):match "VmRSS:%s*(%d+)"
  early = early or count >= REQUESTS / 5 and late
end
bench.row {
  work = ("Resident memory after a fifth of %d requests (1 result), and at the end"):format(count),
  ours = bench.format(early, "bytes") .. ", " .. bench.format(late, "bytes"),
  target = "within " .. bench.format(MOST_GROWTH, "bytes"), met = late - early <= MOST_GROWTH,
}
