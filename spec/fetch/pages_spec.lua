local clock = require "spec.support.clock"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local site = require "spec.fetch.site"

local function refreshing(content, text)
  local meta = ('<meta http-equiv="Refresh" content="%s">'):format(content)
  return { body = meta .. (text or ""), headers = { ["Content-Type"] = "text/html" } }
end

describe("fetch", function()
  local web, engine

  before_each(function()
    web, engine = server.start(), site.engine()
  end)

  after_each(function()
    engine:close()
    web:stop()
  end)

  local function fetch(reply, options)
    web:route("/page", reply)
    return engine:fetch(web.url .. "/page", options)
  end

  it("gives a page as Markdown, with links from where it ended up", function()
    web:route("/new/place", site.html('See <a href="next">this</a>.', "Moved"))
    local page = assert(fetch(site.redirect "/new/place"))
    assert.same(
      { web.url .. "/new/place", "Moved", ("See [this](%s/new/next)."):format(web.url), "reader" },
      { page.url, page.title, page.markdown, page.provider }
    )
    assert.same({ false }, { page.truncated, page.next_offset })
  end)

  it("starts without blocking, calls back, and can be cancelled", function()
    web:route("/page", site.html "Text")
    web:route("/hang", rig.HANG)
    local heard = {}
    local function hear(page, err) table.insert(heard, page and page.markdown or err.kind) end
    local hanging = assert(engine:start_fetch(web.url .. "/hang", nil, hear))
    local task = assert(engine:start_fetch(web.url .. "/page", nil, hear))
    assert.is_false(task:done())
    task:result()
    hanging:cancel()
    engine:step()
    assert.same({ "Text", "cancelled" }, heard)
  end)

  it("pages through a document by characters", function()
    local text, parts, offset = ("aé東😀"):rep(5), {}, 0
    while offset do
      local page = assert(fetch(site.html(text), { max_chars = 7, offset = offset }))
      assert.equal(page.next_offset ~= nil, page.truncated)
      parts[#parts + 1], offset = page.markdown, page.next_offset
    end
    assert.same({ 3, 7, text }, { #parts, utf8.len(parts[1]), table.concat(parts) })
    assert.is_false(fetch(site.html(text), { max_chars = 20 }).truncated)
    assert.equal("", fetch(site.html(text), { offset = math.maxinteger }).markdown)
  end)

  it("applies max_chars after converting", function()
    local heavy = ('<img src="data:image/png;base64,%s"><script>%s</script>')
      :format(("A"):rep(300000), ("x=1;"):rep(40000))
    local page = assert(fetch(site.html(heavy .. "The article"), { max_chars = 50 }))
    assert.equal("The article", page.markdown)
  end)

  it("follows the charset of the header", function()
    local headers = { ["Content-Type"] = "text/plain; charset=windows-1252" }
    assert.equal("café €", assert(fetch { body = "caf\xE9 \x80", headers = headers }).markdown)
  end)

  for name, case in pairs {
    ["a missing page"] = { { status = 404 }, "provider", "HTTP 404" },
    ["a rate limit"] = { { status = 429 }, "rate-limit", "HTTP 429" },
    ["a redirect to nowhere"] = { { status = 302 }, "provider", "HTTP 302" },
    ["a redirect to another scheme"] = { site.redirect "data:,text", "provider", "http or https" },
    ["a PDF"] = {
      { body = "%PDF-1.7", headers = { ["Content-Type"] = "application/octet-stream" } },
      "other", "PDF",
    },
    ["an empty app"] = {
      { body = '<div id="app"></div><script src="a.js"></script>' },
      "other", "JavaScript.* that does: firecrawl, jina or crawl4ai$",
    },
    ["an endless page"] = {
      { endless = "body" }, "provider", "10485760 bytes %(fetch.max_response_bytes%)",
    },
    ["deep nesting"] = { site.html(("<div>"):rep(50000)), "other", "512" },
  } do
    it("gives a clear error for " .. name, function()
      local err = rig.failure(fetch(case[1]))
      assert.equal(case[2], err.kind)
      assert.matches(case[3], err.message)
    end)
  end

  it("follows five redirects and no more", function()
    local again = site.redirect("/page", 308)
    assert(fetch { again, again, again, again, again, site.html "Text" })
    assert.matches("more than 5 redirects", rig.failure(fetch(again)).message)
    assert.equal(12, web:request_count())
  end)

  it("follows a page that only sends browsers on, as one of those redirects", function()
    web:route("/new", site.html "Text")
    for _, content in ipairs { "0;url=/new", " 3 ; URL = 'new'", "0,/new", "0.5; url=new#top" } do
      local page = assert(fetch(refreshing(content, "<script></script>Redirecting...")))
      assert.equal("Text", page.markdown)
    end
    web:route("/back", refreshing "0;url=/page")
    assert.matches("more than 5", rig.failure(fetch(refreshing "0;url=/back")).message)
  end)

  it("stays on a page that refreshes itself, moves on late, or has text of its own", function()
    for _, content in ipairs { "5", "0;url=", "0;url=/page#end", "600;url=/out", "0;url=data:," } do
      assert.equal("Own", assert(fetch(refreshing(content, "Own"))).markdown)
    end
    local long = ("Own text."):rep(50, " ")
    assert.equal(long, assert(fetch(refreshing("0;url=/out", long))).markdown)
  end)

  it("takes only whole http and https URLs", function()
    local address = "127.0.0.1:" .. web.port
    for _, url in ipairs { "", "/page", "ftp://" .. address, "file:///no/such/file", "http://" } do
      local err = rig.failure(engine:fetch(url))
      assert.equal("config", err.kind)
      assert.matches("http or https", err.message)
    end
    assert.equal(0, web:connections())
  end)

  it("keeps a URL's line breaks out of the request, and sends no cookie back", function()
    web:route("*", { body = "Text", headers = { ["Set-Cookie"] = "a=b" } })
    for _ = 1, 2 do assert(engine:fetch(web.url .. "/a b\r\nX-Extra: 1#part")) end
    local request = web:requests()[2]
    assert.equal("/a%20b%0D%0AX-Extra:%201", request.target)
    assert.is_nil(request.headers.cookie)
  end)

  it("is bound by the domain lists, also at a redirect", function()
    local bound <close> = site.engine(
      { allow_private = { "127.0.0.1", "localhost" } },
      { defaults = { exclude_domains = { "localhost" } } }
    )
    local excluded = "http://localhost:" .. web.port .. "/excluded"
    web:route("/page", site.redirect(excluded))
    assert.matches("domain lists", rig.failure(bound:fetch(excluded)).message)
    assert.matches("domain lists", rig.failure(bound:fetch(web.url .. "/page")).message)
    web:route("/page", refreshing("0;url=" .. excluded))
    assert.matches("domain lists", rig.failure(bound:fetch(web.url .. "/page")).message)
    local elsewhere = { include_domains = { "a.example" } }
    assert.matches("domain lists", rig.failure(bound:fetch(web.url, elsewhere)).message)
    assert.same({ "/page", "/page" }, rig.pluck(web:requests(), "path"))
  end)
end)

describe("a fetch provider", function()
  local READ = { json = { markdown = "From the provider", title = "Title" } }
  local CONFIG = site.config({ provider = "first" }, {
    first = { api_key = "secret-key", headers = { ["X-Team"] = "secret-team" } },
  })

  it("goes first, unless the call names the reader", function()
    local web <close> = server.start { ["*"] = site.html "From the page" }
    local chain <close> = rig.chain({ READ }, CONFIG)
    local page = assert(chain.engine:fetch(web.url, { max_chars = 8 }))
    assert.same({ "first", "From the", 8 }, { page.provider, page.markdown, page.next_offset })
    assert.same({ web.url, 0 }, { chain.first:requests()[1].params.url, web:connections() })
    assert.equal("reader", chain.engine:fetch(web.url, { provider = "reader" }).provider)
  end)

  it("hands over to the reader, which carries none of its keys or headers", function()
    local web <close> = server.start { ["*"] = site.html "From the page" }
    local chain <close> = rig.chain({ { rig.BROKEN, rig.HANG } }, CONFIG)
    assert.equal("first:provider reader:ok", rig.trail(assert(chain.engine:fetch(web.url))))
    local time <close> = clock.stop()
    local task = chain.engine:start_fetch(web.url)
    rig.step_until_sent(chain.engine, chain.first, 2)
    time:advance(5)
    local page = assert(rig.result(chain.engine, task))
    assert.equal("first:cancelled reader:ok", rig.trail(page))
    assert.no.matches("secret", rig.all_text(web:requests()))
  end)

  it("is listed with the reader when both fail", function()
    local web <close> = server.start()
    local chain <close> = rig.chain({ { status = 401 } }, CONFIG)
    assert.matches(
      "^All fetch providers failed: first %(auth%).*reader %(provider%).*404",
      rig.failure(chain.engine:fetch(web.url)).message
    )
  end)
end)
