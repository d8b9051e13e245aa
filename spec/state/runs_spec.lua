-- What separate runs of the command share, through the state file or through Redis.
local Client = require "spec.mcp.client"
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local redis = require "spec.support.redis"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"

local ANSWER, HANG = rig.ANSWER, rig.HANG

for _, sharing in ipairs { "the state file", "Redis" } do
  describe("runs that share " .. sharing, function()
    local folder, mock, store, options

    local function configure(settings, more)
      folder:write("config.lua", ([[
        provider, provider_path, redis = "first", { %q }, %q
        providers = { first = { type = "plain", base_url = %q, %s } }
        %s
      ]]):format(rig.provider_path[1], store and store.url, mock.url, settings or "", more or ""))
    end

    local function search(query) return shell.websearch({ "search", query }, options) end

    -- Runs `count` searches, `width` at a time, and gives the number that answered.
    local function search_in_parallel(count, width)
      local running, answered = {}, 0
      for i = 1, count + width do
        local earlier = running[i - width]
        if earlier and earlier:wait().code == 0 then answered = answered + 1 end
        if i <= count then running[i] = shell.spawn_websearch({ "search", "q" .. i }, options) end
      end
      return answered
    end

    local function serve_at(rate)
      mock:route("*", { json = { results = {}, requests_per_second = rate } })
    end

    -- The requests from number `first` on. A busy machine can bunch requests that left on time, but
    -- it can make none come early.
    local function assert_paced(rate, first, start)
      local requests = mock:requests()
      for i = first, #requests do assert.is_true(requests[i].time >= start + (i - first) / rate) end
    end

    before_each(function()
      folder, mock = files.temp_dir(), server.start { ["*"] = ANSWER }
      store = sharing == "Redis" and redis.start() or nil
      options = { env = { HOME = folder.path, WEBSEARCH_CONFIG = folder:file "config.lua" } }
    end)

    after_each(function()
      if store then store:stop() end
      mock:stop()
      folder:remove()
    end)

    it("keep to one pace, in a loop and in parallel", function()
      configure "requests_per_second = 5"
      for count, width in pairs { [3] = 1, [6] = 4 } do
        local first, start = mock:request_count() + 1, rig.now()
        assert.equal(count, search_in_parallel(count, width))
        assert_paced(5, first, start)
      end
    end)

    it("keep to a rate that only the replies name", function()
      serve_at(3)
      configure()
      assert.equal(6, search_in_parallel(6, 4))
      assert_paced(3, 1, mock:requests()[1].time)
    end)

    it("send no second request until the first reply has named the rate", function()
      serve_at(0.001)
      configure()
      assert.same({ 1, 1 }, { search_in_parallel(4, 4), mock:request_count() })
    end)

    it("are not held to the script's rate once replies have named a higher one", function()
      folder:write("slow.lua", [[return {
        limits = { requests_per_second = 0.001 },
        request = function() return { path = "/" } end,
        response = function(reply) return reply.json end,
      }]])
      serve_at(1000)
      configure("type = 'slow'", "provider_path = { '.' }")
      assert.equal(3, search_in_parallel(3, 1))
    end)

    it("fail at once, and send nothing, when their turn would come after the deadline", function()
      configure "requests_per_second = 0.001"
      assert.equal(0, search("one").code)
      assert.matches("would come after the deadline", search("two").stderr)
      assert.equal(1, mock:request_count())
    end)

    it("all rest after one's 429", function()
      mock:route("*", { { status = 429, headers = { ["Retry-After"] = "600" } }, ANSWER })
      configure()
      assert.equal(1, search("one").code)
      assert.matches("resting for another", search("two").stderr)
      assert.equal(1, mock:request_count())
    end)

    it("make one request for the same search three times, with the cache on", function()
      configure("", "cache = {}")
      for _ = 1, 3 do assert.matches("https://a.example/", search("same").stdout, 1, true) end
      assert.equal(1, mock:request_count())
      search "another"
      assert.equal(2, mock:request_count())
    end)

    it("share answers and rests with an MCP server that stays open", function()
      mock:route("*", { ANSWER, { status = 429, headers = { ["Retry-After"] = "600" } } })
      configure("", "cache = {}")
      local client <close> = Client.start({}, options.env)
      assert.is_falsy(select(2, client:call("web_search", { query = "same" })))
      assert.equal(0, search("same").code)
      assert.equal(1, search("refused").code)
      assert.is_true(select(2, client:call("web_search", { query = "another" })))
      assert.equal(2, mock:request_count())
    end)

    it("take no answer that was kept under a longer ttl_seconds than their own", function()
      for _, seconds in ipairs { 86400, 60 } do
        configure("", ("cache = { ttl_seconds = %d }"):format(seconds))
        search "same"
      end
      assert.equal(2, mock:request_count())
    end)

    local function add_fallback(spare, hedge_ms)
      configure("", ([[
        providers.second = { type = "plain", base_url = %q }
        fallback_providers, hedge_ms = { "second" }, %s
      ]]):format(spare.url, hedge_ms))
    end

    it("stop asking first a provider that always fails", function()
      local spare <close> = server.start { ["*"] = ANSWER }
      mock:route("*", rig.BROKEN)
      add_fallback(spare, false)
      assert.equal(5, search_in_parallel(5, 1))
      assert.equal(3, mock:request_count())
    end)

    -- A run that a busy machine holds up blames nobody, so this may take more than three.
    it("stop asking first a provider that always hangs", function()
      local spare <close> = server.start { ["*"] = ANSWER }
      mock:route("*", HANG)
      add_fallback(spare, 100)
      local runs = 0
      eventually(function()
        runs = runs + 1
        assert.equal(0, search("query").code)
        return mock:request_count() < runs
      end)
      assert.is_true(runs > 3)
    end)

    -- A Redis slot of a process that could not clean up lasts until its lease ends.
    for _, signal in ipairs { "sigterm", sharing ~= "Redis" and "sigkill" or nil } do
      it("get the only slot at once from a run that " .. signal .. " ended", function()
        mock:route("*", { HANG, ANSWER })
        configure("max_concurrent_requests = 1", "defaults = { timeout_seconds = 600 }")
        local holder <close> = shell.spawn_websearch({ "search", "doomed" }, options)
        mock:await_requests(1)
        assert.equal(1, shell.websearch({ "search", "early", "--timeout", "0.2" }, options).code)
        assert.equal(1, mock:request_count())
        holder:signal(signal)
        holder:wait()
        assert.equal(0, shell.websearch({ "search", "next", "--timeout", "40" }, options).code)
      end)
    end

    it(sharing == "Redis" and "make no state file" or "share nothing with state = false", function()
      configure("requests_per_second = 0.001", not store and "state = false" or "")
      search "one"
      search "two"
      assert.equal(store and 1 or 2, mock:request_count())
      assert.same({ "config.lua" }, files.list(folder.path))
    end)
  end)
end
