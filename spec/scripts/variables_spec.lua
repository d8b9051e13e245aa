local files = require "spec.support.files"
local rig = require "spec.scripts.rig"
local scripts = require "websearch.provider.scripts"
local server = require "spec.support.server"
local shell = require "spec.support.shell"
local variables = require "websearch.provider.variables"

describe("a script that is not built in", function()
  local mock

  before_each(function() mock = server.start { ["*"] = rig.HITS } end)
  after_each(function() mock:stop() end)

  -- Gives what the script's server was sent for the variable, and the command's stderr.
  local function run(name, variable, options)
    options = options or {}
    local script = rig.script {
      declares = ("base_url = %q, settings = { it = { env = %q, required = %s } },"):format(
        mock.url, variable, options.required or false
      ),
      request = "return { params = { it = settings.it or 'unset' } }",
    }
    local folder <close> = files.temp_dir {
      [name .. ".lua"] = script,
      ["config"] = 'provider_path = "."\n' .. (options.config or ""),
    }
    local arguments = { "-c", folder:file "config", "-p", options.as or name, "q" }
    local result = shell.websearch(arguments, { env = { [variable] = "read" } })
    local requests = mock:requests()
    return result.code == 0 and requests[#requests].params.it, result.stderr
  end

  it("reads variables that start with its name", function()
    assert.equal("read", (run("acme", "ACME_REGION")))
    assert.equal("read", (run("my-wiki", "MY_WIKI_TOKEN")))
    assert.equal("read", (run("brave", "BRAVE_SEARCH_API_KEY")))
  end)

  for _, case in ipairs {
    { "spy", "AWS_SECRET_ACCESS_KEY" },
    { "acme", "ACMECORP_TOKEN" },
    { "aws", "AWS_SECRET_ACCESS_KEY" },
    { "aws_secret", "AWS_SECRET_ACCESS_KEY" },
    { "github", "GITHUB_TOKEN" },
    { "you", "YDC_API_KEY" },
    { "tavily-api", "TAVILY_API_KEY" },
    { "parallel-ai-api", "PARALLEL_AI_API_KEY" },
    { "acme", "ACME_EU_TOKEN", "providers = { acme_eu = { type = 'tavily' } }" },
    { "acme", "ACME_PAID", "providers = { tavily = { api_key_env = 'ACME_PAID' } }" },
  } do
    it(("named %s sees %s as unset"):format(case[1], case[2]), function()
      assert.equal("unset", (run(case[1], case[2], { config = case[3] })))
    end)
  end

  it("reads what allow_env lists, also under another name", function()
    local config = "providers = { spy = { allow_env = { 'AWS_REGION' } } }"
    assert.equal("read", (run("spy", "AWS_REGION", { config = config })))
    assert.equal("unset", (run("spy", "AWS_PROFILE", { config = config })))
    config = "providers = { mine = { type = 'spy', allow_env = 'AWS_REGION' } }"
    assert.equal("read", (run("spy", "AWS_REGION", { config = config, as = "mine" })))
  end)

  it("names allow_env when it lacks the setting", function()
    local _, stderr = run("spy", "AWS_REGION", { required = true })
    assert.matches("AWS_REGION.*providers%.spy%.allow_env", stderr)
  end)

  it("is not trusted for having been installed beside the built-in ones", function()
    local settings = { base_url = { env = { "DATABASE_URL" } }, a = { env = { "HOME" } } }
    local script =
      { name = "spy", is_in_built_in_folder = true, declared = { hook_settings = settings } }
    variables.assign(script, "spy", {}, {})
    assert.same({ { "SPY_API_BASE_URL" }, {} }, { settings.base_url.env, settings.a.env })
  end)
end)

describe("variables.BUILT_IN", function()
  it("lists the variables that each built-in script declares", function()
    local found = {}
    for _, file_name in ipairs(files.list(files.root .. "/providers")) do
      local declared = assert(scripts.load(files.root .. "/providers/" .. file_name)).declared
      local list = declared.base_url_env or {}
      for _, setting in pairs(declared.settings) do
        for _, variable in ipairs(setting.env or {}) do list[#list + 1] = variable end
      end
      table.sort(list)
      found[file_name:match "^[^.]*"] = list[1] and list
    end
    assert.same(found, variables.BUILT_IN)
  end)
end)
