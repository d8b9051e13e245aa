---@meta websearch.cli.process
---The C module in src/process/. Only the command may use it, since it acts on the whole process.

local process = {}

---Opens /dev/null on each of standard input, output and error that is closed.
---@return true? ok
---@return string? problem
function process.fill_closed_streams() end

---Has a thread load the core and its libraries. It returns at once.
---@param path string of `websearch.core`
---@param starts_curl boolean? it then also starts libcurl and its TLS library
function process.load_core_in_background(path, starts_curl) end

---Ends the process with no clean-up. It does not flush the files of Lua's `io`.
---@param status integer
function process.exit(status) end

return process
