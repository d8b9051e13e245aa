local each = require "spec.html.conversions"

local HALF = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"

describe("MathML keeps its value as TeX:", function()
  each {
    { "a fraction", HALF, [[$\frac{1}{2}$]] },
    { "roots", "<math><msqrt><mn>2</mn></msqrt><mroot><mi>x</mi><mn>3</mn></mroot></math>",
      [[$\sqrt{2}\sqrt[3]{x}$]] },
    { "a power", "<math><msup><mn>10</mn><mrow><mo>−</mo><mn>4</mn></mrow></msup></math>",
      "$10^{-4}$" },
    { "the power of a sum",
      "<math><msup><mfenced><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow></mfenced><mn>2</mn></msup>",
      "${(a+b)}^{2}$" },
    { "limits and named functions, on display",
      "<math display=block><munderover><mo>∑</mo><mi>k</mi><mi>n</mi></munderover><mi>sin</mi>",
      [[$$∑_{k}^{n}\mathrm{sin}$$]] },
    { "a matrix",
      "<math><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr>",
      [[$\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}$]] },
    { "an isotope",
      "<math><mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts></math>",
      "${}^{14}{C}$" },
    { "with a prefix", "<m:math><m:mfrac><m:mn>1</m:mn><m:mn>2</m:mn></m:mfrac></m:math>",
      [[$\frac{1}{2}$]] },
  }
end)

describe("a drawn formula is written once, as TeX:", function()
  each {
    { "KaTeX",
      "<span class=katex><span class=katex-mathml><math><semantics><mi>x</mi><annotation "
        .. "encoding=application/x-tex>x_1</annotation></semantics></math></span>"
        .. "<span class=katex-html aria-hidden=true>x1</span></span>",
      "$x_1$" },
    { "MathJax 2",
      "<span class=MathJax_Preview>x1</span><span class=MathJax>x1</span>"
        .. "<script type='math/tex; mode=display'>x_1 % one\n+ 2</script>",
      "$$x_1 + 2$$" },
    { "MathJax 2 in code, without controls",
      "<pre>a <script type=math/tex>x\27[2J</script></pre>", "```\na x[2J\n```" },
    { "MathJax 3",
      "<mjx-container class='MathJax CtxtMenu_Attached_0'><mjx-math aria-hidden=true>12</mjx-math>"
        .. "<mjx-assistive-mml>" .. HALF .. "</mjx-assistive-mml></mjx-container>",
      [[$\frac{1}{2}$]] },
    { "MediaWiki",
      "<span><span style='display: none'>" .. HALF .. "</span>"
        .. "<img class=mwe-math-fallback-image-inline src=/a alt=1/2></span>",
      [[$\frac{1}{2}$]] },
    { "a picture", [[<img class=latex src=/a alt='\pi^2'>]], [[$\pi^2$]] },
  }
end)

describe("TeX in the text", function()
  each {
    { "is unchanged between $$", [[So $$ s_{n} = \sum_{k=1}^{n} w_k $$ holds.]] },
    { "is unchanged between other delimiters", [=[$a_{1}$, \(b^*\) and \[c_{[2]}\]]=] },
    { "is unchanged in an environment", [[\begin{align} a_{1} \\ b \end{align}]] },
    { "is not made of prices", "$5 *or* $10", [[$5 \*or\* $10]] },
    { "cannot bring in a tag or a link",
      "$$&lt;img src=a> [b](javascript:c)$$", "$$< img src=a> [b] (javascript:c)$$" },
  }
end)
