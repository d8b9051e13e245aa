local uv = require "luv"
local vault = require "spec.notes.vault"

describe("the words of a query", function()
  local MIXED = {
    ["退款政策.md"] = "购买后三十天内可以申请。",
    ["thai.md"] = "แม่ไปซื้อผักที่ตลาดทุกเช้า",
    ["thai2.md"] = "เด็กนักเรียนอ่านหนังสือในห้องสมุด",
    ["nightly.md"] = "We keep backups for a year.",
    ["editor.md"] = "# Multiple cursors\nHold Alt and click.",
    ["russian.md"] = "Символические ссылки указывают на другой файл.",
    ["arabic.md"] = "ذهب الطلاب إلى المَكْتَبَات في الصباح.",
    ["turkish.md"] = "Kütüphanedeki kitapları bu akşam okuyacağım.",
    ["german.md"] = "Die Häuser an der Straße sind alt und nicht bewohnt.",
    ["city.md"] = "A week in Łódź.",
    ["starters.md"] = "# Templates\nBlank pages to start from.",
    ["code.md"] = "Call `os.cpu_count()` and then `getUserName`.",
  }

  it("match as people expect, in a folder of many languages", function()
    local v <close> = vault.new(MIXED)
    for query, id in pairs {
      ["我可以退款吗"] = "退款政策", ["ตลาด"] = "thai", backup = "nightly",
      ["multi-cursor editing"] = "editor", ["символическая ссылка"] = "russian",
      ["مكتبة"] = "arabic", kitap = "turkish", ["KİTAPLAR"] = "turkish", Haus = "german",
      strasse = "german", lodz = "city", cpu_count = "code", cpuCount = "code", user = "code",
      getusername = "code",
    } do
      local response = v:search(query)
      assert.same({ query, id }, { query, (response.results[1] or {}).id, response.suggestions })
    end
  end)

  it("favour notes whose words start alike, but find no note by that alone", function()
    local v <close> = vault.new {
      ["a.md"] = "Calc: see the menu for this and for other kuvatekstien settings.",
      ["b.md"] = "Calc: see the menu for this and for other varmuuskopion settings.",
      ["c.md"] = "Calc: see the menu for this and for other Seitennummer settings.",
      ["d.md"] = "A confidential Seitenansicht.",
    }
    for query, first in pairs { ["calc varmuuskopioiden"] = "b", ["calc Seite"] = "c" } do
      local results = v:search(query).results
      assert.same({ query, first, 3 }, { query, results[1].id, #results })
    end
    assert.same({}, v:search("configuration").results)
  end)

  it("are corrected when they match nothing, and the correction is named", function()
    local v <close> = vault.new(MIXED)
    for query, expected in pairs {
      tempaltes = { "starters", "templates" },
      ["Blank etmplates?"] = { "starters", "Blank templates?" },
      tamplates = { "starters", "templates" },
      strase = { "german", "straße" }, ["симвалические"] = { "russian", "символические" },
    } do
      local response = v:search(query)
      assert.same(expected, { response.results[1].id, response.suggestions[1] })
    end
    for _, query in ipairs { '"tempaltes"', "walrus", "yer", "templates2" } do
      assert.same({ results = {}, warnings = {} }, v:search(query))
    end
  end)

  it("are corrected for any one slip at their second letter", function()
    local v <close> = vault.new { ["a.md"] = "walrus wombat weasel", ["b.md"] = "привет" }
    for query, expected in pairs {
      wlrus = "walrus", wqlrus = "walrus", wqalrus = "walrus", wlarus = "walrus",
      wmbat = "wombat", ["пивет"] = "привет",
    } do
      assert.same({ query, { expected } }, { query, v:search(query).suggestions })
    end
  end)

  it("are left alone where they are likelier words of their own", function()
    local v <close> = vault.new { ["a.md"] = "card too contract generation python" }
    for _, query in ipairs { "cart", "took", "contrive", "genera" } do
      assert.same({ query }, { query, v:search(query).suggestions })
    end
    assert.same({ "card" }, v:search("crad").suggestions)
    assert.same({ "python" }, v:search("pyton").suggestions)
  end)

  it("do not rank by small words, unless there are no others", function()
    local v <close> = vault.new {
      ["a.md"] = "Lily bulbs go in during autumn", ["b.md"] = "# How do I wash the car\nWith soap.",
      ["c.md"] = "Old batteries die.", ["d.md"] = "Die Katze ist nicht in der Küche.",
    }
    assert.same({ "a" }, v:ranked "how do I plant the lily")
    assert.same({ "b" }, v:ranked "how do I")
    assert.same({ "d" }, v:ranked "Wo ist die Katze?")
    assert.same({ "c" }, v:ranked "batteries die")
  end)

  it("put a quoted phrase first", function()
    local v <close> = vault.new {
      ["apart.md"] = "# Tone and pacing\n" .. ("The tone is dry. Slow is its pacing. "):rep(9),
      ["phrase.md"] = ("Much else matters more. "):rep(30) .. "Check the tone, pacing and length.",
    }
    assert.same({ "apart", "phrase" }, v:ranked "tone, pacing")
    assert.same({ "phrase", "apart" }, v:ranked '"tone, pacing"')
    assert.same({ "phrase", "apart" }, v:ranked "“tone, pacing”")
  end)

  it("count for more where they stand together", function()
    local v <close> = vault.new {
      ["a.md"] = "token one two three four five six bucket",
      ["b.md"] = "one two three four five six token bucket",
    }
    assert.same({ "b", "a" }, v:ranked "token bucket")
  end)

  it("give the same results whatever was searched before, and whatever the files' times", function()
    local contents = vault.many(60)
    local v <close> = vault.new(contents)
    local function search_all(now)
      local found = {}
      for i = 1, 30 do found[i] = v:search(("common w%d only%d"):format(i, i), { now = now }) end
      return found
    end
    local first = search_all(1.6e9)
    math.randomseed(3)
    for path in pairs(contents) do uv.fs_utime(v:file(path), 0, math.random(1.7e9)) end
    assert(v.notes:index())
    assert.same(first, search_all(1.9e9))
  end)
end)
