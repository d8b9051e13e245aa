/* A graph as the index keeps it, in pages, so that another process need not resolve links or find
 * communities again. It may be some changes behind the index. Pages are overwritten one by one, so
 * a reader may meet those of two graphs; it then does without. */
#ifndef WS_SNAPSHOT_H
#define WS_SNAPSHOT_H

#include "notes/graph/graph.h"
#include "notes/index/db.h"

/* The progress of one load or one save. A zeroed one is at the first page. */
typedef struct {
  int64_t page;
  uint64_t tag;  /* random, and the same in all pages of one save */
  size_t array;  /* of those that the snapshot keeps */
  size_t offset; /* in that array */
} ws_snapshot;

/* Adds the next page to the arrays of a new graph. False after the last page; the graph's
 * `saved_generation` is then set, unless the snapshot was missing or mixed. */
bool ws_snapshot_load(ws_snapshot *self, ws_db *db, ws_graph *graph);

/* The same for saving, in a write transaction. */
bool ws_snapshot_save(ws_snapshot *self, ws_db *db, ws_graph *graph);

#endif
