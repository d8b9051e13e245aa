local story = require "spec.html.story"

local STORY, ARTICLE = story.HTML, story.IS_ARTICLE .. "<article><h1>Ferry</h1>"
local KEPT = "<p>KEPT is a word in a sentence that is long enough to be taken for prose.</p>"
local LIST = "<h2>Fares</h2><ul><li>KEPT<li>Child 2<li>Dog 1</ul>"

-- Each case is a name and the part of a page that goes between `before` and `after`.
local function each(before, after, cases)
  for _, case in ipairs(cases) do
    it(case[1], function() assert.matches("KEPT", story.markdown { before, case[2], after }) end)
  end
end

describe("an article keeps, among its paragraphs,", function()
  each(ARTICLE .. STORY, STORY, {
    { "a section named like clutter",
      "<div class=related-work><h2>Before</h2>" .. KEPT .. "</div>" },
    { "a list named like clutter", "<div class=cookie-recipe>" .. LIST .. "</div>" },
    { "a paragraph whose anchor is named like clutter",
      "<div id=recommended-fares>" .. KEPT .. "</div>" },
    { "a box whose generated name has a word in it", "<div class=block-28f53ad>KEPT</div>" },
    { "a box that only hides clutter", "<div class=hide-ads>KEPT</div>" },
    { "what all but some screens show", "<div class='hide show@wide'>KEPT</div>" },
    { "the other slides of a carousel", "<div class=carousel-cell aria-hidden=true>KEPT</div>" },
    { "a quoted post", "<div class=social-embed><blockquote>KEPT</blockquote></div>" },
    { "a short warning", "<aside class=warning>KEPT</aside>" },
    { "a link to a source", "<div><a href=https://port.example/a.csv>KEPT</a></div>" },
    { "what Read more shows", "<div id=more hidden>" .. KEPT .. "</div>" },
    { "what a button shows", "<button>Fares</button><div hidden>" .. KEPT .. "</div>" },
    { "what wide screens show", "<div class='md:block hidden'>KEPT</div>" },
    { "the other tab of an example", "<div><pre>a</pre></div><div hidden><pre>KEPT</pre></div>" },
  })
end)

describe("an article keeps, at its end,", function()
  each(ARTICLE .. STORY, "", {
    { "its footnotes", "<footer class=footnotes>KEPT</footer>" },
    { "its sources", "<div><ol>"
      .. ("<li><a href=https://port.example/a>KEPT: a history of northern ferries</a>"):rep(3) },
    { "a sentence about subscribing", "<p>To subscribe to KEPT, call it twice.</p>" },
  })
end)

describe("an article keeps, beside its body,", function()
  local body = "<div>" .. STORY:rep(2) .. "</div>"
  each(story.IS_ARTICLE, "", {
    { "a notice above its headline", "<main>" .. KEPT .. "<h1>Ferry</h1>" .. body },
    { "such a notice at the top of the page", KEPT .. "<h1>Ferry</h1>" .. body },
    { "a list before it", "<h1>Ferry</h1><section>" .. LIST .. "</section>" .. body },
    { "a list after it", "<h1>Ferry</h1>" .. body .. "<section>" .. LIST },
    { "short lines that continue it", "<h1>Ferry</h1>" .. body .. "<div><p>KEPT<p>Yes." },
  })
end)

describe("a manual keeps", function()
  each("<title>Ferry routes</title>", "", {
    { "its first section, where each has an <h1>",
      "<h1>1. Start</h1><p>KEPT<h1>2. Choosing ferry routes</h1>" .. STORY },
    { "a section that is mostly links",
      "<div class=part><h2>Calls</h2><a href=/a>KEPT</a></div>"
        .. "<div class=part><code>a</code>" .. STORY },
    { "the summary above a long description",
      "<div><code>ferry.h</code><table><tr><td><a href=/a>KEPT</a></table><div>" .. STORY },
    { "a remark that is named like a comment",
      "<main><code>sail</code><div class=deprecation-comment>KEPT</div>" .. STORY },
    { "a subsection on comments",
      STORY .. "<hr><div class=subsection id=Comments><div>Up</div><h4>Comments</h4>" .. KEPT },
    { "the parts of its contents that have no descriptions",
      "<dl>" .. ("<dt><a href=/a>KEPT, a chapter</a>"):rep(20) .. "<dd><dl>"
        .. ("<dt>" .. story.SENTENCE):rep(6) },
    { "a table of links in a header that was left open",
      "<div class=header><h1>Ferry routes</h1><table>"
        .. ("<tr><td><a href=/a>KEPT, the route</a><td>Leaves daily at nine in the morning"):rep(8)
        .. "</table></div><div class=footer>" .. story.HTML },
    { "an index that is a <nav>",
      "<main><h1>Ferry routes</h1><p>All of them.<nav><ul><li>KEPT" .. story.LINKS },
    { "the terms on a page about threads",
      "<link rel=canonical href=https://port.example/threads.html>"
        .. STORY .. "<dl><dt>KEPT<dd>8" },
  })
end)

describe("a listing keeps", function()
  each("<h1>News</h1>", "", {
    { "a linked heading whose byline is left out",
      "<h3><a href=/a>KEPT</a></h3><footer>By Ann</footer><h3>Weather</h3>" .. story.OPINION },
    { "the second column of an index",
      "<div><ul>" .. ("<li><a href=/a>Ferry to the north</a>, daily at nine"):rep(20)
        .. "</ul><p>" .. story.SENTENCE:rep(5) .. "</div><div><a href=/b>KEPT</a></div>" },
    { "a linked title in an item's <header>",
      ("<article><header><a href=/a>KEPT</a></header>" .. story.OPINION .. "</article>"):rep(3) },
  })
end)

describe("a page keeps", function()
  each(STORY:rep(4), "", {
    { "short replies to a long post", ("<div class=comment>KEPT: it works for me</div>"):rep(8) },
    { "what follows an <iframe/>", "<noscript><iframe src=/count /></noscript>" .. KEPT },
    { "the rows that React streams into a table",
      '<table><tr><th>a<th>b</tr><template id="P:1"></template></table>'
        .. '<table hidden><tbody id="S:1"><tr><td>KEPT<td>c</tr></tbody></table>' },
  })
end)
