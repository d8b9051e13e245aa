/* Cuts text in any script into folded words. It allocates nothing, and takes any bytes.
 *
 *   ws_words words = ws_words_in(text);
 *   for (ws_word word; ws_words_next(&words, &word);) ...
 *
 * A word is a run of letters and digits, or one character of a script that has no spaces. Words
 * that belong together are followed by a compound, which takes no position of its own:
 *
 *   cpu_count, cpuCount, cpu-count   cpu, count, (cpucount)
 *   C++                              c, (c++)
 *   退款政策                         退, 款, (退款), 政, (款政), 策, (政策) */
#ifndef WS_RANK_WORDS_H
#define WS_RANK_WORDS_H

#include "rank/fold.h"

enum { WS_WORD_SIZE = 64 }; /* in bytes: a longer word is cut, and a longer compound left out */

typedef struct {
  ws_str text;       /* folded and never empty; valid until the next word is read */
  size_t start, end; /* byte offsets in the source */
  ws_writing writing;
  bool is_compound;
} ws_word;

typedef struct {
  ws_str source;
  size_t at;
  bool is_joined;       /* whether the next word continues the compound */
  bool is_compound_due; /* whether the compound comes before the next word */
  ws_word compound;
  size_t last_len, last_start; /* of the latest word, which is the end of the compound */
  char folded[2 * WS_WORD_SIZE + 2];
} ws_words;

static inline ws_words ws_words_in(ws_str text) { return (ws_words){.source = text}; }

/* False at the end of the text. */
bool ws_words_next(ws_words *words, ws_word *word);

/* Whether a new part of an identifier starts at `at`, which is inside a word: "getName" and
 * "HTTPServer" have two, and "URLs" has one. */
bool ws_word_starts_part(ws_str text, size_t at);

/* FNV-1a, for tables of words. */
static inline uint32_t ws_word_hash(ws_str text) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < text.len; i++) hash = (hash ^ (unsigned char)text.data[i]) * 16777619U;
  return hash ^ hash >> 16;
}

#endif
