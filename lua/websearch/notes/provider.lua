---The provider `notes`: a folder of Markdown behind the engine's search call.

local core = require "websearch.core"
local notes = require "websearch.notes"
local schema = require "websearch.schema"

---A search that is still indexing ends this much before the engine's deadline, so as to say why.
local HEAD_START_SECONDS = 0.15

local function wait(seconds)
  if coroutine.isyieldable() then
    coroutine.yield(seconds)
  elseif seconds then
    core.system.poll(seconds)
  end
end

local function open(settings)
  local folder, err = notes.open(schema.merge(settings, { wait = wait }))
  if not folder then
    return nil, err
  end
  return {
    notes = folder,
    search = function(search)
      search.timeout_seconds = search.timeout_seconds - HEAD_START_SECONDS
      return folder:search(search.query, search)
    end,
  }
end

return {
  description = "A folder of Markdown notes, and the links between them.",
  settings = {
    path = { type = "path", required = true },
    cache_dir = { type = "path" },
    watch = { type = "boolean", default = true },
    history = { type = "boolean", default = false },
    ignore = { type = "strings" },
  },
  supports = { "date_range", "include_full_content" },
  limits = { max_results = 50 },
  open = open,
}
