local sandbox = require "native.sandbox"

local MEMORY, SECONDS = 32 << 20, 0.02

local function run(source, deadline)
  local box <close> = sandbox.new(MEMORY, SECONDS)
  return box:run(source, deadline)
end

local function run_unhurried(source)
  local box <close> = sandbox.new(4 << 20, 30)
  return box:run(source)
end

describe("a script that would run for minutes is stopped, with its line", function()
  local spin = "function() while true do end end"
  local long = "local a, b = ('x'):rep(1 << 20), ('x'):rep(1 << 20) "
  local endless = "local t = setmetatable({}, { __len = function() return 1 << 30 end, "
    .. "__index = type, __newindex = type }) "
  local scripts = {
    ["a loop"] = "while true do end",
    ["tail calls"] = "local function f() return f() end f()",
    ["pcall"] = "while true do pcall(" .. spin .. ") end",
    ["an xpcall handler"] = "xpcall(" .. spin .. ", " .. spin .. ")",
    ["an xpcall handler after an error"] = "xpcall(error, " .. spin .. ")",
    ["__close"] = "pcall(function() local x <close> = setmetatable({}, { __close = " .. spin
      .. " }) while true do end end)",
    ["__close after an error"] = "local x <close> = setmetatable({}, { __close = " .. spin
      .. " }) error('first')",
    ["backtracking"] = "(('a'):rep(300)):find('.-.-.-.-.-b')",
    ["trimming inner spaces"] = "(('x' .. (' '):rep(1e6) .. 'x')):match('^%s*(.-)%s*$')",
    ["a long set"] = "(('a'):rep(1e6)):find('[' .. ('b'):rep(1e6) .. ']')",
    ["a long frontier"] = "(('a'):rep(1e6)):find('%f[' .. ('b'):rep(1e6) .. ']')",
    ["unbalanced brackets"] = "(('('):rep(1e6)):find('%b()')",
    ["back references"] = "(('a'):rep(1e6)):find('(a*)%1b')",
    ["gmatch"] = "for _ in (('a'):rep(1e6)):gmatch('a*b') do end",
    ["an empty replacement"] = "(('a'):rep(1e6)):gsub('(b?)', ('%1'):rep(1e6))",
    ["plain find"] = long .. "while true do a:find(b .. 'y', 1, true) end",
    ["empty repeats"] = "while true do (''):rep(1e15) end",
    ["equal strings"] = long .. "while a == b do end",
    ["ordered strings"] = "local a = ('\\0'):rep(1 << 20) while a <= a do end",
    ["joined strings"] = long .. "while true do local _ = a .. b end",
    ["upper"] = long .. "while true do a:upper() end",
    ["utf8.len"] = long .. "while true do utf8.len(a) end",
    ["numeric strings"] = "local a = (' '):rep(1 << 20) .. 1 while true do local _ = a + 1 end",
    ["table.move"] = "table.move({}, 1, 1e15, 2)",
    ["table.insert"] = endless .. "table.insert(t, 1, 1)",
    ["table.remove"] = endless .. "table.remove(t, 1)",
    ["shifts of a long list"] = "local t = {} for i = 1, 9e4 do t[i] = i end "
      .. "while true do table.insert(t, 1, table.remove(t, 1)) end",
    ["a shift of a sparse list"] = "local t = {} for i = 40, 0, -1 do t[1 << i] = i end "
      .. "while true do table.insert(t, 1, 1) end",
    ["table.sort"] = endless .. "table.sort(t)",
    ["table.sort with a C order"] = endless .. "table.sort(t, rawequal)",
    ["table.sort of long strings"] = long
      .. "local t = {} for i = 1, 2e4 do t[i] = i % 2 == 0 and a or b end table.sort(t)",
    ["table.unpack"] = "local t = {} for _ = 1, 1900 do t = setmetatable({}, { __index = t }) end "
      .. "table.unpack(t, 1, 9e5)",
    ["table.concat"] = "table.concat(setmetatable({}, { __index = function() return '' end }), "
      .. "'', 1, 1e15)",
  }
  for name, source in pairs(scripts) do
    it(name, function()
      local started = os.clock()
      local status, message = run(source)
      assert.equal("time", status, message)
      assert.matches("out of time (a script may run for 20 ms)", message, 1, true)
      if name ~= "__close after an error" then assert.matches("^script.lua:1: ", message) end
      assert.is_true(os.clock() - started < 2)
    end)
  end
end)

