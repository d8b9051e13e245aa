local clock = require "spec.support.clock"
local files = require "spec.support.files"
local tool = require "websearch.tool"
local websearch = require "websearch"
local world = require "spec.tool.world"

describe("note_graph_query", function()
  local folder
  before_each(function()
    folder = files.temp_dir { ["one/hub.md"] = "The hub.", ["two/alone.md"] = "Alone." }
    for i = 1, 250 do folder:write(("one/n%d.md"):format(i), "See [[hub]].") end
  end)
  after_each(function() folder:remove() end)

  local function open(names, wait)
    local providers = {}
    for _, name in ipairs(names) do
      providers[name] =
        { type = "notes", path = folder:file(name), cache_dir = folder:file "cache" }
    end
    return assert(websearch.new { env = false, providers = providers, wait = wait })
  end

  it("exists only when notes are configured, and search then says where it looks", function()
    local without <close> = world.engine()
    assert.matches("no notes are configured", select(2, tool.notes(without)).message)
    local engine <close> = open { "one" }
    local search, _, graph = table.unpack(assert(tool.all(engine)))
    assert.matches("own notes", search:definition("mcp").description)
    assert.same({ "op" }, graph:definition("anthropic").input_schema.required)
    assert.same({ "integer", "null" }, graph:definition("openai").parameters.properties.depth.type)
    assert.is_false(graph:definition("mcp").annotations.openWorldHint)
  end)

  it("answers, from arguments as models send them", function()
    local engine <close> = open { "one" }
    local graph = assert(tool.notes(engine))
    local result = graph:call '{"op":"Path","target":"n1","to":"n2","depth":"2","limit":null}'
    assert.equal(2, #world.read(result).hops)
    assert.is_nil(result.item)
    assert.matches("op must be one of", graph:call("{}").output)
    assert.matches("no note is called x", graph:call({ op = "related", target = "x" }).output)
    engine:close()
    assert.equal("cancelled", world.read(graph:call { op = "schema" }).kind)
  end)

  it("cuts lists to the budget, and says so", function()
    local engine <close> = open { "one" }
    local graph = assert(tool.notes(engine, { max_output_bytes = 4000 }))
    local result = graph:call { op = "neighbors", target = "hub", limit = 200 }
    local output = world.read(result)
    assert.is_true(#result.output <= 4000 and #output.neighbors > 5 and output.advisory.truncated)
  end)

  it("asks which folder when there are several", function()
    local engine <close> = open { "one", "two" }
    local graph = assert(tool.notes(engine))
    assert.same({ "one", "two" }, graph:definition("mcp").inputSchema.properties.notes.enum)
    assert.equal(1, world.read(graph:call { op = "schema", notes = "two" }).notes)
    assert.matches("notes must be one of one, two", graph:call({ op = "schema" }).output)
  end)

  it("pauses only through the engine's wait", function()
    local plain <close> = open { "one" }
    local graph = assert(tool.notes(plain))
    assert.is_false(coroutine.wrap(graph.call)(graph, { op = "schema" }).is_error)

    -- Far more work than one slice holds, on any machine.
    for i = 251, 2000 do folder:write(("one/n%d.md"):format(i), "See [[hub]].") end
    local cqueues, waits = require "cqueues", 0
    local engine <close> = open({ "one" }, function(pollable)
      waits = waits + 1
      cqueues.poll(pollable)
    end)
    local loop, result = cqueues.new(), nil
    loop:wrap(function() result = assert(tool.notes(engine)):call { op = "schema" } end)
    assert(loop:loop())
    assert.equal(2001, world.read(result).notes)
    assert.is_true(waits > 0)
  end)

  it("ends at the deadline", function()
    local time <close> = clock.stop()
    local engine <close> = assert(websearch.new {
      env = false,
      providers = { notes = { path = folder:file "one", cache_dir = folder:file "cache" } },
      wait = function() time:advance(11) end,
    })
    local graph = assert(tool.notes(engine))
    assert.equal("timeout", world.read(coroutine.wrap(graph.call)(graph, { op = "schema" })).kind)
    assert.equal(251, world.read(graph:call { op = "schema" }).notes)
  end)
end)
