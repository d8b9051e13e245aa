#include "notes/graph/louvain.h"

typedef struct {
  int to, weight;
} arc;

/* A note, or on later levels a community of the level before. */
typedef struct {
  arc *arcs; /* without the loop to itself */
  int arc_count;
  int strength; /* the degrees of its notes, summed */
  /* Of the community that has this node's number: */
  int first_member, next_member, merged_into;
} node;

typedef enum { COPYING, MOVING, MERGING, FINISHED } phase;

struct ws_louvain {
  ws_graph *graph;
  ws_arena *scratch;
  phase phase;
  node *nodes, *merged;
  int count, merged_count, cursor;
  int64_t twice_edges;
  bool moved; /* in this sweep */
  /* These are read for every arc, so each has an array of its own that stays in the cache. */
  int *community;    /* for each node */
  bool *needs_visit; /* for each node: a neighbour has moved since its last visit */
  int *total;        /* for each community: the strengths of its members, summed */
  int *pull;    /* for each community: the weight of the arcs to it from what is being tallied */
  int *pulling; /* the communities whose `pull` is not 0 */
  int pulling_count;
};

ws_louvain *ws_louvain_new(ws_graph *graph, ws_arena *scratch) {
  ws_louvain *self = ws_arena_alloc(scratch, sizeof *self);
  if (!self) return NULL;
  size_t count = (size_t)graph->count;
  *self = (ws_louvain){.graph = graph,
                       .scratch = scratch,
                       .phase = count ? COPYING : FINISHED,
                       .nodes = ws_arena_alloc(scratch, count * sizeof(node)),
                       .count = graph->count};
  self->community = ws_arena_alloc(scratch, count * sizeof(int));
  self->needs_visit = ws_arena_alloc(scratch, count * sizeof(bool));
  self->total = ws_arena_alloc(scratch, count * sizeof(int));
  self->pull = ws_arena_calloc(scratch, count, sizeof(int));
  self->pulling = ws_arena_alloc(scratch, (count + 1) * sizeof(int));
  return self;
}

static node new_node(ws_louvain *self, int arc_count, int strength) {
  return (node){.arcs = ws_arena_alloc(self->scratch, (size_t)arc_count * sizeof(arc)),
                .arc_count = arc_count,
                .strength = strength};
}

/* Puts each node in a community of its own. */
static void start_level(ws_louvain *self) {
  for (int i = 0; i < self->count; i++) {
    self->community[i] = i;
    self->needs_visit[i] = true;
    self->total[i] = self->nodes[i].strength;
  }
}

static void copy_note(ws_louvain *self, int number) {
  ws_neighbors neighbors = self->graph->neighbors[number];
  node *copy = &self->nodes[number];
  *copy = new_node(self, neighbors.count, neighbors.count);
  for (int i = 0; copy->arcs && i < neighbors.count; i++) {
    copy->arcs[i] = (arc){neighbors.notes[i], 1};
  }
  ws_graph_node(self->graph, number)->community = number;
  self->twice_edges += neighbors.count;
}

/* This loop and those of move_node have no branches, since no processor could predict them. */
static void tally(ws_louvain *self, const node *from) {
  int count = self->pulling_count;
  for (const arc *next = from->arcs, *end = next + from->arc_count; next < end; next++) {
    int community = self->community[next->to], pull = self->pull[community];
    self->pull[community] = pull + next->weight;
    self->pulling[count] = community;
    count += pull == 0;
  }
  self->pulling_count = count;
}

static void clear_tally(ws_louvain *self) {
  for (int i = 0, count = self->pulling_count; i < count; i++) self->pull[self->pulling[i]] = 0;
  self->pulling_count = 0;
}

/* The gain in modularity from joining `community`, times a constant that makes it whole. */
static int64_t gain(const ws_louvain *self, const node *mover, int community) {
  return self->pull[community] * self->twice_edges -
         (int64_t)mover->strength * self->total[community];
}

/* A node moves only for a strict gain, so modularity rises with each move and the sweeps end. Of
 * communities with equal gains, it takes the first. */
static void move_node(ws_louvain *self, int number) {
  const node *mover = &self->nodes[number];
  self->needs_visit[number] = false;
  int home = self->community[number], best = home;
  tally(self, mover);
  self->total[home] -= mover->strength;
  int64_t best_gain = INT64_MIN;
  for (int i = 0; i < self->pulling_count; i++) {
    int community = self->pulling[i];
    int64_t candidate = gain(self, mover, community);
    bool wins = candidate + (community < best) > best_gain;
    best = wins ? community : best;
    best_gain = candidate > best_gain ? candidate : best_gain;
  }
  if (best_gain <= gain(self, mover, home)) best = home;
  clear_tally(self);
  self->total[best] += mover->strength;
  if (best == home) return;

  self->community[number] = best;
  self->moved = true;
  for (const arc *next = mover->arcs, *end = next + mover->arc_count; next < end; next++) {
    self->needs_visit[next->to] |= self->community[next->to] != best;
  }
}

/* Numbers the communities as nodes of the next level, and lists their members. */
static void start_merging(ws_louvain *self) {
  node *nodes = self->nodes;
  for (int i = 0; i < self->count; i++) nodes[i].first_member = -1;
  self->merged_count = 0;
  for (int i = 0; i < self->count; i++) {
    node *community = &nodes[self->community[i]];
    if (community->first_member < 0) community->merged_into = self->merged_count++;
    nodes[i].next_member = community->first_member;
    community->first_member = i;
  }
  for (int i = 0; i < self->graph->count; i++) {
    ws_node *note = ws_graph_node(self->graph, i);
    note->community = nodes[self->community[note->community]].merged_into;
  }
  self->phase = self->merged_count < self->count ? MERGING : FINISHED;
  self->merged = ws_arena_alloc(self->scratch, (size_t)self->merged_count * sizeof(node));
}

static void merge_community(ws_louvain *self, int number) {
  const node *community = &self->nodes[number];
  if (community->first_member < 0) return;
  for (int i = community->first_member; i >= 0; i = self->nodes[i].next_member) {
    tally(self, &self->nodes[i]);
  }
  node *merged = &self->merged[community->merged_into];
  *merged = new_node(self, self->pulling_count, self->total[number]);
  merged->arc_count = 0;
  for (int i = 0; merged->arcs && i < self->pulling_count; i++) {
    int other = self->pulling[i];
    if (other == number) continue;
    merged->arcs[merged->arc_count++] = (arc){self->nodes[other].merged_into, self->pull[other]};
  }
  clear_tally(self);
}

static void end_sweep(ws_louvain *self) {
  if (self->phase == MERGING) {
    self->nodes = self->merged;
    self->count = self->merged_count;
  }
  if (self->phase != MOVING) start_level(self);
  if (self->phase == MOVING && !self->moved) {
    start_merging(self);
  } else {
    self->phase = MOVING;
  }
  self->moved = false;
  self->cursor = 0;
}

bool ws_louvain_step(ws_louvain *self) {
  if (self->phase == FINISHED || self->scratch->failed) return false;
  while (self->phase == MOVING && self->cursor < self->count && !self->needs_visit[self->cursor]) {
    self->cursor++;
  }
  if (self->cursor == self->count) {
    end_sweep(self);
    return true;
  }
  int number = self->cursor++;
  if (self->phase == COPYING) copy_note(self, number);
  if (self->phase == MOVING) move_node(self, number);
  if (self->phase == MERGING) merge_community(self, number);
  return true;
}
