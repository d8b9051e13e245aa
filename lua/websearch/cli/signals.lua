---SIGINT, SIGTERM and SIGHUP end the command by that same signal, which is how a shell knows to
---stop its loop. The engine is closed first, so that the slots that it shares are given back.

local output = require "websearch.cli.output"
local system = require("websearch.core").system

local signals = {}

-- After this long the signal ends the command whatever it is doing, as does a second one.
local GRACE_SECONDS = 2

local final_callback

local Caught = { __close = system.release_signals }

---Catches the signals from the engine's first step until it is closed. At other times there is
---nothing to give back, and they end the command at once.
---@param engine websearch.Engine
function signals.guard(engine)
  local scheduler = engine:scheduler()
  scheduler:spawn(function()
    local _ <close> = setmetatable({}, Caught)
    local descriptor = system.catch_signals(GRACE_SECONDS)
    if not descriptor then return end -- with no descriptor free, signals keep their default action
    scheduler:watch(descriptor, "r")
    output.use_scheduler(nil)
    pcall(engine.close, engine)
    if final_callback then final_callback() end
  end)
end

---@param callback function runs between closing the engine and dying
function signals.before_dying(callback)
  final_callback = callback
end

return signals
