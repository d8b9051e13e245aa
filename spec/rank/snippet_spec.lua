local rank = require "native.rank"

describe("sentences", function()
  for _, expected in ipairs {
    { "One ends.", "Does two?", "Yes!" },
    { 'He said "Go."', "(It was late.)", "**Stop.**", "Then" },
    { "Dr. J. Smith et al. (2020) saw 3.5 of them, e.g. Fig. 2 in os.path.", "Next" },
    { "А. С. Пушкин жил на наб. реки.", "Потом" },
    { "Giá 5 tr. ở Huế.", "ეს არის.", "კარგი" },
    { "Am 3. Oktober 1990.", "Danach" },
    { "It is so.[1][2]", "And so.[\\[3\\]](https://a.example/b.c#d)", "Last" },
    { "他说：“好。”", "真的吗？", "是" },
    { "यह है।", "هل هو؟", "Конец.", "Да" },
  } do
    it("end after " .. expected[1], function()
      assert.same(expected, rank.sentences(table.concat(expected, " ")))
    end)
  end
end)

describe("a snippet", function()
  it("is whole sentences around the most terms", function()
    local text = "A kiln is hot. Clay dries slowly in the shed. Glaze melts in the kiln. It cools. "
      .. "Then it is sold at the market."
    assert.equal("Glaze melts in the kiln. It cools.", rank.snippet(text, 50, "kiln", "glaze"))
  end)

  it("stays within one line, and prefers prose to a heading", function()
    local prose = "The kiln takes a whole day to cool."
    assert.equal(prose, rank.snippet("Kiln\n" .. prose .. "\nMore", 300, "kiln"))
  end)

  it("prefers prose to a longer line of code", function()
    local code = "provider=brave kind=rate-limit status=429 retry_after=1 latency_ms=84.2"
    local prose = "A rate limit lasts 5 s."
    assert.equal(prose, rank.snippet(code .. "\n" .. prose, 300, "rate", "limit"))
  end)

  it("cuts a long sentence between words, and says so", function()
    local text = ("before "):rep(30) .. "kiln" .. (" after"):rep(30)
    assert.equal("…before before kiln after after after…", rank.snippet(text, 40, "kiln"))
  end)

  it("cuts text without spaces between characters", function()
    local text = ("前"):rep(50) .. "退款" .. ("后"):rep(50)
    assert.equal("…前前前前前退款后后后…", rank.snippet(text, 31, "退款"))
  end)

  it("is the opening when nothing matches", function()
    assert.equal("One two.", rank.snippet("\nOne two. Three four five.\nSix", 15, "kiln"))
    assert.equal("", rank.snippet("\n", 15, "kiln"))
  end)
end)
