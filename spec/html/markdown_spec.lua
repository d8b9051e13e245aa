local read = require("native.html").read

local function each(cases)
  for _, case in ipairs(cases) do
    it(case[1], function() assert.equal(case[3], (assert(read(case[2])))) end)
  end
end

describe("the reader writes", function()
  each {
    { "headings and paragraphs",
      "<h2>A <b>b</b></h2><p>c\n  d<h3>e<br>f</h3>", "## A b\n\nc d\n\n### e f" },
    { "no permalink signs", "<h2>A<a href='#a'>¶</a></h2>", "## A" },
    { "no permalink sign of Doxygen's", "<h2><a href='#a'>&#9670;&nbsp;</a>A</h2>", "## A" },
    { "line breaks", "a<br>b<br><br>c<br>", "a  \nb\n\nc" },
    { "emphasis with its spaces outside",
      "a<b> b </b><i>c</i> <s>d</s><b> </b>", "a **b** *c* ~~d~~" },
    { "no emphasis that would show as asterisks", "a<b>(b)</b>c", "a(b)c" },
    { "emphasis in each block that it spans", "<b><p>a<p>b</b>", "**a**\n\n**b**" },
    { "nested lists",
      "<ul><li>a<ol><li>b<li><p>c<p>d</ol><li><li>e</ul>f",
      "- a\n  1. b\n  2. c\n\n     d\n- e\n\nf" },
    { "a list's own numbers", "<ol start=9><li>a<li>b<li value=20>c</ol>", "9. a\n10. b\n20. c" },
    { "quotations", "<blockquote><p>a<ul><li>b</ul></blockquote>c", "> a\n>\n> - b\n\nc" },
    { "code as it is", "<code>a*b &lt;c></code> <kbd>`</kbd>", "`a*b <c>` `` ` ``" },
    { "code blocks with their language",
      "<pre><code class='language-c++'>if (a)\n\n  <b>b</b>;\n</code></pre>",
      "```c++\nif (a)\n\n  b;\n```" },
    { "a fence that its code cannot close", "<pre>```\na</pre>", "````\n```\na\n````" },
    { "code blocks in lists", "<ul><li>a<pre>b\nc</pre></ul>", "- a\n\n  ```\n  b\n  c\n  ```" },
    { "highlighted lines without their numbers",
      "<pre><div><span class=lineno>1</span>a</div><div><i class=comment>b</i></div></pre>",
      "```\na\nb\n```" },
    { "Javadoc's source without its line numbers",
      "<pre><span class=source-line-no>001</span>int a;</pre>", "```\nint a;\n```" },
    { "Hugo's code without its line numbers",
      "<pre><span class=line><span class=ln>1</span><span class=cl>make all</span></span></pre>"
        .. "<table class=lntable><tr><td><pre><span class=lnt>1\n</span><span class=lnt>2\n</span>"
        .. "</pre><td><pre>a\nb</pre></table>",
      "```\nmake all\n```\n\n```\na\nb\n```" },
    { "a table of numbered lines as code",
      "<table> <tr><td class=blob-num>1<td>if a:</tr> <tr><td class=blob-num>2<td>  b</table>",
      "```\nif a:\n  b\n```" },
    { "the numbers and words in code that only look like line numbers",
      "<pre>a = <span class=number>1</span> + <span class=ln>ln</span>(2)</pre>",
      "```\na = 1 + ln(2)\n```" },
    { "tables",
      "<table><caption>T<tr><th>a<th>b<tr><td>c|d<td><p>e<p><code>f|g</code></table>",
      "T\n\n| a | b |\n| --- | --- |\n| c\\|d | e `f\\|g` |" },
    { "cells under their columns when others span",
      "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
      "| | | |\n| --- | --- | --- |\n| a | b | |\n| | c | d |" },
    { "a layout table as its contents",
      "<table><tr><td>a<td><h2>b</h2><tr><td>c<td>d</table>", "a\n\n## b\n\nc d" },
    { "absolute links",
      "<a href='../a b?x=1&amp;copy=2'>a</a> <a href=//b.example/(c>b</a>",
      "[a](https://site.example/a%20b?x=1&copy=2) [b](https://b.example/\\(c)" },
    { "links against <base>",
      "<base href='https://b.example/x/'><a href=y>a</a>", "[a](https://b.example/x/y)" },
    { "mail links", "<a href='mailto:a@b.example'>a</a>", "[a](mailto:a@b.example)" },
    { "a link inside code",
      "<code><a href=/a>b</a>()</code>", "[`b`](https://site.example/a)`()`" },
    { "only the text of links to scripts, data, files and the page itself",
      "<a href='javascript:x()'>a</a> <a href='data:,x'>b</a> <a href='file:///c'>c</a> "
        .. "<a href=#d>d</a> <a href=page.html#e>e</a>", "a b c d e" },
    { "described pictures",
      "<img src=/a alt='b]'><img src=/c> <img src='data:,' data-src=/d alt=e>"
        .. "<img src=data:, alt=f>",
      "![b\\]](https://site.example/a) ![e](https://site.example/d)" },
    { "pictures that load late",
      "<img alt=a src=/dot.gif data-lazy-src=/a> <img alt=b srcset='/b 1x, /b2 2x'> "
        .. "<img alt=c src=/dot.gif><noscript><img src=/c></noscript>",
      "![a](https://site.example/a) ![b](https://site.example/b) ![c](https://site.example/c)" },
    { "a caption with its picture",
      '<figure><img src=/a alt=b><figcaption>The "c"</figcaption></figure>'
        .. "<img src=/d><p class=wp-caption-text>e</p>",
      '![b](https://site.example/a "The &quot;c&quot;")\n\n![e](https://site.example/d)' },
    { "a picture that only <noscript> holds",
      "<div class=lazy></div><noscript><img src=/a alt=b></noscript>",
      "![b](https://site.example/a)" },
    { "a credit with its caption",
      "<figure><img src=/a><span>Ann Lee</span><figcaption>Dawn</figcaption></figure>b",
      "![Ann Lee Dawn](https://site.example/a)\n\nb" },
    { "a caption that has no picture", "<figure><pre>a</pre><figcaption>b", "```\na\n```\n\nb" },
    { "powers apart from their base", "10<sup>6</sup> on the 4<sup>th</sup>", "10^6 on the 4th" },
    { "the whole of a power or an index",
      "2<sup>n+1</sup> 101<sub>2</sub> CO<sub>2</sub>", "2^(n+1) 101\\_2 CO2" },
    { "no control characters or bad bytes", "a\27[1m&#27;\0b\u{202E}\255", "a\\[1mb\u{FFFD}" },
  }
end)

describe("text that looks like Markdown stays text:", function()
  each {
    { "inline marks",
      "*a* _b_ `c` [d](e) ~f~ \\", "\\*a\\* \\_b\\_ \\`c\\` \\[d\\](e) \\~f\\~ \\\\" },
    { "tags and references", "&lt;b> &amp;amp;", "\\<b> \\&amp;" },
    { "block markers",
      "<p># a<p>- b<p>> c<p>1. d<p>2<span>)</span> e<p>f<br>===",
      "\\# a\n\n\\- b\n\n\\> c\n\n1\\. d\n\n2\\) e\n\nf  \n\\===" },
    { "a marker in emphasis that is left out", "<b>> a.</b>b", "\\> a.b" },
    { "a heading's last sign", "<h2>C# and #</h2>", "## C# and \\#" },
    { "a ! before a link", "a!<a href=/b>c</a>", "a\\![c](https://site.example/b)" },
    { "with no backslash where none is needed",
      "snake_case, 1.5 - 2 + a < b & c | #1.", "snake_case, 1.5 - 2 + a < b & c | #1." },
  }
end)
