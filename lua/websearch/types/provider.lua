---@meta
---The contract of a provider script, for editors. Put `---@type websearch.ProviderScript` above the
---script's `return`. The `ws` functions are in helpers.lua. Nothing loads this file.

---@alias websearch.SupportedOption
---| "language"
---| "region"
---| "date_range"
---| "safe_search"
---| "include_domains"
---| "exclude_domains"
---| "include_full_content"
---| "news"

---One of the script's own settings, which users give under `providers.NAME`.
---@class websearch.Setting
---@field type? "string"|"url"|"number"|"integer"|"boolean"|"strings"|"table" "string" unless given
---@field env? string|string[] variables to read it from, in order
---@field required? boolean|"search" the latter lets the fetch hooks run without it
---@field secret? boolean kept out of errors, warnings and logs
---@field default? any
---@field one_of? string[]
---@field description? string

---@class websearch.Limits
---@field max_results? integer the most hits that one search may ask for
---@field query_length? integer in characters
---@field query_words? integer
---@field include_domains? integer the longest list that the service takes
---@field exclude_domains? integer
---@field max_concurrent_requests? integer 5 unless given
---@field requests_per_second? number

---How a service counts its replies.
---@class websearch.Paging
---@field by "page"|"offset"|"token" which of these fields of `search` has the position
---@field first? integer the number of its first page or hit: 1 for pages, 0 for hits
---@field size? integer|"varies" the hits in a reply, where it takes no count
---@field max_pages? integer
---@field max_hits? integer
---@field free? boolean the core may ask for further replies to fill a page

---What differs from the web search.
---@class websearch.Category
---@field max_results? integer
---@field paging? websearch.Paging|false
---@field supports? websearch.SupportedOption[]
---@field reads? (string|string[])[]

---What goes before a host in the query, for a service that takes no domain lists.
---@class websearch.SiteOperators
---@field include? string such as "site:"
---@field exclude? string such as "-site:"

---The script's own settings, with `base_url` and `api_key`.
---@class websearch.Settings
---@field base_url string
---@field api_key? string
---@field [string] any

---What every hook is told.
---@class websearch.HookJob
---@field now integer Unix seconds
---@field timeout_seconds number the time that is left

---An option is here only when `supports` names it.
---@class websearch.Search: websearch.HookJob
---@field query string
---@field max_results integer how many hits to ask for
---@field category? "news"|"images"|"videos" nil for the web
---@field page? integer as the service counts; this and the next two are nil for the first reply
---@field offset? integer
---@field token? any the last answer's `more`
---@field language? string a tag such as "de" or "pt-BR"
---@field region? string a country code such as "DE"
---@field date_range? string "day", "week", "month", "year" or "YYYY-MM-DDtoYYYY-MM-DD"
---@field date_from? string the range's first day, as YYYY-MM-DD
---@field date_to? string its last day
---@field safe_search? "off"|"moderate"|"strict"
---@field include_domains? string[] hosts
---@field exclude_domains? string[] hosts
---@field include_full_content? true
---@field news? boolean nil: only where it comes in the same request

---@class websearch.PageJob: websearch.HookJob
---@field url string

---@alias websearch.Params table<string, string|number|boolean|(string|number|boolean)[]|nil>

---@class websearch.Request
---@field path? string follows `base_url`, and starts with a slash
---@field url? string in place of `path`: on the origin of `base_url` or of a URL setting
---@field method? "GET"|"POST"|"PUT"|"PATCH"|"DELETE" POST with a body, else GET
---@field params? websearch.Params the query string; a list repeats its name
---@field headers? table<string, string|number|false|nil>
---@field json? any the body, as JSON
---@field form? websearch.Params the body, as a form
---@field body? string the body, as it is
---@field tag? any plain data that comes back as `reply.tag`
---@field shared? boolean searches in flight send it once between them: for a token exchange

---@class websearch.Reply
---@field status integer
---@field headers table<string, string> by lower-case name
---@field body string
---@field json any nil when the body is not JSON
---@field html websearch.Node the `<html>` element
---@field xml websearch.Node the outermost element; nil when the body is not XML
---@field tag any the request's

---A request in its final form, as `sign` sees it.
---@class websearch.OutgoingRequest
---@field method string
---@field url string
---@field host string as in the Host header
---@field path string percent-encoded
---@field query string percent-encoded, without "?"; "" for none
---@field headers table<string, string> by lower-case name
---@field body string "" for none
---@field tag any

---An element of HTML or XML.
---@class websearch.Node
---@field tag string in lower case, with any prefix
---@field local_name string the same without a prefix
---@field namespace string its URI, or ""
---@field select fun(self: websearch.Node, css: string): websearch.Node[]
---@field first fun(self: websearch.Node, css: string): websearch.Node?
---@field matches fun(self: websearch.Node, css: string): boolean
---@field text (fun(self: websearch.Node): string)|(fun(self: websearch.Node, css: string): string?)
---@field attr fun(self: websearch.Node, name: string): string?
---@field parent fun(self: websearch.Node): websearch.Node?
---@field next fun(self: websearch.Node): websearch.Node?
---@field children fun(self: websearch.Node): websearch.Node[]

