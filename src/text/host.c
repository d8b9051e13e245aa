#include "text/host.h"

#include <arpa/inet.h>
#include <idn2.h>

#include "text/block.h"
#include "text/percent.h"

enum { LONGEST_NAME = 253 };

static const ws_str no_host = {"", 0};

static ws_block is_not_name_byte(ws_block block) {
  ws_block lower = block | 0x20;
  return ~(((lower >= 'a') & (lower <= 'z')) | ((block >= '0') & (block <= '9')) | (block == '-') |
           (block == '.') | (block == '_'));
}

static ws_block is_stray_ascii(ws_block block) { return is_not_name_byte(block) & (block >= 0); }

static bool is_plain(ws_str text) { return ws_block_find(text, 0, is_not_name_byte) == text.len; }

static ws_str parse_ipv6(ws_str text, ws_arena *arena) {
  char written[INET6_ADDRSTRLEN];
  struct in6_addr address;
  if (text.data[text.len - 1] != ']') return no_host;
  ws_str inside = ws_arena_copy(arena, (ws_str){text.data + 1, text.len - 2});
  if (strlen(inside.data) != inside.len || inet_pton(AF_INET6, inside.data, &address) != 1)
    return no_host;
  return ws_arena_format(arena, "[%s]", inet_ntop(AF_INET6, &address, written, sizeof written));
}

/* Also reads forms such as 0x7f.1. */
static ws_str parse_ipv4(ws_str name, ws_arena *arena) {
  struct in_addr address;
  char written[INET_ADDRSTRLEN];
  if (inet_pton(AF_INET, name.data, &address) == 1) return name;
  if (!inet_aton(name.data, &address)) return no_host;
  return ws_arena_copy(arena, ws_str_of(inet_ntop(AF_INET, &address, written, sizeof written)));
}

/* A browser takes a name whose last label is a number for IPv4, or refuses it. */
static bool is_number(ws_str label) {
  bool hexadecimal = ws_str_starts_with(label, WS_STR("0x"));
  for (size_t i = hexadecimal ? 2 : 0; i < label.len; i++) {
    if (hexadecimal ? ws_hex_value(label.data[i]) < 0 : !ws_is_digit(label.data[i])) return false;
  }
  return true;
}

static ws_str parse_plain(ws_str text, ws_arena *arena) {
  if (text.len > 0 && text.data[text.len - 1] == '.') text.len--;
  char *name = text.len <= LONGEST_NAME ? ws_arena_alloc(arena, text.len + 1) : NULL;
  if (!name) return no_host;

  size_t label_start = 0;
  for (size_t i = 0; i < text.len; i++) {
    name[i] = ws_to_lower(text.data[i]);
    if (name[i] != '.') continue;
    if (i == label_start) return no_host;
    label_start = i + 1;
  }
  name[text.len] = '\0';
  if (label_start == text.len) return no_host;
  ws_str host = {name, text.len};
  return is_number(ws_str_skip(host, label_start)) ? parse_ipv4(host, arena) : host;
}

/* libcurl could do this, but only in a UTF-8 locale, and some builds of it not at all. The older,
 * transitional rules admit names that browsers still open, such as those with emoji. */
static ws_str to_punycode(const char *name, ws_arena *arena) {
  char *answer = NULL;
  bool known = idn2_to_ascii_8z(name, &answer, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL) == IDN2_OK ||
               idn2_to_ascii_8z(name, &answer, IDN2_TRANSITIONAL) == IDN2_OK;
  ws_str host = known ? ws_arena_copy(arena, ws_str_of(answer)) : no_host;
  idn2_free(answer);
  return host;
}

/* Undoes percent-encoding, and spells international labels in punycode. */
static ws_str to_ascii(ws_str text, ws_arena *arena) {
  ws_buffer decoded = {0};
  while (text.len > 0) ws_buffer_add_char(&decoded, ws_percent_next(&text));
  ws_str name = ws_buffer_str(&decoded);
  bool usable = !decoded.failed && ws_block_find(name, 0, is_stray_ascii) == name.len;
  ws_str ascii = !usable          ? no_host
                 : is_plain(name) ? ws_arena_copy(arena, name)
                                  : to_punycode(name.data, arena);
  ws_buffer_release(&decoded);
  /* The conversion can bring in delimiters: a full-width slash becomes "/". */
  return is_plain(ascii) ? ascii : no_host;
}

ws_str ws_host_parse(ws_str text, ws_arena *arena) {
  if (ws_str_starts_with(text, WS_STR("["))) return parse_ipv6(text, arena);
  return parse_plain(is_plain(text) ? text : to_ascii(text, arena), arena);
}
