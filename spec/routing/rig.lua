-- Engines whose providers are loopback servers, through the script in providers/plain.lua.
local clock = require "spec.support.clock"
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local schema = require "websearch.schema"
local server = require "spec.support.server"
local uv = require "luv"
local websearch = require "websearch"

local rig = { provider_path = { files.root .. "/spec/routing/providers" } }

local NAMES = { "first", "second", "third" }

-- A reply with one hit for each name, at https://NAME.example/.
function rig.hits(...)
  local results = {}
  for i, name in ipairs { ... } do
    results[i] = { url = ("https://%s.example/"):format(name), title = name }
  end
  return { json = { results = results } }
end

rig.ANSWER, rig.EMPTY = rig.hits "a", rig.hits()
rig.BROKEN, rig.HANG = { status = 500 }, { hang = true }
rig.HELD = { json = rig.ANSWER.json, held = true }

-- A copy of a table with some fields changed.
rig.with = schema.merge

function rig.slow(seconds, reply)
  return rig.with(reply or rig.ANSWER, { delay = seconds })
end

function rig.now()
  return uv.hrtime() / 1e9
end

-- The configuration of a chain named first, second and third. `config.first` and so on are more
-- settings for that provider.
function rig.config(urls, config)
  config = rig.with({ provider = "first", provider_path = rig.provider_path }, config)
  config.providers, config.fallback_providers = rig.with(config.providers), {}
  for i, url in ipairs(urls) do
    local name = NAMES[i]
    config.providers[name] = rig.with({ type = "plain", base_url = url }, config[name])
    config[name] = nil
    if i > 1 then table.insert(config.fallback_providers, name) end
  end
  return config
end

function rig.engine(urls, config)
  return assert(websearch.new(rig.config(urls, config)))
end

local Chain = {}
Chain.__index = Chain

function Chain:__close()
  local _ <close> = self.clock
  if self.engine then self.engine:close() end
  for _, name in ipairs(NAMES) do
    if self[name] then self[name]:stop() end
  end
end

-- A server for each route. Gives them as `first`, `second` and `third`, with the `engine` and the
-- `events` that it has logged.
function rig.chain(routes, config)
  local chain, urls = setmetatable({ events = {} }, Chain), {}
  for i, route in ipairs(routes) do
    chain[NAMES[i]] = server.start { ["*"] = route }
    urls[i] = chain[NAMES[i]].url
  end
  local function log(event) table.insert(chain.events, event) end
  chain.engine = rig.engine(urls, rig.with({ log = log }, config))
  return chain
end

-- The same on a stopped clock, given as `clock`, where replies take no time. Wait through `run`.
function rig.timed_chain(routes, config)
  local chain = rig.chain(routes, rig.with({ wait = coroutine.yield }, config))
  chain.routes, chain.clock = routes, clock.stop()
  return chain
end

-- Whether every request has been answered, or has reached a server that hangs.
function Chain:is_quiet()
  local stats = self.engine:stats().providers
  for i, route in ipairs(self.routes) do
    local name, arrived = NAMES[i], 0
    if route == rig.HANG then arrived = self[name]:request_count() end
    for _, event in ipairs(self.events) do
      local is_reply = event.event == "answered" or event.event == "failed" and event.status
      if event.provider == name and is_reply then arrived = arrived + 1 end
    end
    if stats[name] and arrived < stats[name].requests then return false end
  end
  return true
end

-- Calls `waits(engine, ...)`, and whenever the network is quiet moves the clock to the next timer.
function Chain:run(waits, ...)
  local thread = coroutine.create(waits)
  local results = table.pack(assert(coroutine.resume(thread, self.engine, ...)))
  rig.step_until(self.engine, function()
    if coroutine.status(thread) ~= "dead" then
      results = table.pack(assert(coroutine.resume(thread)))
    end
    if coroutine.status(thread) == "dead" then return true end
    if self:is_quiet() then self.clock:advance(self.engine:timeout() or 0) end
  end)
  return table.unpack(results, 2, results.n)
end

function Chain:search(query, options)
  return self:run(self.engine.search, query, options)
end

function Chain:search_many(queries, options)
  return self:run(self.engine.search_many, queries, options)
end

function rig.queries(count)
  local queries = {}
  for i = 1, count do queries[i] = "query " .. i end
  return queries
end

-- Starts them all at once, and gives outcomes as search_many does.
function rig.together(engine, queries, options)
  local outcomes = {}
  for i, query in ipairs(queries) do outcomes[i] = assert(engine:start(query, options)) end
  for i, task in ipairs(outcomes) do
    local response, err = task:result()
    outcomes[i] = { response = response, error = err }
  end
  return outcomes
end

-- How many outcomes each provider answered, and how many failed with each kind.
function rig.tally(outcomes)
  local counts = {}
  for _, outcome in ipairs(outcomes) do
    local key = outcome.response and outcome.response.provider or outcome.error.kind
    counts[key] = (counts[key] or 0) + 1
  end
  return counts
end

rig.pluck = require "spec.support.pluck"

-- The attempts of a response or an error, as in "first:timeout second:ok".
function rig.trail(outcome)
  local words = {}
  for i, attempt in ipairs(outcome.attempts) do
    words[i] = attempt.provider .. ":" .. (attempt.kind or "ok")
  end
  return table.concat(words, " ")
end

-- The error of a call that must fail.
function rig.failure(value, err)
  assert(value == nil and err, "it did not fail")
  return err
end

function rig.step_until(engine, condition)
  eventually(function()
    if condition() then return true end
    engine:step()
  end)
end

-- Steps until the mock has had so many requests.
function rig.step_until_sent(engine, mock, count)
  rig.step_until(engine, function() return mock:request_count() >= count end)
end

-- For a stopped clock, on which `task:result()` would wait for ever if the task did not end.
function rig.result(engine, task)
  rig.step_until(engine, function() return task:done() end)
  return task:result()
end

-- The result of a task whose default deadline passes as soon as `is_ready()`, and no sooner.
function rig.result_at_deadline(engine, task, is_ready)
  local time <close> = clock.stop()
  rig.step_until(engine, is_ready)
  time:advance(10)
  return rig.result(engine, task)
end

function rig.step_for(engine, seconds)
  local deadline = rig.now() + seconds
  rig.step_until(engine, function() return rig.now() >= deadline end)
end

-- Every string in a value, joined, for looking for what must not be there.
function rig.all_text(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for _, item in pairs(value) do parts[#parts + 1] = rig.all_text(item) end
  return table.concat(parts, "\n")
end

function rig.open_descriptors()
  return #files.list "/proc/self/fd"
end

return rig
