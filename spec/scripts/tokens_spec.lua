local docs = require "spec.support.docs"
local clock = require "spec.support.clock"
local rig = require "spec.scripts.rig"
local routing = require "spec.routing.rig"

-- These run the guide's own script.
local SCRIPT = docs.read("docs/provider-recipes.md"):example "Exchanging a token"

local function issue_token(_, state)
  state.issued = (state.issued or 0) + 1
  local token = "token-number-" .. state.issued
  return { delay = 0.03, json = { access_token = token, expires_in = 3600 } }
end

-- Takes the tokens from this number on, and quotes any other in its refusal.
local function accepting(oldest)
  local hits = { { url = "https://a.example/", title = "A" } }
  return function(request)
    local number = tonumber(request.headers.authorization:match "%d+$")
    if number >= oldest then return { json = { hits = hits } } end
    return { status = 401, json = { message = "expired: " .. request.headers.authorization } }
  end
end

local function start(token_route)
  return rig.start {
    script = SCRIPT,
    routes = { ["/token"] = token_route or issue_token, ["/v1/search"] = accepting(1) },
    settings = function(mock)
      return {
        token_url = mock.url .. "/token",
        client_id = "client",
        client_secret = "hush-hush-secret",
        max_concurrent_requests = 50,
      }
    end,
  }
end

local function search_fifty(own)
  return routing.tally(assert(own.engine:search_many(routing.queries(50))))
end

describe("a token", function()
  it("is exchanged once, and kept between searches", function()
    local own <close> = start()
    assert.same({ "A", "A" }, { own:title(), own:title() })
    assert.equal(1, #own:requests_to "/token")
  end)

  it("is exchanged once for 50 searches in flight", function()
    local own <close> = start()
    assert.same({ own = 50 }, search_fifty(own))
    assert.same({ 1, 50 }, { #own:requests_to "/token", #own:requests_to "/v1/search" })
  end)

  it("is renewed once when 50 searches are refused", function()
    local own <close> = start()
    own:title()
    own.mock:route("/v1/search", accepting(2))
    assert.same({ own = 50 }, search_fifty(own))
    assert.equal(2, #own:requests_to "/token")
  end)

  it("is not renewed over and over, and never shows in the error", function()
    local own <close> = start()
    own.mock:route("/v1/search", accepting(100))
    local failure = own:failure()
    assert.equal("auth", failure.kind)
    assert.matches("HTTP 401: expired: Bearer [redacted]", failure.message, 1, true)
    assert.equal(2, #own:requests_to "/token")
    assert.same({ auth = 50 }, search_fifty(own))
    assert.equal(3, #own:requests_to "/token")
  end)

  for kind, reply in pairs {
    auth = { status = 401, delay = 0.05 },
    network = { reset = true, delay = 0.05 },
    provider = { body = "<p>maintenance", delay = 0.05 },
  } do
    it(("fails all who wait when its exchange ends in %s, but only them"):format(kind), function()
      local own <close> = start(reply)
      assert.same({ [kind] = 50 }, search_fifty(own))
      assert.equal(1, #own:requests_to "/token")
      own.mock:route("/token", issue_token)
      assert.equal("A", own:title())
    end)
  end

  it("is exchanged by a waiter when the exchanger is cancelled", function()
    local own <close> = start { hang = true }
    local first = assert(own.engine:start "first")
    routing.step_until_sent(own.engine, own.mock, 1)
    local second = assert(own.engine:start "second")
    own.engine:step()
    own.mock:route("/token", issue_token)
    first:cancel()
    assert(second:result())
  end)

  it("is renewed by a waiter when the renewer is cancelled", function()
    local own <close> = start()
    own:title()
    own.mock:route("/v1/search", accepting(2))
    own.mock:route("/token", { hang = true })
    local first = assert(own.engine:start "first")
    routing.step_until(own.engine, function() return #own:requests_to "/token" == 2 end)
    local second = assert(own.engine:start "second")
    routing.step_until(own.engine, function() return #own:requests_to "/v1/search" == 3 end)
    routing.step_for(own.engine, 0.05)
    own.mock:route("/token", issue_token)
    first:cancel()
    assert(second:result())
  end)

  it("lets the engine close while searches wait for it", function()
    local own <close> = start { hang = true }
    local tasks = {}
    for i = 1, 3 do tasks[i] = assert(own.engine:start("query " .. i)) end
    routing.step_until_sent(own.engine, own.mock, 1)
    own.engine:close()
    for _, task in ipairs(tasks) do assert.equal("cancelled", select(2, task:result()).kind) end
  end)
end)

describe("the store", function()
  local function running(code)
    return rig.start { script = { request = code .. " return {}" } }
  end

  it("forgets a value that has expired or was removed", function()
    local own <close> = running [[
      ws.store.set("kept", "1", 60) ws.store.set("expired", "2", 0)
      ws.store.set("removed", "3") ws.store.set("removed", nil)
      assert(ws.store.get "kept" == "1")
      assert(not ws.store.get "expired" and not ws.store.get "removed")
    ]]
    assert(own:search())
  end)

  it("keeps a value for its seconds, and no longer", function()
    local time <close> = clock.stop()
    local own <close> = running [[
      assert(not ws.store.get "name", "still there")
      ws.store.set("name", "value", 60)
    ]]
    assert(own:search())
    time:advance(59.5)
    assert.matches("still there", own:failure().message)
    time:advance(0.5)
    assert(own:search())
  end)

  it("holds 8 values", function()
    local own <close> = running "for i = 1, 9 do ws.store.set('name' .. i, 'value' .. i) end"
    assert.matches("the store is full", own:failure().message)
  end)

  it("keeps its values out of raised errors and warnings", function()
    local own <close> = running [[
      ws.store.set("token", "tok" .. "en-of-value")
      ws.warn("saw " .. ws.store.get "token")
      if search.query == "raise" then error("saw " .. ws.store.get "token") end
    ]]
    assert.same({ "own: saw [redacted]" }, assert(own:search()).warnings)
    assert.matches("saw %[redacted%]$", own:failure("raise").message)
  end)
end)
