local clock = require "spec.support.clock"
local eventually = require "spec.support.eventually"
local files = require "spec.support.files"
local pdf = require "spec.fetch.pdf"
local rig = require "spec.routing.rig"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local site = require "spec.fetch.site"
local uv = require "luv"

local LONG = { timeout_seconds = 60 }
local FULL = "The kiln is loaded in the morning, and it is fired until the"

describe("a PDF", function()
  local web, engine

  before_each(function()
    web, engine = server.start(), site.engine()
  end)

  after_each(function()
    engine:close()
    web:stop()
  end)

  local function fetch(body, options, fragment)
    web:route("/file", { body = body, headers = { ["Content-Type"] = "application/octet-stream" } })
    return engine:fetch(web.url .. "/file" .. (fragment or ""), rig.with(LONG, options))
  end

  local function text_of(lines)
    return (assert(fetch(pdf.write { lines })).markdown:gsub("^%[Page 1%]\n\n", ""))
  end

  it("has paragraphs, headings and page marks, and the facts that it states", function()
    local info = "/Info << /Title (Pots & <kilns>) /Author (Ada) /CreationDate (D:20240305) >>"
    local file = pdf.write({
      { FULL, "evening comes.", { "A new paragraph starts with an indent, here.", x = 62 } },
      { { "Cooling", size = 14 }, { FULL, y = 100 }, "end.", { "After a gap, *stars*.", y = 140 } },
    }, info)
    local page = assert(fetch(file))
    assert.equal(table.concat({
      "[Page 1]", FULL .. " evening comes.", "A new paragraph starts with an indent, here.",
      "[Page 2]", "## Cooling", FULL .. " end.", "After a gap, \\*stars\\*.",
    }, "\n\n"), page.markdown)
    assert.same({ "Pots & <kilns>", "Ada", "2024-03-05" },
      { page.title, page.author, page.published_at })
    assert.same({ "Cooling" }, rig.pluck(page.outline, "text"))
    assert.equal("[Page 2]", fetch(file, { max_chars = 8 }, "#page=2").markdown)
  end)

  it("takes its opening heading for a title that is only a file's name", function()
    local lines = { { "On glazes", size = 20 }, { FULL, y = 110 } }
    local page = assert(fetch(pdf.write({ lines }, "/Info << /Title (draft3.docx) >>")))
    assert.same({ "On glazes", "[Page 1]\n\n" .. FULL }, { page.title, page.markdown })
  end)

  it("in two columns is read one column after the other", function()
    assert.equal(FULL .. " glaze has melted and runs down the side of each pot in it.", text_of {
      FULL, "glaze has melted and runs down the side of each", { "pot in it.", x = 320, y = 72 },
    })
  end)

  it("joins a broken word, and keeps the hyphen of a compound", function()
    assert.equal(
      "A salt-glazed pot is fired at a very high temperature, and then a new salt-glazed one "
        .. "goes to the kiln, in the old Anglo-Saxon way.",
      text_of {
        "A salt-glazed pot is fired at a very high tem-",
        "perature, and then a new salt-",
        "glazed one goes to the kiln, in the old Anglo-",
        "Saxon way.",
      })
  end)

  it("keeps the indents of code, the cells of rows, list items and powers", function()
    assert.equal(
      "```\nif kiln.is_hot:\n    wait(10)\n```\n\nCone | 6  \nHeat | 1222\n\n"
        .. "- Load it.\n\n10^4 pots",
      text_of {
        { "if kiln.is_hot:", font = "code" }, { "wait(10)", font = "code", x = 74 },
        { "Cone", y = 120 }, { "6", x = 200, y = 120 }, "Heat", { "1222", x = 200, y = 132 },
        { "\x95 Load it.", y = 160 },
        { "10", y = 190 }, { "4", joins = true, size = 6, rise = 4 }, { " pots", joins = true },
      })
  end)

  it("joins the lines of a row's last cell", function()
    assert.equal("Cone | The heat at which it bends  \nKiln | An oven\n\nLoad it.", text_of {
      { "Cone", y = 100 }, { "The heat at", x = 200, y = 100 },
      { "which it bends", x = 200, y = 112 },
      { "Kiln", y = 124 }, { "An oven", x = 200, y = 124 },
      { "Load it.", y = 136 },
    })
  end)

  it("has Hebrew in reading order, and no ligatures", function()
    assert.equal("אבג 12 גב\n\nfi", text_of {
      { "bc", font = "hebrew" }, { " 12 ", joins = true }, { "cba", font = "hebrew", joins = true },
      { "d", font = "hebrew", y = 120 },
    })
  end)

  it("says that it is scanned, wholly or in part", function()
    local err = rig.failure(fetch(pdf.write { {}, {} }))
    assert.same({ "other", true }, { err.kind, err.message:find "scanned" ~= nil })
    assert.matches("may be scans", fetch(pdf.write { {}, { FULL } }).warnings[1])
  end)

  it("says that it is locked, or damaged", function()
    local hash = ("ab"):rep(32)
    local lock = "/ID [<01> <01>] "
      .. ("/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >>"):format(hash, hash)
    assert.matches("locked", rig.failure(fetch(pdf.write({ { FULL } }, lock))).message)
    assert.matches("damaged", rig.failure(fetch "%PDF-1.7\nnothing").message)
  end)

  it("is not what a page is that only speaks of one", function()
    web:route("/page", site.html "A file starts with %PDF-1.7.")
    assert.equal("A file starts with %PDF-1.7.", engine:fetch(web.url .. "/page").markdown)
  end)

  describe("under another pdftotext", function()
    local path, folder = os.getenv "PATH", nil

    before_each(function() folder = files.temp_dir() end)

    after_each(function()
      uv.os_setenv("PATH", path)
      folder:remove()
    end)

    local function install(script)
      folder:write("pdftotext", ("#!/bin/sh\ncd %s\n%s\n"):format(folder.path, script))
      assert(uv.fs_chmod(folder:file "pdftotext", tonumber("755", 8)))
      uv.os_setenv("PATH", folder.path .. ":" .. path)
    end

    local function start_hanging()
      install "echo $$ > id.new; mv id.new id; exec sleep 600"
      web:route("/file", { body = "%PDF-" })
      local task = assert(engine:start_fetch(web.url .. "/file", LONG))
      rig.step_until(engine, function() return files.exists(folder:file "id") end)
      return task, folder:read("id"):match "%d+"
    end

    -- A zombie still has its folder there.
    local function assert_gone(id)
      eventually(function() return not files.exists("/proc/" .. id) end)
    end

    it("names the package when there is none", function()
      web:route("/file", { body = "%PDF-" })
      uv.os_setenv("PATH", folder.path)
      assert.matches("poppler%-utils", rig.failure(engine:fetch(web.url .. "/file")).message)
    end)

    it("gives it no environment, descriptor or blocked signal, and limits its memory", function()
      install [[cat > /dev/null; env > env; cat /proc/self/limits /proc/self/status > facts
        exec ls -l /proc/self/fd > descriptors]]
      local _ <close> = assert(io.open(folder:file "held-by-the-host", "w"))
      rig.failure(fetch "%PDF-")
      assert.no.matches("HOME", folder:read "env")
      assert.no.matches("held%-by", folder:read "descriptors")
      assert.matches("address space +1073741824 ", folder:read "facts")
      assert.matches("SigBlk:%s+0+\n", folder:read "facts")
    end)

    it("tells of a crash, and stops endless output", function()
      install "kill -ABRT $$"
      assert.matches("crashed", rig.failure(fetch("%PDF-" .. ("x"):rep(2000000))).message)
      install "exec cat /dev/zero"
      assert.matches("more than 128 MiB", rig.failure(fetch "%PDF-").message)
    end)

    it("kills it at the deadline", function()
      local task, id = start_hanging()
      local time <close> = clock.stop()
      time:advance(LONG.timeout_seconds)
      assert.equal("timeout", rig.failure(rig.result(engine, task)).kind)
      assert_gone(id)
    end)

    it("kills it at a cancel", function()
      local task, id = start_hanging()
      task:cancel()
      assert_gone(id)
    end)

    it("kills it when the engine closes", function()
      local _, id = start_hanging()
      engine:close()
      assert_gone(id)
    end)

    it("holds up no other page", function()
      local other <close> = site.engine { allow_private = { "127.0.0.1", "localhost" } }
      install "echo >> started; exec sleep 600"
      web:route("/file", { body = "%PDF-" })
      web:route("/page", site.html "Text")
      for _ = 1, 4 do assert(other:start_fetch(web.url .. "/file", LONG)) end
      rig.step_until(other, function()
        return files.exists(folder:file "started") and #folder:read "started" >= 2
      end)
      assert.equal("Text", assert(other:fetch("http://localhost:" .. web.port .. "/page")).markdown)
    end)
  end)

  it("is read in a host that ignores SIGCHLD", function()
    web:route("/file", { body = pdf.write { { FULL } } })
    local command = shell.quote {
      shell.interpreter, "-e",
      ("print(require('spec.fetch.site').engine():fetch(%q).markdown)")
        :format(web.url .. "/file"),
    }
    local options = shell.with_library { env = { LD_PRELOAD = os.getenv "SPEC_PRELOAD" } }
    local output = shell.check({ "sh", "-c", "exec env --ignore-signal=CHLD " .. command }, options)
    assert.equal("[Page 1]\n\n" .. FULL .. "\n", output)
  end)
end)
