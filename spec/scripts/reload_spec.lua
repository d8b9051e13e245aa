local rig = require "spec.scripts.rig"

describe("reload", function()
  it("takes up an edit, while a search in flight ends on the old code", function()
    local routes = { ["*"] = { delay = 0.05 } }
    local own <close> = rig.start { script = rig.titled "old", routes = routes }
    local task = assert(own.engine:start "lua")
    own.engine:step()
    own.folder:write("own.lua", rig.titled "new")
    assert(own.engine:reload())
    collectgarbage()
    assert.equal("new", own:title())
    assert.equal("old", assert(task:result()).results[1].title)
  end)

  it("is needed before an edit counts, even for a script that has not run yet", function()
    local own <close> = rig.start { script = rig.titled "old" }
    own.folder:write("own.lua", rig.titled "new")
    assert.equal("old", own:title())
  end)

  it("is needed before an edit shows in the list of providers", function()
    local own <close> = rig.start {}
    local function listed_after_writing(text)
      own.folder:write("aa.lua", rig.script { declares = ("description = %q,"):format(text) })
      return own.engine:providers()[1].description
    end
    listed_after_writing "first"
    assert(own.engine:reload())
    assert.same({ "old", "old" }, { listed_after_writing "old", listed_after_writing "new" })
    assert(own.engine:reload())
    assert.equal("new", own.engine:providers()[1].description)
  end)

  it("leaves the old code serving after a broken edit, and takes up the others", function()
    local old = rig.titled "old"
    local own <close> = rig.start { script = old, others = { other = old } }
    own.folder:write("own.lua", "\nreturn {")
    own.folder:write("other.lua", rig.titled "new")
    local ok, err = own.engine:reload()
    assert.same({ nil, "config" }, { ok, err.kind })
    assert.matches("own.lua:2:", err.message, 1, true)
    assert.same({ "old", "new" }, { own:title(), own:title { provider = "other" } })

    own.folder:write("own.lua", rig.titled "mended")
    assert(own.engine:reload())
    assert.equal("mended", own:title())
  end)

  it("leaves it serving when its file has gone", function()
    local own <close> = rig.start { script = rig.titled "old" }
    assert(os.remove(own.folder:file "own.lua"))
    assert.is_nil((own.engine:reload()))
    assert.equal("old", own:title())
  end)

  it("finds a new script", function()
    local own <close> = rig.start {}
    own.folder:write("added.lua", rig.script { declares = ("base_url = %q,"):format(own.mock.url) })
    assert.is_nil((own:search("lua", { provider = "added" })))
    assert(own.engine:reload())
    assert.equal("A", own:title { provider = "added" })
  end)

  it("keeps an unchanged script's tokens, and gives an edited one none", function()
    local script = rig.script {
      request = "local had = ws.store.get 't' ws.store.set('t', 'kept') return { body = had }",
    }
    local own <close> = rig.start { script = script }
    own:title()
    assert(own.engine:reload())
    own:title()
    own.folder:write("own.lua", script .. "\n")
    assert(own.engine:reload())
    own:title()
    local requests = own.mock:requests()
    assert.same({ "", "kept", "" }, { requests[1].body, requests[2].body, requests[3].body })
  end)

  it("does not serve an old script's cached answer", function()
    local own <close> = rig.start { script = rig.titled "old", config = { cache = {} } }
    own:title()
    own.folder:write("own.lua", rig.titled "new")
    assert(own.engine:reload())
    assert.equal("new", own:title())
  end)
end)
