---An engine's providers by name: found and resolved once, and again on a reload.

local errors = require "websearch.errors"
local resolve = require "websearch.provider.resolve"
local schema = require "websearch.schema"
local scripts = require "websearch.provider.scripts"

---@class websearch.Registry
---@field private config websearch.ResolvedConfig
---@field private paths table<string, string> of scripts, by type
---@field private providers table<string, websearch.ResolvedProvider> those in use
---@field private peeked table<string, websearch.ResolvedProvider> looked at since the refresh
---@field private key_commands table
local Registry = {}
Registry.__index = Registry

-- Types that run in the host.
local MODULES = { notes = "websearch.notes.provider" }

-- A name that stands for another's settings with one of them changed.
local VARIANTS = { ["duckduckgo-lite"] = { of = "duckduckgo", settings = { page = "lite" } } }

---@param config websearch.ResolvedConfig
---@return websearch.Registry
function Registry.new(config)
  return setmetatable({
    config = config,
    paths = scripts.find_all(config.provider_path),
    providers = {},
    peeked = {},
    key_commands = { may_run = false, outputs = {} },
  }, Registry)
end

---Whether a script of this name could never be used: the name is the reader's, or a module's.
---@param name string
---@return boolean
function Registry.is_reserved(name)
  return name == "reader" or MODULES[name] ~= nil
end

---Every name that can be asked for, sorted.
---@return string[]
function Registry:names()
  return schema.sorted_keys(schema.merge(self.paths, MODULES, self.config.providers))
end

---@param name string
---@return boolean
function Registry:knows(name)
  return (self.config.providers[name] or self.paths[name] or MODULES[name] or VARIANTS[name]) ~= nil
end

---@private
function Registry:unknown(name)
  local known = schema.merge(self.paths, MODULES, self.config.providers)
  known[name] = nil
  local names = schema.sorted_keys(known)
  local nearest = schema.nearest(name, names)
  return errors.config(
    'unknown provider "%s"%s Scripts of your own go in provider_path. The known ones are: %s',
    name:sub(1, 64),
    nearest and ("; did you mean %s?"):format(nearest) or ".",
    table.concat(names, ", ")
  )
end

---The settings of all providers but these two, by name.
---@private
function Registry:others(name, kind)
  local others = {}
  for other in pairs(schema.merge(self.paths, MODULES, self.config.providers)) do
    local entry = self.config.providers[other]
    others[other] = entry and schema.merge(entry.filed, entry.given) or {}
  end
  others[name], others[kind] = nil, nil
  return others
end

---Resolves a provider afresh, and keeps nothing.
---@param name string
---@param overrides table? settings that win over all others
---@return websearch.ResolvedProvider? provider
---@return websearch.Error? err
function Registry:resolve(name, overrides)
  local config = self.config
  local variant = not config.providers[name] and VARIANTS[name] or {}
  local owner = variant.of or name
  local entry = config.providers[owner] or {}
  local given, filed = schema.merge(entry.given, variant.settings, overrides), entry.filed or {}
  local kind = tostring(given.type or filed.type or owner):lower()
  local sources = {
    name = owner,
    given = given,
    filed = filed,
    folder = config.folder,
    getenv = config.getenv,
    key_commands = self.key_commands,
  }

  local resolved, err, script
  if given.search or filed.search then
    resolved, err = resolve.host_provider(sources)
    kind = "function"
  elseif MODULES[kind] then
    resolved, err = resolve.host_provider(sources, require(MODULES[kind]))
  elseif self.paths[kind] then
    script, err = scripts.load(self.paths[kind])
    if not script then return nil, err end
    resolved, err = resolve.script(sources, script, config, self:others(owner, kind))
  else
    return self:unknown(kind)
  end
  if not resolved then return nil, err end
  resolved.name, resolved.type, resolved.path = name, kind, script and script.path
  return resolved
end

---@param name string
---@return websearch.ResolvedProvider? provider it may still lack its key
---@return websearch.Error? err
function Registry:get(name)
  local resolved, err = self:peek(name)
  self.providers[name] = resolved
  return resolved, err
end

---As `get`, but does not mark the provider as in use, so a reload will not report its faults.
---@param name string
---@return websearch.ResolvedProvider? provider
---@return websearch.Error? err
function Registry:peek(name)
  local known = self.providers[name] or self.peeked[name]
  if known then return known end
  local resolved, err = self:resolve(name)
  self.peeked[name] = resolved
  return resolved, err
end

---Resolves every configured provider and every one in use, running their key commands. One that is
---unchanged stays as it was, and so does one that is now broken.
---@return websearch.Error[] problems
function Registry:refresh()
  self.peeked, self.key_commands.may_run, self.key_commands.outputs = {}, true, {}
  local problems = {}
  for _, name in ipairs(schema.sorted_keys(schema.merge(self.config.providers, self.providers))) do
    local old = self.providers[name]
    local resolved, err = self:resolve(name)
    if resolved and resolved.missing and old and not old.missing then
      resolved, err = errors.config("%s: %s", name, resolved.missing)
    end
    problems[#problems + 1] = err
    if resolved and not (old and old.fingerprint and old.fingerprint == resolved.fingerprint) then
      self.providers[name] = resolved
    end
  end
  self.key_commands.may_run = false
  return problems
end

---Takes over the providers that are unchanged, and so their pacing and health.
---@param previous websearch.Registry
function Registry:inherit(previous)
  for name, old in pairs(previous.providers) do
    local new = self:peek(name)
    local is_unchanged = new and new.fingerprint == old.fingerprint
      and schema.is_same(self.config.providers[name], previous.config.providers[name])
    if is_unchanged then self.providers[name] = old end
  end
end

---Looks through the script folders again.
function Registry:rescan()
  self.paths = scripts.find_all(self.config.provider_path)
end

return Registry
