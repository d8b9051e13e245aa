local for_providers = require("websearch.options").for_providers
local docs = require "spec.support.docs"
local files = require "spec.support.files"
local json = require "websearch.json"
local rig = require "spec.scripts.rig"
local testing = require "websearch.testing"

local reference = docs.read "docs/script-reference.md"
local helpers = docs.read "docs/script-helpers.md"

local function load_script(source)
  local folder <close> = files.temp_dir { ["own.lua"] = source }
  return testing.load(folder:file "own.lua")
end

-- The value of an expression in a script, with the search and reply that the page describes.
local function evaluate(expression, top)
  local provider <close> = load_script(rig.script {
    top = top,
    declares = ("supports = { '%s' },"):format(table.concat(for_providers, "', '")),
    failure = ("return { next = { json = { (%s) } } }"):format(expression),
  })
  local options = { language = "pt-BR", region = "DE", date_range = "2026-03-01to2026-03-02" }
  local refusal = { status = 401, json = { error = { message = "Bad key" } } }
  local run = provider:search("lua", options, refusal)
  return assert(run.requests[2], run.error.message).body
end

describe("the script reference", function()
  for example, value in helpers.text:gmatch "\n| `([{ ]*ws%.[^`]*)` | `([^`]*)` |" do
    it("is right about " .. example, function()
      assert.equal(json.encode { load("return " .. value)() }, evaluate(example))
    end)
  end

  it("has an example of every helper, and the types have each one too", function()
    local listing = evaluate("names(ws, 'ws.', {})", [[
      local function names(helpers, prefix, found)
        for name, helper in pairs(helpers) do
          found[#found + 1] = prefix .. name
          local is_group = helper == ws.store or helper == ws.json
          if is_group then names(helper, prefix .. name .. ".", found) end
        end
        return found
      end
    ]])
    local types = files.read(files.root .. "/lua/websearch/types/helpers.lua")
    local names = json.decode(listing)[1]
    assert.is_true(#names > 20)
    for _, name in ipairs(names) do
      assert(helpers.text:find(name .. "%f[^%w_]"), name .. " is not in the manual")
      assert(types:find(name .. "%f[^%w_]"), name .. " has no type")
    end
  end)

  it("has a script that fetches and knows its quota", function()
    local provider <close> = load_script(reference:example "Fetch and quota")
    local page = { json = { text = "# Hello", title = "Hello" } }
    assert.equal("# Hello", provider:fetch("https://a.example/", page).response.markdown)
    assert.equal(7, provider:quota({ json = { pages = 3, plan = 10 } }).response.remaining)
    assert.same({}, (provider:check(page)))
  end)
end)
