local driver = require("websearch.redis").driver
local eventually = require "spec.support.eventually"
local native = require "native.redis"
local redis = require "spec.support.redis"
local shell = require "spec.support.shell"
local socket = require "socket"

local function ask(worker, key) return (worker:acquire(key or "key", 1000, 0, 600)) end

local function await_sharing(worker)
  eventually(function() return ask(worker, "another") == "yes" end)
end

describe("#threads when Redis", function()
  it("is killed, that is reported once, and sharing resumes when it is back", function()
    local store <close> = redis.start()
    local worker <close> = native.open(driver, store.url)
    assert.equal("yes", ask(worker))
    store:stop()
    for _ = 1, 100 do
      worker:put("key", "bytes that must not raise SIGPIPE", 1)
    end
    for _ = 1, 4 do
      assert.equal("unavailable", ask(worker))
      socket.sleep(0.2)
    end
    eventually(function() return worker:is_idle() end)
    store:start()
    await_sharing(worker)
    assert.matches("^Redis at [^\n]*: connection refused\nresumed\n$", worker:reports())
  end)

  it("stops answering, the slots held meanwhile are given back afterwards", function()
    local store <close> = redis.start()
    local worker <close> = native.open(driver, store.url)
    local _, _, slot = worker:acquire("key", 2, 0, 600)
    store:freeze()
    assert.equal("unavailable", (worker:acquire("key", 2, 0, 600)))
    worker:release("key", slot)
    assert.equal("unavailable", (worker:get "key"))
    store:thaw()
    await_sharing(worker)
    assert.equal("yes", (worker:acquire("key", 1, 0, 600)))
    assert.matches("^Redis at [^\n]*: no answer in time\nresumed\n$", worker:reports())
  end)

  it("stops answering, closing does not wait for it", function()
    local store <close> = redis.start()
    local worker = native.open(driver, store.url)
    assert.equal("yes", ask(worker))
    store:freeze()
    worker:put("key", ("x"):rep(7e6), 1)
    assert.has_no.errors(function() worker:close() end)
  end)

  it("has closed an idle connection, the next question is still answered", function()
    local store <close> = redis.start()
    local worker <close> = native.open(driver, store.url)
    for _ = 1, 3 do
      assert.equal("yes", ask(worker))
      assert.equal(1, store:call("CLIENT", "KILL", "TYPE", "normal"))
    end
    assert.equal("", worker:reports())
  end)

  it("has answered a host that was busy for long, that is no outage", function()
    local store <close> = redis.start()
    local worker <close> = native.open(driver, store.url)
    worker:release("key", select(3, worker:acquire("key", 1, 0, 600)))
    socket.sleep(0.5)
    assert.same({ "yes", "" }, { ask(worker), worker:reports() })
  end)

  it("is still being dialled, closing leaves nothing behind", function()
    local store <close> = redis.start()
    for _ = 1, 50 do
      local worker <close> = native.open(driver, store.url)
      worker:put("key", "entry", 1)
    end
    eventually(function()
      return store:call("INFO", "clients"):find "connected_clients:1\r"
    end)
  end)
end)

describe("a server that is not Redis is given up, with no word of its own repeated:", function()
  -- Sends each of `replies` after the client has said something. The last may be repeated.
  local IMPOSTOR = [[
    local listener = assert(require("socket").bind("127.0.0.1", 0))
    print((select(2, listener:getsockname())))
    io.flush()
    local client = listener:accept()
    local replies = { %s }
    for _, reply in ipairs(replies) do
      client:settimeout(nil)
      client:receive(1)
      client:settimeout(0.01)
      client:receive "*a"
      client:settimeout(nil)
      client:send(reply)
    end
    while replies.endless and client:send(replies.endless) do end
    client:receive "*a"
  ]]
  local greeted = [["+OK\r\n:0\r\n", ]]
  local garbled = "its reply made no sense"
  for name, case in pairs {
    ["HTTP"] = { [["HTTP/1.1 400 Bad Request\r\n\r\n"]], garbled },
    ["an echo of the password"] = { [["-ERR unknown: hunter2\r\n"]], "it refused a command" },
    ["replies to nothing"] = { [[("+OK\r\n"):rep(9)]], garbled },
    ["a vast array"] = { [["*2147483647\r\n"]], garbled },
    ["a negative length"] = { [["$-7\r\n"]], garbled },
    ["a string without end"] = { [["$999999999999\r\n", endless = ("x"):rep(1e6)]], ".*" },
    ["a line without end"] = { [["+", endless = ("x"):rep(1e6)]], ".*" },
    ["half a reply"] = { greeted .. [["$3\r\ny"]], "no answer in time" },
    ["a number for an answer"] = { greeted .. [[":1\r\n"]], garbled },
    ["an empty answer"] = { greeted .. [["$0\r\n\r\n"]], garbled },
    ["a negative time"] = { greeted .. [["$4\r\nn-1 \r\n"]], garbled },
    ["an unknown kind of rest"] = { greeted .. [["$6\r\nr1 nap\r\n"]], garbled },
  } do
    it(name, function()
      local impostor <close> = shell.spawn { "lua5.4", "-e", IMPOSTOR:format(case[1]) }
      local address = "redis://:hunter2@127.0.0.1:" .. impostor:read_line()
      local worker <close> = native.open(driver, address)
      assert.equal("unavailable", ask(worker))
      assert.matches("^Redis at 127.0.0.1 port %d+: " .. case[2] .. "\n$", worker:reports())
    end)
  end
end)
