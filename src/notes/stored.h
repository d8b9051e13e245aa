/* Reads what the index holds about each note, in one pass and in the order of their paths. */
#ifndef WS_STORED_H
#define WS_STORED_H

#include "notes/db.h"
#include "notes/graph.h"

/* The part that only a build needs; the rest goes into the graph. */
typedef struct {
  bool is_settled;  /* the snapshot has its current edges; else they must be found from `links` */
  bool has_traits;  /* `mentions`, and the graph's sketch */
  bool is_outdated; /* set by a build that finds other edges or unresolved links */
  int community;    /* the snapshot's; -1 when it lacks the note */
  ws_str links, mentions; /* only of a note that is not settled */
} ws_stored_note;

/* What a build can take over. Both are borrowed, and NULL when there is no such thing. */
typedef struct {
  const ws_lookup *rows; /* all that have changed since the snapshot, none of them in its names */
  const ws_graph *graph; /* the one that the snapshot holds; only with `rows` */
} ws_edits;

typedef struct {
  ws_edits edits;
  ws_buffer notes; /* of ws_stored_note */
  ws_arena arena;
} ws_stored;

/* Adds some more notes to both. False when none is left. */
bool ws_stored_read(ws_stored *stored, ws_db *db, ws_graph *graph);

static inline ws_stored_note *ws_stored_note_at(const ws_stored *stored, int note) {
  return &WS_ARRAY_ITEMS(stored->notes, ws_stored_note)[note];
}

void ws_stored_release(ws_stored *stored);

#endif
