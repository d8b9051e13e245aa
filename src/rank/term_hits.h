/* Where a query's terms occur in a page. Terms are runs of four characters, so that inflections,
 * compounds and slips of spelling match in part, with no stemmer and no language. Whole words and
 * neighbouring pairs of words are terms too, so that an exact match counts for more. A small
 * word, such as "the", matches only whole. */
#ifndef WS_RANK_TERM_HITS_H
#define WS_RANK_TERM_HITS_H

#include "rank/segments.h"

enum { WS_MAX_TERMS = 1024 }; /* about 150 words; the rest of a longer query is left out */

typedef struct {
  uint32_t term : 10, segment : 22;
} ws_term_hit;

typedef struct {
  size_t count;
  float weights[WS_MAX_TERMS]; /* in the query */
  ws_term_hit *hits;           /* in page order */
  uint32_t *first_hits;        /* for each segment, and one more for the end of the last */
} ws_term_hits;

/* Memory comes from `arena`. False when it has run out. */
bool ws_term_hits_find(ws_term_hits *found, const ws_segments *segments, ws_str query,
                       ws_arena *arena);

#endif
