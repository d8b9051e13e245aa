-- nginx on loopback: fast enough for benchmarks, and able to speak TLS and HTTP/2.
--
--   local web <close> = nginx.start({ ["/search"] = '{"results":[]}' }, { tls = true })
--
-- Each body is served as JSON to GET and POST. With `tls`, `web.ca_file` is the new authority that
-- signed the certificate, which is for localhost and 127.0.0.1 unless `names` says otherwise.
local certificates = require "spec.support.certificates"
local files = require "spec.support.files"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local unix = require "socket.unix"
local uv = require "luv"

local nginx = { has_lua = files.exists "/usr/lib/nginx/modules/ngx_http_lua_module.so" }

local CONFIG = [[
{modules}
daemon off;
{processes}
pid nginx.pid;
events { worker_connections 4096; }
http {
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  log_format brief "$connection $server_protocol $status";
  access_log access.log brief;
  keepalive_requests 100000000;
  http2_max_concurrent_streams 1024;
  open_file_cache max=100;
  default_type application/json;
  {http}
  server {
    listen 127.0.0.1:{port} backlog=4096 {tls};
    root bodies;
    error_page 405 =200 $uri;
    {directives}
  }
  server { listen unix:{folder}/ping; access_log off; return 204; }
}
]]

local TLS = "; ssl_protocols TLSv1.2 TLSv1.3; "
  .. "ssl_certificate server.pem; ssl_certificate_key server.key"

local LUA_MODULES = [[
load_module /usr/lib/nginx/modules/ndk_http_module.so;
load_module /usr/lib/nginx/modules/ngx_http_lua_module.so;]]

-- Root's workers would otherwise run as nobody, who cannot read the folder.
local MASTER = uv.getuid() == 0 and "user root;" or ""

local Nginx = {}
Nginx.__index = Nginx

-- nginx has one thread, so by the time it answers this it has logged every earlier reply.
function Nginx:ping()
  local client = unix.stream()
  local answer = client:connect(self.folder:file "ping")
    and client:send "GET / HTTP/1.0\r\n\r\n"
    and client:receive "*l"
  client:close()
  return answer
end

-- Each request so far, as `connection`, `protocol` and `status`.
function Nginx:requests()
  assert(self:ping())
  local requests = {}
  for connection, protocol, status in self.folder:read("access.log"):gmatch "(%d+) (%S*) (%d+)" do
    requests[#requests + 1] = {
      connection = tonumber(connection), protocol = protocol, status = tonumber(status),
    }
  end
  return requests
end

-- How many connections carried a request. Under TLS, each had one handshake.
function Nginx:connections()
  local seen, count = {}, 0
  for _, request in ipairs(self:requests()) do
    if not seen[request.connection] then count = count + 1 end
    seen[request.connection] = true
  end
  return count
end

function Nginx:stop()
  -- A master that is killed outright leaves its worker behind.
  if self.has_master then
    self.process:signal "sigterm"
    self.process:wait()
  end
  self.process:stop()
  self.folder:remove()
end
Nginx.__close = Nginx.stop

-- `options.directives` is more configuration for the server block. With `options.http1`, TLS does
-- not offer HTTP/2. With `options.reloads`, SIGHUP replaces the worker as `nginx -s reload` does.
-- With `options.lua_path`, it has OpenResty's Lua module, which looks for modules there.
function nginx.start(bodies, options)
  options = options or {}
  local folder, port = files.temp_dir(), server.free_port()
  local web = setmetatable({ folder = folder, port = port, has_master = options.reloads }, Nginx)
  web.url = ("%s://127.0.0.1:%d"):format(options.tls and "https" or "http", port)
  for path, body in pairs(bodies) do folder:write("bodies" .. path, body) end
  web.ca_file = options.tls and certificates.issue(folder, options.names)
  folder:write("nginx.conf", (CONFIG:gsub("{(%a+)}", {
    port = port, folder = folder.path,
    tls = options.tls and (options.http1 and "ssl" or "ssl http2") .. TLS or "",
    processes = options.reloads and MASTER or "master_process off;",
    modules = options.lua_path and LUA_MODULES or "",
    http = options.lua_path and ("lua_package_path %q;"):format(options.lua_path) or "",
    directives = options.directives or "",
  })))
  web.process = shell.spawn({
    "setpriv", "--pdeathsig", options.reloads and "TERM" or "KILL",
    "nginx", "-p", folder.path, "-c", "nginx.conf", "-e", "stderr",
  }, { env = { PATH = os.getenv "PATH" .. ":/usr/sbin" } })
  web.process:await_ready(function() return web:ping() end)
  return web
end

return nginx
