local rig = require "spec.routing.rig"
local server = require "spec.support.server"

describe("health", function()
  local function fail_thrice(chain)
    for _ = 1, 3 do
      assert.equal("first:provider second:ok", rig.trail(assert(chain.engine:search "lua")))
    end
  end

  it("moves a provider back after three failures in a row", function()
    local chain <close> = rig.chain { rig.BROKEN, rig.ANSWER }
    fail_thrice(chain)
    assert.equal("second:ok", rig.trail(assert(chain.engine:search "lua")))
    assert.is_false(chain.engine:stats().providers.first.healthy)
    assert.matches("provider=first event=demoted", rig.all_text(chain.events))
  end)

  it("forgets failures that a success follows", function()
    local replies = { rig.BROKEN, rig.BROKEN, rig.ANSWER, rig.BROKEN }
    local chain <close> = rig.chain { replies, rig.ANSWER }
    for _ = 1, 6 do assert.equal("first", chain.engine:search("lua").attempts[1].provider) end
  end)

  it("restores a provider that answers from the back", function()
    local chain <close> = rig.chain { rig.BROKEN, rig.ANSWER }
    fail_thrice(chain)
    chain.first:route("*", rig.ANSWER)
    chain.second:route("*", rig.BROKEN)
    assert.equal("second:provider first:ok", rig.trail(assert(chain.engine:search "lua")))
    assert.equal("first:ok", rig.trail(assert(chain.engine:search "lua")))
    assert.matches("provider=first event=restored", rig.all_text(chain.events))
  end)

  it("gives one search in ten seconds to a provider that was moved back", function()
    local chain <close> = rig.timed_chain { rig.BROKEN, rig.ANSWER }
    fail_thrice(chain)
    local asked_first = {}
    for i, seconds in ipairs { 9.5, 0.5, 9.5, 0.5 } do
      chain.clock:advance(seconds)
      asked_first[i] = assert(chain:search "lua").attempts[1].provider
    end
    assert.same({ "second", "first", "second", "first" }, asked_first)
  end)

  it("keeps the last resort last", function()
    local resort <close> = server.start { ["*"] = rig.BROKEN }
    local chain <close> = rig.chain({ rig.BROKEN }, {
      web_fetch_fallback = true,
      providers = {
        duckduckgo = { type = "plain", base_url = resort.url },
        ["duckduckgo-lite"] = { type = "plain", base_url = resort.url },
      },
    })
    resort:route("*", rig.ANSWER)
    for _ = 1, 5 do
      assert.equal("first:provider duckduckgo:ok", rig.trail(assert(chain.engine:search "lua")))
    end
  end)
end)
