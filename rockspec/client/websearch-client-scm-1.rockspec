-- It has a folder of its own so that a bare `luarocks make` finds only the library's rockspec.
rockspec_format = "3.0"
package = "websearch-client"
version = "scm-1"

-- `luarocks make` builds the checkout. To pack a source rock, put the repository's URL here.
source = { url = "git+file://." }

description = {
  summary = "Search and fetch through a websearch gateway, from any Lua",
  detailed = [[
For OpenResty, Neovim, LuaJIT and Lua 5.1 and later. Outside OpenResty and Neovim it needs
LuaSocket, and for https LuaSec.]],
  license = "MIT",
  labels = { "search", "http", "openresty", "neovim" },
}

dependencies = { "lua >= 5.1", "lua-cjson >= 2.1.0" }

-- The "builtin" type would also copy all of lua/, which is the whole library.
build = {
  type = "none",
  install = {
    lua = {
      ["websearch.client"] = "lua/websearch/client.lua",
      ["websearch.client.copas"] = "lua/websearch/client/copas.lua",
      ["websearch.client.errors"] = "lua/websearch/client/errors.lua",
      ["websearch.client.http"] = "lua/websearch/client/http.lua",
      ["websearch.client.luasocket"] = "lua/websearch/client/luasocket.lua",
      ["websearch.client.messages"] = "lua/websearch/client/messages.lua",
      ["websearch.client.neovim"] = "lua/websearch/client/neovim.lua",
      ["websearch.client.openresty"] = "lua/websearch/client/openresty.lua",
      ["websearch.client.process"] = "lua/websearch/client/process.lua",
      ["websearch.client.reply"] = "lua/websearch/client/reply.lua",
      ["websearch.client.settings"] = "lua/websearch/client/settings.lua",
      ["websearch.client.tcp"] = "lua/websearch/client/tcp.lua",
      ["websearch.client.tls"] = "lua/websearch/client/tls.lua",
    },
  },
  copy_directories = {},
}
