#include "notes/search/hits.h"

#include <math.h>

#include "base/clock.h"
#include "notes/graph/related.h"
#include "notes/graph/ties.h"
#include "notes/index/history.h"

enum { CANDIDATES_PER_RESULT = 3, EXPANDED_HITS = 5, PEERS_PER_HIT = 3, MOST_EXPANSIONS = 8 };
enum { HALF_LIFE_DAYS = 90, COUNTED_RECALLS = 3 };

static const double peer_share = 0.5, other_community_share = 0.75;
static const double lasting_share = 0.95, recall_gain = 0.3;
/* peer_share * most_reinforcement < lasting_share, so neither age nor use can lift a related note
 * above the match that brought it. The cap also stops popular notes from always winning. */
static const double most_reinforcement = 1.4;

static void end_stage(ws_hits *self, const char *name) {
  double now = ws_clock_now();
  ws_hits_stage *stage = &self->stages[self->stage_count];
  *stage = (ws_hits_stage){name, now - self->stage_start, self->stage_count ? stage[-1].count : 0,
                           self->count, NULL};
  size_t size = (size_t)self->count * sizeof(ws_hit);
  if (self->options.trace) stage->hits = ws_arena_alloc(&self->arena, size);
  if (stage->hits) memcpy(stage->hits, self->items, size);
  self->stage_count++;
  self->stage_start = now;
}

static bool is_hit(const ws_hits *self, int note) {
  for (int i = 0; i < self->count; i++) {
    if (self->items[i].note == note) return true;
  }
  return false;
}

static void add_hit(ws_hits *self, int note, double score, int reason, int via) {
  self->items[self->count++] = (ws_hit){.note = note, .score = score, .reason = reason, .via = via};
}

/* Stable, so that a match stays ahead of a peer with the same score. */
static void sort_hits(ws_hits *self) {
  for (int i = 1; i < self->count; i++) {
    ws_hit hit = self->items[i];
    int at = i;
    for (; at > 0 && self->items[at - 1].score < hit.score; at--)
      self->items[at] = self->items[at - 1];
    self->items[at] = hit;
  }
}

static bool is_in_range(const ws_hits *self, int note) {
  int64_t time = ws_graph_node(self->graph, note)->time;
  return time >= self->options.earliest && time <= self->options.latest;
}

static void take_matches(ws_hits *self, const float *scores) {
  ws_ranked matches[WS_HITS_MAX_LIMIT];
  int wanted = CANDIDATES_PER_RESULT * self->options.limit;
  ws_best best = {matches, wanted < WS_HITS_MAX_LIMIT ? wanted : WS_HITS_MAX_LIMIT, 0};
  double to_beat = 0;
  for (int note = 0; note < self->graph->count; note++) {
    double score = scores[note];
    if (score <= to_beat || !is_in_range(self, note)) continue;
    ws_best_add(&best, (ws_ranked){note, note, score});
    if (best.count == best.capacity) to_beat = matches[best.count - 1].score;
  }
  for (int i = 0; i < best.count; i++) {
    add_hit(self, matches[i].note, matches[i].score / matches[0].score, WS_HIT_MATCHED, -1);
  }
}

static void add_peers(ws_hits *self, ws_db *db, ws_hit hit, int most_hits) {
  ws_buffer_clear(&self->scratch);
  ws_related_cached(db, self->graph, hit.note, self->may_save, &self->scratch);
  ws_db_check_memory(db, self->scratch.failed);
  const ws_ranked *peers = WS_ARRAY_ITEMS(self->scratch, ws_ranked);
  int community = ws_graph_node(self->graph, hit.note)->community;
  ws_ranked chosen[PEERS_PER_HIT];
  ws_best best = {chosen, PEERS_PER_HIT, 0};
  for (int i = 0; i < WS_ARRAY_COUNT(self->scratch, ws_ranked) && peers[0].score > 0; i++) {
    ws_ranked peer = peers[i];
    peer.score *= hit.score * peer_share / peers[0].score;
    if (ws_graph_node(self->graph, peer.note)->community != community) {
      peer.score *= other_community_share;
    }
    if (is_in_range(self, peer.note)) ws_best_add(&best, peer);
  }
  for (int i = 0; i < best.count && self->count < most_hits; i++) {
    if (is_hit(self, chosen[i].note)) continue;
    add_hit(self, chosen[i].note, chosen[i].score, WS_HIT_RELATED, hit.note);
  }
}

