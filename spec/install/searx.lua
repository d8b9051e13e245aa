-- Debian's searx on loopback. Its only engine asks a mock server, which has one hit.
local files = require "spec.support.files"
local json = require "dkjson"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local socket = require "socket"

local searx = {}

local ASSETS = "/usr/share/python3-searx/"

-- The package has no defaults, so searx needs every one of these. JSON is YAML.
local function settings(port, upstream_url, engine)
  local values = {
    general = { debug = false, instance_name = "websearch" },
    server = {
      bind_address = "127.0.0.1", port = port, secret_key = "loopback", base_url = false,
      image_proxy = false, http_protocol_version = "1.1",
    },
    search = {
      default_lang = "", autocomplete = "", safe_search = 0,
      ban_time_on_fail = 1, max_ban_time_on_fail = 1,
    },
    ui = {
      default_theme = "oscar",
      static_path = ASSETS .. "static", templates_path = ASSETS .. "templates",
    },
    outgoing = { request_timeout = 8, useragent_suffix = "" },
    locales = { en = "English" },
    enabled_plugins = {},
    default_doi_resolver = "upstream",
    doi_resolvers = { upstream = upstream_url },
    engines = {
      {
        name = "upstream", shortcut = "up", engine = "json_engine", categories = "general",
        enable_http = true, search_url = upstream_url .. "/?q={query}", results_query = "hits",
        url_query = "url", title_query = "title", content_query = "text",
      },
    },
  }
  for name, value in pairs(engine or {}) do values.engines[1][name] = value end
  return json.encode(values)
end

local function stop(instance)
  instance.process:stop()
  instance.upstream:stop()
  instance.folder:remove()
end

-- `engine` changes the settings of that engine, as to have it ask another server.
function searx.start(hit, engine)
  local port = server.free_port()
  local instance = setmetatable({ url = "http://127.0.0.1:" .. port }, { __close = stop })
  instance.upstream = server.start { ["/"] = { json = { hits = { hit } } } }
  instance.folder =
    files.temp_dir { ["settings.yml"] = settings(port, instance.upstream.url, engine) }
  instance.process = shell.spawn({ "setpriv", "--pdeathsig", "KILL", "searx-run" }, {
    env = {
      SEARX_SETTINGS_PATH = instance.folder:file "settings.yml",
      TMPDIR = instance.folder.path,
    },
  })
  instance.process:await_ready(function()
    local client = socket.connect("127.0.0.1", port)
    return client and client:close()
  end)
  return instance
end

return searx
