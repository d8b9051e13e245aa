/* Skips quickly over the words of a text that cannot match a query's. It never skips one that does,
 * but stops at some that do not, and at all that are not ASCII. */
#ifndef WS_RANK_WORD_FILTER_H
#define WS_RANK_WORD_FILTER_H

#include "rank/words.h"

typedef struct {
  uint8_t folded[UINT8_MAX + 1];        /* each byte as it stands in a run */
  uint64_t runs[(UINT16_MAX + 1) / 64]; /* a bit for the hash of each of the query's runs */
} ws_word_filter;

void ws_word_filter_init(ws_word_filter *filter);

/* Makes it stop at this folded word. */
void ws_word_filter_add_whole(ws_word_filter *filter, ws_str word);

/* Also at a compound that spells the word, and at each word that shares a run of four characters
 * with it, counting the spaces around them. */
void ws_word_filter_add_parts(ws_word_filter *filter, ws_str word);

/* Moves `words` on to the next word that may match. Returns whether it skipped any. */
bool ws_word_filter_skip(const ws_word_filter *filter, ws_words *words);

#endif
