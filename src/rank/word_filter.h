/* Skips quickly over words that have nothing in common with a query's. It stops at every word that
 * shares a run of four characters with one of them, counting the spaces around a word, and at every
 * word or compound that equals one. It also stops at some others. */
#ifndef WS_RANK_WORD_FILTER_H
#define WS_RANK_WORD_FILTER_H

#include "rank/words.h"

typedef struct {
  uint8_t folded[UINT8_MAX + 1];        /* each byte as it stands in a run */
  uint64_t runs[(UINT16_MAX + 1) / 64]; /* a bit for the hash of each of the query's runs */
} ws_word_filter;

void ws_word_filter_init(ws_word_filter *filter, ws_str query);

/* Moves `words` on to the next word that may match. Returns whether it skipped any. */
bool ws_word_filter_skip(const ws_word_filter *filter, ws_words *words);

#endif
