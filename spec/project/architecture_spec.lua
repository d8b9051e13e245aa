local docs = require "spec.support.docs"
local files = require "spec.support.files"

local PAGE = docs.read("docs/architecture.md").text

-- The row of each name in the first column of the table under a heading.
local function rows_under(heading)
  local rows, row = {}, 0
  for cell in PAGE:match("\n## " .. heading .. "\n(.-)\n## "):gmatch "\n| (`[^|]+)|" do
    row = row + 1
    for name in cell:gmatch "`([%w/]-)/?`" do rows[name] = row end
  end
  return rows
end

-- The text of each file below a folder, by its path there.
local function sources(folder, found, prefix)
  found, prefix = found or {}, prefix or ""
  for _, name in ipairs(files.list(files.root .. "/" .. folder)) do
    if name:find "%." then
      found[prefix .. name] = files.read(("%s/%s/%s"):format(files.root, folder, name))
    else
      sources(folder .. "/" .. name, found, prefix .. name .. "/")
    end
  end
  return found
end

-- Each use, by the pattern's capture, of something in a later row.
local function upward_uses(texts, rows, pattern)
  local function row_of(path)
    local row = rows[path] or rows[path:match "^[^/]*"]
    return (assert(row, path .. " has no place in docs/architecture.md"))
  end
  local upward, count = {}, 0
  for path, text in pairs(texts) do
    for name in text:gmatch(pattern) do
      local used = name:gsub("^websearch%.", ""):gsub("%.", "/")
      if row_of(used) > row_of(path:match "^[^.]*") then
        upward[#upward + 1] = path .. " uses " .. used
      end
      count = count + 1
    end
  end
  assert(count > 0, "the pattern found nothing")
  return upward
end

-- For each file, the set of other files that it includes. A header counts with its C file.
local function include_graph(texts)
  local graph = {}
  for path, text in pairs(texts) do
    local file = path:match "^[^.]*"
    graph[file] = graph[file] or {}
    for used in text:gmatch '#include "([%w_/]+)%.h"' do
      if used ~= file and texts[used .. ".h"] then graph[file][used] = true end
    end
  end
  return graph
end

-- For each C file, the set of other files whose functions it uses. A header counts with its C file.
local function call_graph(texts)
  local homes, graph = {}, {}
  for path, text in pairs(texts) do
    for name in text:gmatch "\n%a[^\n(;=]-(ws_[%w_]+)%b()%s*{" do
      homes[name] = path:match "^[^.]*"
    end
  end
  for path, text in pairs(texts) do
    local file = path:match "^[^.]*"
    graph[file] = graph[file] or {}
    -- In a header, only the bodies of inline functions make calls.
    local code = text:gsub("/%*.-%*/", "")
    for body in code:gmatch(path:find "%.h$" and "%)%s*(%b{})" or "%b{}") do
      for name in body:gmatch "%f[%w_]ws_[%w_]+" do
        if homes[name] and homes[name] ~= file then graph[file][homes[name]] = true end
      end
    end
  end
  return graph
end

-- Each circle that a depth-first walk meets, as "a > b > a".
local function circles(graph)
  local found, path, places = {}, {}, {}
  local function walk(file)
    if places[file] then
      if path[places[file]] ~= file then return end
      found[#found + 1] = table.concat(path, " > ", places[file]) .. " > " .. file
      return
    end
    path[#path + 1] = file
    places[file] = #path
    for used in pairs(graph[file]) do walk(used) end
    path[#path] = nil
  end
  for file in pairs(graph) do walk(file) end
  return found
end

describe("the architecture", function()
  it("has each folder of src/ include only those above it", function()
    assert.same({}, upward_uses(sources "src", rows_under "The C core", '#include "(%w+)/'))
  end)

  it("has each folder of src/reader/ include only those above it", function()
    local rows = rows_under "The reader"
    assert.same({}, upward_uses(sources "src/reader", rows, '#include "reader/(%w+)'))
  end)

  it("has each folder of src/notes/ include only those above it", function()
    local rows = rows_under "The notes"
    assert.same({}, upward_uses(sources "src/notes", rows, '#include "notes/(%w+)/'))
  end)

  it("has no files of src/notes/ include each other in a circle", function()
    local pair = { ["a.h"] = '#include "b.h"', ["b.h"] = '#include "a.h"' }
    assert.equal(1, #circles(include_graph(pair)))
    assert.same({}, circles(include_graph(sources("src/notes", {}, "notes/"))))
  end)

  it("has no files of src/ call each other in a circle", function()
    local pair = { ["a.c"] = "\nint ws_a() { ws_b(); }", ["b.c"] = "\nint ws_b() { ws_a(); }" }
    assert.equal(1, #circles(call_graph(pair)))
    assert.same({}, circles(call_graph(sources "src")))
  end)

  it("has each Lua module require only those beside and above it", function()
    local rows = rows_under "The Lua modules"
    -- Any module's name in quotes counts, since some are required later, from a table.
    local texts = sources "lua/websearch"
    for path, text in pairs(texts) do
      texts[path] = text:gsub('require[ (]"websearch"', '"websearch.init"')
    end
    assert.same({}, upward_uses(texts, rows, '"(websearch%.[%l_.]+)"'))
  end)

  it("has no file of src/ name a web provider", function()
    local ordinary_words = { feed = true, json = true, parallel = true, you = true }
    local providers = sources "providers"
    for path, text in pairs(sources "src") do
      for word in text:lower():gmatch "%w+" do
        local is_named = providers[word .. ".lua"] and not ordinary_words[word]
        if is_named then error(path .. " names " .. word) end
      end
    end
  end)
end)
