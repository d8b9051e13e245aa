#include "notes/graph/communities.h"

void ws_communities_start(ws_communities *numbering, const ws_graph *graph, ws_arena *scratch) {
  size_t count = (size_t)graph->count;
  numbering->numbers = ws_arena_calloc(scratch, count, sizeof(int));
  numbering->queue = ws_arena_alloc(scratch, count * sizeof(int));
}

/* Gives the next number to the piece that `first` lies in. */
static void flood(ws_communities *numbering, ws_graph *graph, int first) {
  int *numbers = numbering->numbers, *queue = numbering->queue;
  int number = ++graph->community_count, label = ws_graph_node(graph, first)->community;
  int size = 0;
  numbers[first] = number;
  queue[size++] = first;
  for (int next = 0; next < size; next++) {
    ws_neighbors neighbors = graph->neighbors[queue[next]];
    for (int i = 0; i < neighbors.count; i++) {
      int neighbor = neighbors.notes[i];
      if (numbers[neighbor] || ws_graph_node(graph, neighbor)->community != label) continue;
      numbers[neighbor] = number;
      queue[size++] = neighbor;
    }
  }
}

void ws_communities_add(ws_communities *numbering, ws_graph *graph, int note) {
  if (!numbering->numbers[note]) flood(numbering, graph, note);
  ws_graph_node(graph, note)->community = numbering->numbers[note] - 1;
}

const ws_community *ws_communities_measure(ws_graph *graph) {
  if (graph->communities) return graph->communities;
  ws_community *all = ws_arena_calloc(&graph->arena, (size_t)graph->community_count, sizeof *all);
  if (!all) return NULL;
  for (int note = 0; note < graph->count; note++) {
    int number = ws_graph_node(graph, note)->community;
    if (all[number].size++ == 0) all[number].first_member = note;
    ws_neighbors neighbors = graph->neighbors[note];
    for (int i = 0; i < neighbors.count; i++) {
      all[number].cohesion += ws_graph_node(graph, neighbors.notes[i])->community == number;
    }
  }
  for (ws_community *community = all; community < all + graph->community_count; community++) {
    int size = community->size;
    if (size > 1) community->cohesion = community->cohesion / size / (size - 1);
  }
  return graph->communities = all;
}
