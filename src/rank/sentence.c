#include "rank/sentence.h"

#include <utf8proc.h>

#include "text/block.h"
#include "text/utf8.h"

enum { LONGEST_ABBREVIATION = 4, LONGEST_CLOSING = 8, LONGEST_FOOTNOTES = 300 };

/* Finds ASCII stops, and the last byte of each stop in `ends_in_full_stop`. */
WS_BLOCK_INLINE ws_block may_end_stop(ws_block block) {
  return (block == '.') | (block == '!') | (block == '?') | (block == '\x81') | (block == '\x82') |
         (block == '\x89') | (block == '\x94') | (block == '\x9F') | (block == '\xA4');
}

/* Whether `text` ends in a stop that has no other use: Chinese, Hindi, Arabic, Urdu or Armenian. */
static bool ends_in_full_stop(ws_str text) {
  static const ws_str stops[] = {{"。", 3}, {"！", 3}, {"？", 3}, {"।", 3},
                                 {"؟", 2},  {"۔", 2},  {"։", 2}};
  for (size_t i = 0; i < WS_COUNT(stops); i++) {
    if (text.len < stops[i].len) continue;
    if (ws_str_equal(ws_str_skip(text, text.len - stops[i].len), stops[i])) return true;
  }
  return false;
}

/* Unicode counts Georgian letters as lower case, but Georgian starts its sentences with them. */
bool ws_starts_in_lower_case(ws_str text) {
  uint32_t c = text.len ? ws_utf8_next(&text) : 0;
  bool is_georgian = c >= 0x10D0 && c <= 0x10FF;
  return !is_georgian && utf8proc_category((int32_t)c) == UTF8PROC_CATEGORY_LL;
}

/* Whether `text` ends in a lone letter of two bytes, such as a Cyrillic initial. */
static bool ends_in_wide_initial(ws_str text) {
  if (text.len < 2 || (text.data[text.len - 2] & 0xE0) != 0xC0) return false;
  return text.len == 2 || text.data[text.len - 3] == ' ';
}

/* Whether a dot after `text` more likely marks an initial, an ordinal or a short form. */
static bool ends_in_abbreviation(ws_str text) {
  static const char *const known[] = {"al", "bzw", "ca", "cf",   "Dr", "Fig", "Mr", "Mrs",
                                      "Ms", "No",  "Nr", "Prof", "Sr", "St",  "vs"};
  size_t start = text.len;
  while (start && text.len - start <= LONGEST_ABBREVIATION && ws_is_alnum(text.data[start - 1])) {
    start--;
  }
  ws_str word = ws_str_skip(text, start);
  bool stands_alone = !start || strchr(" \n(", text.data[start - 1]);
  if (!word.len) return ends_in_wide_initial(text);
  if (word.len > LONGEST_ABBREVIATION) return false;
  if (ws_is_digit(word.data[0])) return stands_alone && word.len <= 2;
  if (word.len == 1) return stands_alone || text.data[start - 1] == '.';
  for (size_t i = 0; stands_alone && i < WS_COUNT(known); i++) {
    if (known[i][0] == word.data[0] && ws_str_equal(word, ws_str_of(known[i]))) return true;
  }
  return false;
}

static bool is_closing(uint32_t c) {
  if (c < 0x80) return c && strchr("\"')*_", (int)c);
  return c == 0xAB || c == 0xBB || c == 0x2019 || c == 0x201C || c == 0x201D || c == 0x300D ||
         c == 0x300F || c == 0xFF09;
}

static size_t after_closing(ws_str text, size_t at) {
  for (int count = 0; count < LONGEST_CLOSING && at < text.len; count++) {
    ws_str rest = ws_str_skip(text, at);
    if (!is_closing(ws_utf8_next(&rest))) break;
    at = text.len - rest.len;
  }
  return at;
}

/* Passes footnote marks such as "[1]" or "[[2]](#note)". */
static size_t after_footnotes(ws_str text, size_t at) {
  if (at == text.len || !strchr("[\\", text.data[at])) return at;
  for (size_t end = at + 1; end <= text.len && end - at < LONGEST_FOOTNOTES; end++) {
    if (end == text.len || ws_is_space(text.data[end])) {
      return strchr("])", text.data[end - 1]) ? end : at;
    }
    if (text.data[end] == '.' && end + 1 < text.len && text.data[end + 1] == '[') break;
  }
  return at;
}

/* The end of the sentence, if a stop that ends just before `at` ends one; else 0. */
static size_t end_after(ws_str text, size_t at) {
  char stop = text.data[at - 1];
  if (stop & 0x80) {
    if (!ends_in_full_stop((ws_str){text.data, at})) return 0;
    /* “ closes a German quotation, but opens a Chinese one. */
    return ws_str_starts_with(ws_str_skip(text, at), WS_STR("“")) ? at : after_closing(text, at);
  }
  size_t end = after_footnotes(text, after_closing(text, at));
  if (end == text.len) return end;
  if (!ws_is_space(text.data[end])) return 0;
  if (ws_starts_in_lower_case(ws_str_skip(text, end + 1))) return 0;
  return stop == '.' && ends_in_abbreviation((ws_str){text.data, at - 1}) ? 0 : end;
}

size_t ws_sentence_end(ws_str text, size_t from, size_t to) {
  ws_str searched = {text.data, to};
  for (size_t at = from; (at = ws_block_find(searched, at, may_end_stop)) < to;) {
    size_t end = end_after(text, ++at);
    if (end) return end;
  }
  return 0;
}

ws_str ws_sentence_clip(ws_str text, size_t size) {
  if (text.len <= size) return text;
  for (size_t len = size; len > size / 2; len--) {
    if (ws_is_space(text.data[len]) && !ws_is_space(text.data[len - 1]))
      return (ws_str){text.data, len};
  }
  return ws_utf8_clip(text, size);
}
