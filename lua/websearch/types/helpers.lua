---@meta
-- luacheck: globals ws, no unused args

---The helpers that every script has.
ws = {}

---The value if it is a table, else an empty one.
---@param value any
---@return table
function ws.table(value) end

---Follows the keys through nested tables; nil where one is missing or is no table.
---@param value any
---@param ... string|integer
---@return any
function ws.get(value, ...) end

---A list's first element; any other value as it is.
---@param value any
---@return any
function ws.first(value) end

---Follows a path such as "data.items". A list on the way stands for its first element.
---@param value any
---@param path string?
---@return any
function ws.at(value, path) end

---Converts each table or element of a list, leaving out those that give nil or false. Nil for what
---is no list.
---@param list any
---@param convert fun(item: any): any
---@return table?
function ws.map(list, convert) end

---A hit from a document, by the settings `url_field`, `url_prefix`, `title_field` and `date_field`.
---@param document any
---@param settings table
---@param link? string|false in place of the URL field's value
---@return websearch.Hit
function ws.mapped_hit(document, settings, link) end

---The first three names, with "et al." if there are more; nil for none.
---@param names any
---@return string?
function ws.authors(names) end

---Whether a service that has `total` hits has any after this reply's; nil when that is no number.
---@param search websearch.Search
---@param total any
---@param first_page? integer 1 unless given
---@return boolean?
function ws.has_more(search, total, first_page) end

---The share of the query's words that the text has, from 0 to 1.
---@param query string
---@param text string
---@return number
function ws.relevance(query, text) end

---HTML as plain text.
---@param html any
---@return string?
function ws.text(html) end

---@param text any
---@return string?
function ws.trim(text) end

---The start of a long text, cut after a word.
---@param text any
---@param bytes? integer 500 unless given
---@return string?
function ws.clip(text, bytes) end

---Percent-encodes text, for one segment of a path.
---@param text any
---@return string?
function ws.escape(text) end

---@param text any
---@return string?
function ws.unescape(text) end

---A link as an absolute URL.
---@param base any
---@param reference any
---@return string?
function ws.resolve(base, reference) end

---A date as Unix seconds.
---@param date any
---@return integer?
function ws.seconds(date) end

---Unix seconds as YYYY-MM-DD, in UTC.
---@param seconds integer
---@return string?
function ws.day(seconds) end

---Unix seconds as YYYY-MM-DDTHH:MM:SSZ.
---@param seconds? integer now, unless given
---@return string
function ws.timestamp(seconds) end

---The digest, as 32 bytes.
---@param bytes string
---@return string
function ws.sha256(bytes) end

---The message's code, as 32 bytes.
---@param key string
---@param message string
---@return string
function ws.hmac_sha256(key, message) end

---In lower case.
---@param bytes string
---@return string
function ws.hex(bytes) end

---In the standard alphabet, with padding.
---@param bytes string
---@return string
function ws.base64(bytes) end

---The bytes that base64 text stands for; nil for anything else.
---@param text any
---@return string?
function ws.unbase64(text) end

---The outermost element of XML in UTF-8.
---@param text any
---@return websearch.Node? root
---@return string? problem
function ws.xml(text) end

---The entries of RSS, Atom or RDF as hits; nil for what is no feed.
---@param root websearch.Node?
---@param base_url string for relative links
---@return websearch.Hit[]? hits
---@return websearch.Node[] entries each hit's element
function ws.feed(root, base_url) end

---The codes that a service takes, for `ws.language` and `ws.region`.
---@param words string its codes in its own spelling, with spaces between
---@param aliases? table<string, string> from a lower-case tag to its code
---@return table<string, string>
function ws.choices(words, aliases) end

---The service's code for `search.language`; without `choices`, its two letters. Warns where there
---is none.
---@param search websearch.Search
---@param choices? table<string, string>
---@return string?
function ws.language(search, choices) end

---The service's code for `search.region`; without `choices`, in lower case. Warns where there is
---none.
---@param search websearch.Search
---@param choices? table<string, string>
---@return string?
function ws.region(search, choices) end

---The service's word for a named `date_range`; without `periods`, the name. Nil for two days.
---@param search websearch.Search
---@param periods? table<string, any>
---@return any
function ws.period(search, periods) end

---`date_range` in Unix seconds.
---@param search websearch.Search
---@return integer? first
---@return integer? last nil for a period that runs until now
function ws.time_span(search) end

---False only for a date that is known to lie outside `date_range`.
---@param search websearch.Search
---@param date any
---@return boolean
function ws.is_in_range(search, date) end

---Has the core drop the hits whose known date is outside `search.date_range`.
function ws.filter_dates() end

---The days before and after the range, as YYYY-MM-DD. It calls `ws.filter_dates`.
---@param search websearch.Search
---@return string? after
---@return string? before nil when the range reaches today
function ws.days_around(search) end

---Whole seconds for a service's own time limit: the time left less `margin`, from 1 to `most`.
---@param job { timeout_seconds: number } a search, or a page to fetch
---@param margin number
---@param most integer
---@return integer
function ws.seconds_left(job, margin, most) end

---YYYY-MM-DD as MM/DD/YYYY.
---@param day string?
---@return string?
function ws.us_date(day) end

---`search.language` as Google's `hl`.
---@param search websearch.Search
---@return string?
function ws.google_hl(search) end

---`search.date_range` as Google's `tbs`.
---@param search websearch.Search
---@return string?
function ws.google_tbs(search) end

---Puts in quotes each word that starts with one of the `marks`, so that it is not a command.
---@param query string
---@param marks string
---@return string
function ws.quote_words(query, marks) end

---An Authorization header's value; nil without a key.
---@param key string?
---@return string?
function ws.bearer(key) end

---An Authorization header's value, which counts as a secret from now on.
---@param user string
---@param password? string
---@return string
function ws.basic_auth(user, password) end

---The message in a JSON error reply, wherever services usually put it.
---@param reply websearch.Reply
---@return string?
function ws.error_text(reply) end

---Whether that message holds the phrase, in any letter case.
---@param reply websearch.Reply
---@param phrase string
---@return boolean
function ws.error_says(reply, phrase) end

---The first header of that name in the hook's reply. It costs less than making `reply.headers`.
---@param name string in any letter case
---@return string? value nil when it is absent or empty
function ws.header(name) end

---Adds a line to the response's warnings.
---@param text string
function ws.warn(text) end

---Says that this search's value for the option cannot be sent. Warns if the user set one.
---@param option websearch.SupportedOption
---@return nil
function ws.unsupported(option) end

---A few texts that outlive a search. They count as secrets.
ws.store = {}

---@param name string
---@return string?
function ws.store.get(name) end

---@param name string
---@param value string? nil removes it
---@param seconds? number how long it is kept; for good unless given
function ws.store.set(name, value, seconds) end

ws.json = {}

---Written as `null`.
---@type table
ws.json.null = {}

---@param text any
---@return any value
---@return string? problem
function ws.json.decode(text) end

---@param value any
---@return string
function ws.json.encode(value) end

---Marks a table to be written as `{}` while it is empty.
---@param members? table
---@return table
function ws.json.object(members) end

---Gives a function that marks a table to be written with these members first, in this order.
---@param names string[]
---@return fun(members: table): table
function ws.json.ordered(names) end

---JSON text that is written as it is.
---@param text string
---@return table
function ws.json.raw(text) end
