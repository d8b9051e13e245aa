local each = require "spec.html.conversions"

describe("what layout or an icon says is spelt out:", function()
  each {
    { "a script that text follows", "log<sub>2</sub>8, 2<sup>n</sup>m, H<sub>2</sub>O",
      [[log\_(2)8, 2^(n)m, H2O]] },
    { "a mixed fraction", "1<sup>1</sup>/<sub>2</sub> cups", "1 1/2 cups" },
    { "a footnote after a number", "in 1990<sup><a href=#n>1</a></sup>", [=[in 1990\[1\]]=] },
    { "a reading above a word", "<ruby>港<rt>みなと</rt></ruby><ruby>町<rp>[<rt>まち<rp>]</ruby>",
      "港(みなと)町(まち)" },
    { "a price that a style crosses out",
      "<i style='text-decoration: line-through'>9</i> 7 <b class=line-through>8</b>",
      "~~9~~ 7 ~~8~~" },
    { "a price that is drawn in pieces",
      "<span class=sr-only>1.99</span><span aria-hidden=true>1<sup>99</sup></span>", "1.99" },
    { "labels beside their values",
      "<div><span class=a>Deck</span><span class=b>12</span><span>5 seats</span></div>",
      "Deck 12 5 seats" },
    { "but no word or number that is cut in pieces",
      "<div><span>F</span><span>erry</span> <span>1</span><span>2</span></div>", "Ferry 12" },
    { "a button in a sentence", "<p>Press <button>Save</button> first.", "Press Save first." },
    { "a list of tasks",
      "<ul><li><input type=checkbox disabled checked> a<li><input type=checkbox disabled> b</ul>",
      "- ☑ a\n- ☐ b" },
    { "an AMP page's picture", "<amp-img alt=a src=https://port.example/a></amp-img>",
      "![a](https://port.example/a)" },
    { "a countdown", "<ol reversed><li>a<li>b</ol>", "2. a\n1. b" },
    { "ticks in a table",
      "<table><tr><th>a<th>b<tr><td><svg aria-label=Yes></svg><td><b class=sr-only>No</b></table>",
      "| a | b |\n| --- | --- |\n| Yes | No |" },
  }
end)

describe("code keeps its lines:", function()
  each {
    { "where each is a <span>", "<pre><span class=line>a</span><span class=line>b</span></pre>",
      "```\na\nb\n```" },
    { "where each is a <div>",
      "<div class=fragment><div class=line>a</div>\n<div class=line>  *b</div></div>",
      "```\na\n  *b\n```" },
    { "where a style keeps them",
      "<div style='white-space: pre'>a\n  b</div>", "```\na\n  b\n```" },
    { "without numbers that cannot be selected",
      "<pre><i style='user-select:none'> 1</i>a <i style='user-select:none'>b</i></pre>",
      "```\na b\n```" },
    { "in a field to copy from", "<textarea readonly>a\nb</textarea>", "```\na\nb\n```" },
    { "in a table", "<table><tr><th>a<th>b<tr><td>c<td><pre>d # e\n\nf|g</pre></table>",
      "| a | b |\n| --- | --- |\n| c | `d # e`<br>`f\\|g` |" },
    { "with its indents, in a table",
      "<table><tr><th>a<th>b<tr><td>c<td><pre>  if d:\n    e\n\tf `g`\n </pre></table>",
      "| a | b |\n| --- | --- |\n| c | `  if d:`<br>`    e`<br>`` \tf `g` `` |" },
    { "when it has no Latin letters, and is to be numbered",
      "<p>a<pre class=line-numbers><code>1 2</code></pre><div class=gutter>порт</div>",
      "a\n\n```\n1 2\n```\n\nпорт" },
  }
end)

describe("a formula keeps its value:", function()
  local function span(class, inner) return ("<span class='%s'>%s</span>"):format(class, inner) end
  local function drawn(inner) return "<span class=katex-html aria-hidden=true>" .. inner end
  -- Each row is its distance from the top, then its content. At 3 it is on the baseline.
  local function stack(class, ...)
    local rows = ""
    for i = 1, select("#", ...), 2 do
      rows = rows .. ("<span style='top:-%sem'><span class=pstrut style='height:3em'></span>%s")
        :format(select(i, ...)) .. "</span>"
    end
    return span(class, span("vlist-t", span("vlist-r", span("vlist", rows))))
  end

  each {
    { "KaTeX's scripts",
      drawn("x" .. stack("msupsub", 2.75, "i") .. "y" .. stack("msupsub", 3.1, 2)),
      "$x_{i}y^{2}$" },
    { "KaTeX's fractions", drawn(stack("mfrac", 2.3, 2, 3.2, "", 3.6, 1)), [[$\frac{1}{2}$]] },
    { "KaTeX's roots", drawn(stack("mord sqrt", 3, 2, 2.8, "<svg></svg>")), [[$\sqrt{2}$]] },
    { "KaTeX's limits",
      drawn(stack("mop op-limits", 1.8, span("sizing", "k"), 3.05, "∑", 4.3, span("sizing", "n"))),
      "$∑_{k}^{n}$" },
    { "KaTeX's matrices",
      drawn(span("mtable", stack("col", 3.6, 1, 2.4, 3) .. stack("col", 3.6, 2, 2.4, 4))),
      [[$\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}$]] },
    { "a set's letter", "<math><mi mathvariant=double-struck>R</mi></math>", [[$\mathbb{R}$]] },
    { "a picture in a formula's box", [[<div class=math><p><img src=a alt='\pi_1'></div>]],
      [[$\pi_1$]] },
    { "a picture with delimiters",
      [=[<img src=a alt='$ a_1 $'> <img class=formulaDsp src=b alt='\[ b \]'>]=], "$a_1$ $$b$$" },
  }
end)
