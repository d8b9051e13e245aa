#include "rank/word_filter.h"

/* The last four bytes that were read. Letters are in lower case, and all that is not an ASCII
 * letter or digit is 0, which stands for a space. */
typedef uint32_t run;

static run roll(const ws_word_filter *self, run before, char c) {
  return before << 8 | self->folded[(uint8_t)c];
}

static uint32_t hash_of(run bytes) { return bytes * 0x9E3779B1U >> 16; }

static bool has_run(const ws_word_filter *self, run bytes) {
  return self->runs[hash_of(bytes) / 64] >> hash_of(bytes) % 64 & 1;
}

static void add_run(ws_word_filter *self, run bytes) {
  if (bytes) self->runs[hash_of(bytes) / 64] |= UINT64_C(1) << hash_of(bytes) % 64;
}

void ws_word_filter_init(ws_word_filter *filter) {
  *filter = (ws_word_filter){0};
  for (int c = '0'; c <= 'z'; c++) {
    if (ws_is_alnum((char)c)) filter->folded[c] = (uint8_t)ws_to_lower((char)c);
  }
}

/* One run is enough, so this adds the word's last. A single letter's includes what stands before
 * its space, which can be anything. */
void ws_word_filter_add_whole(ws_word_filter *filter, ws_str word) {
  run last = 0;
  for (size_t i = 0; i < word.len; i++) last = roll(filter, last, word.data[i]);
  last = roll(filter, last, ' ');
  add_run(filter, last);
  for (int before = '0'; word.len == 1 && before <= 'z'; before++)
    add_run(filter, (run)filter->folded[before] << 24 | last);
}

void ws_word_filter_add_parts(ws_word_filter *filter, ws_str word) {
  ws_word_filter_add_whole(filter, word);
  if (word.len == 1) return;
  run first = roll(filter, 0, word.data[0]), bytes = roll(filter, first, word.data[1]);
  /* A compound's first part may be too short for a run of the word: "e-mail", "Wi-Fi". */
  add_run(filter, roll(filter, roll(filter, first, ' '), word.data[1]));
  add_run(filter, roll(filter, bytes, ' '));
  for (size_t i = 2; i < word.len; i++) {
    bytes = roll(filter, bytes, word.data[i]);
    add_run(filter, bytes);
  }
}

/* Returns a place in or just after the first word that may match, or one past the text's end. */
static size_t find(const ws_word_filter *self, ws_str text, size_t at) {
  run bytes = 0;
  for (; at < text.len; at++) {
    char c = text.data[at];
    if (c & 0x80) return at; /* only reading the word tells how it folds */
    if (c >= 'A' && c <= 'Z' && (uint8_t)bytes && ws_word_starts_part(text, at)) {
      bytes = roll(self, bytes, ' ');
      if (has_run(self, bytes)) return at;
    }
    bytes = roll(self, bytes, c);
    if (has_run(self, bytes)) return at;
  }
  return at + !has_run(self, roll(self, bytes, ' '));
}

static bool may_be_in_compound(char c) { return ws_is_alnum(c) || c == '_' || c == '-'; }

bool ws_word_filter_skip(const ws_word_filter *filter, ws_words *words) {
  if (words->is_joined || words->is_compound_due) return false;
  ws_str text = words->source;
  size_t from = words->at, to = find(filter, text, from);
  if (to > text.len) {
    to = text.len;
  } else {
    while (to > from && may_be_in_compound(text.data[to - 1])) to--;
  }
  words->at = to;
  while (from < to && !ws_is_alnum(text.data[from])) from++;
  return from < to;
}
