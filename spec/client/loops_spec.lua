-- The client must leave its host's loop running.
local hosts = require "spec.client.hosts"
local nginx = require "spec.support.nginx"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("the client's calls overlap", function()
  local mock, hanging

  before_each(function()
    mock = server.start { ["*"] = { after_open = 2, json = '{"results":[],"provider":"p"}' } }
    hanging = server.start { ["*"] = { hang = true } }
  end)

  after_each(function()
    mock:stop()
    hanging:stop()
  end)

  -- `code` makes two calls with `first` and one with `second`, and prints how they end.
  local function check(host, code, kind)
    local clients = ("local first, second = new(), new { url = %q, timeout_seconds = %s }\n")
      :format(hanging.url, kind == "timeout" and 0.1 or 600)
    local output = host.run(clients .. code, { url = mock.url })
    local lines = {}
    for line in output:gmatch "[^\n]+" do lines[#lines + 1] = line end
    table.sort(lines)
    assert.same(kind == "timeout" and { "p", "p", "timeout" } or { kind, "p", "p" }, lines)
    assert.equal(2, mock:max_open())
  end

  it("in nginx", function()
    if not nginx.has_lua then return pending "nginx has no Lua module" end
    check(hosts.openresty, [[
      for _ = 1, 2 do ngx.thread.spawn(function() print(first:search("a").provider) end) end
      print(kind_of(second:search "a"))
    ]], "timeout")
  end)

  it("in Copas", function()
    check(hosts.oldest, [[
      local copas, running = require "copas", 3
      for _, client in ipairs { first, first, second } do
        copas.addthread(function()
          local found, err = client:search "a"
          print(found and found.provider or err.kind)
          running = running - 1
        end)
      end
      while running > 0 do copas.step(0.05) end
    ]], "timeout")
  end)

  it("in cqueues, where close cancels one", function()
    check(hosts.current, [[
      local loop = require("cqueues").new()
      loop:wrap(function() print(kind_of(second:search "a")) end)
      for _ = 1, 2 do
        loop:wrap(function()
          print(first:search("a").provider)
          second:close()
        end)
      end
      assert(loop:loop())
    ]], "cancelled")
  end)

  it("in plain coroutines, with wait", function()
    check(hosts.luajit, [[
      local client, running = new { wait = coroutine.yield }, {}
      for i = 1, 2 do
        running[i] = coroutine.wrap(function() print(client:search("a").provider) end)
      end
      while next(running) do
        for i, resume in pairs(running) do
          local pollable = resume()
          if pollable then assert(pollable:pollfd() > 2) else running[i] = nil end
        end
        require("socket").sleep(0.005)
      end
      print(kind_of(second:search "a"))
    ]], "timeout")
  end)

  it("in Neovim, as a task and in a coroutine, where cancel closes a socket", function()
    check(hosts.neovim, [[
      local ended = 0
      local function report(found, err)
        assert(not vim.in_fast_event())
        print(found and found.provider or err.kind)
        ended = ended + 1
      end
      local function count_sockets()
        local count = 0
        for _, name in ipairs(vim.fn.readdir "/proc/self/fd") do
          local target = vim.loop.fs_readlink("/proc/self/fd/" .. name) or ""
          if target:find "^socket" then count = count + 1 end
        end
        return count
      end
      local before = count_sockets()
      local task = second:start("a", nil, report)
      first:start("a", nil, report)
      coroutine.wrap(function() report(first:search "a") end)()
      assert(ended == 0 and vim.wait(30000, function() return ended == 2 end, 10))
      assert(not task:done() and count_sockets() == before + 1)
      task:cancel()
      task:cancel()
      local function is_over() return ended == 3 and count_sockets() == before end
      assert(vim.wait(30000, is_over, 10))
    ]], "cancelled")
  end)
end)

-- Lua 5.1 cannot yield inside a `for` loop's iterator.
it("the client waits at any byte of a reply in Lua 5.1", function()
  local body = '{"results":[],"provider":"p"}'
  local text = ("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n")
    :format(#body, body)
  assert.equal(body .. "\n", hosts.oldest.run(([[
    local read = coroutine.wrap(require("websearch.client.reply").read)
    local reply = read(coroutine.yield, 1000)
    for byte in (%q):gmatch "." do reply = read(byte) end
    print(reply.body)
  ]]):format(text)))
end)

describe("the client, where its host cannot wait", function()
  it("names the phase in nginx", function()
    if not nginx.has_lua then return pending "nginx has no Lua module" end
    local web <close> = hosts.openresty.start [[
      location / {
        set_by_lua_block $problem {
          local url = "http://127.0.0.1:" .. ngx.var.server_port
          return select(2, require("websearch.client").new({ url = url }):search "a").message
        }
        return 200 $problem;
      }
    ]]
    local output = shell.check { "curl", "--silent", web.url }
    assert.equal("nginx has no sockets in the set phase; use ngx.timer.at", output)
  end)

  it("points to start in a callback of Neovim's loop", function()
    assert.equal("a callback of Neovim's loop cannot wait; use start\n", hosts.neovim.run [[
      local client, err = new()
      vim.loop.new_timer():start(0, 0, function() err = select(2, client:search "a") end)
      vim.wait(30000, function() return err ~= nil end, 10)
      print(err)
    ]])
  end)
end)
