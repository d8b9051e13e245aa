-- Calls `attempt` until it gives a true value, and returns that. The limit only keeps a failing
-- spec from hanging, so it is far longer than a busy machine needs.
local uv = require "luv"

local LIMIT_SECONDS = 60

return function(attempt)
  local deadline = uv.hrtime() + LIMIT_SECONDS * 1e9
  repeat
    local outcome = attempt()
    if outcome then return outcome end
    uv.sleep(1)
  until uv.hrtime() > deadline
  error("it did not happen in time", 2)
end
