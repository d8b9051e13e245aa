---websearch search

local engines = require "websearch.cli.engines"
local errors = require "websearch.errors"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local request = require "websearch.cli.request"
local show = require "websearch.cli.show"
local terminal = require "websearch.cli.terminal"

local search = {}

---@param command table
function search.define(command)
  command:argument("query", "The words to search for."):args("*"):argname "QUERY"
  flags.add_search(command)
  flags.add_json(command)
  flags.add_number(command, "--open", "Also open this result in the browser."):argname "NUMBER"
  command:flag("-i --interactive", "Give a prompt, to page, open, read and search again.")
  request.add_flag(command, "query")
  -- For `make run`, which should find something on any machine.
  command:option("--notes-if-unset"):hidden(true)
end

local function open_engine(args)
  local engine = engines.open(args)
  if not args.notes_if_unset or args.provider or args.notes then return engine end
  local primary, candidates = engine:primary()
  if primary or candidates[1] or engine:prepare "search" then return engine end
  engine:close()
  args.notes = args.notes_if_unset
  terminal.note(("no provider is configured, so this searches the notes in %s/"):format(args.notes))
  terminal.note 'to search the web: BRAVE_API_KEY=your-key make run Q="…"'
  return engines.open(args)
end

local function first_provider(engine, options)
  local resolved, plan = engine:prepare("search", options)
  for _, provider in ipairs(resolved and not plan.merges and plan.providers or {}) do
    if provider.categories[resolved.category or "web"] then return provider.name end
  end
end

local function find_mistake(args)
  if args.interactive and (args.json or args.open or args.stdin) then
    return "-i cannot go with --json, --open or --stdin"
  elseif args.open and (args.open < 1 or args.open % 1 ~= 0) then
    return "--open takes the number of a result, from 1"
  end
end

local function open_result(response, number)
  local result, problem = show.numbered(response, number)
  if not result then return terminal.fail(errors.new("other", problem --[[@as string]])) end
  local ok, err = require("websearch.cli.browser").open(result.url)
  return ok and terminal.OK or terminal.fail(err)
end

---@param args table
---@return integer status
function search.run(args)
  local mistake = find_mistake(args)
  if mistake then return terminal.fail(errors.new("config", mistake)) end
  local options = flags.options("search", args)
  if not args.interactive then
    args.query = request.subjects("query", args.query, args.stdin, options)
  end
  local engine <close> = open_engine(args)
  for _, notes in ipairs(engines.searched_notes(engine, options)) do notes:prepare() end
  local view = {
    query = table.concat(args.query, " "),
    shows_excerpts = options.excerpt_chars ~= nil,
    is_numbered_through = args.interactive or args.open ~= nil or terminal.room() ~= nil,
  }
  if args.interactive then
    return require("websearch.cli.interactive").run(engine, options, view)
  end
  local response, err = engine:search(view.query, options)
  if not response then
    if err and err.trace then terminal.write_error(show.trace(err.trace)) end
    return terminal.fail(err)
  end
  if args.json then
    show.warnings(response)
    terminal.write(json.encode(json.response(response)), "\n")
  else
    show.write_response(response, view)
    show.next_page(response, first_provider(engine, options))
  end
  return args.open and open_result(response, args.open) or terminal.OK
end

return search
