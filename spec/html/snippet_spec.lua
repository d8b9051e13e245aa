local random = require "spec.support.random"
local text = require("native.html").text

describe("an HTML snippet", function()
  local cases = {
    { "loses its tags, and is decoded once",
      "<strong>a</strong> &#x27; &amp;lt; &#xD800;", "a ' &lt; \u{FFFD}" },
    { "is unchanged without markup", "plain  text", "plain  text" },
    { "keeps tags that were escaped", "vector&lt;int&gt;", "vector<int>" },
    { "keeps a < that starts no tag", "1 < 2, <3, a<=b <", "1 < 2, <3, a<=b <" },
    { "keeps a tag that never closes", "if x <y &amp; z", "if x <y & z" },
    { "keeps a bare ampersand", "AT&T & Q&A &nosuch; &#; &#x", "AT&T & Q&A &nosuch; &#; &#x" },
    { "reads control numbers as windows-1252", "&#150;&#x80;", "–€" },
    { "replaces impossible numbers", "&#0;&#x110000;&#99999999999999999999;", ("\u{FFFD}"):rep(3) },
    { "decodes rare names", "&check;<b>&eacute;</b>&amp;check;&nGt;", "✓é&check;≫\u{20D2}" },
    { "decodes old names without a semicolon", "&copy 2024 &notit;", "© 2024 ¬it;" },
    { "does not join a reference across a tag", "&am<b>p;</b>", "&amp;" },
    { "keeps words apart at blocks and breaks", "a<br>b<P>c<li>d", "a b c d" },
    { "keeps words whole across other tags", "un<b>break</b>able", "unbreakable" },
    { "allows > inside an attribute", [[<a title="a>b" x='>'>c</a>]], "c" },
    { "loses scripts and styles", "a<script>1<b>2</SCRIPT >b<style>p{}</style>c", "abc" },
    { "loses comments", "a<!-- <b>x --> b<!-->c<?php ?>d<!-- open", "a bcd" },
    { "loses a script written by a script",
      "a<script><!-- <script>x</script> y --></script>b", "ab" },
  }
  for _, case in ipairs(cases) do
    it(case[1], function() assert.equal(case[3], text(case[2])) end)
  end

  it("reads highlights as it reads other tags, whatever their case", function()
    math.randomseed(3)
    local pieces = {
      "<b>", "</b>", "<em>", "</em>", "<strong>", "</strong>", "<br>", "<i>", "<", "</", ">", "&am",
      "p;", "&check;", "sixteen letters.", " ", "<!--", "-->",
    }
    for _ = 1, 2000 do
      local html = random.text(pieces, 10)
      -- A tag that never closes stays as text, in its own case.
      local upper = html:gsub("</?%l+>", string.upper)
      assert.equal(text(upper):lower(), text(html):lower(), html)
    end
  end)

  it("decodes very many rare names", function()
    assert.equal(("é✓"):rep(50000), text(("&eacute;&check;"):rep(50000)))
  end)
end)