static void expand(ws_hits *self, ws_db *db) {
  int matched = self->count;
  for (int i = 0; i < matched && i < EXPANDED_HITS; i++) {
    add_peers(self, db, self->items[i], matched + MOST_EXPANSIONS);
  }
}

/* Only the dates that notes state count, and only against each other. A file's time changes when a
 * folder is copied, and today's date would change the results from one day to the next. */
static void weigh_age(ws_hits *self) {
  double newest = -INFINITY;
  for (int i = 0; i < self->count; i++) {
    const ws_node *node = ws_graph_node(self->graph, self->items[i].note);
    if (node->flags & WS_NODE_HAS_DATE) newest = fmax(newest, (double)node->time);
  }
  for (ws_hit *hit = self->items; hit < self->items + self->count; hit++) {
    const ws_node *node = ws_graph_node(self->graph, hit->note);
    double days =
        node->flags & WS_NODE_HAS_DATE ? (newest - (double)node->time) / WS_SECONDS_PER_DAY : 0;
    hit->score *= lasting_share + (1 - lasting_share) * exp2(-days / HALF_LIFE_DAYS);
  }
}

static void weigh_use(ws_hits *self, ws_db *db, int64_t event) {
  if (!ws_db_begin(db, WS_DB_READ)) return;
  for (ws_hit *hit = self->items; hit < self->items + self->count; hit++) {
    int64_t row = ws_graph_node(self->graph, hit->note)->row;
    int recalls = ws_history_count(db, row, event, COUNTED_RECALLS);
    hit->score *= fmin(1 + recall_gain * log(1 + recalls), most_reinforcement);
  }
  ws_db_end(db);
}

static void record_use(const ws_hits *self, ws_db *db, int64_t event) {
  if (!self->count || !ws_db_begin_optional(db, self->graph->identity)) return;
  for (int i = 0; i < self->count; i++) {
    ws_history_add(db, ws_graph_node(self->graph, self->items[i].note)->row, event,
                   self->options.now);
  }
  ws_history_forget_oldest(db);
  ws_db_end_optional(db);
}

static void surface(ws_hits *self, int note, int relation) {
  ws_neighbors neighbors = self->graph->neighbors[note];
  for (int i = 0; i < neighbors.count; i++) {
    int neighbor = neighbors.notes[i];
    ws_tie tie = ws_tie_between(self->graph, note, neighbor);
    if (!ws_tie_holds(tie, relation) || is_hit(self, neighbor)) continue;
    if (self->count == WS_MAX_HITS) {
      self->corrections_left_out = true;
      return;
    }
    add_hit(self, neighbor, 0, relation, note);
  }
}

/* No note is shown without what supersedes it, so that relation is followed to its end, and before
 * anything else can use up the room. The other two are followed one hop from the ranked hits. */
static void surface_corrections(ws_hits *self) {
  int ranked = self->count, followed = 0;
  for (int i = 0; i <= ranked; i++) {
    for (; followed < self->count; followed++) {
      surface(self, self->items[followed].note, WS_RELATION_SUPERSEDED_BY);
    }
    if (i == ranked) break;
    surface(self, self->items[i].note, WS_RELATION_CONTRADICTS);
    surface(self, self->items[i].note, WS_RELATION_SUPERSEDES);
  }
}

void ws_hits_rank(ws_hits *self, ws_db *db, const float *scores, ws_str words, double seconds) {
  self->stage_start = ws_clock_now() - seconds;
  take_matches(self, scores);
  end_stage(self, "fts_search");
  expand(self, db);
  end_stage(self, "graph_expand");
  weigh_age(self);
  end_stage(self, "recency_decay");
  int64_t event = ws_history_event(db, words, self->options.now);
  if (self->has_history) {
    weigh_use(self, db, event);
    end_stage(self, "reinforcement");
  }
  sort_hits(self);
  if (self->count > self->options.limit) self->count = self->options.limit;
  if (self->has_history) record_use(self, db, event);
  end_stage(self, "truncate");
  surface_corrections(self);
  end_stage(self, "surface_corrections");
  ws_db_check_memory(db, self->arena.failed);
}

void ws_hits_release(ws_hits *self) {
  for (int i = 0; i < self->count; i++) ws_buffer_release(&self->items[i].body);
  ws_buffer_release(&self->scratch);
  ws_arena_release(&self->arena);
}
