-- Makes the calls that interfaces_bench.lua orders, on any of the client's hosts. An order is a
-- line of JSON, and its answer is the last call's result. In nginx, it is a request's body.
local vim, ngx = rawget(_G, "vim"), rawget(_G, "ngx")
local json = vim and vim.json or require "cjson"

local openers = {}

function openers.library(config)
  local engine = assert(require("websearch").from_config(config))
  return function(order)
    return assert(engine[order.kind](engine, order.subject, order.options))
  end
end

function openers.tool(config)
  local engine = assert(require("websearch").from_config(config))
  local search, fetch = table.unpack(require("websearch.tool").all(engine))
  return function(order)
    local result = (order.kind == "search" and search or fetch):call(order.arguments, "call_1")
    return assert(not result.is_error and result.value, result.output)
  end
end

function openers.client(settings)
  local client = assert(require("websearch.client").new(settings))
  return function(order)
    return assert(client[order.kind](client, order.subject, order.options))
  end
end

local call

local function answer(line)
  local order, result = json.decode(line), nil
  call = call or openers[order.way](order.settings)
  for _ = 1, order.count do result = call(order) end
  return order.is_checked and json.encode(result) or "null"
end

if ngx then
  ngx.req.read_body()
  return ngx.print(answer(ngx.req.get_body_data()))
end
for line in io.stdin:lines() do
  io.stdout:write(answer(line), "\n")
  io.stdout:flush()
end
