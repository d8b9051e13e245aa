---Decides which of the environment variables that a script declares it may read.

local schema = require "websearch.schema"

local variables = {}

---The variables that each built-in script declares. A rock can install a script beside them, so
---the folder alone does not make one trusted.
variables.BUILT_IN = {
  brave = { "BRAVE_SEARCH_API_KEY", "BRAVE_SEARCH_BASE_URL" },
  crawl4ai = { "CRAWL4AI_API_TOKEN", "CRAWL4AI_BASE_URL" },
  elasticsearch = { "ELASTICSEARCH_URL" },
  firecrawl = { "FIRECRAWL_API_URL" },
  github = { "GH_TOKEN", "GITHUB_TOKEN" },
  google = { "GOOGLE_CSE_ID", "GOOGLE_SEARCH_ENGINE_ID" },
  meilisearch = { "MEILISEARCH_URL" },
  parallel = { "PARALLEL_AI_API_KEY" },
  perplexity = { "PERPLEXITYAI_API_KEY" },
  pubmed = { "NCBI_API_KEY" },
  searxng = { "SEARXNG_BASE_URL", "SEARXNG_URL" },
  serpapi = { "SERPAPI_KEY" },
  yacy = { "YACY_URL" },
  yandex = { "YANDEX_FOLDER_ID" },
  you = { "YDC_API_KEY" },
}

local READ_BY = {}
for name, list in pairs(variables.BUILT_IN) do
  for _, variable in ipairs(list) do READ_BY[variable] = name end
end

-- Variables that start with these are set for other programs, so naming a file aws.lua is not
-- enough to be given AWS_SECRET_ACCESS_KEY.
local SHARED_PREFIXES = {
  AWS = true, AZURE = true, DATABASE = true, GCP = true, GH = true, GITHUB = true, GITLAB = true,
  GOOGLE = true, NPM = true, SECRET = true, SSH = true, VAULT = true, WEBSEARCH = true,
}

local SUFFIXES = { api_key = "API_KEY", base_url = "API_BASE_URL" }

local function prefix_of(name)
  return name:upper():gsub("%W", "_") .. "_"
end

-- The variable that a provider reads for a setting without declaring it: NAME_API_KEY, say.
local function implied(name, key)
  return SUFFIXES[key] and prefix_of(name) .. SUFFIXES[key]
end

local function is_implied(variable, name)
  return variable == implied(name, "api_key") or variable == implied(name, "base_url")
end

local function starts_with(text, start)
  return text:sub(1, #start) == start
end

-- ACME_EU_TOKEN is acme-eu's rather than acme's, and BRAVE_API_KEY is not brave-api's.
local function is_anothers(variable, script, others)
  for other, settings in pairs(others) do
    local is_closer = #other > #script.name and starts_with(variable, prefix_of(other))
    if is_closer or variable == settings.api_key_env or is_implied(variable, other) then
      return true
    end
  end
  return (READ_BY[variable] or script.name) ~= script.name
end

local function is_own(variable, script, others)
  if script.is_in_built_in_folder and READ_BY[variable] == script.name then return true end
  if is_implied(variable, script.name) then return true end
  return starts_with(variable, prefix_of(script.name))
    and not SHARED_PREFIXES[variable:match "^[^_]*"]
    and not is_anothers(variable, script, others)
end

---Sets the `env` of each of the script's settings to the variables that it is read from, in order.
---Its `withheld_env` is the first declared one that only `allow_env` would let through.
---@param script websearch.Script
---@param name string the provider's; under another name than its script's, it reads only `allowed`
---@param allowed string[] the user's allow_env
---@param others table<string, { api_key_env: string? }> the other providers' settings, by name
function variables.assign(script, name, allowed, others)
  for key, setting in pairs(script.declared.hook_settings) do
    local standard, kept = implied(name, key), {}
    for _, variable in ipairs(setting.env or {} --[[@as string[] ]]) do
      local is_allowed = schema.contains(allowed, variable)
      if not is_allowed and not is_own(variable, script, others) then
        setting.withheld_env = setting.withheld_env or variable
      elseif (is_allowed or name == script.name) and variable ~= standard then
        kept[#kept + 1] = variable
      end
    end
    if standard then table.insert(kept, key == "api_key" and 1 or #kept + 1, standard) end
    setting.env = kept
  end
end

return variables
