local story = require "spec.html.story"
local conversions = require "spec.html.conversions"

local STORY, SENTENCE = story.HTML, story.SENTENCE
local MANUAL = "<h1>Ferry</h1><p>Call <code>sail</code> first.</p>" .. STORY
local SEE = "<a href=/docs/tides.html>The tides of the northern sea</a>"

-- Each case is a name and a page, which has the word KEPT.
local function keeps(cases)
  for _, case in ipairs(cases) do
    it(case[1], function() assert.matches("KEPT", story.markdown(case[2])) end)
  end
end

describe("a manual keeps", function()
  local remark = "<div class=old-comment>Do not call this any more, for it is slow.</div>"
  keeps {
    { "a sidebar in a section",
      { MANUAL, "<div class=section><h2>Fares</h2><div class=sidebar><div>KEPT. ", SENTENCE,
        "<a href=/fares>Fares today</a></div></div></div>" } },
    { "a section's references",
      { "<section>", MANUAL, "<aside class=topic><p>KEPT<ul><li>", SEE, "<li>", SEE,
        "</ul></aside></section>" } },
    { "the version under a heading",
      { MANUAL, "<h2>moor</h2><div class=api-meta>KEPT since 2.1</div><p>Moors.</p>" } },
    { "short terms, among remarks that are called comments",
      { "<main>", MANUAL, remark:rep(3), "<dl><dt>Since<dd>KEPT</dl></main>" } },
    { "an entry whose signature has a word for clutter",
      { MANUAL, "<div id='share(a,b)'><pre>KEPT</pre><a href=/src>Source</a></div>" } },
    { "its last links, where its code is in <tt>",
      { "<h1>Ferry</h1><div><p>Call <tt>sail</tt>.", STORY, "</div><div>KEPT ", SEE:rep(3) } },
    { "its last links, where a class marks its code",
      { "<h1>Ferry</h1><div><p><span class=code>sail</span>", STORY, "</div><div>KEPT ",
        SEE:rep(3) } },
    { "what precedes sections that each have an <h1>",
      { "<title>Port rules</title><p>KEPT</p>",
        ("<div class=section><h1>Fares</h1>" .. STORY .. "</div>"):rep(2) } },
    { "a short text in the box of its search field",
      { "<ul>", story.LINKS:rep(4), "</ul><div><input type=text><p>KEPT. ", SENTENCE, "</div>" } },
  }
end)

describe("a page that is no article keeps, after its text,", function()
  keeps {
    { "a paragraph in another box",
      { "<div>", STORY:rep(4), "</div><div class=about>KEPT. ", SENTENCE:rep(3), "</div>" } },
    { "a table under the same headline",
      { "<h1>Ferry</h1><div>", STORY, "</div><table><tr><td><a href=/a>Night ferry</a>",
        "<td>KEPT: sails at ten</table>" } },
    { "the next column of a list",
      { "<table><td class=column>", STORY, "<td class=column><a href=/a>Night ferry</a> KEPT ",
        "sails at ten</table>" } },
    { "another tab",
      { "<div class=page role=tabpanel>", STORY, "</div><div class=page role=tabpanel hidden>",
        "<p>KEPT. ", SENTENCE, SEE, "</p></div>" } },
  }
end)

describe("a manual's title", function()
  for _, case in ipairs {
    { "may have a link to a home page in it",
      "<title>Port guide</title><h1><a href=https://port.example/>Port</a> guide</h1>"
        .. "<div><h1>Fees</h1></div>",
      "Port guide" },
    { "is not the linked name above each page",
      "<title>Fares — The northern port handbook</title>"
        .. "<h1><a href=index.html>The northern port handbook</a></h1><h1>Fares</h1>",
      "Fares" },
    { "is a line that spells <title>, before a heading that does not",
      "<title>Port.Tide</title><p class=caption>Port.Tide</p><h1>Functions</h1>", "Port.Tide" },
    { "is not cut inside brackets", "<title>Port guide (Index - F)</title>",
      "Port guide (Index - F)" },
  } do
    it(case[1], function() assert.equal(case[3], story.facts { case[2], STORY }.title) end)
  end

  it("is not repeated by a second heading", function()
    assert.equal(story.TEXT, story.markdown { "<h1>Ferry</h1><div><h1>Ferry</h1>", STORY })
  end)
end)

