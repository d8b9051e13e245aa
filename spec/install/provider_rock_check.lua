local checkout = require "spec.install.checkout"
local docs = require "spec.support.docs"
local files = require "spec.support.files"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("a provider in a rock of its own", function()
  it("is found by name, with the guide's script and rockspec", function()
    local guide = docs.read "docs/writing-providers.md"
    local folder <close> = files.temp_dir {
      ["config.lua"] = checkout.LUAROCKS_CONFIG,
      ["acme/acme.lua"] = guide:example "Writing a provider",
      ["acme/websearch-acme-1.0-1.rockspec"] = guide:example "Shipping it in a rock",
    }
    for _, source in ipairs { checkout.copy(folder:file "websearch"), folder:file "acme" } do
      shell.check({ "luarocks", "--lua-version", "5.4", "--tree", folder:file "tree", "make" }, {
        cwd = source,
        env = { LUAROCKS_CONFIG = folder:file "config.lua" },
        timeout = checkout.BUILD_SECONDS,
      })
      files.remove(source)
    end

    local reply = { json = docs.read("docs/testing-providers.md"):example("Checking it", "json") }
    local mock <close> = server.start { ["/v1/search"] = reply }
    local output = shell.check({ folder:file "tree/bin/websearch", "-p", "acme", "lua" }, {
      cwd = "/",
      env = { ACME_API_KEY = "key", ACME_API_BASE_URL = mock.url },
    })
    assert.matches("https://docs.acme.example/coroutines", output, 1, true)
  end)
end)
