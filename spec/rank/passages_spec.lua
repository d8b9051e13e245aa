local rank = require "native.rank"

local function filler(count)
  local paragraphs = {}
  for i = 1, count do
    paragraphs[i] = ("Café %d opens early. Its bread sells out soon."):format(i)
  end
  return table.concat(paragraphs, "\n\n")
end

-- `part` in the middle of a long page, with another section after it.
local function page_with(part)
  return filler(80) .. "\n\n" .. part .. "\n\n# End\n\n" .. filler(80)
end

local function from(page, offset) return page:sub((utf8.offset(page, offset + 1))) end

describe("passages match another form of a word in", function()
  for language, case in pairs {
    Russian = { "цена билета", "Цены на билеты выросли.", "Паром уходит на рассвете." },
    Arabic = { "حزمة", "تحذف الحزم القديمة.", "تغادر العبارة الميناء عند الفجر." },
    Turkish = { "ISLAK iskele", "İskelenin ıslaklığı sürüyor.", "Vapur şafakta kalkar." },
    Thai = { "ตั๋วราคาเท่าไร", "ราคาตั๋วคือสิบบาท", "เรือออกจากท่าตอนเช้า" },
  } do
    it(language, function()
      local others = (case[3] .. "\n\n"):rep(40)
      assert.equal(case[2], (rank.passages(others .. case[2] .. "\n\n" .. others, case[1], 34)))
    end)
  end
end)

