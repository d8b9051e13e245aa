-- Pages on loopback servers, and an engine that may read them.
local rig = require "spec.routing.rig"

local site = { LOOPBACK = { "127.0.0.1" } }

function site.html(body, title)
  return {
    body = ("<title>%s</title><main><p>%s</p></main>"):format(title or "Page", body),
    headers = { ["Content-Type"] = "text/html" },
  }
end

function site.redirect(location, status)
  return { status = status or 302, headers = { Location = location } }
end

function site.config(fetch, config)
  return rig.with(config, { fetch = rig.with({ allow_private = site.LOOPBACK }, fetch) })
end

-- It has no provider.
function site.engine(fetch, config)
  return assert(require("websearch").new(site.config(fetch, config)))
end

-- How many pages the engine has read, or failed to read.
function site.pages_ended(engine)
  local reader = engine:stats().providers.reader
  return reader and reader.answered + reader.failed or 0
end

return site
