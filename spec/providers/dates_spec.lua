-- Services whose date bounds are "after" and "before", and which may or may not count those days.
local harness = require "spec.providers.harness"
local pluck = require "spec.support.pluck"

local DAYS = { "2026-03-08", "2026-03-09", "2026-03-10", "2026-03-11", "2026-03-12" }

local function results(hits) return { results = hits } end

local SERVICES = {
  kagi = {
    after = "filters.after", before = "filters.before", date = "time",
    reply = function(hits) return { meta = { ms = 1 }, data = { search = hits } } end,
  },
  linkup = { after = "fromDate", before = "toDate", date = "publishedAt", reply = results },
  perplexity = {
    after = "search_after_date_filter", before = "search_before_date_filter", date = "date",
    reply = results,
  },
  tavily = { after = "start_date", before = "end_date", date = "published_date", reply = results },
}

local function iso(day) return (day:gsub("^(..)/(..)/(....)$", "%3-%1-%2")) end

local function reply_to(wire, service, counts_bounds)
  local after, before, hits = iso(wire[service.after]), iso(wire[service.before]), {}
  if after == before then return { status = 400 } end
  for _, day in ipairs(DAYS) do
    if day > after and day < before or counts_bounds and (day == after or day == before) then
      hits[#hits + 1] = { url = "https://a.example/" .. day, [service.date] = day }
    end
  end
  return { json = service.reply(hits) }
end

for name, service in pairs(SERVICES) do
  describe(name, function()
    it("gives a range's first and last days and no others, however bounds are read", function()
      local rig <close> = harness.start(name)
      local function days_of(range, counts_bounds)
        rig:serve(reply_to(rig:sent { date_range = range }[1], service, counts_bounds))
        return pluck(assert(rig:search { date_range = range }).results, "published_at")
      end
      for _, counts_bounds in ipairs { false, true } do
        assert.same({ table.unpack(DAYS, 2, 4) }, days_of("2026-03-09to2026-03-11", counts_bounds))
        assert.same({ "2026-03-10" }, days_of("2026-03-10to2026-03-10", counts_bounds))
      end
    end)

    it("sends no bound that lies in the future", function()
      local rig <close> = harness.start(name)
      local wire = rig:sent { date_range = "2026-03-09to2999-01-01" }[1]
      assert.same({ "2026-03-08" }, { iso(wire[service.after]), wire[service.before] })
    end)
  end)
end
