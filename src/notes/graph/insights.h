/* What stands out in the graph. */
#ifndef WS_INSIGHTS_H
#define WS_INSIGHTS_H

#include "notes/graph/ranking.h"

typedef enum {
  WS_INSIGHT_ISOLATED,   /* a note with at most one neighbour; scored by its degree */
  WS_INSIGHT_SPARSE,     /* the first note of a loose community; scored by the cohesion */
  WS_INSIGHT_BRIDGE,     /* scored by the communities that it and its neighbours span */
  WS_INSIGHT_SURPRISING, /* an edge from `note` to `other` that leaves a community or category */
} ws_insight;

/* Sets the empty `out` to the findings, as ws_ranked, through the index's cache. */
void ws_insights_find(ws_db *db, ws_graph *graph, ws_insight kind, ws_buffer *out);

#endif
