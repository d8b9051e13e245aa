---websearch check

local Harness = require "websearch.testing.harness"
local config_file = require "websearch.config.file"
local flags = require "websearch.cli.flags"
local record = require "websearch.testing.record"
local report = require "websearch.cli.check_report"
local review = require "websearch.testing.review"
local samples = require "websearch.testing.samples"
local terminal = require "websearch.cli.terminal"

local check = {}

---@param command table
function check.define(command)
  command:argument("script", "The script's file, or a provider's name."):argname "SCRIPT"
  command:option("--reply", "A sample reply; repeat it for each step (default: beside the script).")
    :argname("FILE"):count "*"
  command:mutex(
    command:option("--query", "What to search for."):argname "QUERY",
    command:option("--fetch", "Check the fetch hooks alone, with this page."):argname "URL",
    command:flag("--quota", "Check the quota hooks alone.")
  )
  command:option("--option", "A search option, such as date_range=week.")
    :argname("KEY=VALUE"):count "*"
  command:flag("--record", "First ask the real service, and save its reply as the sample.")
  flags.add_settings(command)
  flags.add_config(command)
end

-- The flags apply to the first job. The script's other jobs use the samples saved beside it.
local function check_job(harness, job_kind, args)
  local case = {
    job_kind = job_kind,
    subject = job_kind == "search" and args.query or args.fetch or review.SUBJECTS[job_kind],
    options = job_kind == "search" and flags.settings("--option", args.option or {}) or nil,
  }
  local paths = args.reply or {}
  if args.record then
    paths = assert(record.save(harness, case, paths))
    terminal.note("saved " .. table.concat(paths, ", "))
  elseif not paths[1] then
    paths = assert(samples.beside(harness.provider.path, job_kind))
  end
  case.replies = {}
  for i, path in ipairs(paths) do case.replies[i] = assert(samples.to_reply(path)) end
  local found = assert(review.of(harness, case))
  terminal.write(report.review(harness, job_kind, found, paths))
  return #found.problems
end

---@param args table
---@return integer status
function check.run(args)
  local settings = flags.settings("--set", args.set)
  local config = assert(config_file.resolve(args.config, {}))
  local harness <close> = assert(Harness.new(config, args.script, settings, args.record))
  terminal.write(report.script(harness))
  local problems = 0
  local jobs = args.fetch and { "fetch" } or args.quota and { "quota" } or harness:jobs()
  for i, job_kind in ipairs(jobs) do
    problems = problems + check_job(harness, job_kind, i == 1 and args or {})
  end
  if problems == 0 then
    terminal.write("\n", terminal.paint("green", "ok"), "\n")
    return terminal.OK
  end
  local count = ("%d problem%s"):format(problems, problems == 1 and "" or "s")
  terminal.write("\n", terminal.paint("red", count), "\n")
  return terminal.FAILED
end

return check
