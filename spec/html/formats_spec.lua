local read = require("native.html").read

describe("a page's charset", function()
  local cases = {
    { "comes from the header", "<p>\x93\xFA\x96\x7B", 'text/html; Charset="Shift_JIS"', "日本" },
    { "comes from <meta charset>", "<meta charset=windows-1251>\xE4\xE0", "text/html", "да" },
    { "comes from <meta http-equiv>",
      "<META content='text/html;charset=gb2312' HTTP-EQUIV=Content-Type>\xD6\xD0",
      "text/html", "中" },
    { "comes from an XML declaration",
      "<?xml version='1.0' encoding='ISO-8859-2'?><p>\xB3</p>", "application/xhtml+xml", "ł" },
    { "is the header's before a <meta>'s",
      "<meta charset=koi8-r>é", "text/html;charset=utf-8", "é" },
    { "is a byte order mark's before all", "\xEF\xBB\xBFé", "text/html;charset=latin1", "é" },
    { "can be UTF-16", "\xFF\xFE<\0p\0>\0a\0b\0\xE9\0", "text/html", "abé" },
    { "is never UTF-16 by a <meta>", "<meta charset=utf-16>é", "text/html", "é" },
    { "is windows-1252 when it says latin1", "\x93\xE9\x94", "text/html;charset=latin1", "“é”" },
    { "is not taken from a comment", "<!-- <meta charset=koi8-r> -->é", "text/html", "é" },
    { "is looked for further when a label is unknown",
      "<meta charset=latin1>\xE9", "text/html;charset=none", "é" },
    { "costs only the bad bytes in it",
      "a\xFFb\x93", "text/html;charset=sjis", "a\u{FFFD}b\u{FFFD}" },
    { "is windows-1252 with no label and no UTF-8", "caf\xE9 \x93a\x94", "text/html", "café “a”" },
    { "is UTF-8 with no label and a little damage", "é é \xFF", "text/html", "é é \u{FFFD}" },
    { "has Windows' additions to ISO-2022-JP",
      "a\27$B-!F|\27(I1\27(Bb", "text/html;charset=iso-2022-jp", "a①日ｱb" },
    { "has the euro sign in GBK", "\x80 \xD6\xD0", "text/html;charset=gbk", "€ 中" },
    { "keeps a last letter that could take an accent", "ba", "text/plain;charset=cp1258", "ba" },
  }
  for _, case in ipairs(cases) do
    it(case[1], function() assert.equal(case[4], (assert(read(case[2], case[3])))) end)
  end
end)

describe("the reader", function()
  it("passes text, data and code through, with clean line ends", function()
    for _, type in ipairs {
      "text/plain", "Text/Markdown", "application/json", "text/csv", "application/yaml",
      "application/x-yaml", "application/toml", "application/javascript",
    } do
      assert.equal("# <b>*a*\n  &amp;\n", (read("\xEF\xBB\xBF# <b>*a*\r\n  &amp;\27\n", type)))
    end
  end)

  it("tells HTML from text when no type is given", function()
    assert.equal("a", (read("\n<!doctype html><p>a", "")))
    assert.equal("a <p>", (read("a <p>", "")))
  end)

  it("lets any element close itself in XHTML", function()
    local page = "<title/><script src='x'/><p>a<br/>b</p>"
    assert.equal("a  \nb", (read(page, "application/xhtml+xml")))
  end)

  it("reads CDATA in XHTML as text", function()
    local page = "<pre><![CDATA[if (a > b) x = &y;]]></pre>"
    assert.equal("```\nif (a > b) x = &y;\n```", (read(page, "application/xhtml+xml")))
  end)

  it("refuses other types by name", function()
    for _, type in ipairs { "application/zip", "application/octet-stream", "image/png" } do
      local markdown, message, kind = read("Any bytes\n", type)
      assert.same({ nil, "other" }, { markdown, kind })
      assert.matches(type, message, 1, true)
    end
  end)

  it("refuses binary data that claims to be text", function()
    assert.matches("binary data", select(2, read("PK\3\4\20\0\0\0\8\0", "text/plain")))
  end)
end)
