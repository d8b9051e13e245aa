-- The client in each host, against the real gateway.
local docs = require "spec.support.docs"
local engines = require "spec.library.engines"
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local gateway = require "spec.support.gateway"
local hosts = require "spec.client.hosts"
local nginx = require "spec.support.nginx"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local KEY = "a-key-for-the-client-specs"
local NO_HITS = engines.reply ""
local EXAMPLES = files.root .. "/docs/examples/client/"

local CONFIG = [[
state = false
providers = { searxng = { base_url = %q } }
fetch = { allow_private = { "127.0.0.1" } }
]]

-- A filter makes nginx drop the length, and send chunks.
local PROXY = [[
location /tools/ {
  proxy_pass %s/;
  addition_types *;
  add_after_body /nothing;
}
location = /nothing { return 200 ""; }
]]

describe("the client and the gateway", function()
  local mock, open, locked, proxy

  setup(function()
    local hits = engines.reply "https://a.example/ https://b.example/"
    mock = server.start {
      ["/page"] = { headers = { ["Content-Type"] = "text/plain" }, body = ("Tide. "):rep(50000) },
      ["/search"] = function(request, state)
        local query = request.params.q
        state[query] = true
        if query:find "^saw " then return state[query:sub(5)] and hits or NO_HITS end
        return query:find "^hang" and { hang = true } or hits
      end,
    }
    open = gateway.start(CONFIG:format(mock.url))
    locked = gateway.start(CONFIG:format(mock.url), { env = { WEBSEARCH_SERVE_KEY = KEY } })
    proxy = nginx.start({}, { directives = PROXY:format(locked.url) })
  end)

  teardown(function()
    proxy:stop()
    open:stop()
    locked:stop()
    mock:stop()
  end)

  local function was_aborted(query)
    for _, request in ipairs(mock:requests()) do
      if request.params.q == query and request.aborted then return true end
    end
  end

  for _, host in ipairs(hosts.all) do
    describe("in " .. host.name, function()
      it("search and fetch through a reverse proxy that sends chunks", function()
        assert.equal("1 https://a.example/ 0 2 searxng\n299999\n", host.run(([[
          local client = new()
          local found = assert(client:search("lua", { max_results = 1, exclude_domains = {} }))
          print(#found.results, found.results[1].url, #found.news, found.next_page, found.provider)
          print(#assert(client:fetch %q).markdown:match ".*%%S")
        ]]):format(mock.url .. "/page"), { url = proxy.url .. "/tools", key = KEY }))
      end)

      it("give the library's errors", function()
        assert.equal("auth\nconfig\n404 reader true\n", host.run(([[
          print(kind_of(new { key = "wrong" }:search "lua"))
          print(kind_of(new():search("lua", { date_range = "decade" })))
          local _, err = new():fetch %q
          print(err.status, err.attempts[1].provider, "" .. err == err.message)
        ]]):format(mock.url .. "/absent"), { url = locked.url, key = KEY }))
      end)
    end)
  end

  it("have a proxy that does send chunks", function()
    local head = shell.check { "curl", "-si", "-H", "X-API-Key: " .. KEY, "--json", '{"query":"a"}',
      proxy.url .. "/tools/v1/search" }
    assert.matches("Transfer-Encoding: chunked", head, 1, true)
  end)

  it("leave the deadline of a call to the gateway, which names the provider", function()
    assert.equal("timeout searxng\n", hosts.luajit.run([[
      local _, err = new():search("hang", { timeout_seconds = 1 })
      print(err.kind, err.provider)
    ]], { url = open.url, timeout_seconds = 0.1 }))
  end)

  it("stop a search whose thread nginx kills", function()
    if not nginx.has_lua then return pending "nginx has no Lua module" end
    hosts.openresty.run([[
      local thread = ngx.thread.spawn(function()
        new():search("hang and kill", { timeout_seconds = 600 })
      end)
      repeat ngx.sleep(0.01) until new():search("saw hang and kill").results[1]
      assert(ngx.thread.kill(thread))
    ]], { url = open.url })
    eventually(function() return was_aborted "hang and kill" end)
  end)

  it("run the examples for LuaSocket", function()
    local env = { LUA_PATH = hosts.LUA_PATH, GATEWAY_URL = locked.url, GATEWAY_KEY = KEY }
    local output = shell.check({ "luajit", EXAMPLES .. "luasocket.lua" }, { env = env })
    assert.matches("^Title of https://a.example/\thttps://a.example/\n", output)
    local first = docs.read("docs/client.md"):examples("lua")[1].text
      :gsub("http://127.0.0.1:8737", locked.url)
    assert.equal("https://a.example/\n", shell.check({ "luajit", "-e", first }, { env = env }))
  end)

  it("run the example for OpenResty", function()
    if not nginx.has_lua then return pending "nginx has no Lua module" end
    local web <close> = hosts.openresty.start(
      ("location = /find { set $gateway_url %s; content_by_lua_file %sopenresty.lua; }")
        :format(open.url, EXAMPLES)
    )
    local output = shell.check { "curl", "--silent", web.url .. "/find?q=lua" }
    assert.equal("https://a.example/\nhttps://b.example/\n", output)
  end)
end)
