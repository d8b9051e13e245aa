/* The edges that start at a note: its links once resolved, and those derived from mentions and from
 * being recalled together. */
#ifndef WS_EDGES_H
#define WS_EDGES_H

#include "notes/graph/graph.h"
#include "notes/index/db.h"

typedef struct {
  int *linked_from; /* for each note, the last note that linked to it, plus 1 */

  /* Of the note whose edges are being found: */
  bool is_under_way, has_features;
  int next_part;
  ws_features_reader reader;
  ws_buffer links, unresolved;
  ws_str unread_links;
} ws_edges;

/* Call on a zeroed finder once the graph has its notes. */
void ws_edges_start(ws_edges *edges, const ws_graph *graph, ws_arena *scratch);

/* Call for the same note until it returns false, on a graph that has learnt its names. Adds the
 * note's edges, and sets its sketch, name filter and unresolved links. Needs a write transaction,
 * to keep the features of a note that has none yet. */
bool ws_edges_step(ws_edges *edges, ws_db *db, ws_graph *graph, int note);

void ws_edges_release(ws_edges *edges);

#endif
