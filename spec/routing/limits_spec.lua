local files = require "spec.support.files"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"

local BRAVE = { type = "brave", api_key = "brave-key" }

local function brave_reply(rate)
  return { json = { type = "search" }, headers = { ["X-RateLimit-Limit"] = rate } }
end

local function limited(retry_after, status)
  return { status = status or 429, headers = { ["Retry-After"] = retry_after } }
end

describe("concurrency", function()
  it("is five for a provider by default", function()
    local chain <close> = rig.chain { rig.HANG }
    for _, query in ipairs(rig.queries(12)) do chain.engine:start(query) end
    rig.step_until_sent(chain.engine, chain.first, 5)
    rig.step_for(chain.engine, 0.05)
    assert.equal(5, chain.first:request_count())
  end)

  it("is capped for the whole engine", function()
    local chain <close> = rig.chain({ rig.HANG, rig.HANG }, { max_concurrent_requests = 3 })
    for _, query in ipairs(rig.queries(5)) do
      chain.engine:start(query, { providers = { "first", "second" } })
    end
    local function sent() return chain.first:request_count() + chain.second:request_count() end
    rig.step_until(chain.engine, function() return sent() >= 3 end)
    rig.step_for(chain.engine, 0.05)
    assert.same({ 3, 3 }, { sent(), chain.engine:stats().open_requests })
  end)

  it("is shared by providers with one origin and key, and by no others", function()
    for key, most in pairs { ["key-one"] = 1, ["key-two"] = 2 } do
      local reply = rig.with(rig.ANSWER, { after_open = most, delay = 0.05 })
      local mock <close> = server.start { ["*"] = reply }
      local engine <close> = rig.engine({ mock.url, mock.url }, {
        first = { api_key = "key-one", max_concurrent_requests = 1 },
        second = { api_key = key, max_concurrent_requests = 1 },
      })
      assert(engine:search("lua", { providers = { "first", "second" } }))
      assert.equal(most, mock:max_open())
    end
  end)
end)

describe("the queue", function()
  it("is served in order, without those who left", function()
    local chain <close> = rig.chain({ rig.ANSWER }, { first = { max_concurrent_requests = 1 } })
    local tasks = {}
    for i, query in ipairs { "a", "b", "c", "d" } do tasks[i] = chain.engine:start(query) end
    chain.engine:step()
    tasks[3]:cancel()
    assert(tasks[4]:result())
    assert.same({ "a", "b", "d" }, rig.pluck(rig.pluck(chain.first:requests(), "params"), "q"))
  end)

  it("does not let one provider's backlog starve another", function()
    local chain <close> = rig.chain({ rig.ANSWER, rig.ANSWER }, { max_concurrent_requests = 1 })
    local answered, ahead = 0, nil
    local function count() answered = answered + 1 end
    for _, query in ipairs(rig.queries(50)) do assert(chain.engine:start(query, nil, count)) end
    -- Callbacks run in the order in which searches ended, however many end in one step.
    local task = chain.engine:start("lua", { provider = "second" }, function() ahead = answered end)
    assert(task:result())
    assert.is_true(ahead <= 2)
  end)
end)