describe("a script's time", function()
  it("ends at the caller's deadline", function()
    local box <close> = sandbox.new(MEMORY, 60)
    assert.same({ "deadline", "script.lua:2: out of time (the deadline passed)" },
      { box:run("\nwhile true do end", 0.01) })
  end)

  it("does not pass while the machine is busy elsewhere", function()
    assert.equal("ok", (run("for _ = 1, 4 do stall(0.02) end")))
  end)

  it("does not pass during the core's work, though the deadline does", function()
    assert.equal("ok", (run("for _ = 1, 4 do core_work(1, 0.02) end")))
    assert.equal("deadline", (run("while true do core_work(1, 0.001) end", 0.05)))
  end)

  it("covers compiling it", function()
    local started = os.clock()
    assert.equal("time", (run("local a if a then " .. ("elseif a then "):rep(3e5) .. "end")))
    assert.is_true(os.clock() - started < 2)
  end)

  it("starts afresh with each run", function()
    local box <close> = sandbox.new(MEMORY, SECONDS)
    assert.equal("time", (box:run("while true do end")))
    assert.same({ "ok", "done" }, { box:run("for _ = 1, 1e4 do end return 'done'") })
    assert.equal("time", (box:run("while true do end")))
  end)

  it("is not spent on one long string passed many times", function()
    local setup = "local a, t = (' '):rep(1e6) .. 1, {} for i = 1, 1e3 do t[i] = a end "
    local calls = { "math.max(", "string.char(", "utf8.char(", "('%.1s'):rep(1e3):format(" }
    for _, call in ipairs(calls) do
      assert.same({ "raised", "script.lua:1: too much data in the arguments of one call" },
        { run_unhurried(setup .. call .. "table.unpack(t))") })
    end
  end)
end)

describe("a script that eats memory is stopped, with its line", function()
  local bomb = "function() local t = {} while true do t[#t + 1] = {} end end"
  local scripts = {
    ["tables"] = "(" .. bomb .. ")()",
    ["doubling"] = "local s = 'x' while true do s = s .. s end",
    ["one string"] = "return ('x'):rep(1e12)",
    ["gsub"] = "return (('x'):rep(1e4)):gsub('.', ('y'):rep(1e4))",
    ["recursion"] = "local function f() return 1 + f() end f()",
    ["pcall"] = "pcall(" .. bomb .. ") return 'survived'",
    ["pcall of a buffer"] = "pcall(string.rep, 'x', 1e9) return 'survived'",
    ["xpcall"] = "xpcall(" .. bomb .. ", tostring) return 'survived'",
    ["__close"] = "pcall(function() local x <close> = setmetatable({}, { __close = error }); ("
      .. bomb .. ")() end) return 'survived'",
    ["memory outside Lua"] = "local t = {} while true do t[#t + 1] = hold(1e6) end",
    ["core work that cannot fit"] = "core_work(1e9, 0)",
    ["after core work failed"] = "pcall(core_work, 1, 0, true) return #('x'):rep(1e7)",
    ["as core work fails"] = "xpcall(core_work, function() return ('x'):rep(1e7) end, 1, 0, true)",
  }
  for name, source in pairs(scripts) do
    it(name, function()
      assert.same({ "memory", "script.lua:2: out of memory (a script may use 4096 KiB)" },
        { run_unhurried("\n" .. source) })
    end)
  end
end)

describe("a script's memory", function()
  it("does not include its garbage", function()
    assert.same({ "ok", "nil" }, { run_unhurried [[
      local kept = {}
      for i = 1, 25 do kept[i] = ("x"):rep(1e5) end
      for i = 1, 1e5 do local _ = { i, "text " .. i } end
      for _ = 1, 200 do local _ = ("x"):rep(1e5):upper():gsub("^X", "y") end
      for _ = 1, 50 do hold(1e6) end
    ]] })
  end)

  it("has room for a buffer that fits once its garbage is gone", function()
    assert.same({ "ok", "nil" }, { run_unhurried [[
      local kept = {}
      for i = 1, 25 do kept[i] = ("x"):rep(1e5) end
      for round = 1, 40 do
        for i = 1, round * 500 do local _ = { i } end
        local _ = #("x"):rep(6e5)
      end
    ]] })
  end)

  it("may pass the cap during the core's work", function()
    assert.equal("ok", (run_unhurried("core_work(3e6, 0)")))
  end)

  it("can fail at each allocation in turn", function()
    local source = [[
      local words = {}
      for word in ("one two three "):rep(3):gmatch("%a+") do
        table.insert(words, 1, word:upper())
      end
      table.sort(words)
      local guard <close> = setmetatable({}, { __close = function() words = { hold(10) } end })
      local _, failure = pcall(error, ("%s!"):format(words[1]))
      xpcall(error, function(cause) return { cause } end, failure)
      core_work(100, 0)
      error(failure .. #table.concat(words, ("-"):rep(500)):gsub("%u", { O = "0" }), 0)
    ]]
    local failures = 0
    for allocation = 1, math.huge do
      local box <close> = sandbox.new(MEMORY, 30, allocation)
      if box then
        local status, message = box:run(source)
        if status ~= "memory" then
          assert.same({ "raised", "script.lua:10: ONE!4033" }, { status, message })
          break
        end
        failures = failures + 1
        assert.equal("memory", (box:run(source)))
      end
    end
    assert.is_true(failures > 50)
  end)
end)
