local read = require("native.html").read
local story = require "spec.html.story"

local function refusal(...)
  local markdown, message, kind = read(...)
  assert.same({ nil, "other" }, { markdown, kind })
  return message
end

describe("the reader says", function()
  it("when a page needs JavaScript", function()
    for _, page in ipairs {
      '<div id="app"></div>',
      "<title>App</title><script src=a.js></script><noscript>Turn scripts on.</noscript>",
      "<div id=root>Loading…</div>",
      "<p>Please enable JavaScript to continue.<script></script>",
      "<nav><ul>" .. story.LINKS .. "</ul></nav><div id=root></div>",
    } do
      assert.matches("needs JavaScript.*fetch%.provider", refusal(page))
    end
  end)

  it("when a page is empty", function()
    assert.matches("is empty", refusal "")
    assert.matches("is empty", refusal "<title>a</title><p> </p>")
    assert.matches("is empty", refusal("\n", "text/plain"))
  end)

  it("whose bot check it was sent", function()
    assert.matches("bot check (Anubis)", refusal(table.concat {
      "<h1>One moment</h1>", story.HTML, '<script id="anubis_challenge">{}</script>',
    }), 1, true)
    assert.matches("bot check (Cloudflare)",
      refusal "<h1>a.example</h1><script>window._cf_chl_opt = {}</script>", 1, true)
  end)

  it("that it was sent a bot check of no known make, and does not follow it", function()
    local page = "<meta http-equiv=refresh content='1; url=/pass'><p>Verify you are human."
    assert.matches("bot check", refusal(page))
  end)

  it("that it was sent a bot check, with a typographer's apostrophe too", function()
    assert.matches("bot check", refusal "<h1>Making sure you’re not a bot!</h1><p>Wait.")
  end)
end)

describe("the reader reads", function()
  it("a short page that merely has a script", function()
    assert.equal("All is well.", story.markdown "<div id=app>All is well.</div><script></script>")
  end)

  it("an article about bot checks", function()
    assert.matches("anubis_challenge", story.markdown {
      "<h1>Are you a robot?</h1>", story.HTML:rep(2), "<code>anubis_challenge</code>",
    })
  end)
end)

describe("a warning", function()
  it("comes with little text among large scripts", function()
    local page = { "<p>Today's sailings</p><script>", ("a();"):rep(5000), "</script>" }
    assert.matches("may need JavaScript", story.facts(page).warning)
  end)

  it("comes when most of the text was left out", function()
    local page = { "<p>", story.SENTENCE:rep(3), "<footer>", story.HTML:rep(2), "</footer>" }
    assert.matches("was left out", story.facts(page).warning)
  end)

  it("comes when comments that far outweigh an article were left out", function()
    local post = story.IS_ARTICLE .. story.HTML:rep(2) .. "<div id=comments>"
    assert.matches("readers' comments", story.facts { post, story.OPINION:rep(40) }.warning)
    assert.is_nil(story.facts { post, story.OPINION:rep(10) }.warning)
  end)

  it("does not come with an ordinary page", function()
    assert.is_nil(story.facts { "<nav>Home</nav>", story.HTML }.warning)
    assert.is_nil(story.facts "<p>All is well.".warning)
  end)
end)
