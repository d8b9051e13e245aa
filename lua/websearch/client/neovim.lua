---The client's transport in Neovim: the command, a socket, or curl for https, since Neovim has no
---TLS. A program gets the request on standard input, because any user can read its arguments.

local errors = require "websearch.client.errors"
local http = require "websearch.client.http"
local process = require "websearch.client.process"
local read_reply = require("websearch.client.reply").read
local use_socket = require "websearch.client.tcp"

local vim = rawget(_G, "vim")
local uv = vim.uv or vim.loop

-- curl's status when it cannot read its config, in which some versions allow a line of 100 KB.
local CURL_READ_ERROR = 26

---Starts a request, calls `finish` with its reply or with nil and an error, and returns a function
---that stops the work and frees what it holds.
---@alias websearch.NeovimWay fun(settings: table, request: table, finish: function): function?

---@type websearch.NeovimWay
local function use_command(settings, request, finish)
  local argv = vim.list_slice(settings.command or { "websearch" })
  vim.list_extend(argv, { request.job_kind, "--json", "--stdin" })
  return process.start(argv, request.body, settings.max_reply_bytes, function(ended, err)
    finish(ended and { headers = {}, body = ended.stdout }, err)
  end)
end

-- `raw` and `include` make curl write the reply as it came. No proxy of the environment gets it.
local function curl_config(settings, request)
  local lines = { "silent", "show-error", "globoff", "http1.1", "raw", "include" }
  local function add(name, value)
    lines[#lines + 1] = ('%s = "%s"'):format(name, (value:gsub('[\\"]', "\\%0")))
  end
  local path, headers = http.describe(settings, request)
  add("url", "https://" .. settings.address.authority .. path)
  add("noproxy", "*")
  if settings.ca_file then add("cacert", settings.ca_file) end
  for _, header in ipairs(headers) do add("header", header) end
  add("data-raw", request.body)
  return table.concat(lines, "\n") .. "\n"
end

local function curl_reply(settings, ended)
  if ended.code == CURL_READ_ERROR then
    return errors.fail("config", "the query or the options are too long for curl")
  elseif ended.code ~= 0 then
    -- Its other messages can quote the request.
    local problem = ("\n" .. ended.stderr):match "\ncurl: %(%d+%) (%C+)"
    return errors.of_connection(problem or ("curl ended with status " .. ended.code))
  end
  local pieces = { ended.stdout }
  return read_reply(function()
    if pieces[1] then return table.remove(pieces) end
    return nil, "closed"
  end, settings.max_reply_bytes)
end

---@type websearch.NeovimWay
local function use_curl(settings, request, finish)
  local argv, config = { "curl", "--disable", "--config", "-" }, curl_config(settings, request)
  return process.start(argv, config, settings.max_reply_bytes, function(ended, err)
    if ended then finish(curl_reply(settings, ended)) else finish(nil, err) end
  end)
end

---@class websearch.ClientTask
---@field cancel fun(self: websearch.ClientTask) ends the call with a `cancelled` error
---@field done fun(self: websearch.ClientTask): boolean

---@class websearch.NeovimTransport: websearch.ClientTransport
---@field settings websearch.ClientSettings
---@field tasks table<websearch.ClientTask, true> those in flight
local Transport = {}
Transport.__index = Transport

function Transport:start(request, on_end)
  local task, timer, stop = {}, uv.new_timer(), nil
  local function finish(reply, err)
    if timer:is_closing() then return end
    timer:close()
    if stop then stop() end
    -- Neovim's API may not be used in a callback of its loop. A cancel may still come meanwhile.
    vim.schedule(function()
      local is_wanted = self.tasks[task]
      self.tasks[task] = nil
      if is_wanted then on_end(reply, err) else on_end(errors.of_connection "cancelled") end
    end)
  end
  function task.done() return not self.tasks[task] end
  function task.cancel()
    self.tasks[task] = nil
    finish()
  end

  uv.update_time()
  timer:start(math.ceil(request.seconds * 1000), 0, function()
    finish(errors.of_connection "timeout")
  end)
  local address = self.settings.address
  local way = address and (address.is_tls and use_curl or use_socket) or use_command
  self.tasks[task], stop = true, way(self.settings, request, finish)
  return task
end

function Transport:send(request)
  local routine, is_main = coroutine.running()
  if routine and not is_main then
    self:start(request, function(...)
      local ok, raised = coroutine.resume(routine, ...)
      if not ok then error(debug.traceback(routine, tostring(raised)), 0) end
    end)
    return coroutine.yield()
  end
  if vim.in_fast_event() then
    return errors.fail("config", "a callback of Neovim's loop cannot wait; use start")
  end
  local outcome
  local task = self:start(request, function(...) outcome = { ... } end)
  -- The task has its own timer, so only Ctrl-C ends this wait early.
  vim.wait(2 ^ 31 - 1, function() return outcome ~= nil end)
  if outcome then return outcome[1], outcome[2] end
  task:cancel()
  return errors.of_connection "cancelled"
end

function Transport:close()
  for task in pairs(self.tasks) do task:cancel() end
end

return {
  has_command = true,
  lacks = { wait = "is only for LuaSocket" },
  new = function(settings) return setmetatable({ settings = settings, tasks = {} }, Transport) end,
}
