local checkout = require "spec.install.checkout"
local files = require "spec.support.files"
local shell = require "spec.support.shell"

local ROCKSPEC = "rockspec/websearch-scm-1.rockspec"

describe("the rock", function()
  local folder, source

  local function luarocks(cwd, ...)
    shell.check({ "luarocks", "--lua-version", "5.4", "--tree", folder:file "tree", ... }, {
      cwd = cwd,
      env = { LUAROCKS_CONFIG = folder:file "config.lua" },
      timeout = checkout.BUILD_SECONDS,
    })
  end

  local function rockspec_with_git_url()
    local rockspec = files.read(source .. "/" .. ROCKSPEC)
      :gsub('url = "[^"]*"', function() return ('url = "git+file://%s"'):format(source) end)
    return folder:write(ROCKSPEC, rockspec)
  end

  local function assert_installed()
    files.remove(source)
    checkout.assert_searches_from(folder:file "tree")
  end

  before_each(function()
    folder = files.temp_dir { ["config.lua"] = checkout.LUAROCKS_CONFIG }
    source = checkout.copy(folder:file "websearch")
  end)

  after_each(function() folder:remove() end)

  it("installs from a checkout", function()
    luarocks(source, "make")
    assert_installed()
  end)

  it("shares a tree with the client's rock, and either can be removed", function()
    local client_rockspec = "rockspec/client/websearch-client-scm-1.rockspec"
    local function assert_has_client()
      local path = folder:file "tree/share/lua/5.4/?.lua;;"
      shell.check({ "lua5.4", "-e", 'require "websearch.client"' }, {
        cwd = "/", env = { LUA_PATH = path, LUA_PATH_5_4 = path },
      })
    end
    luarocks(source, "make", client_rockspec)
    luarocks(source, "make")
    luarocks(source, "remove", "websearch-client")
    assert_has_client()
    luarocks(source, "make", client_rockspec)
    assert_installed()
    luarocks(folder, "remove", "websearch")
    assert_has_client()
  end)

  it("installs from a git URL", function()
    luarocks(folder, "build", rockspec_with_git_url())
    assert_installed()
  end)

  it("installs from a packed rock", function()
    luarocks(folder, "pack", rockspec_with_git_url())
    files.remove(source)
    luarocks(folder, "install", "websearch-scm-1.src.rock")
    assert_installed()
  end)
end)
