#include "notes/graph/insights.h"

#include <stdlib.h>

#include "notes/graph/communities.h"
#include "notes/graph/ties.h"

enum { SPARSE_SIZE = 3, BRIDGE_SPAN = 3, SURPRISES = 20 };

static const double sparse_cohesion = 0.15;

static void add(ws_buffer *out, int note, double score) {
  ws_ranked finding = {note, note, score};
  WS_ARRAY_ADD(*out, finding);
}

static void find_isolated(const ws_graph *graph, ws_buffer *out) {
  for (int note = 0; note < graph->count; note++) {
    int degree = graph->neighbors[note].count;
    if (degree <= 1) add(out, note, degree);
  }
}

static void find_sparse(ws_graph *graph, ws_buffer *out) {
  const ws_community *communities = ws_communities_measure(graph);
  out->failed |= !communities;
  for (int i = 0; communities && i < graph->community_count; i++) {
    const ws_community *community = &communities[i];
    if (community->size >= SPARSE_SIZE && community->cohesion < sparse_cohesion) {
      add(out, community->first_member, community->cohesion);
    }
  }
}

static void find_bridges(const ws_graph *graph, ws_buffer *out) {
  int *seen_from = calloc((size_t)graph->community_count + 1, sizeof *seen_from);
  out->failed |= !seen_from;
  for (int note = 0; seen_from && note < graph->count; note++) {
    ws_neighbors neighbors = graph->neighbors[note];
    int span = 1;
    seen_from[ws_graph_node(graph, note)->community] = note + 1;
    for (int i = 0; i < neighbors.count; i++) {
      int *seen = &seen_from[ws_graph_node(graph, neighbors.notes[i])->community];
      span += *seen != note + 1;
      *seen = note + 1;
    }
    if (span >= BRIDGE_SPAN) add(out, note, span);
  }
  free(seen_from);
  if (out->len)
    qsort(out->data, out->len / sizeof(ws_ranked), sizeof(ws_ranked), ws_ranked_compare);
}

static void find_surprises(const ws_graph *graph, ws_buffer *out) {
  ws_ranked edges[SURPRISES];
  ws_best best = {edges, SURPRISES, 0};
  for (int note = 0; note < graph->count; note++) {
    const ws_node *node = ws_graph_node(graph, note);
    ws_neighbors neighbors = graph->neighbors[note];
    for (int i = 0; i < neighbors.count; i++) {
      int neighbor = neighbors.notes[i];
      const ws_node *other = ws_graph_node(graph, neighbor);
      double distance =
          (node->community != other->community) + 0.5 * (node->category != other->category);
      if (distance == 0) continue;
      ws_tie tie = ws_tie_between(graph, note, neighbor);
      /* Each pair once, from a note that has an edge to the other. */
      if (!tie.out.origin || (tie.in.origin && neighbor < note)) continue;
      double score = distance * (1.0 / neighbors.count + 1.0 / graph->neighbors[neighbor].count);
      ws_best_add(&best, (ws_ranked){note, neighbor, score});
    }
  }
  for (int i = 0; i < best.count; i++) WS_ARRAY_ADD(*out, edges[i]);
}

void ws_insights_find(ws_db *db, ws_graph *graph, ws_insight kind, ws_buffer *out) {
  if (ws_ranking_load(db, graph, WS_CACHE_INSIGHTS, kind, out)) return;
  switch (kind) {
  case WS_INSIGHT_ISOLATED: find_isolated(graph, out); break;
  case WS_INSIGHT_SPARSE: find_sparse(graph, out); break;
  case WS_INSIGHT_BRIDGE: find_bridges(graph, out); break;
  case WS_INSIGHT_SURPRISING: find_surprises(graph, out); break;
  }
  ws_ranking_save(db, graph, WS_CACHE_INSIGHTS, kind, out);
}
