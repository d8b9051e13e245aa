-- A clean copy of the project to install from, and the test that an installed copy must pass.
local assert = require "luassert"
local files = require "spec.support.files"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local checkout = { BUILD_SECONDS = 300 }

-- Offline: the dependencies are the system's, which LuaRocks does not see by itself.
checkout.LUAROCKS_CONFIG = [[
rocks_servers = {}
rocks_provided = { ["lua-cjson"] = "2.1.0-1", argparse = "0.7.1-1" }
variables = { CFLAGS = "-O0" }
]]

-- A new repository that holds the working tree's files, committed or not.
function checkout.copy(path)
  local function git(folder, ...) return shell.check({ "git", ... }, { cwd = folder }) end
  local listing = git(files.root, "-c", "safe.directory=*", "ls-files", "-z", "--cached",
    "--others", "--exclude-standard")
  local copy = { "cp", "--parents", "--target-directory", path }
  for name in listing:gmatch "[^\0]+" do
    if files.exists(files.root .. "/" .. name) then copy[#copy + 1] = name end
  end
  files.mkdir(path)
  shell.check(copy, { cwd = files.root })
  git(path, "init", "--quiet")
  git(path, "add", "--all")
  git(path, "-c", "user.name=spec", "-c", "user.email=spec@example.com", "commit", "-m", "Copy")
  return path
end

local PROGRAM = [[
  local engine <close> = assert(require("websearch").new {})
  require "websearch.notes.core"
  io.write(assert(engine:search "lua").results[1].title)
]]

function checkout.assert_searches_from(prefix)
  local hit = { url = "https://a.example/", title = "Installed", content = "It works." }
  local mock <close> = server.start { ["/search"] = { json = { results = { hit } } } }
  local options = { cwd = "/", env = { SEARXNG_URL = mock.url } }
  assert.matches("It works.", shell.check({ prefix .. "/bin/websearch", "lua" }, options), 1, true)

  options.env.LUA_PATH = ("%s/share/lua/5.4/?.lua;%s/share/lua/5.4/?/init.lua;;")
    :format(prefix, prefix)
  options.env.LUA_CPATH = prefix .. "/lib/lua/5.4/?.so;;"
  assert.equal("Installed", shell.check({ "lua5.4", "-e", PROGRAM }, options))
end

return checkout
