#include "rank/relevance.h"

#include "rank/bm25.h"
#include "rank/term_hits.h"

static const ws_bm25 BM25 = {.k1 = 1, .b = 0.75};

/* A segment scores the sum of four BM25s: its own, its neighbourhood's, its block's and its
 * heading's. These are the shares of the segments in a neighbourhood, and of the last two sums. */
enum { REACH = 2 };
static const float NEIGHBOURHOOD[] = {0.33F, 0.67F, 1, 0.67F, 0.33F}, NEIGHBOURHOOD_SIZE = 3;
static const float BLOCK_SHARE = 0.5F, HEADING_SHARE = 1.5F;

/* An answer often follows the words of the question. So a segment is raised by this share of the
 * way to the score of the one before it. */
static const float CARRY_IN_BLOCK = 0.7F, CARRY_TO_NEXT_BLOCK = 0.55F;

/* A page's opening says what the page is about. Its scores are raised by a share of themselves, and
 * by a share of the whole query's value, so that it wins where little of the query is found. */
static const float OPENING_BOOST = 0.25F, OPENING_FLOOR = 0.15F;

/* The distances, in characters, at which a heading and the opening have half their effect. */
static const float HEADING_REACH = 1000, OPENING_REACH = 2000;

typedef struct {
  const ws_segments *segments;
  ws_term_hits terms;
  double values[WS_MAX_TERMS]; /* of each term: its weight in the query and rarity in the page */
  double total_value, total_chars;
  float counts[WS_MAX_TERMS]; /* in the text being scored; all 0 between texts */
} scorer;

/* The BM25 of the segments from `first` up to `end`, as one of `parts` such texts in the page. A
 * segment counts as often as its entry in `shares` says, or once if that is NULL. */
static inline float score(scorer *self, size_t first, size_t end, const float *shares,
                          double parts) {
  const ws_term_hit *hits = self->terms.hits;
  size_t first_hit = self->terms.first_hits[first], end_hit = self->terms.first_hits[end];
  if (first_hit == end_hit) return 0;
  float chars = 0;
  for (size_t i = first; i < end; i++)
    chars += (shares ? shares[i - first] : 1) * (float)self->segments->items[i].chars;
  for (size_t i = first_hit; i < end_hit; i++)
    self->counts[hits[i].term] += shares ? shares[hits[i].segment - first] : 1;

  /* A term's first hit takes its whole count, and later ones add nothing. */
  double sum = 0, relative_length = chars * parts / self->total_chars;
  for (size_t i = first_hit; i < end_hit; i++) {
    size_t term = hits[i].term;
    sum += self->values[term] * ws_bm25_weight(BM25, self->counts[term], relative_length);
    self->counts[term] = 0;
  }
  return (float)sum;
}

static void value_terms(scorer *self) {
  const ws_term_hits *terms = &self->terms;
  uint32_t having[WS_MAX_TERMS] = {0}, counted_until[WS_MAX_TERMS] = {0};
  for (size_t i = 0; i < self->segments->count; i++)
    self->total_chars += self->segments->items[i].chars;
  for (size_t i = 0; i < terms->first_hits[self->segments->count]; i++) {
    ws_term_hit hit = terms->hits[i];
    having[hit.term] += counted_until[hit.term] <= hit.segment;
    counted_until[hit.term] = hit.segment + 1;
  }
  for (size_t i = 0; i < terms->count; i++) {
    /* All of a page is about one subject, so rarity says more than it does between documents. */
    double rarity = ws_bm25_rarity(having[i], (double)self->segments->count);
    self->values[i] = terms->weights[i] * rarity * sqrt(rarity);
    self->total_value += self->values[i];
  }
}

static void add_block_scores(scorer *self, float *scores) {
  const ws_segment *items = self->segments->items;
  size_t count = self->segments->count;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && items[end].block == items[first].block) end++;
    float block = BLOCK_SHARE * score(self, first, end, NULL, items[count - 1].block + 1);
    for (size_t i = first; i < end; i++) scores[i] += block;
  }
}

/* A neighbourhood reaches back within the section, and forward only within the block. */
static float neighbourhood_score(scorer *self, size_t at) {
  const ws_segment *items = self->segments->items;
  size_t count = self->segments->count, first = self->segments->sections[items[at].section].first;
  if (first + REACH < at) first = at - REACH;
  size_t end = at + 1;
  while (end <= at + REACH && end < count && items[end].block == items[at].block) end++;
  const float *shares = &NEIGHBOURHOOD[REACH - (at - first)];
  return score(self, first, end, shares, (double)count / NEIGHBOURHOOD_SIZE);
}

static float fade(size_t distance, float reach) { return reach / (reach + (float)distance); }

static void add_segment_scores(scorer *self, float *scores) {
  const ws_segments *segments = self->segments;
  float heading = 0;
  size_t since_heading = 0;
  for (size_t i = 0; i < segments->count; i++) {
    float own = score(self, i, i + 1, NULL, (double)segments->count);
    if (segments->sections[segments->items[i].section].first == i) {
      float outer = i && ws_segments_is_outer_heading(segments, i - 1) ? heading : 0;
      heading = ws_segments_heads_text(segments, i) ? fmaxf(own, outer) : 0;
      since_heading = 0;
    }
    /* A term is a heading of its definition, which `carry_forward` raises to the same score. */
    if (segments->items[i].is_term) scores[i] += HEADING_SHARE * own;
    scores[i] += own + neighbourhood_score(self, i) +
                 HEADING_SHARE * heading * fade(since_heading, HEADING_REACH);
    since_heading += segments->items[i].chars;
  }
}

static void carry_forward(const ws_segments *segments, float *scores) {
  for (size_t i = 1; i < segments->count; i++) {
    const ws_segment *segment = &segments->items[i], *before = segment - 1;
    if (scores[i] >= scores[i - 1] || segment->section != before->section) continue;
    float carry = segment->block == before->block ? CARRY_IN_BLOCK : CARRY_TO_NEXT_BLOCK;
    scores[i] += (before->is_label ? 1 : carry) * (scores[i - 1] - scores[i]);
  }
}

static void favour_opening(const scorer *self, float *scores) {
  float floor = OPENING_FLOOR * (float)(self->total_value + 1);
  size_t distance = 0;
  for (size_t i = 0; i < self->segments->count; i++) {
    scores[i] += (OPENING_BOOST * scores[i] + floor) * fade(distance, OPENING_REACH);
    distance += self->segments->items[i].chars;
  }
}

ws_relevance ws_relevance_of(const ws_segments *segments, ws_str query, ws_arena *arena) {
  scorer self = {.segments = segments};
  float *scores = ws_arena_calloc(arena, segments->count, sizeof *scores);
  if (!scores || !ws_term_hits_find(&self.terms, segments, query, arena)) return (ws_relevance){0};
  value_terms(&self);
  add_block_scores(&self, scores);
  add_segment_scores(&self, scores);
  carry_forward(segments, scores);
  favour_opening(&self, scores);
  return (ws_relevance){scores, self.terms.first_hits[segments->count] > 0};
}
