local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local tool = require "websearch.tool"
local world = require "spec.tool.world"

describe("web_fetch", function()
  local SECTION = "<h3>Detail</h3>" .. ("<p>The kiln is fired, and left to cool.</p>"):rep(30)
  local web

  before_each(function()
    local body = '<html lang="en"><meta name="author" content="Ada Potter"><main><h1>Pots</h1>'
    for i = 1, 4 do
      body = ('%s<h2 id="s%d">Step %d</h2>%s'):format(body, i, i, SECTION:rep(3))
    end
    web = server.start {
      ["/pots"] = { body = body, headers = { ["Content-Type"] = "text/html" } },
      ["/Short"] = { body = "Hello" },
      ["/inc."] = { body = "Company" },
      ["*"] = { status = 404 },
    }
  end)

  after_each(function() web:stop() end)

  local function engine_for_pages()
    return world.engine(nil, { fetch = { allow_private = { "127.0.0.1" } } })
  end

  local function call(engine, arguments, max_output_bytes)
    local result = tool.fetch(engine, { max_output_bytes = max_output_bytes }):call(arguments)
    assert.is_true(#result.output <= (max_output_bytes or 32000))
    return world.read(result)
  end

  it("gives the facts, and with a first part the levels of the outline that fit", function()
    local engine <close> = engine_for_pages()
    local url = web.url .. "/pots"
    local first = call(engine, { url = url }, 2000)
    assert.same({ "Pots", "Ada Potter", "en" }, { first.title, first.author, first.language })
    assert.same({ "Step 1", "Step 2", "Step 3", "Step 4" }, rig.pluck(first.outline, "text"))
    local later = call(engine, { url = url, offset = first.outline[3].offset }, 2000)
    assert.same({ "## Step 3" }, { later.markdown:match "[^\n]*", later.outline })
    assert.equal(1, web:request_count())
    assert.equal(16, #call(engine, { url = url, max_chars = 10 }).outline)
    assert.is_nil(call(engine, { url = url }).outline)
  end)

  it("starts at a fragment's section, and reads on from there", function()
    local engine <close> = engine_for_pages()
    local url = web.url .. "/pots#s2"
    local part = call(engine, { url = url }, 2000)
    assert.matches("^## Step 2", part.markdown)
    assert.equal(part.offset + #part.markdown, part.next_offset)
    assert.matches("^## Step 1", call(engine, { url = url, offset = 0 }).markdown)
  end)

  it("tries the other reading of a final stop when the page is not found", function()
    local engine <close> = engine_for_pages()
    assert.equal("Hello", call(engine, { url = web.url .. "/Short." }).markdown)
    assert.equal("Company", call(engine, { url = web.url .. "/inc." }).markdown)
    assert.same({ "/Short.", "/Short", "/inc", "/inc." }, rig.pluck(web:requests(), "path"))
  end)
end)
