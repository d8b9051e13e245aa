-- The same work through each interface, beside the library; and through the client on each of its
-- hosts, beside Node's fetch.
local bench = require "spec.bench.harness"
local files = require "spec.support.files"
local gateway = require "spec.support.gateway"
local hosts = require "spec.client.hosts"
local http = require "socket.http"
local json = require "cjson"
local nginx = require "spec.support.nginx"
local shell = require "spec.support.shell"

local MANUAL, PATH = "/usr/share/doc/python3/html/library/", "/res/v1/web/search"
local PDF = "/usr/share/doc/shared-mime-info/shared-mime-info-spec.pdf"
local CALLS, COMMAND = bench.folder .. "/clients/calls.lua", shell.build .. "/bin/websearch"
local QUESTION = "how do I split a string at its line ends"
local ROUNDS, MOST_PROCESSES = 3, 6

local recording = files.recording "brave/web-20-results.json"
if not recording then return bench.skip("Each interface", "the recordings are absent") end

local web <close> = nginx.start({ ["/spec.pdf"] = files.read(PDF) }, {
  directives = ([[
    types { text/html html; application/pdf pdf; }
    location /manual/ { alias %s; }
    if ($arg_offset = 1) { rewrite ^ /second; }]]):format(MANUAL),
})

-- The recorded hits lead to pages of the manual, evenly spaced by name, on two pages of results.
local names, reply, urls = files.list(MANUAL), json.decode(recording), {}
for _, path in ipairs { PATH, "/second" } do
  for _, hit in ipairs(reply.web.results) do
    hit.url = ("%s/manual/%s"):format(web.url, names[(#urls + 1) * #names // 40])
    urls[#urls + 1] = hit.url
  end
  web.folder:write("bodies" .. path, (json.encode(reply):gsub("\\/", "/")))
end

local SMALL, LARGE = web.url .. "/manual/bisect.html", web.url .. "/manual/stdtypes.html"

local function size_of(path) return bench.format(#files.read(path), "bytes") end

local function has_hits(first, last)
  return function(response)
    local hits = response.results.web or response.results
    return #hits == last - first + 1 and hits[1].url == urls[first]
      and hits[#hits].url == urls[last]
  end
end

local function has_excerpts(response)
  for i, hit in ipairs(response.results.web or response.results) do
    local recorded = reply.web.results[i].extra_snippets or {}
    if not hit.excerpts or hit.excerpts[1] == recorded[1] then return false end
  end
  return has_hits(1, 5)(response) and not response.warnings[1]
end

local function has_text(text)
  return function(page) return page.markdown:find(text, 1, true) end
end

-- `arguments` ask a tool for the same, where it can be asked. `count` is the calls in a round.
local WORKS = {
  {
    name = "A search, 20 results", count = 400, is_right = has_hits(1, 20),
    kind = "search", subject = QUESTION, options = { max_results = 20 }, arguments = { count = 20 },
  },
  {
    name = "Its second page", count = 400, is_right = has_hits(21, 40),
    kind = "search", subject = QUESTION, options = { max_results = 20, page = 2 },
    arguments = { count = 20, page = 2 },
  },
  {
    name = "Five results with excerpts", count = 10, is_right = has_excerpts,
    kind = "search", subject = QUESTION, options = { excerpt_chars = 2000 },
    arguments = { read = true },
  },
  {
    name = "A page of " .. size_of(MANUAL .. "bisect.html"), count = 100,
    is_right = has_text "find_le", kind = "fetch", subject = SMALL, options = {}, arguments = {},
  },
  {
    name = "A page of " .. size_of(MANUAL .. "stdtypes.html"), count = 8,
    is_right = has_text "int_max_str_digits", kind = "fetch", subject = LARGE, options = {},
  },
  {
    name = "Its first part", count = 8, is_right = has_text "bit_length",
    kind = "fetch", subject = LARGE, options = { max_chars = 32000 }, arguments = {},
  },
  {
    name = "Its passages for a query", count = 8, is_right = has_text "splitlines",
    kind = "fetch", subject = LARGE, options = { query = QUESTION },
    arguments = { query = QUESTION },
  },
  {
    name = "A PDF of " .. size_of(PDF), count = 4, is_right = has_text "MIME",
    kind = "fetch", subject = web.url .. "/spec.pdf", options = {}, arguments = {},
  },
}

local function with_subject(work, values)
  local all = { [work.kind == "search" and "query" or "url"] = work.subject }
  for name, value in pairs(values) do all[name] = value end
  return json.encode(all)
end

local served <close> = gateway.start(([[
  providers.brave = { base_url = %q, api_key = "bench-key", requests_per_second = 1/0 }
  fetch = { allow_private = { "127.0.0.1" } }]]):format(web.url))
local config, env = served.folder:file "config.lua", { XDG_STATE_HOME = served.folder.path }

local started <close> = setmetatable({}, {
  __close = function(list)
    for _, program in ipairs(list) do program:stop() end
  end,
})

local function keep(program)
  started[#started + 1] = program
  return program
end

local function exchange(process, line)
  process:write(line .. "\n")
  return process:read_line() or error(process:wait().stderr)
end

-- An interface has `cpu()`, its seconds so far, and `run(work, count, is_checked)`. When asked to,
-- that gives the last call's result. `spawns` says that each call starts a process.

local function order(way, settings, work, count, is_checked)
  local arguments = work.arguments and with_subject(work, work.arguments)
  return json.encode {
    way = way, settings = settings, count = count, is_checked = is_checked,
    kind = work.kind, subject = work.subject, options = work.options, arguments = arguments,
  }
end

local function program(name, argv, way, settings, own_env)
  local process = keep(shell.spawn(argv, shell.with_library { env = own_env or env }))
  return {
    name = name,
    is_tool = way == "tool",
    cpu = function() return bench.cpu_so_far(process) end,
    run = function(...) return json.decode(exchange(process, order(way, settings, ...))) end,
  }
end

local function command()
  local seconds = 0
  local function run(work, count)
    local ended
    for _ = 1, count do
      ended = bench.websearch({ work.kind, "--json", "--stdin", "-c", config },
        { stdin = with_subject(work, work.options), env = env })
      seconds = seconds + ended.cpu
    end
    return json.decode(ended.stdout)
  end
  return { name = "Command", spawns = true, cpu = function() return seconds end, run = run }
end

local function mcp()
  local process = keep(shell.spawn({ COMMAND, "mcp", "-c", config }, { env = env }))
  local function run(work, count)
    local request = ('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":'
      .. '{"name":"web_%s","arguments":%s}}'):format(work.kind, with_subject(work, work.arguments))
    local line
    for _ = 1, count do
      line = exchange(process, request)
      assert(line:find('"isError":false', 1, true), line)
    end
    return json.decode(json.decode(line).result.content[1].text)
  end
  return {
    name = "MCP", is_tool = true, cpu = function() return bench.cpu_so_far(process) end, run = run,
  }
end

local function neovim(name, settings)
  local interface = program(name, {
    "nvim", "--headless", "--clean", "-n", "--cmd", "set runtimepath+=" .. files.root,
    "-c", "luafile " .. CALLS, "-c", "qall!",
  }, "client", settings)
  interface.spawns = settings.url ~= served.url
  return interface
end

local function openresty(settings)
  local host = keep(hosts.openresty.start(("location / { content_by_lua_file %s; }"):format(CALLS)))
  return {
    name = "nginx",
    cpu = function() return bench.cpu_so_far(host.process) end,
    run = function(...)
      return json.decode((http.request(host.url, order("client", settings, ...))))
    end,
  }
end

-- The interfaces take turns, so that a busy moment hits all alike.
local function measure(work, all)
  local interfaces, costs = {}, {}
  for _, interface in ipairs(all) do
    if work.arguments or not interface.is_tool then
      assert(work.is_right(interface.run(work, 1, true)), interface.name .. ": " .. work.name)
      interfaces[#interfaces + 1] = interface
    end
  end
  for _ = 1, ROUNDS do
    for _, interface in ipairs(interfaces) do
      local count = interface.spawns and math.min(work.count, MOST_PROCESSES) or work.count
      local before = interface.cpu()
      interface.run(work, count)
      costs[interface] = (costs[interface] or 0) + (interface.cpu() - before) / count / ROUNDS
    end
  end
  return costs
end

-- The first interface is the peer of the others.
local function compare(title, interfaces, works)
  local lines = { { title } }
  for i, interface in ipairs(interfaces) do lines[1][i + 1] = interface.name end
  for _, work in ipairs(works) do
    local costs, cells = measure(work, interfaces), { work.name }
    for i, interface in ipairs(interfaces) do
      local cost = costs[interface]
      local ratio = cost and i > 1 and (" (%s)"):format(bench.format(cost / costs[interfaces[1]]))
      cells[i + 1] = bench.format(cost, "seconds") .. (ratio or "")
    end
    lines[#lines + 1] = cells
  end
  bench.grid(lines)
end

local proxy = keep(nginx.start({}, {
  tls = true, directives = ("location / { proxy_pass %s; }"):format(served.url),
}))
local remote = { url = served.url }
local lua = program("Lua 5.4", { "lua5.4", CALLS }, "client", remote)

compare("CPU for each call", {
  program("Library", { "lua5.4", CALLS }, "library", config),
  program("Tool call", { "lua5.4", CALLS }, "tool", config),
  mcp(),
  { name = "Gateway", cpu = function() return bench.cpu_so_far(served.process) end, run = lua.run },
  command(),
}, WORKS)

local node = program("Node.js fetch", { "node", bench.folder .. "/clients/calls.js" },
  "client", remote)
node.run(WORKS[1], 3000) -- for its compiler

compare("The client's CPU for each call", {
  node,
  lua,
  program("LuaJIT", { "luajit", CALLS }, "client", remote, { LUA_PATH = hosts.LUA_PATH }),
  neovim("Neovim", remote),
  neovim("Neovim, https", { url = proxy.url, ca_file = proxy.ca_file }),
  neovim("Neovim, no gateway", { command = { COMMAND, "-c", config } }),
  nginx.has_lua and openresty(remote) or nil,
}, { WORKS[1], WORKS[4], WORKS[5] })
