-- What a spec/bench/NAME_bench.lua uses to measure, and to report its rows.
local files = require "spec.support.files"
local shell = require "spec.support.shell"
local uv = require "luv"

local bench = { rows = {}, grids = {}, folder = files.root .. "/spec/bench" }

local SCALES = {
  seconds = { { 1, "s" }, { 1e-3, "ms" }, { 1e-6, "µs" }, { 1e-9, "ns" } },
  bytes = { { 2 ^ 20, "MiB" }, { 2 ^ 10, "KiB" }, { 1, "B" } },
}

local function digits(number)
  return (math.abs(number) >= 100 and "%.0f" or "%.3g"):format(number)
end

-- `unit` is "seconds" or "bytes", which are scaled, or any other word.
function bench.format(value, unit)
  if type(value) ~= "number" then return value or "" end
  for _, scale in ipairs(SCALES[unit] or {}) do
    if value >= scale[1] then return digits(value / scale[1]) .. " " .. scale[2] end
  end
  return digits(value) .. (unit and " " .. unit or "")
end

-- Reports a cost beside a peer's, with a target for ours divided by theirs if there is one:
--   bench.row { work = "…", unit = "seconds", ours = 1e-5, peer = 9e-5, peer_name = "…",
--               at_most = 1 / 4 }  -- or at_least
-- or any other outcome:
--   bench.row { work = "…", ours = "200 of 200", target = "all", met = true }
function bench.row(row)
  local ratio = type(row.ours) == "number" and type(row.peer) == "number" and row.ours / row.peer
  local target, met = row.target, row.met
  if row.at_most then target, met = "≤ " .. digits(row.at_most), ratio <= row.at_most end
  if row.at_least then target, met = "≥ " .. digits(row.at_least), ratio >= row.at_least end
  assert(not target or met ~= nil, "a row with a target must say whether it was met")
  local peer = bench.format(row.peer, row.unit)
  table.insert(bench.rows, {
    work = row.work,
    ours = bench.format(row.ours, row.unit),
    peer = row.peer_name and ("%s (%s)"):format(peer, row.peer_name) or peer,
    ratio = ratio and digits(ratio) or "",
    target = target or "",
    outcome = row.skipped and "skipped" or target and (met and "met" or "missed") or "",
    bar = row.at_most and { ratio = ratio, target = row.at_most, peer = row.peer_name },
  })
end

-- Reports a table with columns of its own: a list of lines of cells, with the headings first.
function bench.grid(lines)
  table.insert(bench.grids, lines)
end

function bench.skip(work, reason)
  bench.row { work = work, ours = reason, skipped = true }
end

-- Runs a program that must succeed, with the options of shell.run. Gives its `stdout`, and its
-- `cpu` and `wall` seconds and `peak_bytes` from start to exit.
function bench.measure(argv, options)
  local folder <close> = files.temp_dir()
  local stdout = shell.check(
    { shell.build .. "/bench/measure", folder:file "usage", table.unpack(argv) },
    shell.with_library(options, { timeout = 600 }))
  local cpu, wall, peak = folder:read("usage"):match "(%S+) (%S+) (%S+)"
  return {
    stdout = stdout, cpu = tonumber(cpu), wall = tonumber(wall), peak_bytes = tonumber(peak),
  }
end

function bench.websearch(args, options)
  return bench.measure({ shell.build .. "/bin/websearch", table.unpack(args) }, options)
end

-- These two measure a script of spec/bench.
function bench.lua(script, args, options)
  return bench.measure({ "lua5.4", bench.folder .. "/" .. script, table.unpack(args) }, options)
end

function bench.node(script, args, options)
  return bench.measure({ "node", bench.folder .. "/" .. script, table.unpack(args) }, options)
end

-- The CPU seconds of a running process, and of its children that have ended. Linux gives the
-- children's in hundredths of a second.
function bench.cpu_so_far(process)
  local own = shell.check { shell.build .. "/bench/cpu_clock", tostring(process.pid) }
  local user, system = files.read(("/proc/%d/stat"):format(process.pid))
    :match("%) " .. ("%S+ "):rep(13) .. "(%d+) (%d+)")
  return own + (user + system) / 100
end

function bench.now()
  return uv.hrtime() / 1e9
end

function bench.percentile(values, percent)
  local sorted = table.move(values, 1, #values, 1, {})
  table.sort(sorted)
  return sorted[math.ceil(#sorted * percent / 100)]
end

-- The median result of each function. They take turns, so that a busy moment hits all alike.
function bench.medians(rounds, ...)
  local contestants, samples = { ... }, {}
  for round = 1, rounds do
    for i, contestant in ipairs(contestants) do
      samples[i] = samples[i] or {}
      samples[i][round] = contestant()
    end
  end
  for i, values in ipairs(samples) do samples[i] = bench.percentile(values, 50) end
  return table.unpack(samples)
end

return bench
