local rig = require "spec.scripts.rig"
local routing = require "spec.routing.rig"
local uv = require "luv"

describe("a burst of replies that are slow to read", function()
  it("gives the host a turn between them", function()
    local own <close> = rig.start {
      script = { response = "for _ = 1, 1e7 do end return { results = {} }" },
      routes = { ["*"] = { held = true, json = {} } },
    }
    local answered = 0
    for _ = 1, 5 do
      own.engine:start("lua", { timeout_seconds = 120 }, function(response, err)
        assert(response, err)
        answered = answered + 1
      end)
    end
    routing.step_until_sent(own.engine, own.mock, 5)
    own.mock:release()
    while answered < 5 do
      local before = answered
      own.engine:step()
      assert.is_true(answered - before <= 2)
    end
  end)

  it("does not let later replies put off a deadline that has passed", function()
    local own <close> = rig.start {
      script = {
        request = "return { path = '/' .. search.query }",
        response = "for _ = 1, 1e7 do end return { results = {} }",
      },
      routes = {
        ["/early"] = { delay = 0.5, json = {} },
        ["/late"] = { delay = 2, json = {} },
        ["/never"] = { hang = true },
      },
    }
    local hung = own.engine:start("never", { timeout_seconds = 1 })
    local late = own.engine:start "late"
    for _ = 1, 3 do own.engine:start "early" end
    routing.step_until(own.engine, function()
      return own.mock:request_count() == 5 or hung:done()
    end)
    uv.sleep(1000)
    own.engine:step()
    uv.sleep(1200)
    local was_put_off = false
    repeat
      own.engine:step()
      was_put_off = was_put_off or late:done() and not hung:done()
    until hung:done()
    assert.is_false(was_put_off)
  end)
end)
