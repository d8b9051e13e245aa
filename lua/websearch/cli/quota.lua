---websearch quota

local engines = require "websearch.cli.engines"
local flags = require "websearch.cli.flags"
local json = require "websearch.json"
local provider_names = require "websearch.cli.provider_names"
local terminal = require "websearch.cli.terminal"

local quota = {}

---@param command table
function quota.define(command)
  provider_names.add_argument(command)
  flags.add_config(command)
  flags.add_json(command)
end

local function describe(found, provider)
  if not provider.declared.quota then return "no known limit; its script cannot ask for usage" end
  local facts = {}
  for _, figure in ipairs { "used", "limit", "remaining" } do
    if found[figure] then facts[#facts + 1] = ("%s %s"):format(figure, found[figure]) end
  end
  local text = table.concat(facts, ", ") .. (facts[1] and found.unit and " " .. found.unit or "")
  if found.unlimited then text = facts[1] and "unlimited; " .. text or "unlimited" end
  return found.resets_at and ("%s; resets %s"):format(text, found.resets_at) or text
end

---@param args table
---@return integer status
function quota.run(args)
  local engine <close> = engines.open(args)
  local status = terminal.OK
  for _, name in ipairs(provider_names.given_or_chain(args, engine)) do
    local found, err = engine:quota(name)
    if found then
      local line = args.json and json.encode(found) or terminal.wrap(
        describe(found, engine:find_provider(found.provider)), found.provider .. ": ")
      terminal.write(line, "\n")
    else
      status = math.max(status, terminal.fail(err))
    end
  end
  return status
end

return quota
