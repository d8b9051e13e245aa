local rig = require "spec.routing.rig"

describe("a domain list", function()
  it("is enforced whatever the provider does, and more hits are asked for", function()
    local hits = { { url = "https://b.example/" }, { url = "https://a.example/" } }
    local reply = { json = { web = { results = hits } } }
    local first = { type = "brave", api_key = "brave-key" }
    local chain <close> = rig.chain({ reply }, { first = first })
    local options = { include_domains = { "a.example" }, exclude_domains = { "x.a.example" } }
    local response = assert(chain.engine:search("lua", options))
    assert.same({ "https://a.example/" }, rig.pluck(response.results, "url"))
    local params = chain.first:requests()[1].params
    assert.same({ "lua site:a.example", "20" }, { params.q, params.count })
  end)

  it("is not passed on in part", function()
    local hits = { { url = "https://site500.example/" }, { url = "https://a.example/" } }
    local first, excluded = { type = "tavily", api_key = "tavily-key" }, {}
    local chain <close> = rig.chain({ { json = { results = hits } } }, { first = first })
    for i = 1, 500 do excluded[i] = ("site%d.example"):format(i) end
    local response = assert(chain.engine:search("lua", { exclude_domains = excluded }))
    assert.same({ "https://a.example/" }, rig.pluck(response.results, "url"))
    assert.is_nil(chain.first:requests()[1].json.exclude_domains)
  end)
end)
