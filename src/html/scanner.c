#include "html/scanner.h"

static bool ends_name(char c) { return c <= '>' && (c == '>' || c == '/' || ws_is_space(c)); }

static const char *find(const char *at, const char *end, char c) {
  const char *found = memchr(at, c, (size_t)(end - at));
  return found ? found : end;
}

static const char *skip_spaces(const char *at, const char *end) {
  while (at < end && ws_is_space(*at)) at++;
  return at;
}

bool ws_html_next_attribute(ws_str *rest, ws_html_attribute *attribute) {
  const char *at = rest->data, *end = at + rest->len;
  while (at < end && (ws_is_space(*at) || *at == '/')) at++;
  if (at == end || *at == '>') return false;
  const char *name = at++;
  while (at < end && !ends_name(*at) && *at != '=') at++;
  *attribute = (ws_html_attribute){ws_str_between(name, at), WS_STR("")};
  at = skip_spaces(at, end);
  if (at < end && *at == '=') {
    const char *value = at = skip_spaces(at + 1, end);
    if (at < end && (*at == '"' || *at == '\'')) {
      at = find(value + 1, end, *value);
      attribute->value = ws_str_between(value + 1, at);
      if (at < end) at++;
    } else {
      while (at < end && *at != '>' && !ws_is_space(*at)) at++;
      attribute->value = ws_str_between(value, at);
    }
  }
  *rest = ws_str_between(at, end);
  return true;
}

/* Browsers ignore "/>" on HTML's own elements; the unknown ones include most of MathML. An
 * <iframe/> does no harm in a browser where it stands in a <noscript>, but here it would hide the
 * rest of the page. */
static bool may_close_itself(GumboTag tag) {
  return tag == GUMBO_TAG_SVG || tag == GUMBO_TAG_UNKNOWN || tag == GUMBO_TAG_IFRAME;
}

static void scan_tag(ws_html_scanner *scanner, ws_html_token *token) {
  const char *start = scanner->rest.data, *end = start + scanner->rest.len;
  bool is_end_tag = start[1] == '/';
  const char *name = start + 1 + is_end_tag, *name_end = name;
  while (name_end < end && !ends_name(*name_end)) name_end++;

  ws_str rest = ws_str_between(name_end, end);
  size_t count = 0;
  while (ws_html_next_attribute(&rest, &scanner->attributes[count % WS_HTML_KEPT_ATTRIBUTES]))
    count++;
  const char *close = rest.data;
  while (close < end && *close != '>') close++;
  if (close == end) {
    *token = (ws_html_token){.kind = WS_TOKEN_CUT_TAG, .text = scanner->rest};
    scanner->rest = ws_str_between(end, end);
    return;
  }
  token->kind = is_end_tag ? WS_TOKEN_END_TAG : WS_TOKEN_START_TAG;
  token->text = ws_str_between(name, name_end);
  token->tag = ws_html_tag_named(token->text);
  token->attributes = ws_str_between(name_end, rest.data);
  token->attribute_count = count;
  token->is_closed =
      close > rest.data && close[-1] == '/' && (scanner->xml || may_close_itself(token->tag));
  scanner->rest = ws_str_between(close + 1, end);
  if (!is_end_tag && ws_html_tag_is(token->tag, WS_TAG_RAW) && !token->is_closed)
    scanner->raw_name = token->text;
}

static bool is_name_at(const char *at, const char *end, ws_str name) {
  return (size_t)(end - at) > name.len && ends_name(at[name.len]) &&
         ws_str_equal_fold((ws_str){at, name.len}, name);
}

/* In a script, "<!-- <script>" makes the next "</script>" mere text, unless "-->" comes first. */
static const char *find_raw_end(ws_str text, ws_str name, bool is_script) {
  const char *end = text.data + text.len;
  bool in_comment = false, nested = false;
  for (const char *at = text.data; at < end; at++) {
    if (!in_comment && (at = find(at, end, '<')) == end) break;
    if (*at == '>' && at[-1] == '-' && at[-2] == '-') in_comment = nested = false;
    if (*at != '<') continue;
    if (end - at > 1 && at[1] == '/' && is_name_at(at + 2, end, name)) {
      if (!nested) return at;
      nested = false;
    } else if (in_comment) {
      nested = nested || is_name_at(at + 1, end, name);
    } else {
      in_comment = is_script && ws_str_starts_with(ws_str_between(at, end), WS_STR("<!--"));
    }
  }
  return end;
}

static void scan_raw_text(ws_html_scanner *scanner, ws_html_token *token) {
  GumboTag tag = ws_html_tag_named(scanner->raw_name);
  const char *end = find_raw_end(scanner->rest, scanner->raw_name, tag == GUMBO_TAG_SCRIPT);
  *token = (ws_html_token){
      .kind = WS_TOKEN_RAW_TEXT, .tag = tag, .text = ws_str_between(scanner->rest.data, end)};
  scanner->rest = ws_str_skip(scanner->rest, token->text.len);
  scanner->raw_name.len = 0;
}

static void scan_character_data(ws_html_scanner *scanner, ws_html_token *token) {
  ws_str text = scanner->rest;
  const char *end = memmem(text.data, text.len, "]]>", 3);
  if (end) text = ws_str_between(text.data, end);
  *token = (ws_html_token){.kind = WS_TOKEN_RAW_TEXT, .tag = GUMBO_TAG_UNKNOWN, .text = text};
  scanner->rest = ws_str_skip(scanner->rest, text.len + (end ? 3 : 0));
}

static size_t comment_length(ws_str rest) {
  const char *start = rest.data, *end = start + rest.len;
  bool has_dashes = ws_str_starts_with(rest, WS_STR("<!--"));
  for (const char *at = start + 2; (at = find(at, end, '>')) < end; at++) {
    if (!has_dashes || memcmp(at - 2, "--", 2) == 0 ||
        (at - start >= 7 && memcmp(at - 3, "--!", 3) == 0))
      return (size_t)(at + 1 - start);
  }
  return rest.len;
}

static bool starts_markup(const char *at, const char *end) {
  return end - at > 1 && *at == '<' &&
         (ws_is_alpha(at[1]) || at[1] == '!' || at[1] == '?' || (at[1] == '/' && end - at > 2));
}

bool ws_html_scan(ws_html_scanner *scanner, ws_html_token *token) {
  if (scanner->raw_name.len) {
    scan_raw_text(scanner, token);
    return true;
  }
  while (scanner->rest.len) {
    const char *start = scanner->rest.data, *end = start + scanner->rest.len;
    if (!starts_markup(start, end)) {
      const char *at = start;
      do at = find(at + 1, end, '<');
      while (at < end && !starts_markup(at, end));
      token->kind = WS_TOKEN_TEXT;
      token->text = ws_str_between(start, at);
      scanner->rest = ws_str_between(at, end);
      return true;
    }
    if (ws_is_alpha(start[start[1] == '/' ? 2 : 1])) {
      scan_tag(scanner, token);
      return true;
    }
    if (scanner->xml && ws_str_take(&scanner->rest, WS_STR("<![CDATA["))) {
      scan_character_data(scanner, token);
      return true;
    }
    scanner->rest = ws_str_skip(scanner->rest, comment_length(scanner->rest));
  }
  return false;
}
