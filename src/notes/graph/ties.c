#include "notes/graph/ties.h"

/* A total order that does not depend on the numbers of made-up relations, so that both ends and
 * every process keep the same edge. */
static bool is_stronger(const ws_graph *graph, ws_edge_label edge, ws_edge_label other) {
  if (edge.origin != other.origin) return edge.origin > other.origin;
  if (edge.confidence != other.confidence) return edge.confidence > other.confidence;
  if (edge.relation <= WS_RELATION_CONTRADICTS || other.relation <= WS_RELATION_CONTRADICTS) {
    return edge.relation < other.relation;
  }
  const ws_str *names = graph->relations.items;
  return ws_str_compare(names[edge.relation], names[other.relation]) < 0;
}

static void keep_stronger(const ws_graph *graph, ws_edge_label *kept, ws_edge_label candidate) {
  if (is_stronger(graph, candidate, *kept)) *kept = candidate;
}

static void add_edge(const ws_graph *graph, ws_tie *tie, ws_edge_label label, bool outgoing) {
  keep_stronger(graph, outgoing ? &tie->out : &tie->in, label);
  if (label.relation < WS_RELATION_SUPERSEDES || label.relation > WS_RELATION_CONTRADICTS) return;

  ws_edge_label inverse = {label.relation, label.confidence, WS_ORIGIN_SUPERSESSION};
  if (label.relation == WS_RELATION_SUPERSEDES) inverse.relation = WS_RELATION_SUPERSEDED_BY;
  if (label.relation == WS_RELATION_SUPERSEDED_BY) inverse.relation = WS_RELATION_SUPERSEDES;
  keep_stronger(graph, outgoing ? &tie->in : &tie->out, inverse);
  tie->corrections |= 1U << (outgoing ? label.relation : inverse.relation);
}

static void add_edges(const ws_graph *graph, ws_tie *tie, int source, int target, bool outgoing) {
  const ws_node *node = ws_graph_node(graph, source);
  uint32_t first = 0;
  for (uint32_t end = node->edges.count; first < end;) {
    uint32_t middle = (first + end) / 2;
    if (ws_graph_edge(graph, node, middle)->target < target) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  for (; first < node->edges.count && ws_graph_edge(graph, node, first)->target == target;
       first++) {
    add_edge(graph, tie, ws_graph_edge(graph, node, first)->label, outgoing);
  }
}

ws_tie ws_tie_between(const ws_graph *graph, int note, int neighbor) {
  ws_tie tie = {0};
  add_edges(graph, &tie, note, neighbor, true);
  add_edges(graph, &tie, neighbor, note, false);
  return tie;
}

void ws_neighbors_count(ws_graph *graph, int note) {
  const ws_node *node = ws_graph_node(graph, note);
  for (uint32_t i = 0; i < node->edges.count; i++) {
    graph->neighbors[ws_graph_edge(graph, node, i)->target].count++;
  }
}

/* The sources of incoming edges go at the end of the room, to be merged towards its start. */
void ws_neighbors_reserve(ws_graph *graph, int note) {
  ws_neighbors *list = &graph->neighbors[note];
  size_t outgoing = ws_graph_node(graph, note)->edges.count;
  int *room = ws_arena_alloc(&graph->arena, (outgoing + (size_t)list->count) * sizeof *room);
  *list = (ws_neighbors){room ? room + outgoing : NULL, 0};
}

void ws_neighbors_add_incoming(ws_graph *graph, int note) {
  const ws_node *node = ws_graph_node(graph, note);
  for (uint32_t i = 0; i < node->edges.count; i++) {
    ws_neighbors *list = &graph->neighbors[ws_graph_edge(graph, node, i)->target];
    list->notes[list->count++] = note;
  }
}

void ws_neighbors_add_outgoing(ws_graph *graph, int note) {
  const ws_node *node = ws_graph_node(graph, note);
  ws_neighbors incoming = graph->neighbors[note], merged = {incoming.notes - node->edges.count, 0};
  uint32_t out = 0;
  for (int in = 0, last = -1; out < node->edges.count || in < incoming.count;) {
    int target = out < node->edges.count ? ws_graph_edge(graph, node, out)->target : graph->count;
    int source = in < incoming.count ? incoming.notes[in] : graph->count;
    int next = target < source ? target : source;
    out += target == next;
    in += source == next;
    if (next != last) merged.notes[merged.count++] = last = next;
  }
  graph->neighbors[note] = merged;
}
