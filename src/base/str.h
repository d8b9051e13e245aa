/* A view of bytes that someone else owns, and ASCII tests that ignore the host's locale. */
#ifndef WS_STR_H
#define WS_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *data; /* may be NULL while len is 0; not NUL-terminated unless its maker says so */
  size_t len;
} ws_str;

#define WS_STR(literal) ((ws_str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s" conversion. */
#define WS_STR_ARGS(str) (int)(str).len, (str).len ? (str).data : ""
#define WS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline bool ws_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool ws_is_alpha(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static inline bool ws_is_alnum(char c) { return ws_is_alpha(c) || ws_is_digit(c); }
static inline bool ws_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline char ws_to_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c); }

/* 0..15, or -1 when `c` is not a hexadecimal digit. */
static inline int ws_hex_value(char c) {
  if (ws_is_digit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static inline ws_str ws_str_of(const char *text) { return (ws_str){text, text ? strlen(text) : 0}; }

static inline ws_str ws_str_between(const char *start, const char *end) {
  return (ws_str){start, (size_t)(end - start)};
}

/* What follows the first `count` bytes, which must exist. */
static inline ws_str ws_str_skip(ws_str str, size_t count) {
  return count ? (ws_str){str.data + count, str.len - count} : str;
}

static inline bool ws_str_equal(ws_str a, ws_str b) {
  return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

static inline bool ws_str_starts_with(ws_str str, ws_str prefix) {
  return str.len >= prefix.len && ws_str_equal((ws_str){str.data, prefix.len}, prefix);
}

/* The order of texts, byte by byte and in any locale. */
static inline int ws_str_compare(ws_str a, ws_str b) {
  size_t shared = a.len < b.len ? a.len : b.len;
  int order = shared ? memcmp(a.data, b.data, shared) : 0;
  return order ? order : (a.len > b.len) - (a.len < b.len);
}

static inline bool ws_str_contains(ws_str str, ws_str part) {
  return str.len && memmem(str.data, str.len, part.data, part.len);
}

/* The first place from `at` on that is not ASCII white space, or the length of `str`. */
static inline size_t ws_str_after_spaces(ws_str str, size_t at) {
  while (at < str.len && ws_is_space(str.data[at])) at++;
  return at;
}

/* How many bytes at the start are the same as the first. */
static inline size_t ws_str_run_length(ws_str str) {
  size_t count = 0;
  while (count < str.len && str.data[count] == str.data[0]) count++;
  return count;
}

/* These three ignore ASCII letter case. */
bool ws_str_starts_with_fold(ws_str str, ws_str prefix);

static inline bool ws_str_equal_fold(ws_str a, ws_str b) {
  return a.len == b.len && ws_str_starts_with_fold(a, b);
}

static inline bool ws_str_ends_with_fold(ws_str str, ws_str suffix) {
  return str.len >= suffix.len && ws_str_equal_fold(ws_str_skip(str, str.len - suffix.len), suffix);
}

/* Takes `prefix`, in any ASCII letter case, off `rest`. False when it is not there. */
bool ws_str_take(ws_str *rest, ws_str prefix);

/* Whether `value` is one of the `words`, which spaces separate, in any ASCII letter case. */
bool ws_str_is_listed(ws_str value, const char *words);

/* Takes up to `most` digits in `base`, 10 or 16, off `rest`, and returns how many it took. `number`
 * is their value: 0 for none, and UINT64_MAX for one that might not fit. */
static inline size_t ws_str_take_digits(ws_str *rest, unsigned base, size_t most,
                                        uint64_t *number) {
  size_t count = 0;
  for (*number = 0; count < most && count < rest->len; count++) {
    unsigned digit = (unsigned)ws_hex_value(rest->data[count]);
    if (digit >= base) break;
    *number = *number < UINT64_MAX / 16 ? *number * base + digit : UINT64_MAX;
  }
  *rest = ws_str_skip(*rest, count);
  return count;
}

/* Without ASCII white space at either end. */
ws_str ws_str_trim(ws_str str);

/* The last place of `byte`, or NULL. */
const char *ws_str_find_last(ws_str str, char byte);

/* Returns what stands before the first `separator`, and leaves what follows it in `rest`. */
ws_str ws_str_split(ws_str *rest, char separator);

#endif
