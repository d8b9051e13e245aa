---Opens a URL in the user's browser.

local cli_core = require "websearch.cli.core"
local errors = require "websearch.errors"

local browser = {}

local function is_set(variable)
  return (os.getenv(variable) or "") ~= ""
end

-- As other programs read BROWSER: the URL takes the place of %s, or else comes last.
local function words_of(command, url)
  local words = {}
  for word in command:gmatch "%S+" do
    words[#words + 1] = word:gsub("%%s", function() return url end)
  end
  if not command:find "%%s" then words[#words + 1] = url end
  return words
end

---Tries each command of BROWSER, or else the system's opener. A result's URL starts with its
---scheme, so no program can take it for a flag.
---@param url string
---@return true? ok
---@return websearch.Error? err
function browser.open(url)
  local is_chosen = (os.getenv "BROWSER" or ""):find "[^%s:]" ~= nil
  local commands = is_chosen and os.getenv "BROWSER" or cli_core.opener
  -- The user's own choice, or a browser with no display, may need this terminal.
  local is_detached = not is_chosen and (is_set "DISPLAY" or is_set "WAYLAND_DISPLAY")
  local problems = {}
  for command in commands:gmatch "[^%s:][^:]*" do
    local words = words_of(command, url)
    local problem = cli_core.launch(is_detached, table.unpack(words))
    if not problem then return true end
    problems[#problems + 1] = ("%s: %s"):format(words[1], problem)
  end
  local message = "cannot open a browser (%s); name one in BROWSER"
  return nil, errors.new("other", message:format(table.concat(problems, "; ")))
end

return browser
