#include "notes/graph/shortest_path.h"

/* A breadth-first search from one end. */
typedef struct {
  int *parents; /* for each note that it has reached, the one before plus 1; its own at the end */
  int *queue;
  int level_start, level_end;
} side;

static side start_at(int note, int count, ws_arena *arena) {
  side self = {ws_arena_calloc(arena, (size_t)count, sizeof(int)),
               ws_arena_alloc(arena, (size_t)count * sizeof(int)), 0, 1};
  if (arena->failed) return self;
  self.parents[note] = note + 1;
  self.queue[0] = note;
  return self;
}

static int frontier(const side *self) { return self->level_end - self->level_start; }

/* Goes one level further, and returns a note that both sides have reached, or -1. All such notes
 * are on the other side's frontier, so the first gives a shortest path. */
static int widen(const ws_graph *graph, side *self, const side *other) {
  int end = self->level_end;
  for (; self->level_start < end; self->level_start++) {
    int note = self->queue[self->level_start];
    ws_neighbors neighbors = graph->neighbors[note];
    for (int i = 0; i < neighbors.count; i++) {
      int neighbor = neighbors.notes[i];
      if (self->parents[neighbor]) continue;
      self->parents[neighbor] = note + 1;
      if (other->parents[neighbor]) return neighbor;
      self->queue[self->level_end++] = neighbor;
    }
  }
  return -1;
}

static void add_path(ws_buffer *out, side *forward, const side *backward, int meeting) {
  int *stack = forward->queue, depth = 0;
  for (int note = meeting; forward->parents[note] != note + 1;) {
    stack[depth++] = note = forward->parents[note] - 1;
  }
  while (depth--) WS_ARRAY_ADD(*out, stack[depth]);
  WS_ARRAY_ADD(*out, meeting);
  for (int note = meeting; backward->parents[note] != note + 1;) {
    note = backward->parents[note] - 1;
    WS_ARRAY_ADD(*out, note);
  }
}

static ws_path_outcome meet(const ws_graph *graph, side *forward, side *backward, int max_hops,
                            ws_buffer *out) {
  int meeting = forward->queue[0] == backward->queue[0] ? forward->queue[0] : -1;
  int hops = 0;
  /* The search goes on past the limit, to tell a long way from none. */
  for (; meeting < 0 && frontier(forward) && frontier(backward); hops++) {
    meeting = frontier(forward) <= frontier(backward) ? widen(graph, forward, backward)
                                                      : widen(graph, backward, forward);
  }
  if (meeting < 0) return WS_PATH_DISCONNECTED;
  if (hops > max_hops) return WS_PATH_TOO_LONG;
  add_path(out, forward, backward, meeting);
  return WS_PATH_FOUND;
}

ws_path_outcome ws_shortest_path_find(const ws_graph *graph, int from, int to, int max_hops,
                                      ws_buffer *out) {
  ws_arena arena = {0};
  side forward = start_at(from, graph->count, &arena);
  side backward = start_at(to, graph->count, &arena);
  out->failed |= arena.failed;
  ws_path_outcome outcome =
      arena.failed ? WS_PATH_DISCONNECTED : meet(graph, &forward, &backward, max_hops, out);
  ws_arena_release(&arena);
  return outcome;
}
