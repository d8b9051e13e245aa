local wrapped_url = require "websearch.tool.wrapped_url"

describe("a URL as a model wraps it", function()
  local URL = "https://a.example/kiln_(oven)?x=1&y=2"

  for _, form in ipairs {
    "%s", "<%s>", '"%s"', "'%s'", "`%s`", "“%s”", "«%s»", "**%s**", "(%s)", "[%s]", "<%s>.", "%s.",
    "%s,", "%s).", "%s。", '%s",', "[The kiln](%s)", '[kiln](%s "Title")', "[a](<%s>).", "![a](%s)",
    "[https://b.example](%s)", "URL: %s", "<URL:%s>", "see %s for more", '<a href="%s">kiln</a>',
    '"<%s>"', "view-source:%s",
  } do
    it("is found in " .. form, function()
      assert.equal(URL, (wrapped_url.read(form:format(URL))))
    end)
  end

  for given, url in pairs {
    ["a.example"] = "https://a.example",
    ["www.a.example/b."] = "https://www.a.example/b",
    ["//a.example:8080/b"] = "https://a.example:8080/b",
    ["[b](a.example/b)"] = "https://a.example/b",
    ["https//a.example"] = "https://a.example",
    ["https:\\/\\/a.example\\/b\\_c?d=1&amp;e=2"] = "https://a.example/b_c?d=1&e=2",
    ["https://a.example/Oven_(kiln)"] = "https://a.example/Oven_(kiln)",
    ["https://a.example/a b.pdf"] = "https://a.example/a b.pdf",
    ["https://a.example/?a[0](b)"] = "https://a.example/?a[0](b)",
    ["http://[::1]"] = "http://[::1]",
    ["a.example/go/https://b.example"] = "https://a.example/go/https://b.example",
    ["a.example?to=https://b.example"] = "https://a.example?to=https://b.example",
    ["<https://a.example/end.>"] = "https://a.example/end.",
    ["https://a.example/wiki/Help!"] = "https://a.example/wiki/Help!",
    ["file:///no/such/file"] = "file:///no/such/file",
    ["two words"] = "two words",
  } do
    it("is " .. url .. " for " .. given, function()
      assert.equal(url, (wrapped_url.read(given)))
    end)
  end
end)
