#include "notes/graph/related.h"

#include <math.h>
#include <stdlib.h>

#include "notes/graph/ties.h"

enum { CACHED_PEERS = 8, NEAR_COPIES = 8 };

static const ws_signals weights = {.direct_link = 3,
                                   .source_overlap = 4,
                                   .adamic_adar = 1.5,
                                   .type_affinity = 1,
                                   .co_recall = 2,
                                   .near_copy = 3};
static const double near_copy_similarity = 0.82;

typedef struct {
  int note;
  ws_signals signals;
} candidate;

typedef struct {
  const ws_graph *graph;
  int note;
  int *positions; /* for each note, its place among the candidates plus 1 */
  candidate *candidates;
  int count;
} peer_search;

static ws_signals *signals_of(peer_search *self, int note) {
  if (!self->positions[note]) {
    self->candidates[self->count] = (candidate){.note = note};
    self->positions[note] = ++self->count;
  }
  return &self->candidates[self->positions[note] - 1].signals;
}

static void weigh_edge(ws_signals *signals, ws_edge_label edge) {
  double confidence = (double)edge.confidence / WS_CERTAIN;
  if (edge.origin == WS_ORIGIN_CO_RECALL) {
    signals->co_recall = fmax(signals->co_recall, weights.co_recall * confidence);
  } else {
    signals->direct_link = fmax(signals->direct_link, weights.direct_link * confidence);
  }
}

static void weigh_ties(peer_search *self) {
  ws_neighbors neighbors = self->graph->neighbors[self->note];
  for (int i = 0; i < neighbors.count; i++) {
    int neighbor = neighbors.notes[i];
    ws_tie tie = ws_tie_between(self->graph, self->note, neighbor);
    weigh_edge(signals_of(self, neighbor), tie.out);
    weigh_edge(signals_of(self, neighbor), tie.in);
    ws_neighbors further = self->graph->neighbors[neighbor];
    double share = further.count > 1 ? weights.adamic_adar / log(further.count) : 0;
    for (int j = 0; j < further.count; j++)
      signals_of(self, further.notes[j])->adamic_adar += share;
  }
}

static void weigh_sources(peer_search *self) {
  const ws_citation *citations = WS_ARRAY_ITEMS(self->graph->citations, ws_citation);
  const ws_source *sources = WS_ARRAY_ITEMS(self->graph->sources, ws_source);
  int first = ws_lookup_get(&self->graph->first_citations, ws_lookup_number((uint64_t)self->note));
  if (first < 0) return;
  int count = WS_ARRAY_COUNT(self->graph->citations, ws_citation);
  for (int i = first; i < count && citations[i].note == self->note; i++) {
    const ws_source *source = &sources[citations[i].source];
    if (source->count < 2) continue;
    double share = weights.source_overlap / log2(source->count);
    for (int next = source->first_citation; next >= 0; next = citations[next].next) {
      signals_of(self, citations[next].note)->source_overlap += share;
    }
  }
}

static void weigh_copies(peer_search *self) {
  const ws_sketch *sketches = WS_ARRAY_ITEMS(self->graph->sketches, ws_sketch);
  ws_ranked copies[NEAR_COPIES];
  ws_best best = {copies, NEAR_COPIES, 0};
  for (int other = 0; other < self->graph->count; other++) {
    double similarity =
        ws_sketch_similarity(&sketches[self->note], &sketches[other], near_copy_similarity);
    if (similarity > 0 && other != self->note) {
      ws_best_add(&best, (ws_ranked){other, other, similarity});
    }
  }
  for (int i = 0; i < best.count; i++) {
    signals_of(self, copies[i].note)->near_copy = weights.near_copy * copies[i].score;
  }
}

static double score_of(const ws_signals *signals) {
  double sum = signals->direct_link + signals->source_overlap + signals->adamic_adar +
               signals->type_affinity + signals->co_recall;
  return sum > signals->near_copy ? sum : signals->near_copy;
}

static void rank_candidates(peer_search *self, ws_best *best) {
  const ws_node *node = ws_graph_node(self->graph, self->note);
  weigh_ties(self);
  weigh_sources(self);
  for (candidate *peer = self->candidates; peer < self->candidates + self->count; peer++) {
    bool alike = ws_graph_node(self->graph, peer->note)->category == node->category;
    peer->signals.type_affinity = alike ? weights.type_affinity : 0;
  }
  weigh_copies(self);
  for (candidate *peer = self->candidates; peer < self->candidates + self->count; peer++) {
    double score = score_of(&peer->signals);
    if (peer->note == self->note || score <= 0) continue;
    ws_best_add(best, (ws_ranked){peer->note, peer->note, score});
  }
}

bool ws_related_find(const ws_graph *graph, int note, ws_best *best, ws_signals *signals) {
  size_t count = (size_t)graph->count;
  peer_search self = {graph, note, calloc(count, sizeof(int)), malloc(count * sizeof(candidate)),
                      0};
  bool allocated = self.positions && self.candidates;
  if (allocated) rank_candidates(&self, best);
  for (int i = 0; allocated && signals && i < best->count; i++) {
    signals[i] = *signals_of(&self, best->items[i].note);
  }
  free(self.positions);
  free(self.candidates);
  return allocated;
}

void ws_related_cached(ws_db *db, const ws_graph *graph, int note, bool may_save, ws_buffer *out) {
  int64_t row = ws_graph_node(graph, note)->row;
  if (ws_ranking_load(db, graph, WS_CACHE_RELATEDNESS, row, out)) return;
  ws_ranked peers[CACHED_PEERS];
  ws_best best = {peers, CACHED_PEERS, 0};
  if (!ws_related_find(graph, note, &best, NULL)) out->failed = true;
  for (int i = 0; i < best.count; i++) WS_ARRAY_ADD(*out, peers[i]);
  if (may_save) ws_ranking_save(db, graph, WS_CACHE_RELATEDNESS, row, out);
}