---One hit, before the core cleans it.
---@class websearch.Hit
---@field url? string without a usable one the hit is dropped
---@field title? string|number
---@field snippet? string|number
---@field published_at? string|number a date as text, or Unix seconds
---@field relevance_score? number used when it lies in 0..1
---@field excerpts? string|string[]
---@field full_content? string Markdown
---@field author? string
---@field image_url? string
---@field thumbnail_url? string
---@field embed_url? string
---@field width? number|string
---@field height? number|string
---@field duration_seconds? number|string also as "4:03" or "PT4M3S"
---@field extra? table<string, string|number|boolean|nil> whatever else the service knows of it
---@field pinned? boolean kept past `max_results`

---For each field of a hit, its name in the service's hits; or several, of which the first present
---wins.
---@class websearch.FieldNames
---@field url? string|string[]
---@field title? string|string[]
---@field snippet? string|string[]
---@field published_at? string|string[]
---@field relevance_score? string|string[]
---@field excerpts? string|string[]
---@field full_content? string|string[]
---@field author? string|string[]
---@field image_url? string|string[]
---@field thumbnail_url? string|string[]
---@field embed_url? string|string[]
---@field width? string|string[]
---@field height? string|string[]
---@field duration_seconds? string|string[]
---@field extra? string|table<string, string> a table of the hit, or the key for each name
---@field pinned? string|string[]

---What any hook that reads a reply may return.
---@class websearch.HookResult
---@field next? websearch.Request a further step
---@field warnings? string[]
---@field retry_after? number|string|false seconds for which the provider rests
---@field requests_per_second? number|string|false the rate that the service allows

---@class websearch.Answer: websearch.HookResult
---@field results? websearch.Hit[]|table[]|string a list, or a dotted path to one in the JSON
---@field news? websearch.Hit[]|table[]|string
---@field empty_if_missing? any true when missing `results` mean no hits
---@field fields? websearch.FieldNames lets the lists hold the service's own hits
---@field html? boolean|("title"|"snippet"|"excerpts")[] the texts that are HTML
---@field more? any false for the last reply; or the token for the next
---@field answers? string|string[]
---@field suggestions? string|string[]
---@field metadata? { request_id: string? }

---@class websearch.Failure: websearch.HookResult
---@field kind? "auth"|"rate-limit"|"quota"|"timeout"|"network"|"config"|"provider"|"other"
---@field message? string

---@class websearch.PageAnswer: websearch.HookResult
---@field markdown? string
---@field title? string
---@field url? string where the page was found
---@field author? string
---@field published_at? string|number
---@field language? string

---@class websearch.QuotaAnswer: websearch.HookResult
---@field used? number|string
---@field limit? number|string
---@field remaining? number|string `limit` less `used` unless given
---@field unit? string
---@field resets_at? string

---@alias websearch.Requests websearch.Request|websearch.Request[]
---@alias websearch.Refusal websearch.Failure|string

---@class websearch.FetchHooks
---@field request fun(page: websearch.PageJob, settings: websearch.Settings):
---  websearch.Requests?, websearch.Refusal?
---@field response fun(reply: websearch.Reply, page: websearch.PageJob,
---  settings: websearch.Settings): websearch.PageAnswer?, websearch.Refusal?
---@field failure? fun(reply: websearch.Reply, page: websearch.PageJob,
---  settings: websearch.Settings): websearch.Failure?
---@field reads? (string|string[])[]

---@class websearch.QuotaHooks
---@field request fun(job: websearch.HookJob, settings: websearch.Settings):
---  websearch.Requests?, websearch.Refusal?
---@field response fun(reply: websearch.Reply, job: websearch.HookJob,
---  settings: websearch.Settings): websearch.QuotaAnswer?, websearch.Refusal?
---@field failure? fun(reply: websearch.Reply, job: websearch.HookJob,
---  settings: websearch.Settings): websearch.Failure?
---@field reads? (string|string[])[]

---The declarations that are plain data.
---@class websearch.Abilities
---@field description? string one line, for `websearch providers`
---@field base_url? string the default; without one, users must give it
---@field base_url_env? string|string[] the vendor's own variables for `base_url`
---@field endpoint? string the search path, so that a base URL typed with it serves other paths too
---@field supports? websearch.SupportedOption[]
---@field paging? websearch.Paging
---@field categories? table<"news"|"images"|"videos", websearch.Category|true>
---@field suffix_prefix? "*."|"."|"" what its domain lists take before a suffix such as "gov"
---@field site_operators? websearch.SiteOperators
---@field limits? websearch.Limits
---@field compression? boolean false: ask for replies that are not compressed
---@field reads? (string|string[])[] every member name that `response` uses in `reply.json`

---@class websearch.ProviderScript: websearch.Abilities
---@field settings? table<string, websearch.Setting>
---@field request? fun(search: websearch.Search, settings: websearch.Settings):
---  websearch.Requests?, websearch.Refusal?
---@field response? fun(reply: websearch.Reply, search: websearch.Search,
---  settings: websearch.Settings): websearch.Answer?, websearch.Refusal?
---@field failure? fun(reply: websearch.Reply, search: websearch.Search,
---  settings: websearch.Settings): websearch.Failure?
---@field sign? fun(request: websearch.OutgoingRequest, settings: websearch.Settings):
---  table<string, string|number|false|nil>?, websearch.Refusal?
---@field fetch? websearch.FetchHooks
---@field quota? websearch.QuotaHooks
