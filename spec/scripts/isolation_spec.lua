local rig = require "spec.scripts.rig"
local server = require "spec.support.server"

describe("a hostile script", function()
  it("sees nothing of another provider's settings, globals or tokens", function()
    local own <close> = rig.start {
      script = { request = "leak = settings.api_key ws.store.set('token', leak) return {}" },
      settings = { api_key = "sk-very-secret" },
      others = {
        spy = {
          request = [[return { json = {
            settings = settings, token = ws.store.get "token", has_leak = pcall(function()
              return leak
            end) == true,
          } }]],
        },
      },
    }
    own:title()
    own:title { provider = "spy" }
    local sent = own.mock:requests()[2].json
    assert.same({ settings = { base_url = own.mock.url }, has_leak = false }, sent)
  end)

  it("is not shown the user's own headers and proxy", function()
    local own <close> = rig.start {
      script = { request = "return { json = settings }" },
      settings = { headers = { Cookie = "private" }, proxy = "" },
    }
    own:title()
    assert.same({ base_url = own.mock.url }, own.mock:requests()[1].json)
  end)

  it("changes no table or metatable of another provider's, or of the host's", function()
    local own <close> = rig.start {
      script = {
        request = [[
          string.upper, table.concat, ws.trim, ws.json.encode = nil, nil, nil, nil
          assert(getmetatable "" == nil and getmetatable(settings) == nil)
          return {}
        ]],
        response = [[
          assert(not pcall(setmetatable, reply, {}) and not pcall(setmetatable, reply.headers, {}))
          return { results = reply.json.hits }
        ]],
      },
      others = { other = { request = "return { body = table.concat { ws.trim(' a'):upper() } }" } },
    }
    own:title()
    own:title { provider = "other" }
    assert.same({ "A", "A" }, { own.mock:requests()[2].body, ("a"):upper() })
  end)

  for _, header in ipairs {
    "['X-A'] = 'v\\r\\nX-Injected: 1'", "['X-A'] = 'v\\0'", "['X-A: 1\\r\\nX-B'] = 'v'",
    "Host = 'other.example'", "['Content-Length'] = 0", "['Transfer-Encoding'] = 'chunked'",
  } do
    it("cannot send the header " .. header, function()
      local request = ("return { headers = { %s } }"):format(header)
      local own <close> = rig.start { script = { request = request } }
      assert.matches("header", own:failure().message)
      assert.equal(0, own.mock:request_count())
    end)
  end

  describe("and another origin:", function()
    local other

    before_each(function() other = server.start { ["*"] = rig.HITS } end)
    after_each(function() other:stop() end)

    local function assert_unreached(given, kind, words)
      local own <close> = rig.start(given)
      local failure = own:failure()
      assert.equal(kind, failure.kind)
      assert.matches(words, failure.message, 1, true)
      assert.equal(0, other:connections())
    end

    local function declaring()
      return ("base_url = '%s', settings = { token_url = { type = 'url', default = '%s' } },")
        :format(server.closed_url(), other.url)
    end

    it("it cannot ask one that is undeclared, at any step", function()
      local request = ("{ url = %q }"):format(other.url)
      for _, script in ipairs {
        { request = "return " .. request },
        { request = "return { {}, " .. request .. " }" },
        { response = "return { next = " .. request .. " }" },
        { request = ("return { url = settings.base_url .. '@%s' }"):format(other.url:sub(8)) },
        { request = ("settings.base_url = %q return %s"):format(other.url, request) },
      } do
        assert_unreached({ script = script }, "provider", "so nothing was sent")
      end
    end)

    it("it cannot be redirected even to one that is declared", function()
      assert_unreached({
        script = { declares = declaring() },
        settings = { token_url = other.url },
        routes = { ["*"] = { status = 307, headers = { Location = other.url } } },
      }, "provider", "a redirect to another origin is never followed")
    end)

    it("it cannot ask the vendor's once base_url is changed", function()
      local script = { declares = declaring(), request = "return { url = settings.token_url }" }
      assert_unreached({ script = script }, "config", "token_url is still the vendor's")
    end)

    it("it can ask one that the user set, without the user's headers", function()
      local own <close> = rig.start {
        script = { declares = declaring(), request = "return { url = settings.token_url }" },
        settings = { token_url = other.url, headers = { Cookie = "private" } },
      }
      assert.equal("A", own:title())
      assert.is_nil(other:requests()[1].headers.cookie)
    end)
  end)
end)
