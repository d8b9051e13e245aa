local certificates = require "spec.support.certificates"
local child = require "spec.network.child"
local driver = require("websearch.redis").driver
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local native = require "native.redis"
local redis = require "spec.support.redis"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("Redis", function()
  local folder, stranger, port

  local function start(...)
    port = server.free_port()
    return redis.start("--unixsocket", folder:file "redis db.sock", "--tls-port", tostring(port),
      "--tls-cert-file", folder:file "server.pem", "--tls-key-file", folder:file "server.key",
      "--tls-ca-cert-file", folder:file "authority.pem", "--tls-auth-clients", "no", ...)
  end

  local function expand(address)
    return (address:gsub("%u%u%u+", { PORT = port, DIR = folder.path, OTHER = stranger.path }))
  end

  local function open(address) return assert(native.open(driver, expand(address))) end

  local function ask(address)
    local worker <close> = open(address)
    return (worker:acquire("key", 100, 0, 600)), worker:reports()
  end

  local function assert_refused(cause, address)
    local status, reports = ask(address)
    assert.equal("unavailable", status)
    assert.matches(cause, reports, 1, true)
  end

  lazy_setup(function()
    folder, stranger = files.temp_dir(), files.temp_dir()
    certificates.issue(folder, "IP:127.0.0.1")
    certificates.issue(stranger)
  end)
  lazy_teardown(function()
    folder:remove()
    stranger:remove()
  end)

  local TLS = "rediss://127.0.0.1:PORT?ca_file=DIR/authority.pem"
  for name, address in pairs { TLS = TLS, ["a Unix socket"] = "unix://DIR/redis%20db.sock?db=0" } do
    describe("over " .. name, function()
      it("takes a password and a database", function()
        local _ <close> = start("--requirepass", "hunter2")
        local with_password = address:gsub("//", "//:hunter2@")
        assert.same({ "yes", "" }, { ask(with_password) })
        assert_refused("no such database", with_password:gsub("db=0", "") .. (
          name == "TLS" and "&db=99" or "db=99"))
        assert_refused("it needs a password", address)
      end)

      it("carries entries of any size whole", function()
        local _ <close> = start()
        local worker <close> = open(address)
        for _, size in ipairs { 1, 16384, 32768, 1 << 20, 3000000 } do
          local entry = ("%d,"):format(size):rep(size):sub(1, size)
          -- On a busy machine a large entry can miss the time limit, so it is tried again.
          eventually(function()
            worker:put("key", entry, 60)
            return select(3, worker:get "key") == entry
          end)
        end
      end)

      it("reconnects unnoticed, and survives the server's death without a signal", function()
        local store <close> = start()
        local worker <close> = open(address)
        for _ = 1, 2 do
          assert.equal("yes", (worker:acquire("key", 100, 0, 600)))
          assert.equal(1, store:call("CLIENT", "KILL", "TYPE", "normal"))
        end
        assert.same({ "no", "" }, { (worker:get "key"), worker:reports() })
        store:stop()
        for _ = 1, 100 do worker:put("key", "bytes that must not raise SIGPIPE", 1) end
        assert.equal("unavailable", (worker:get "key"))
      end)
    end)
  end

  it("names a socket that is not there", function()
    assert_refused(expand "Redis at DIR/none: no such file or directory", "unix://DIR/none")
  end)

  it("is sent nothing when its certificate is not trusted, or is for another name", function()
    local store <close> = start()
    for _, address in ipairs {
      "rediss://:hunter2@127.0.0.1:PORT",
      "rediss://:hunter2@127.0.0.1:PORT?ca_file=OTHER/authority.pem",
      "rediss://:hunter2@localhost:PORT?ca_file=DIR/authority.pem",
    } do
      assert_refused("its certificate is not trusted, or is for another name", address)
    end
    assert_refused("ca_file holds no certificate", "rediss://127.0.0.1:PORT?ca_file=DIR/none")
    assert.not_matches("cmdstat_auth", store:call("INFO", "commandstats"))
  end)

  it("is not spoken to in the clear when the address asks for TLS", function()
    local store <close> = start()
    assert_refused("Redis at 127.0.0.1", (store.url:gsub("redis", "rediss")))
    assert.equal(0, store:call "DBSIZE")
  end)

  it("is shown a client certificate", function()
    local _ <close> = start("--tls-auth-clients", "yes")
    local certified = TLS .. "&cert_file=DIR/server.pem&key_file="
    assert.same({ "yes", "" }, { ask(certified .. "DIR/server.key") })
    assert_refused("it may want a client certificate", TLS)
    assert_refused("cert_file and key_file", certified .. "OTHER/server.key")
  end)

  -- The look-up takes a minute, and the child is given less.
  it("holds up neither a question nor closing while its name is looked up", function()
    local status, stderr = child.run(function()
      local store = require("websearch.redis").driver
      local worker <close> = require("native.redis").open(store, "redis://slow.test")
      return (worker:get "key")
    end)
    assert.equal("unavailable", status)
    assert.matches("resolving slow.test", stderr)
  end)

  it("is reached directly, whatever proxy the environment names", function()
    local _ <close> = start()
    local proxy <close> = server.start {}
    local program = ([[
      local worker <close> = require("native.redis").open(require("websearch.redis").driver, %q)
      io.write((worker:acquire("key", 1, 0, 600)))
    ]]):format(expand(TLS))
    local env = { all_proxy = proxy.url, https_proxy = proxy.url, no_proxy = "" }
    assert.equal("yes", shell.spawn_lua(program, { env = env }):wait().stdout)
    assert.equal(0, proxy:connections())
  end)
end)
