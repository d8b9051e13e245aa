/* Numbers the communities that Louvain or an earlier graph gave: each connected piece becomes one,
 * and they are numbered in the order of their first members. */
#ifndef WS_COMMUNITIES_H
#define WS_COMMUNITIES_H

#include "notes/graph/graph.h"

typedef struct {
  int *numbers; /* for each note, its final community plus 1 */
  int *queue;
} ws_communities;

void ws_communities_start(ws_communities *numbering, const ws_graph *graph, ws_arena *scratch);

/* Call for one note after another. */
void ws_communities_add(ws_communities *numbering, ws_graph *graph, int note);

/* The sizes and cohesions of a finished graph's communities. NULL when memory has run out. */
const ws_community *ws_communities_measure(ws_graph *graph);

#endif
