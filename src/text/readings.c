#include "text/readings.h"

#include <utf8proc.h>

enum { LONGEST_ENTITY = 12, NOT_AN_ESCAPE = WS_ANY_SIGN + 1 };

/* Each `take` function is given what follows the "%", "\" or "&", and takes the rest of it.
 * `opening` is how that sign was written; it comes again where a character takes several escapes.
 */

static uint32_t take_digits(ws_str *text, unsigned base, size_t fewest, size_t most) {
  uint64_t value;
  size_t count = ws_str_take_digits(text, base, most, &value);
  return count >= fewest && value < WS_UTF8_INVALID ? (uint32_t)value : NOT_AN_ESCAPE;
}

static uint32_t take_percent_escape(ws_str *text, ws_str opening) {
  char bytes[4];
  ws_str rests[WS_COUNT(bytes)];
  size_t count = 0;
  for (ws_str rest = *text; count < WS_COUNT(bytes);) {
    uint32_t byte = take_digits(&rest, 16, 2, 2);
    if (byte == NOT_AN_ESCAPE) break;
    bytes[count] = (char)byte;
    rests[count++] = rest;
    if (byte < 0x80 || !ws_str_take(&rest, opening)) break;
  }
  if (count == 0) return NOT_AN_ESCAPE;
  ws_str decoded = {bytes, count};
  uint32_t character = ws_utf8_next(&decoded);
  *text = rests[count - decoded.len - 1];
  return character;
}

static uint32_t take_backslash_escape(ws_str *text, ws_str opening) {
  static const char letters[] = "bfnrt\"'\\/", meanings[] = "\b\f\n\r\t\"'\\/";
  if (ws_str_take(text, WS_STR("x"))) return take_digits(text, 16, 2, 2);
  if (ws_str_take(text, WS_STR("u"))) {
    uint32_t high = take_digits(text, 16, 4, 4);
    ws_str rest = *text;
    if (!ws_utf8_is_high_surrogate(high) || !ws_str_take(&rest, opening) ||
        !ws_str_take(&rest, WS_STR("u"))) {
      return high;
    }
    uint32_t low = take_digits(&rest, 16, 4, 4);
    if (!ws_utf8_is_low_surrogate(low)) return high;
    *text = rest;
    return ws_utf8_join_surrogates(high, low);
  }
  const char *letter = text->len ? memchr(letters, text->data[0], sizeof letters - 1) : NULL;
  if (!letter) return NOT_AN_ESCAPE;
  *text = ws_str_skip(*text, 1);
  return (uint32_t)meanings[letter - letters];
}

static uint32_t take_entity(ws_str *text) {
  uint32_t character = WS_ANY_SIGN;
  if (ws_str_take(text, WS_STR("amp;"))) return '&';
  if (ws_str_take(text, WS_STR("#"))) {
    character = take_digits(text, ws_str_take(text, WS_STR("x")) ? 16 : 10, 1, 8);
  } else {
    size_t len = 0;
    while (len < text->len && len < LONGEST_ENTITY && ws_is_alnum(text->data[len])) len++;
    if (len == 0) return NOT_AN_ESCAPE;
    *text = ws_str_skip(*text, len);
  }
  return ws_str_take(text, WS_STR(";")) ? character : NOT_AN_ESCAPE;
}

size_t ws_readings_of(ws_str text, ws_reading readings[WS_MOST_READINGS]) {
  if (text.len == 0) return 0;
  ws_str rest = text;
  uint32_t character = ws_utf8_next(&rest);
  size_t count = 0;
  while (character != NOT_AN_ESCAPE && count < WS_MOST_READINGS) {
    ws_str written = {text.data, text.len - rest.len};
    readings[count++] = (ws_reading){character, written.len};
    switch (character) {
    case '%': character = take_percent_escape(&rest, written); break;
    case '\\': character = take_backslash_escape(&rest, written); break;
    case '&': character = take_entity(&rest); break;
    default: character = NOT_AN_ESCAPE;
    }
  }
  return count;
}

uint32_t ws_reading_fold(uint32_t character) {
  if (character < 0x80) {
    char c = (char)character;
    return c == '+' || ws_is_space(c) ? ' ' : (uint32_t)ws_to_lower(c);
  }
  return (uint32_t)utf8proc_tolower((int32_t)character);
}
