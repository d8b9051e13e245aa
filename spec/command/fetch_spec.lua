local json = require "dkjson"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

describe("a page in the command", function()
  local function fetch(...)
    local body = '<html lang="en"><main><h1>Pots</h1><p>Clay.</p><h2>Kiln</h2><p>Heat.</p>'
    local web <close> = server.start { ["*"] = { body = body } }
    return shell.websearch { "fetch", "--allow-private=127.0.0.1", web.url .. "/#kiln", ... }.stdout
  end

  it("has its headline above the first part only", function()
    assert.equal("# Pots\n\nClay.\n\n## Kiln\n\nHeat.\n", fetch())
    assert.equal("## Kiln\n\nHeat.\n", fetch "--max-chars=99")
  end)

  it("has its facts with --json", function()
    local page = json.decode(fetch "--json")
    assert.same({ "Pots", "en" }, { page.title, page.language })
    assert.same({ { level = 2, text = "Kiln", offset = 7 } }, page.outline)
  end)

  it("is refused at a private address, with the flag that admits it", function()
    local web <close> = server.start { ["*"] = { status = 404 } }
    local result = shell.websearch { "fetch", "--json", web.url }
    assert.is_true(json.decode(result.stdout).error.is_private_page)
    assert.matches("(or after --allow-private)\n", result.stderr, 1, true)
    result = shell.websearch { "fetch", "--allow-private", "127.0.0.1", web.url }
    assert.matches("404[^(]*$", result.stderr)
  end)
end)

describe("websearch fetch", function()
  local function page(text)
    return { headers = { ["Content-Type"] = "text/html" }, body = "<h1>" .. text .. "</h1>" }
  end

  it("refuses a private address unless it is allowed, and pages through a document", function()
    local mock <close> = server.start { ["*"] = page "Welcome" }
    local result = shell.websearch { "fetch", mock.url }
    assert.equal(1, result.code)
    assert.matches("allow_private", result.stderr)
    assert.same(
      { code = 0, stdout = "Wel\n", stderr = "websearch: there is more: --offset 5\n" },
      shell.websearch {
        "fetch", "--allow-private", "127.0.0.1", "--offset", "2", "--max-chars", "3", mock.url,
      }
    )
  end)

  it("gives the other pages when one stalls", function()
    local mock <close> = server.start { ["/stall"] = { hang = true }, ["*"] = page "Here" }
    local args = { "fetch", "--json", "--timeout", "2", "--allow-private", "::1,127.0.0.1" }
    for _, url in ipairs { "/1", "/stall", "/3", "/4", "/5", "/6" } do
      table.insert(args, mock.url .. url)
    end
    table.insert(args, 9, "ftp://a.example/")
    local result, outcomes = shell.websearch(args), {}
    for line in result.stdout:gmatch "[^\n]+" do
      local entry = json.decode(line)
      outcomes[#outcomes + 1] = entry.markdown or entry.error.kind
    end
    assert.same({ "# Here", "timeout", "config", "# Here", "# Here", "# Here", "# Here" }, outcomes)
    assert.equal(1, result.code)
  end)
end)
