/* Which notes are neighbours, and what joins two that are. */
#ifndef WS_TIES_H
#define WS_TIES_H

#include "notes/graph/graph.h"

/* All that joins a note to one neighbour. */
typedef struct {
  ws_edge_label out, in;
  /* A bit for each of the three relations of correction that holds from the note to the neighbour,
   * whichever of the two declares it and whatever edge outranks it. */
  unsigned corrections;
} ws_tie;

ws_tie ws_tie_between(const ws_graph *graph, int note, int neighbor);

static inline bool ws_tie_holds(ws_tie tie, int relation) {
  return tie.corrections >> relation & 1;
}

/* These make `graph->neighbors` from its edges. Call each for every note in order, and finish with
 * one before the next. */
void ws_neighbors_count(ws_graph *graph, int note);
void ws_neighbors_reserve(ws_graph *graph, int note);
void ws_neighbors_add_incoming(ws_graph *graph, int note);
void ws_neighbors_add_outgoing(ws_graph *graph, int note);

#endif
