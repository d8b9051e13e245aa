---websearch manual

local core = require "websearch.core"
local interactive = require "websearch.cli.interactive"
local parser_module = require "websearch.cli.parser"
local terminal = require "websearch.cli.terminal"

local manual = {}

local SECTIONS = {
  { "THE PROMPT OF SEARCH -i", table.unpack(interactive.KEYS) },
  {
    "ENVIRONMENT",
    { "WEBSEARCH_PROVIDER", "The provider that searches go to." },
    { "WEBSEARCH_CONFIG", "The config file." },
    { "WEBSEARCH_PROVIDER_PATH", "Folders of provider scripts, with colons between them." },
    { "WEBSEARCH_SERVE_KEY", "A key that callers of websearch serve must send." },
    { "NAME_API_KEY", "A provider's key, as in BRAVE_API_KEY. See websearch providers." },
    { "NAME_API_BASE_URL", "A provider's base URL. SearXNG's is also SEARXNG_URL." },
    { "NO_COLOR", "Turns colours and links off." },
    { "BROWSER", "The command that opens a result, in place of xdg-open." },
  },
  {
    "FILES",
    { "~/.config/websearch/config.lua", "The configuration; under XDG_CONFIG_HOME if set." },
    { "~/.config/websearch/providers/", "Your own provider scripts." },
    { "~/.local/state/websearch/state", "Limits that runs share; under XDG_STATE_HOME if set." },
  },
  {
    "SIGNALS",
    { "SIGHUP", "Has serve load its configuration again." },
    { "SIGTERM, SIGINT", "Have serve finish its requests and exit with 0; a second cancels them." },
  },
  {
    "EXIT STATUS",
    { "0", "Answered, with or without hits." },
    { "1", "Failed." },
    { "2", "Bad usage or configuration." },
    { "128+N", "As shells show it: ended by signal N, such as 130 for Ctrl-C." },
  },
}

function manual.define() end

local function roff(text)
  return "\\&" .. text:gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("\n", "\n.br\n\\&")
end

local function add_entry(lines, term, text)
  table.insert(lines, (".TP\n\\fB%s\\fR\n%s"):format(roff(term), roff(text or "")))
end

-- argparse offers no way to walk a definition but its fields.
local function add_command(lines, command)
  table.insert(lines, (".SS %s\n%s"):format(roff(command._name), roff(command._description or "")))
  for _, argument in ipairs(command._arguments) do
    add_entry(lines, argument:_get_label_lines()[1], argument._description)
  end
  for _, option in ipairs(command._options) do
    if not option._hidden and option._aliases[1] ~= "-h" then
      add_entry(lines, option:_get_label_lines()[1], option._description)
    end
  end
end

---@return integer status
function manual.run()
  local parser = parser_module.new(true)
  local lines = {
    ('.TH WEBSEARCH 1 "" "websearch %s"'):format(core.version),
    ".SH NAME\nwebsearch \\- one search command over any backend",
    ".SH SYNOPSIS\n.B websearch\n[search] QUERY... [options]\n.br\n.B websearch\nCOMMAND [options]",
    ".SH DESCRIPTION\nResults go to standard output, and all else to standard error.",
    ".SH COMMANDS",
  }
  for _, command in ipairs(parser._commands) do add_command(lines, command) end
  for _, section in ipairs(SECTIONS) do
    table.insert(lines, ".SH " .. section[1])
    for i = 2, #section do add_entry(lines, section[i][1], section[i][2]) end
  end
  terminal.write(table.concat(lines, "\n"), "\n")
  return terminal.OK
end

return manual