describe("the title of a note", function()
  local function headings(box)
    return #story.facts { MANUAL, "<h2>Fares</h2>", box, STORY }.outline
  end

  conversions {
    { "is bold text", "<p>a<div class=note><div><h3>Note</h3></div><p>b</div><p>c",
      "a\n\n**Note**\n\nb\n\nc" },
    { "is not the head of a table",
      "<div class=tip><table><tr><td rowspan=2><img src=t.png><th>Tip<tr><td><pre>a</pre></table>",
      "Tip\n\n```\na\n```" },
  }

  it("is not in the outline", function()
    assert.equal(1, headings "<div class='admonition warning'><h3>Mind</h3><p>Wet.</div>")
  end)

  it("stays a heading in a box with sections, or with a longer name", function()
    assert.equal(3, headings "<div class=note><h3>May</h3><p>Wet.<h3>June</h3><p>Dry.</div>")
    assert.equal(2, headings "<div class=release-note><h3>May</h3><p>Wet.</div>")
  end)

  it("stays a heading where it links to another page", function()
    assert.equal(2, headings "<div class=note><h3><a href=/ada>Ada</a></h3><p>Wet.</div>")
  end)
end)

describe("navigation in a manual", function()
  local function contents(target)
    return "<div class=toc><b>Index</b><ul>"
      .. ("<li><a href='" .. target .. "'>KEPT and other fares</a>"):rep(3) .. "</ul></div>"
  end

  for _, case in ipairs {
    { "links that declare their direction",
      "<ul><li><a accesskey=p href=a.html>Zurück</a><li><a href=i.html>Anfang</a></ul>" },
    { "a previous and a next link",
      "<div><a href=a.html>« Previous</a> | <a href=b.html>Next page</a></div>" },
    { "the same as pictures",
      "<p><a href=a.html><img src=a.png alt=Prev></a><a href=b.html><img src=b.png alt=Next></a>" },
    { "a loose link to the next page", "<a class=next_page href=b.html>next</a>" },
    { "the page's own contents", contents "#fares" },
    { "the same under the file's name", contents "page.html#fares" },
  } do
    it("is left out: " .. case[1], function()
      assert.equal(story.markdown(MANUAL), story.markdown { MANUAL, case[2] })
    end)
  end

  keeps {
    { "is not a list of other pages", { MANUAL, contents "fares.html#child" } },
    { "is not one link that starts with Next", { MANUAL, "<p><a href=/n>Next stop: KEPT</a>" } },
    { "is not a pair of functions",
      { MANUAL, "<p>KEPT <a href=/p>previous()</a> <a href=/n>next()</a>" } },
    { "does not take a line of text with it",
      { MANUAL, "<div><p>KEPT</p><p><a rel=next href=b.html>The next chapter</a></div>" } },
  }
end)

describe("code in a manual", function()
  conversions {
    { "has words that are each a <code>", "<pre>let <code>a</code><code>=1</code></pre>",
      "```\nlet a=1\n```" },
    { "has such words in a line",
      "<pre><div class=line><code>a</code><code>=1</code></div></pre>", "```\na=1\n```" },
    { "starts a line at a block", "<pre>class A<dt>extends B</pre>",
      "```\nclass A\nextends B\n```" },
    { "keeps its powers and indexes", "<pre>10<sup>6</sup> * x<sub>max</sub></pre>",
      "```\n10^6 * x_max\n```" },
    { "has no menu in it", "<pre>set <span>tide<ul class=drop-menu><li>See</ul></span> on</pre>",
      "```\nset tide on\n```" },
    { "may name its language as a brush", "<pre class='brush: js; gutter: false'>a</pre>",
      "```js\na\n```" },
    { "may name it after sourceCode", "<pre class='sourceCode lua'>a</pre>", "```lua\na\n```" },
    { "may name it in an attribute", "<pre data-lang=c>a</pre>", "```c\na\n```" },
    { "has no language that would end its fence", "<pre data-lang='c`'>a</pre>", "```\na\n```" },
    { "is one line where a table lines up a signature",
      "<table><tr><td>int sail<td>(<td>int<td><em>to</em>, <tr><td><td><td>int<td>at<td>)</table>",
      "int sail ( int *to*, int at )" },
    { "is a table where that lists characters",
      "<table><tr><td>40<td>(<td>opens<tr><td>41<td>)<td>closes</table>",
      "| | | |\n| --- | --- | --- |\n| 40 | ( | opens |\n| 41 | ) | closes |" },
  }
end)
