local child = require "spec.network.child"
local eventually = require "spec.support.eventually"
local nginx = require "spec.support.nginx"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local soak = require "spec.faults.soak"

local BODIES = { ["/search"] = '{"results":[{"url":"https://a.example/"}]}' }
local LONG = { timeout_seconds = 120 }

describe("under load", function()
  it("10,000 searches started at once all answer within 1,024 descriptors", function()
    local web <close> = nginx.start(BODIES)
    local url = web.url
    local outcome = child.run(function()
      local engine <close> = rig.engine({ url }, { first = { max_concurrent_requests = 10000 } })
      local tally = rig.tally(rig.together(engine, rig.queries(10000), LONG))
      return { tally = tally, descriptors = rig.open_descriptors() }
    end, {}, { descriptors = 1024, timeout = 150 })
    assert.same({ first = 10000 }, outcome.tally)
    assert.is_true(outcome.descriptors < 100)
  end)

  it("a burst of replies reaches the host 32 at a time, and none is lost", function()
    local mock <close> = server.start { ["*"] = rig.HELD }
    local wide = { max_concurrent_requests = 100 }
    local engine <close> = rig.engine({ mock.url }, rig.with(wide, { first = wide }))
    local answered, most = 0, 0
    for _, query in ipairs(rig.queries(100)) do
      engine:start(query, LONG, function(response) answered = answered + #response.results end)
    end
    rig.step_until_sent(engine, mock, 100)
    mock:release()
    eventually(function() return mock:open() == 0 end)
    eventually(function()
      local before = answered
      engine:step()
      most = math.max(most, answered - before)
      return answered == 100
    end)
    assert.is_true(most <= 32, most)
  end)

  for name, host in pairs { ["an address"] = "127.0.0.1", ["a name"] = "localhost" } do
    it("a batch that is wider than the free descriptors queues, for " .. name, function()
      local mock <close> = server.start({ ["*"] = rig.slow(0.02) }, { record = false })
      local url = ("http://%s:%d"):format(host, mock.port)
      local outcome = child.run(function()
        local engine <close> = rig.engine({ url }, { first = { max_concurrent_requests = 64 } })
        local tally = rig.tally(engine:search_many(rig.queries(500)))
        return { tally, engine:stats().providers.first.requests }
      end, {}, { descriptors = 40 })
      assert.same({ { first = 500 }, 500 }, outcome)
      assert.equal(500, mock:request_count())
    end)
  end

  it("idle connections give up their descriptors to another provider", function()
    local first <close> = server.start({ ["*"] = rig.slow(0.05) }, { record = false })
    local second <close> = server.start({ ["*"] = rig.slow(0.05) }, { record = false })
    local urls = { first.url, second.url }
    local tallies = child.run(function()
      local wide = { max_concurrent_requests = 64 }
      local engine <close> = rig.engine(urls, { first = wide, second = wide })
      return {
        rig.tally(engine:search_many(rig.queries(64), { provider = "first" })),
        rig.tally(engine:search_many(rig.queries(64), { provider = "second" })),
      }
    end, {}, { descriptors = 40 })
    assert.same({ { first = 64 }, { second = 64 } }, tallies)
  end)

  it("too few descriptors for an engine or a connection is an error that blames nobody", function()
    local mock <close> = server.start { ["*"] = rig.ANSWER }
    local url = mock.url
    local outcome = child.run(function()
      local websearch, config = require "websearch", rig.config { url }
      local held, refusals = {}, {}
      local function hold_all()
        for file in function() return io.open "/dev/null" end do held[#held + 1] = file end
      end
      -- Loads the modules without making a loop: libuv aborted in the first one of a process.
      for _, name in ipairs { "engine", "config" } do pcall(require, "websearch." .. name) end
      hold_all()
      local engine, err
      repeat
        table.remove(held):close()
        engine, err = websearch.new(config)
        refusals[#refusals + 1] = err and err.message
      until engine
      hold_all()
      for _ = 1, 4 do err = rig.failure(engine:search "lua") end
      for _, file in ipairs(held) do file:close() end
      local healthy = engine:stats().providers.first.healthy
      return { refusals[3], err.message, healthy, engine:search("lua").provider }
    end, {}, { descriptors = 64 })
    assert.matches("too many open files", outcome[1])
    assert.matches("no file descriptor is free; raise the limit", outcome[2])
    assert.same({ true, "first" }, { outcome[3], outcome[4] })
  end)

  it("a soak with faults gives no wrong answer, and holds no more at its end", function()
    local first <close> = server.start({ ["*"] = soak.route(10) }, { record = false })
    local second <close> = server.start({ ["*"] = soak.route(5000) }, { record = false })
    local descriptors = rig.open_descriptors()
    local tally, samples = soak.run({ first.url, second.url }, 4000)
    assert.is_nil(tally.wrong)
    assert.is_true(tally.answered > 3800)
    assert.is_true(samples[10].heap < samples[2].heap + 100 * 1024)
    assert.is_true(samples[10].descriptors <= descriptors + 64 + 8)
    assert.is_true(rig.open_descriptors() <= descriptors + 2)
  end)
end)
