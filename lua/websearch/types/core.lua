---@meta websearch.core
---The C module, src/binding/. It is for this package's own modules.

local core = {}

---@type string
core.version = ""

---The rows of src/engine/options.h.
---@type { name: string, type: websearch.FieldType, scope: string, [string]: any }[]
core.options = {}

---The names in src/result/fields.h that the host sees, in order.
---@type string[], string[]
core.result_fields, core.page_fields = {}, {}

---@class websearch.Url
---@field text string
---@field scheme "http"|"https"|"file"
---@field host string
---@field port integer
---@field path string
---@field query string

---@class websearch.CoreEngine
---@field add_script fun(self, provider: websearch.ResolvedProvider): userdata
---@field add_host_provider fun(self, provider: websearch.ResolvedProvider): userdata, lightuserdata
---@field provider_state fun(self, provider: userdata): boolean, number
---@field start fun(self, job_kind: string, subject: string, options: table, plan: table): any, any
---@field cancel fun(self, reason: string, task: lightuserdata?) every task, without one
---@field step fun(self)
---@field next_event fun(self): ("task"|"log"|"search"|"cancel")?, any, any, any, any
---@field answer fun(self, search: lightuserdata, result: any, err: any)
---@field descriptor fun(self): integer
---@field lend_descriptor fun(self): integer for a host's loop
---@field timeout fun(self): number
---@field wake fun(self)
---@field stats fun(self): websearch.Stats
---@field close fun(self)

---@param settings table
---@return websearch.CoreEngine? engine
---@return any err
function core.new(settings) end

---Runs a script in a sandbox of its own.
---@param script table
---@return boolean ok
---@return string text its declarations as JSON, or why it failed
function core.describe(script) end

---A filter that narrows `outer`.
---@param outer userdata?
---@param include string[]?
---@param exclude string[]?
---@return userdata? filter
---@return any err
function core.domains(outer, include, exclude) end

---Valid UTF-8 without control characters, on one line.
---@param text string
---@return string
function core.plain_line(text) end

---@param text string
---@return string
function core.trim(text) end

---@param text string
---@param secrets string[]
---@return string
function core.redact(text, secrets) end

---SHA-256, in hexadecimal.
---@param text string
---@return string
function core.digest(text) end

---@param text string
---@return string
function core.unescape(text) end

---@param text string
---@return websearch.Url?
function core.parse_url(text) end

---Equal for two URLs of one page.
---@param url string
---@return string
function core.url_identity(url) end

---The passages that best answer the query, as Markdown. It blocks, so it is for short texts.
---@param markdown string
---@param query string
---@param max_chars integer
---@return string passages
---@return boolean is_opening nothing matched
function core.passages(markdown, query, max_chars) end

---@param text string
---@param now integer? Unix time, which a period such as "week" counts back from
---@return integer? earliest nil when the text is no date range
---@return integer latest
function core.date_span(text, now) end

---@class websearch.CoreJson
---@field encode fun(value: any): string
---@field decode fun(text: string): any, string?
---@field value_end fun(text: string, start: integer): integer where the value at `start` ends
---@field null table
---@field object fun(members: table?): table marks a table as an object, even when empty
---@field raw fun(text: string): table JSON text to be written as it is
---@field ordered fun(names: string[]): fun(members: table): any
core.json = {}

---@alias websearch.Watch { descriptor: integer, is_output: boolean?, is_ready: boolean? }

---@class websearch.System
---@field now fun(): number seconds on a clock that never steps back
---@field set_clock fun(seconds: number) for specs: stops that clock at a time; 0 lets it run again
---@field fork_count fun(): integer greater in a forked child than in its parent
---@field poll fun(seconds: number, watches: websearch.Watch[]?) sets each one's `is_ready`
---@field read fun(descriptor: integer): string|false|nil, string? "" at the end; false for not yet
---@field write fun(descriptor: integer, text: string, offset: integer): integer?, string?, integer?
---@field descriptor fun(file: file*): integer
---@field terminal_width fun(descriptor: integer): integer?, integer? columns and rows
---@field catch_signals fun(grace_seconds: integer): integer?, string? a descriptor to watch
---@field release_signals fun() dies by one that was caught
---@field raise_sigpipe fun()
---@field list_folder fun(path: string): string[]?, string?
---@field create_file fun(path: string, text: string, is_private: boolean?): boolean?, string?
---@field run fun(words: string[], seconds: number): string?, string?
core.system = {}

return core
