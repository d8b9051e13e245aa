---websearch fetch

local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local show = require "websearch.cli.show"
local terminal = require "websearch.cli.terminal"

local fetch = {}

-- A page's clock starts with its task, so they are started a few at a time.
local WINDOW = 4

local as_page = json.ordered { "url", "title", "markdown", "truncated", "next_offset", "provider" }
local as_failure = json.ordered { "url", "error" }

---@param command table
function fetch.define(command)
  command:argument("url", "The pages to read."):target("urls"):args("+"):argname "URL"
  command:option("-p --provider", "A fetch provider to ask first, or reader for none.")
    :argname "NAME"
  flags.add_number(command, "--max-chars", "Cut each page to this many characters.")
  flags.add_number(command, "--offset", "Start this many characters in.")
  command:option("--allow-private", "Hosts or CIDR ranges to read though they are not public.")
    :argname("LIST"):count "*"
  flags.add_common(command)
  flags.add_json(command)
end

local function write_page(page, args)
  show.troubles(page)
  if args.json then return terminal.write(json.encode(as_page(page)), "\n") end
  if args.urls[2] then terminal.write(terminal.paint("dim", "==> " .. page.url), "\n\n") end
  terminal.write(page.markdown, args.urls[2] and "\n\n" or "\n")
  if page.truncated then terminal.note(("there is more: --offset %d"):format(page.next_offset)) end
end

local function write_failure(url, err, args)
  if args.json then terminal.write(json.encode(as_failure { url = url, error = err }), "\n") end
  local message = err.message:gsub("in fetch%.allow_private$", "%0 or after --allow-private")
  terminal.note(("%s: %s"):format(url, message))
end

---@param args table
---@return integer status
function fetch.run(args)
  local allowed = flags.list(args.allow_private)
  local engine <close> = flags.engine(args, allowed[1] and { fetch = { allow_private = allowed } })
  local options, status = flags.options("fetch", args), terminal.OK
  local ok, problem = engine:prepare("fetch", options)
  if not ok then return terminal.fail(problem) end

  local started = {}
  local function start_next()
    local url = args.urls[#started + 1]
    if not url then return end
    local task, err = engine:start_fetch(url, options, start_next)
    started[#started + 1] = { task = task, error = err }
    if not task then return start_next() end
  end
  for _ = 1, WINDOW do start_next() end

  for i, url in ipairs(args.urls) do
    local page, err = nil, started[i].error
    if not err then page, err = started[i].task:result() end
    started[i] = false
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
