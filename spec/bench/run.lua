-- Runs the named benchmarks, or all, and writes performance.md and .svg into the build's bench/.
-- With --publish, also puts them in docs/, between the two markers of performance.md.
require "spec.support.environment"
local bench = require "spec.bench.harness"
local draw_chart = require "spec.bench.chart"
local files = require "spec.support.files"
local shell = require "spec.support.shell"
local uv = require "luv"

local COLUMNS = { "work", "ours", "peer", "ratio", "target", "outcome" }
local BEGIN, END = "<!-- make bench-docs writes from here -->", "<!-- to here -->"

local function capitalised(word) return (word:gsub("^.", string.upper)) end

local function grid_of(rows)
  local grid = { {} }
  for i, column in ipairs(COLUMNS) do
    grid[1][i] = capitalised(column)
    for number, row in ipairs(rows) do
      grid[number + 1] = grid[number + 1] or {}
      grid[number + 1][i] = row[column]
    end
  end
  return grid
end

-- Padded, so that it also reads well in a terminal.
local function markdown_table(grid)
  local lines = {}
  for column = 1, #grid[1] do
    local cells, width = {}, 0
    for i, line in ipairs(grid) do
      cells[i] = line[column]:gsub("|", "\\|")
      width = math.max(width, utf8.len(cells[i]))
    end
    table.insert(cells, 2, ("-"):rep(width))
    for i, cell in ipairs(cells) do
      lines[i] = (lines[i] or "|") .. " " .. cell .. (" "):rep(width - utf8.len(cell)) .. " |"
    end
  end
  return table.concat(lines, "\n")
end

local function describe_machine()
  local processors = uv.cpu_info()
  return ("Measured on %d cores of %s, %s, with %s, libcurl %s and Node.js %s."):format(
    #processors, processors[1].model, files.read("/etc/os-release"):match 'PRETTY_NAME="(.-)"',
    _VERSION, shell.check({ "pkg-config", "--modversion", "libcurl" }):match "%S+",
    shell.check({ "node", "--version" }):match "[%d.]+")
end

local function publish(markdown, chart)
  local path = files.root .. "/docs/performance.md"
  local page = files.read(path)
  local _, start = page:find(BEGIN, 1, true)
  local finish = page:find(END, 1, true)
  assert(start and finish, ("%s must hold %s and %s"):format(path, BEGIN, END))
  files.write(path, page:sub(1, start) .. "\n\n" .. markdown .. "\n" .. page:sub(finish))
  files.write(files.root .. "/docs/performance.svg", chart)
end

local publishing = arg[1] == "--publish" and table.remove(arg, 1)
local names = { table.unpack(arg) }
if #names == 0 then
  for _, file in ipairs(files.list(bench.folder)) do
    local name = file:match "^(.*)_bench%.lua$"
    -- The soak watches this process's own memory, so it goes before the others have used any.
    if name then table.insert(names, name == "soak" and 1 or #names + 1, name) end
  end
end

local sections = { describe_machine(), "![Our cost beside each peer's](performance.svg)" }
local succeeded = true
print(sections[1])
for _, name in ipairs(names) do
  local first = #bench.rows + 1
  local path = ("%s/%s_bench.lua"):format(bench.folder, name)
  local ok, failure = xpcall(dofile, debug.traceback, path)
  if bench.rows[first] then bench.grid(grid_of { table.unpack(bench.rows, first) }) end
  local tables = {}
  for i, grid in ipairs(bench.grids) do tables[i] = markdown_table(grid) end
  bench.grids = {}
  sections[#sections + 1] = ("### %s\n\n%s"):format(name == "mcp" and "MCP" or capitalised(name),
    table.concat(tables, "\n\n"))
  print("\n" .. sections[#sections])
  if not ok then io.stderr:write(name, " failed: ", tostring(failure), "\n") end
  succeeded = succeeded and ok
end

local markdown, chart = table.concat(sections, "\n\n") .. "\n", draw_chart(bench.rows)
files.write(shell.build .. "/bench/performance.md", markdown)
files.write(shell.build .. "/bench/performance.svg", chart)
if publishing and succeeded then publish(markdown, chart) end
os.exit(succeeded, true)
