---The command's one definition, from which its help, its manual and its completions are made.

local definition = {}

---@class websearch.Command a module `websearch.cli.NAME`
---@field define fun(command: table) adds its arguments to an argparse command
---@field run fun(args: table): integer gives the exit status

definition.COMMANDS = {
  { "search", "Search the web (the default command)." },
  { "batch", "Search for each line of the input, and write JSON Lines." },
  { "fetch", "Read pages as Markdown." },
  { "providers", "List the providers, with what each needs and supports." },
  { "test", "Try providers with one small search." },
  { "quota", "Show how much of a provider's plan is used." },
  { "init", "Write a config file to start from.", module = "setup" },
  { "new-provider", "Write a provider script to start from.", module = "new_provider" },
  { "check", "Check a provider script, with no network." },
  { "notes", "Index a folder of Markdown notes, and explore its links." },
  { "mcp", "Serve the search and fetch tools to an MCP client, over standard input and output." },
  { "serve", "Serve search and fetch over HTTP, to chat apps, MCP clients and other programs." },
  { "manual", "Print the manual page, in roff." },
  { "completions", "Print the completions for a shell." },
}

---The name of each subcommand's module.
---@type table<string, string>
definition.MODULES = {}
for _, command in ipairs(definition.COMMANDS) do
  definition.MODULES[command[1]] = "websearch.cli." .. (command.module or command[1])
end

---@param name string
---@return websearch.Command
function definition.module(name)
  return (require(definition.MODULES[name]))
end

return definition
