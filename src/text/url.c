#include "text/url.h"

#include <curl/curl.h>

#include "text/block.h"
#include "text/host.h"
#include "text/percent.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { HIGHEST_PORT = 65535 };

static const struct {
  ws_str prefix;
  int port;
} schemes[] = {
    [WS_URL_HTTP] = {{"http://", 7}, 80},
    [WS_URL_HTTPS] = {{"https://", 8}, 443},
    [WS_URL_FILE] = {{"file://", 7}, 0},
};

static ws_block is_not_graphic(ws_block block) { return (block <= ' ') | (block == 0x7F); }
static ws_block ends_path(ws_block block) { return (block == '?') | (block == '#'); }
static ws_block ends_authority(ws_block block) { return ends_path(block) | (block == '/'); }

static ws_str slice(ws_str text, size_t start, size_t end) {
  return (ws_str){text.data + start, end - start};
}

/* The marks that set a direction are harmless in prose, but in a URL they only mislead. */
static bool is_showable(uint32_t character) {
  return character != ' ' && character != WS_UTF8_INVALID && !ws_plain_is_control(character) &&
         character != 0x061C && character != 0x200E && character != 0x200F;
}

static void add_showable(ws_buffer *out, ws_str text) {
  while (text.len > 0) {
    ws_str bytes = text;
    uint32_t character = ws_utf8_next_checked(&text);
    bytes.len -= text.len;
    if (is_showable(character)) {
      ws_buffer_add(out, bytes);
    } else {
      for (size_t i = 0; i < bytes.len; i++) ws_percent_add(out, bytes.data[i]);
    }
  }
}

static ws_str copy_showable(ws_str text, ws_arena *arena) {
  if (ws_block_find(text, 0, is_not_graphic) == text.len) return ws_arena_copy(arena, text);
  ws_buffer escaped = {0};
  add_showable(&escaped, text);
  arena->failed |= escaped.failed;
  ws_str copy = escaped.failed ? WS_STR("") : ws_arena_copy(arena, ws_buffer_str(&escaped));
  ws_buffer_release(&escaped);
  return copy;
}

static bool parse_scheme(ws_url *url, ws_str text) {
  if (text.len < schemes[WS_URL_HTTP].prefix.len) return false;
  /* The fifth byte tells whether it can be https, and the first whether it can be a file. */
  url->scheme = text.data[4] != ':'                ? WS_URL_HTTPS
                : ws_to_lower(text.data[0]) == 'f' ? WS_URL_FILE
                                                   : WS_URL_HTTP;
  url->port = schemes[url->scheme].port;
  return ws_str_starts_with_fold(text, schemes[url->scheme].prefix);
}

/* `digits` holds nothing else. With none, the port stays. */
static bool parse_port(ws_url *url, ws_str digits) {
  uint64_t port;
  if (!ws_str_take_digits(&digits, 10, SIZE_MAX, &port)) return true;
  url->port = (int)port;
  return port > 0 && port <= HIGHEST_PORT;
}

/* The start of an authority up to and with its "@", or nothing. */
static ws_str credentials_of(ws_str authority) {
  const char *at_sign = memchr(authority.data, '@', authority.len);
  return ws_str_between(authority.data, at_sign ? at_sign + 1 : authority.data);
}

static bool parse_authority(ws_url *url, ws_str authority, ws_arena *arena) {
  if (url->scheme == WS_URL_FILE) {
    url->host = WS_STR("");
    return url->path.len > 0 &&
           (authority.len == 0 || ws_str_equal_fold(authority, WS_STR("localhost")));
  }
  /* A backslash ends the authority for a browser, and not for libcurl. */
  ws_str credentials = credentials_of(authority);
  if (credentials.len > 0 && memchr(credentials.data, '\\', credentials.len)) return false;

  ws_str host = ws_str_skip(authority, credentials.len);
  size_t port_start = host.len;
  while (port_start > 0 && ws_is_digit(host.data[port_start - 1])) port_start--;
  if (port_start > 0 && host.data[port_start - 1] == ':') {
    if (!parse_port(url, ws_str_skip(host, port_start))) return false;
    host.len = port_start - 1;
  }
  url->host = ws_host_parse(host, arena);
  return url->host.len > 0;
}

bool ws_url_parse(ws_url *url, ws_str text, ws_arena *arena) {
  *url = (ws_url){0};
  text = ws_str_trim(text);
  if (text.len > WS_URL_MAX_LENGTH || !parse_scheme(url, text)) return false;
  text = copy_showable(text, arena);
  if (text.len == 0 || text.len > WS_URL_MAX_LENGTH) return false;

  size_t authority_start = schemes[url->scheme].prefix.len;
  size_t path_start = ws_block_find(text, authority_start, ends_authority);
  size_t path_end = ws_block_find(text, path_start, ends_path);
  ws_str rest = ws_str_skip(text, path_end);
  ws_str query = ws_str_split(&rest, '#');
  url->text = text;
  url->path = slice(text, path_start, path_end);
  url->query = query.len > 0 ? ws_str_skip(query, 1) : query;
  return parse_authority(url, slice(text, authority_start, path_start), arena);
}