describe("passages", function()
  it("are whole sentences, with their heading and an offset in characters", function()
    local page =
      page_with("## The *kiln*\n\n" .. filler(30) .. " Glaze melts at 1,200 degrees. Wait.")
    local markdown, list = rank.passages(page, "when do glazes melt", 60)
    assert.equal("## The *kiln*\n\nGlaze melts at 1,200 degrees. Wait.", markdown)
    assert.equal(1, #list)
    assert.equal("The kiln", list[1].heading)
    assert.equal("Glaze melts at 1,200 degrees. Wait.", list[1].text)
    assert.equal(markdown, list[1].excerpt)
    assert.equal(1, from(page, list[1].offset):find(list[1].text, 1, true))
  end)

  it("come in page order, with a mark where text is left out", function()
    local page = page_with("A kiln is hot.\n\n" .. filler(9) .. "\n\nGlaze melts in a kiln.")
    assert.equal("A kiln is hot.\n\n[…]\n\nGlaze melts in a kiln.",
      (rank.passages(page, "kiln glaze hot", 45)))
  end)

  it("can be cut again", function()
    local first = "A kiln.\n\n[…]\n\n# Glaze\n\nKiln glaze.\n\n[…]\n\n" .. filler(1)
    assert.equal("A kiln.\n\n[…]\n\n# Glaze\n\nKiln glaze.", (rank.passages(first, "kiln", 45)))
  end)

  it("are the whole of a page that fits", function()
    local page = "Intro.\n\n# One\n\nKiln.\n\n---\n\n# Two\n\nBread.\n"
    local markdown, list = rank.passages(page, "kiln", 100)
    assert.equal(page, markdown)
    assert.same({ "", "One", "Two" }, { list[1].heading, list[2].heading, list[3].heading })
  end)

  it("are the page's opening when nothing matches", function()
    for _, query in ipairs { "zzyzx", "?", "" } do
      local markdown, list = rank.passages(filler(80), query, 100)
      assert.equal(filler(2), markdown)
      assert.is_true(list.is_opening)
    end
  end)

  it("keep a term with its definition, and prefer the exact name", function()
    local entry = "os.cpu_count()\n\nReturn the number of processors."
    local page = page_with("Copy count bytes. The CPU may count the os calls.\n\n" .. entry)
    assert.equal(entry, (rank.passages(page, "os.cpu_count", 70)))
  end)

  it("show a term with the start of a longer definition, and never alone", function()
    local first = "`FULL`\n\nIt locks the kiln."
    local page = page_with(first .. " It is slow. It is sure.\n\n`FAST`\n\n"
      .. "It skips some of the checks. It is quick. It is risky.")
    assert.equal(first, (rank.passages(page, "locks kiln", 36)))
    assert.equal(first .. " It is slow. It is sure.", (rank.passages(page, "locks kiln", 60)))
  end)

  it("keep a signature, a sentence with a colon and what that introduces together", function()
    local entry = "fire(kiln)\n\nHeats it, as in:\n\n- `a`"
    assert.equal(entry, (rank.passages(page_with(entry .. "\n- `b`"), "heats", 50):sub(1, #entry)))
  end)

  it("prefer a term's definition to a sentence that repeats the term", function()
    local entry = "fire(pot, heat, hours)\n\nBakes it."
    local page = page_with("Call fire, then fire again.\n\n" .. filler(9) .. "\n\n" .. entry)
    assert.equal(entry, (rank.passages(page, "fire", 45)))
  end)

  it("show a table's header only with a row", function()
    local rows = "| Clay | Kiln |\n| --- | --- |\n| Porcelain | Gas |"
    assert.equal(rows, (rank.passages(page_with(rows), "kiln", 200):sub(1, #rows)))
    local long = "| Clay | Kiln |\n| --- | --- |\n| " .. ("Porcelain "):rep(3) .. "| Gas |"
    local page = page_with("A kiln, a kiln, a hot kiln.\n\n" .. filler(9) .. "\n\n" .. long)
    assert.equal(nil, (rank.passages(page, "kiln", 90):find "%-%-%- |$"))
  end)

  it("show a repeated notice once", function()
    local page = page_with(("Kilns were added.\n\n" .. filler(9) .. "\n\n"):rep(5))
    assert.equal(1, select(2, rank.passages(page, "kilns", 300):gsub("Kilns", "")))
  end)

  it("do not take a small word and the word after it for a phrase", function()
    local page = page_with("Buy a kiln.\n\n" .. filler(9) .. "\n\nKiln gas leaks.")
    assert.equal("Kiln gas leaks.", (rank.passages(page, "a kiln or gas", 16)))
  end)

  it("bring the text that follows a matching heading with none of its own", function()
    local part = "# Vacuum\n\n## Use\n\nIt rebuilds the file."
    local markdown, list = rank.passages(page_with(part), "vacuum", 80)
    assert.equal(part, markdown)
    assert.same({ 1, part, "Use" }, { #list, list[1].excerpt, list[1].heading })
    assert.equal(part, select(2, rank.passages(part, "vacuum", 80))[1].excerpt)
  end)

  it("find one headline in a list of them", function()
    local page = page_with("## Vacuum sales rise\n\n" .. ("## Other news\n\n"):rep(5))
    assert.matches("## Vacuum sales rise", (rank.passages(page, "vacuum", 40)))
  end)

  it("find the text under a heading that matches", function()
    local section = "## Refunds\n\nSend it back within a month."
    assert.equal(section, (rank.passages(page_with(section), "refund", 60)))
  end)

  it("do not match a link's target, or end inside a link", function()
    local sentence = "See [Glaze. A guide](https://a.example/) for more."
    local page = page_with("[Shop](https://glaze.example/glaze-guide).\n\n" .. sentence)
    assert.equal(sentence, (rank.passages(page, "glaze guide", 55)))
  end)

  it("keep a code block whole where it fits", function()
    local code = "```lua\nlocal a = 1. B = 2\n\nfire(kiln)\nreturn a\n```"
    assert.equal(code, (rank.passages(page_with(code), "kiln", 60)))
  end)

  it("put lines of a longer code block between its fences", function()
    local lines = ("step()\n"):rep(200)
    local page = page_with("```lua\n" .. lines .. "fire(kiln)\n" .. lines .. "```")
    local markdown = rank.passages(page, "kiln", 100)
    assert.matches("^```lua\n[step()\n]*fire%(kiln%)\n[step()\n]*```$", markdown)
  end)

  it("put a table's row under its header", function()
    local header, row = "| Clay | Heat |\n| --- | --- |\n", "| Porcelain. Fine | 1,300 |"
    local rows = ("| Earthenware | 1,000 |\n"):rep(50)
    local page = page_with(header .. rows .. row .. "\n" .. rows)
    local markdown, list = rank.passages(page, "porcelain", 60)
    assert.equal(header .. row, markdown)
    assert.equal(markdown, list[1].text)
    assert.equal(1, from(page, list[1].offset):find(row, 1, true))
  end)

  for query, sentence in pairs {
    ["我可以退款吗"] = "三十天内可以退款。",
    ["ตลาด"] = "ฉันไปตลาดทุกวัน",
    ["символическая ссылка"] = "Символические ссылки удобны.",
    ["strasse lodz"] = "Die Hauptstraße in Łódź.",
    ["مكتبة"] = "ذهبت إلى المَكتبة.",
  } do
    it("answer " .. query, function()
      assert.equal(sentence, (rank.passages(page_with(sentence), query, utf8.len(sentence) + 5)))
    end)
  end

  for query, sentence in pairs {
    wifi = "Turn on Wi-Fi first.",
    email = "Send an e-mail first.",
    ["wi-fi"] = "Turn on wifi first.",
    url = "Call toUrlString first.",
    api = "Call HTTPApiClient first.",
    cafes = "Visit CAFÉS first.",
    x = "Solve it now for x",
    go = "Write all of it in Go",
  } do
    it(("find %q in %q"):format(query, sentence), function()
      local others = ("Nothing here.\n\n"):rep(40)
      assert.equal(sentence, (rank.passages(others .. sentence .. "\n\n" .. others, query, 26)))
    end)
  end

  it("take words for a phrase only where nothing stands between them", function()
    local page = page_with("Red or dry wine.\n\n" .. filler(9) .. "\n\nDry or red wine.")
    assert.equal("Dry or red wine.", (rank.passages(page, "red wine", 20)))
  end)

  for name, part in pairs {
    ["emphasis"] = "A **hot. Kiln** fires _it. Twice_ a day.",
    ["inline code"] = "Type ``kiln. `Go`. Now`` to start.",
    ["a link with brackets and a title"] = '[Kiln. Guide](a_(b) "One. Two") helps.',
    ["indented code"] = "    kiln. Go\n\n    # Stop",
    ["a fence inside a longer one"] = "````\n```\nkiln\n\n# Stop\n```\n````",
    ["code in a quotation"] = "> ~~~\n> kiln. Go\n>\n> Stop\n> ~~~",
    ["code in a list"] = "1. ```\n   kiln. Go\n\n   - Stop\n   ```",
  } do
    it("keep together " .. name, function()
      assert.equal(part, (rank.passages(page_with(part), "kiln", #part)))
    end)
  end

  it("know an underlined heading, and give its words without markup", function()
    local page = page_with("[`Kiln`](a) &amp;&#27; pot\n===\n\nIt is hot.")
    local _, list = rank.passages(page, "hot", 40)
    assert.same({ "Kiln & pot", "It is hot." }, { list[1].heading, list[1].text })
  end)

  it("are one item of a list", function()
    for _, marker in ipairs { "- ", "1. ", "> * " } do
      local others = (marker .. "other things\n"):rep(9)
      local page = page_with(others .. marker .. "kiln\n" .. others)
      assert.equal(marker .. "kiln", (rank.passages(page, "kiln", 9)))
    end
  end)

  it("leave out link definitions, and images with no description", function()
    local page = "[kiln]: https://kiln.example 'Kiln'\n\n![](kiln.png)\n\n" .. filler(80)
    assert.equal(filler(1), (rank.passages(page, "kiln", 50)))
  end)

  it("find text that only starts like a link definition", function()
    for _, line in ipairs {
      "[^1]: Kilns.",
      '[1]: See "The Kiln", page 3.',
      "[1]: Smith (2020) fired a kiln.",
      "    [kiln]: hot",
    } do
      assert.equal(line, (rank.passages(page_with(line), "kiln", #line)))
    end
  end)

  it("know where code ends in a list that is indented with tabs", function()
    local page = page_with("- a\n\t- b\n\t\t```\n\t\tcode\n\t\t```\n\n# Firing\n\nThe kiln is hot.")
    local _, list = rank.passages(page, "kiln", 30)
    assert.same({ "Firing", "The kiln is hot." }, { list[1].heading, list[1].text })
  end)

  it("cut text that has no sentences between words", function()
    local words = ("word "):rep(3000)
    local markdown = rank.passages(words .. "kiln " .. words, "kiln", 50)
    assert.matches("^[word ]*kiln[word ]*$", markdown)
    assert.equal("", (markdown:gsub("word", ""):gsub("kiln", ""):gsub(" ", "")))
  end)

  it("never pass their limit, nor come out empty", function()
    local page = "# A heading\n\nRun:\n\n```\none\ntwo\n```\n\n"
      .. "| a | b |\n| --- | --- |\n| c | d |\n\n"
    page = (page .. "        indented\n\n> - 退款。Two [b](c). \n\n"):rep(4)
    for max_chars = 1, utf8.len(page) + 1 do
      local length = utf8.len((rank.passages(page, "two c 退款", max_chars)))
      assert.is_true(length > 0 and length <= max_chars, max_chars)
    end
  end)

  -- Each would take minutes if a search for what closes a mark started again at every mark.
  for name, start in pairs {
    ["a deep list"] = ("- "):rep(300000) .. "x" .. ("\n"):rep(600000),
    ["a wide table"] = ("x|"):rep(60000) .. "\n" .. ("---|"):rep(60000) .. ("\nx"):rep(60000),
    ["a long fence"] = ("`"):rep(400000) .. ("\n```"):rep(200000) .. "\n" .. ("`"):rep(400000),
    ["links that never end"] = ("[x]("):rep(300000),
    ["titles that never end"] = ('[x](a "('):rep(300000),
    ["emphasis that never ends"] = ("*x [_y "):rep(300000),
    ["a heading of open brackets"] = "# " .. ("[x]("):rep(300000),
  } do
    it("find what follows " .. name, function()
      local markdown = rank.passages(start .. "\n\nThe kiln is hot.", "kiln", 20)
      assert.matches("The kiln is hot.", markdown, 1, true)
    end)
  end
end)
