/* Gives a new graph its notes, and marks as stale those whose edges must be found again. It copies
 * an earlier graph and applies the index's log of changes, or else reads every note. A zeroed
 * loader is ready to start. */
#ifndef WS_LOADER_H
#define WS_LOADER_H

#include "notes/graph/graph.h"
#include "notes/index/db.h"

/* How a note of the new graph stands to the earlier graph. */
typedef struct {
  int earlier; /* its number there, or -1 */
  bool is_stale;
} ws_loaded_note;

typedef struct {
  const ws_graph *earlier; /* NULL when every note is read */
  ws_buffer notes;         /* of ws_loaded_note, for each note so far */
  int *new_numbers;        /* for each note of `earlier`; -1 for one that was removed */
  bool has_stale;
  bool lost_edges; /* a note that had some was removed */

  ws_buffer added;   /* the rows of new notes, in the order of their paths */
  ws_buffer changed; /* those of edited and removed ones, likewise */
  int next_earlier, next_added, next_changed;
  ws_buffer name_hashes; /* of uint64_t, for each name that came or went */
  bool is_all_stale;
  bool keeps_names; /* those of `earlier` all still mean the same notes */
  ws_arena arena;
} ws_loader;

/* `earlier` may be NULL, and is borrowed until the release. It may lose its names to `graph`. */
void ws_loader_start(ws_loader *self, ws_db *db, ws_graph *graph, ws_graph *earlier);

/* Adds some more notes. False when none is left. */
bool ws_loader_step(ws_loader *self, ws_db *db, ws_graph *graph);

static inline ws_loaded_note ws_loader_note(const ws_loader *self, int note) {
  return WS_ARRAY_ITEMS(self->notes, ws_loaded_note)[note];
}

void ws_loader_release(ws_loader *self);

#endif
