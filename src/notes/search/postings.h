/* Where a token or a phrase occurs. FTS5's own bm25() looks up each row's length and reads each
 * term's list twice; with the lengths in memory, one reading is enough. */
#ifndef WS_NOTES_POSTINGS_H
#define WS_NOTES_POSTINGS_H

#include "notes/graph/graph.h"
#include "notes/index/text.h"

/* The occurrences in one part of a note. */
typedef struct {
  int note, part;
  int count;
  unsigned columns; /* a bit for each ws_text_column that has one */
} ws_posting;

/* A list with this many places has left the rest out. */
enum { WS_MOST_PLACES = 30000 };

/* A zeroed list is empty and ready. */
typedef struct {
  ws_buffer postings; /* of ws_posting, with those of a note together */
  ws_buffer places;   /* of uint64_t, which grow by 1 from a word to the next in the same text */
  ws_buffer phrase;
} ws_postings;

void ws_postings_clear(ws_postings *self);

/* Adds the occurrences of `tokens` in the notes that are in one of `languages`. With `is_prefix`,
 * the last token is only the start of a word. */
void ws_postings_add(ws_postings *self, ws_db *db, const ws_graph *graph, ws_str tokens,
                     bool is_prefix, unsigned languages);

/* A place is a row of the text table, then this many bits for a column and a word's position. */
enum { WS_PLACE_BITS = 17 };

/* The row of the note that a place is in. */
static inline int64_t ws_place_row(uint64_t place) {
  return ws_text_note_of((int64_t)(place >> WS_PLACE_BITS));
}

void ws_postings_release(ws_postings *self);

/* Gives a new connection the SQL function that ws_postings_add uses. Returns an SQLite status. */
int ws_postings_register(fts5_api *api);

#endif