/* Reads a link as browsers do: no tabs or line ends, and in the path a backslash is a slash. */
static void add_reference(ws_buffer *out, ws_str reference) {
  size_t path_end = ws_block_find(reference, 0, ends_path);
  size_t start = 0;
  for (size_t i = 0; i < reference.len; i++) {
    char c = reference.data[i];
    bool is_slash = c == '\\' && i < path_end;
    if (!is_slash && c != '\t' && c != '\n' && c != '\r') continue;
    add_showable(out, slice(reference, start, i));
    if (is_slash) ws_buffer_add_char(out, '/');
    start = i + 1;
  }
  if (start < reference.len) add_showable(out, ws_str_skip(reference, start));
}

/* Replaces the link that `text` holds with what it leads to from `base`. */
static bool follow(ws_buffer *text, const ws_url *base) {
  ws_buffer start = {0};
  ws_url_add_target(&start, base);
  CURLU *url = start.failed || text->failed ? NULL : curl_url();
  char *joined = NULL;
  bool followed = url &&
                  curl_url_set(url, CURLUPART_URL, ws_buffer_str(&start).data, 0) == CURLUE_OK &&
                  curl_url_set(url, CURLUPART_URL, ws_buffer_str(text).data, 0) == CURLUE_OK &&
                  curl_url_get(url, CURLUPART_URL, &joined, 0) == CURLUE_OK;
  ws_buffer_set(text, ws_str_of(joined));
  curl_free(joined);
  curl_url_cleanup(url);
  ws_buffer_release(&start);
  return followed;
}

bool ws_url_resolve(ws_url *url, const ws_url *base, ws_str reference, ws_arena *arena) {
  reference = ws_str_trim(reference);
  if (reference.len > WS_URL_MAX_LENGTH) return false;

  /* libcurl is not given the fragment: for a link such as "#top" it would cut the base's path. */
  ws_str after_hash = reference;
  ws_str link = ws_str_split(&after_hash, '#');
  ws_buffer text = {0};
  bool resolved = true;
  if (link.len > 0) {
    add_reference(&text, link);
    resolved = follow(&text, base);
  } else {
    ws_str page = base->text;
    ws_buffer_add(&text, ws_str_split(&page, '#'));
  }
  add_reference(&text, ws_str_skip(reference, link.len));
  resolved = resolved && !text.failed && ws_url_parse(url, ws_buffer_str(&text), arena);
  ws_buffer_release(&text);
  return resolved;
}

ws_str ws_url_fragment(const ws_url *url) {
  ws_str rest = ws_str_between(url->query.data + url->query.len, url->text.data + url->text.len);
  return ws_str_skip(rest, rest.len > 0);
}

bool ws_url_has_route(const ws_url *url) {
  ws_str fragment = ws_url_fragment(url);
  return fragment.len > 1 && (*fragment.data == '/' || *fragment.data == '!');
}

bool ws_url_same_origin(const ws_url *a, const ws_url *b) {
  return a->scheme == b->scheme && a->port == b->port && ws_str_equal(a->host, b->host);
}

void ws_url_add_port(ws_buffer *out, const ws_url *url) {
  if (url->port == schemes[url->scheme].port) return;
  ws_buffer_add_char(out, ':');
  ws_buffer_add_decimal(out, url->port, 0);
}

static void add_ascii(ws_buffer *out, ws_str text) {
  for (size_t start = 0; start < text.len;) {
    size_t end = ws_block_find(text, start, is_not_graphic);
    ws_buffer_add(out, slice(text, start, end));
    if (end < text.len) ws_percent_add(out, text.data[end]);
    start = end + 1;
  }
}

void ws_url_add_target(ws_buffer *out, const ws_url *url) {
  ws_str prefix = schemes[url->scheme].prefix;
  ws_str authority = slice(url->text, prefix.len, (size_t)(url->path.data - url->text.data));
  ws_buffer_add(out, prefix);
  add_ascii(out, credentials_of(authority));
  ws_buffer_add(out, url->host);
  ws_url_add_port(out, url);
  add_ascii(out, url->path.len > 0 ? url->path : WS_STR("/"));
  if (url->query.len > 0) ws_buffer_add_char(out, '?');
  add_ascii(out, url->query);
}

void ws_url_add_escaped(ws_buffer *out, ws_str text) {
  for (size_t i = 0; i < text.len; i++) ws_percent_add_unless(out, text.data[i], "-._~");
}

void ws_url_add_unescaped(ws_buffer *out, ws_str text) {
  while (text.len > 0) ws_buffer_add_char(out, ws_percent_next(&text));
}
