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

static void add_run(ws_word_filter *self, char a, char b, char c, char d) {
  run bytes = roll(self, roll(self, roll(self, roll(self, 0, a), b), c), d);
  if (bytes) self->runs[hash_of(bytes) / 64] |= UINT64_C(1) << hash_of(bytes) % 64;
}

static void add_word(ws_word_filter *self, ws_str word) {
  char padded[WS_WORD_SIZE + 2] = {' '};
  memcpy(padded + 1, word.data, word.len);
  for (size_t i = 0; i + 1 < word.len; i++)
    add_run(self, padded[i], padded[i + 1], padded[i + 2], padded[i + 3]);
  if (word.len == 1) {
    for (char before = '/'; before <= 'z'; before++) add_run(self, before, ' ', word.data[0], ' ');
  } else {
    /* A compound may spell the word with a first part too short for a run: "e-mail", "Wi-Fi". */
    add_run(self, ' ', word.data[0], ' ', word.data[1]);
    add_run(self, ' ', word.data[0], word.data[1], ' ');
  }
}

void ws_word_filter_init(ws_word_filter *filter, ws_str query) {
  *filter = (ws_word_filter){0};
  for (char c = '0'; c <= 'z'; c++) {
    if (ws_is_alnum(c)) filter->folded[(uint8_t)c] = (uint8_t)ws_to_lower(c);
  }
  ws_words words = ws_words_in(query);
  for (ws_word word; ws_words_next(&words, &word);) add_word(filter, word.text);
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
