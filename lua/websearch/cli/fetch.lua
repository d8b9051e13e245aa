---websearch fetch

local engines = require "websearch.cli.engines"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local request = require "websearch.cli.request"
local show = require "websearch.cli.show"
local terminal = require "websearch.cli.terminal"

local fetch = {}

-- A fetch's deadline runs from its start, so only a few are started at a time.
local WINDOW = 4
-- The most pages that are held in memory behind a slow page or a slow reader.
local MAX_AHEAD = 32

local as_failure = json.ordered { "url", "error" }

---@param command table
function fetch.define(command)
  command:argument("url", "The pages to read."):target("urls"):args("*"):argname "URL"
  command:option("-p --provider", "A fetch provider to ask first, or reader for none.")
    :argname "NAME"
  flags.add_options(command, "fetch")
  command:option("--allow-private", "Hosts or CIDR ranges to read though they are not public.")
    :argname("LIST"):count "*"
  flags.add_common(command)
  flags.add_json(command)
  request.add_flag(command, "url")
end

local function write_page(page, args)
  show.warnings(page)
  if args.json then return terminal.write(json.encode(json.page(page)), "\n") end
  if args.urls[2] then
    terminal.write(terminal.paint("dim", "==> "), terminal.link(page.url), "\n\n")
  end
  terminal.write(show.page(page, args.query), args.urls[2] and "\n\n" or "\n")
  if page.next_offset then terminal.note("there is more: --offset " .. page.next_offset) end
end

local function write_failure(url, err, args)
  if args.json then terminal.write(json.encode(as_failure { url = url, error = err }), "\n") end
  local hint = err.is_private_page and " (or after --allow-private)" or ""
  terminal.note(("%s: %s%s"):format(url, err.message, hint))
end

---@param args table
---@return integer status
function fetch.run(args)
  local options, status = flags.options("fetch", args), terminal.OK
  args.urls = request.subjects("url", args.urls, args.stdin, options)
  local allowed = flags.list(args.allow_private)
  local engine <close> = engines.open(args, allowed[1] and { fetch = { allow_private = allowed } })
  local ok, problem = engine:prepare("fetch", options)
  if not ok then return terminal.fail(problem) end

  local started, running, written = {}, 0, 0
  local start_more
  local function on_done()
    running = running - 1
    start_more()
  end
  function start_more()
    while running < WINDOW and #started < math.min(#args.urls, written + MAX_AHEAD) do
      local task, err = engine:start_fetch(args.urls[#started + 1], options, on_done)
      started[#started + 1], running = { task = task, error = err }, running + (task and 1 or 0)
    end
  end

  for i, url in ipairs(args.urls) do
    start_more()
    local page, err = nil, started[i].error
    if not err then page, err = started[i].task:result() end
    started[i], written = false, i
    if page then
      write_page(page, args)
    else
      write_failure(url, err, args)
      status = terminal.FAILED
    end
  end
  return status
end

return fetch
