#include "reader/pdf/hyphens.h"

#include <utf8proc.h>

#include "text/utf8.h"

enum { BYTES_PER_LINE = 64, SHORTEST_PART = 3, LONGEST_PART = 64 };

static bool is_letter(char c) { return ws_is_alpha(c) || (c & 0x80); }

static ws_str first_letters(ws_str text) {
  size_t count = 0;
  while (count < text.len && is_letter(text.data[count])) count++;
  return (ws_str){text.data, count};
}

static ws_str last_letters(ws_str text) {
  size_t count = 0;
  while (count < text.len && count < LONGEST_PART && is_letter(text.data[text.len - count - 1]))
    count++;
  return ws_str_skip(text, text.len - count);
}

/* FNV-1a, going on from `hash`. */
static uint64_t hash_on(uint64_t hash, ws_str text) {
  for (size_t i = 0; i < text.len; i++)
    hash = (hash ^ (uint8_t)ws_to_lower(text.data[i])) * 0x100000001B3;
  return hash;
}

static uint64_t hash_of(ws_str text) { return hash_on(0xCBF29CE484222325, text); }

static void add(ws_pdf_words words, uint64_t hash) {
  for (int i = 0; i < 2; i++, hash >>= 32)
    words.bits[(uint32_t)hash / 8 % words.size] |= (uint8_t)(1 << hash % 8);
}

static bool has(ws_pdf_words words, uint64_t hash) {
  for (int i = 0; i < 2; i++, hash >>= 32) {
    if (!words.bits || !(words.bits[(uint32_t)hash / 8 % words.size] & 1 << hash % 8)) return false;
  }
  return true;
}

/* Each word, and each pair with a hyphen between them. The halves of a broken word are left out. */
static void add_line(ws_pdf_words words, ws_str line, bool follows_hyphen) {
  if (follows_hyphen) line = ws_str_skip(line, first_letters(line).len);
  while (line.len) {
    ws_str word = first_letters(line), rest = ws_str_skip(line, word.len);
    bool has_hyphen = ws_str_take(&rest, WS_STR("-"));
    if (word.len && (!has_hyphen || rest.len)) add(words, hash_of(word));
    if (word.len && has_hyphen)
      add(words, hash_of((ws_str){word.data, word.len + 1 + first_letters(rest).len}));
    line = ws_str_skip(line, word.len ? word.len : 1);
  }
}

ws_pdf_words ws_pdf_words_of(ws_pdf *pdf) {
  ws_pdf_words words = {.size = (pdf->count + 1) * BYTES_PER_LINE};
  words.bits = ws_arena_calloc(&pdf->arena, words.size, 1);
  for (size_t i = 0; words.bits && i < pdf->count; i++)
    add_line(words, pdf->lines[i].text,
             i && ws_str_ends_with_fold(pdf->lines[i - 1].text, WS_STR("-")));
  return words;
}

static bool is_broken_word(ws_str before, ws_str line, ws_pdf_words words) {
  ws_str start = last_letters(before), end = first_letters(line);
  if (!start.len || !end.len) return false;
  if (has(words, hash_on(hash_of(start), end))) return true;
  if (has(words, hash_on(hash_on(hash_of(start), WS_STR("-")), end))) return false;
  bool are_words = start.len >= SHORTEST_PART && end.len >= SHORTEST_PART &&
                   has(words, hash_of(start)) && has(words, hash_of(end));
  return !are_words && utf8proc_category((int32_t)ws_utf8_next(&line)) == UTF8PROC_CATEGORY_LL;
}

/* Chinese and Japanese put no space where a line ends. */
static bool is_unspaced(ws_str text) {
  uint32_t c = ws_utf8_next(&text);
  return (c >= 0x2E80 && c <= 0x9FFF) || (c >= 0xFF00 && c <= 0xFFEF);
}

void ws_pdf_join_line(ws_buffer *paragraph, ws_str line, ws_pdf_words words) {
  ws_str before = ws_buffer_str(paragraph);
  size_t hyphen = ws_str_ends_with_fold(before, WS_STR("-"))        ? 1
                  : ws_str_ends_with_fold(before, WS_STR("\u2010")) ? strlen("\u2010")
                                                                    : 0;
  if (ws_str_ends_with_fold(before, WS_STR("\u00ad"))) {
    paragraph->len -= strlen("\u00ad");
  } else if (hyphen && before.len > hyphen && before.data[before.len - hyphen - 1] != ' ') {
    if (is_broken_word((ws_str){before.data, before.len - hyphen}, line, words))
      paragraph->len -= hyphen;
  } else if (before.len && !(before.len >= 3 && is_unspaced(ws_str_skip(before, before.len - 3)) &&
                             is_unspaced(line))) {
    ws_buffer_add_char(paragraph, ' ');
  }
  ws_buffer_add(paragraph, line);
}