describe("pacing", function()
  -- Six requests have five gaps, each 4% longer than the rate asks.
  for name, case in pairs {
    ["spaces requests, whatever the concurrency"] = {
      reply = rig.ANSWER, settings = { requests_per_second = 20 }, seconds = 0.26,
    },
    ["starts Brave at one request a second"] = {
      reply = brave_reply(false), settings = BRAVE, seconds = 5.2,
    },
    ["follows Brave's headers to the plan's rate"] = {
      reply = brave_reply "50, 0", settings = BRAVE, seconds = 0.104,
    },
    ["keeps a rate that the user set"] = {
      reply = brave_reply "1000, 0", settings = rig.with(BRAVE, { requests_per_second = 10 }),
      seconds = 0.52,
    },
  } do
    it(name, function()
      local chain <close> = rig.timed_chain({ case.reply }, { first = case.settings })
      assert.same({ first = 6 }, rig.tally(chain:run(rig.together, rig.queries(6))))
      assert.equal(case.seconds, chain.clock:elapsed())
    end)
  end

  it("does not refuse searches by the starting rate, which a reply may raise", function()
    local chain <close> = rig.timed_chain({ brave_reply "50, 0" }, { first = BRAVE })
    assert.same({ first = 20 }, rig.tally(chain:run(rig.together, rig.queries(20))))
  end)

  it("refuses at once a search whose turn lies past its deadline", function()
    local config = { first = { requests_per_second = 0.01 } }
    local chain <close> = rig.timed_chain({ rig.ANSWER }, config)
    assert(chain:search "one")
    local err = rig.failure(chain:search "two")
    assert.matches("requests_per_second", err.message)
    assert.same({ "rate-limit", 104, 0 }, { err.kind, err.retry_after, chain.clock:elapsed() })
  end)

  it("hands over a search whose turn would leave no time for an answer", function()
    local config = { first = { requests_per_second = 1 / 9 } }
    local chain <close> = rig.chain({ rig.ANSWER, rig.ANSWER }, config)
    assert(chain.engine:search "one")
    assert.equal("first:rate-limit second:ok", rig.trail(assert(chain.engine:search "two")))
  end)

  it("does not let a service name a rate that locks it out for good", function()
    local reply = { json = { results = {}, requests_per_second = 1e-12 } }
    local chain <close> = rig.timed_chain { reply }
    assert(chain:search "one")
    assert.near(3744, rig.failure(chain:search "two").retry_after, 1e-6)
  end)
end)

describe("a rest", function()
  for name, case in pairs {
    ["as long as Retry-After says"] = { limited(120), 120 },
    ["as long as a 503 asks"] = { limited(120, 503), 120 },
    ["until a date"] = { limited(os.date("!%a, %d %b %Y %X GMT", os.time() + 3000)), 3000, 900 },
    ["five seconds after a bare 429"] = { limited(false), 5 },
    ["five seconds after a Retry-After that is junk"] = { limited "soon", 5 },
    ["fifteen minutes after a spent quota"] = { { status = 402 }, 900 },
    ["an hour at most"] = { limited(99999999), 3600 },
  } do
    it("lasts " .. name .. ", and the provider is passed over", function()
      local chain <close> = rig.timed_chain { { case[1], rig.ANSWER }, rig.ANSWER }
      assert(chain:search "one")
      local seconds = chain.events[1].retry_after
      assert.near(case[2], seconds, case[3] or 0)
      chain.clock:advance(seconds - 0.5)
      local response = assert(chain:search "two")
      assert.equal("second", response.provider)
      assert.matches("^resting for another 1 s", response.attempts[1].message)
      chain.clock:advance(0.5)
      assert.equal("first", assert(chain:search "three").provider)
    end)
  end

  it("is waited out by the only provider, when the deadline allows", function()
    local chain <close> = rig.timed_chain { { limited "7.5", rig.ANSWER } }
    assert.equal("rate-limit", rig.failure(chain:search "one").kind)
    assert(chain:search "two")
    assert.equal(7.5, chain.clock:elapsed())
  end)

  it("is not waited for past the deadline", function()
    local chain <close> = rig.timed_chain { { status = 402 } }
    chain:search "one"
    local err = rig.failure(chain:search "two")
    assert.same({ "quota", 900, 0 }, { err.kind, err.retry_after, chain.clock:elapsed() })
  end)

  it("sends the queue on to the fallback", function()
    local config = { first = { max_concurrent_requests = 1 } }
    local chain <close> = rig.chain({ limited(60), rig.ANSWER }, config)
    assert.same({ second = 20 }, rig.tally(rig.together(chain.engine, rig.queries(20))))
    assert.equal(1, chain.first:request_count())
  end)

  it("outlasts a reload of the script", function()
    local source = files.read(rig.provider_path[1] .. "/plain.lua")
    local folder <close> = files.temp_dir { ["plain.lua"] = source }
    local chain <close> = rig.chain({ limited(60) }, { provider_path = { folder.path } })
    chain.engine:search "one"
    folder:write("plain.lua", source .. "-- edited\n")
    assert(chain.engine:reload())
    for _ = 1, 4 do collectgarbage() end
    assert.matches("resting", rig.failure(chain.engine:search "two").message)
  end)
end)
