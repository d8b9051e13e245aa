#include "notes/search/match.h"

#include <stdlib.h>

#include "notes/index/text.h"
#include "rank/bm25.h"

enum { NEAR_WORDS = 4, COUNTED_REPEATS = 5 };

static const ws_bm25 bm25 = {.k1 = 1.2, .b = 0.75};
/* On a scale where one occurrence in a text of mean length is 1. */
static const double name_bonus = 0.5, heading_bonus = 0.2;
/* Pairs of unspaced characters overlap, so they already reward standing together. */
static const double nearness_share = 0.3, unspaced_nearness_share = 0.1;

static double weight_in(const ws_match *self, int note, double count) {
  double mean_length = (self->graph->total_length + 1) / self->graph->count;
  return ws_bm25_weight(bm25, count, ws_graph_measures(self->graph, note).length / mean_length);
}

static ws_lookup_key part_key(int note, int part) {
  return ws_lookup_number((uint64_t)note << WS_PART_BITS | (unsigned)part);
}

static void score_part(ws_match *self, const ws_posting *posting, double weight) {
  if (ws_graph_measures(self->graph, posting->note).part_count < 2) return;
  double score = weight * ws_bm25_weight(bm25, posting->count, 1);
  if (posting->columns & 1U << WS_TEXT_HEADINGS) score += weight * heading_bonus;
  ws_lookup_key key = part_key(posting->note, posting->part);
  int position = ws_lookup_get(&self->part_numbers, key);
  if (position >= 0) {
    WS_ARRAY_ITEMS(self->part_scores, double)[position] += score;
    return;
  }
  WS_ARRAY_ADD(self->part_scores, score);
  if (self->part_scores.failed) return;
  ws_lookup_add(&self->part_numbers, key, WS_ARRAY_COUNT(self->part_scores, double) - 1);
}

/* A term's rarity, raised if notes tend to repeat it: they repeat their subjects, but not words
 * such as "available". A few imagined notes keep that estimate steady. 0 when no note has the term.
 */
static double importance_of(const ws_match *self) {
  const double imagined_notes = 5, usual_repeats = 1.5;
  const ws_posting *postings = WS_ARRAY_ITEMS(self->current.postings, ws_posting);
  int total = WS_ARRAY_COUNT(self->current.postings, ws_posting), notes = 0, repeats = 0;
  for (int i = 0; i < total; i++) {
    notes += i == 0 || postings[i].note != postings[i - 1].note;
    repeats += postings[i].count < COUNTED_REPEATS ? postings[i].count : COUNTED_REPEATS;
  }
  double mean_repeats = (repeats + imagined_notes * usual_repeats) / (total + imagined_notes);
  return notes ? ws_bm25_rarity(notes, self->graph->count) * sqrt(mean_repeats) : 0;
}

static bool may_score(const ws_match *self, const ws_term *term, int note) {
  bool may_find = !term->is_minor || (!term->is_prefix && !self->has_major_match);
  if (!may_find && self->scores[note] == 0) return false;
  return ws_graph_measures(self->graph, note).languages & ~term->small_in;
}

static void score_notes(ws_match *self, const ws_term *term, double weight) {
  const ws_posting *postings = WS_ARRAY_ITEMS(self->current.postings, ws_posting);
  int total = WS_ARRAY_COUNT(self->current.postings, ws_posting);
  for (int i = 0; i < total;) {
    int note = postings[i].note, count = 0;
    unsigned columns = 0;
    for (; i < total && postings[i].note == note; i++) {
      count += postings[i].count;
      columns |= postings[i].columns;
      if (!term->is_prefix) score_part(self, &postings[i], weight);
    }
    if (!may_score(self, term, note)) continue;
    double bonus = columns & 1U << WS_TEXT_NAMES      ? name_bonus
                   : columns & 1U << WS_TEXT_HEADINGS ? heading_bonus
                                                      : 0;
    self->scores[note] += (float)(weight * (weight_in(self, note, count) + bonus));
    self->has_major_match |= !term->is_minor;
  }
}

/* 1 if the place directly follows one of the previous term's, 0.5 if it is near one, else 0. `next`
 * is a cursor in that term's places, which only moves forward. */
static double nearness_at(const ws_match *self, uint64_t place, int *next) {
  const uint64_t *others = WS_ARRAY_ITEMS(self->last_places, uint64_t);
  int count = WS_ARRAY_COUNT(self->last_places, uint64_t);
  while (*next < count && others[*next] < place) ++*next;
  uint64_t before = *next > 0 ? place - others[*next - 1] : UINT64_MAX;
  uint64_t after = *next < count ? others[*next] - place : UINT64_MAX;
  if (before == 1) return 1;
  return before <= NEAR_WORDS || (after > 0 && after <= NEAR_WORDS) ? 0.5 : 0;
}

/* Scores the term's standing near the last one as if that were a term itself. */
static void score_nearness(ws_match *self, const ws_term *term, double weight) {
  const uint64_t *places = WS_ARRAY_ITEMS(self->current.places, uint64_t);
  int total = WS_ARRAY_COUNT(self->current.places, uint64_t), next = 0;
  for (int i = 0; i < total;) {
    int64_t row = ws_place_row(places[i]);
    double count = 0;
    for (; i < total && ws_place_row(places[i]) == row; i++)
      count += nearness_at(self, places[i], &next);
    int note = count > 0 ? ws_graph_note_in(self->graph, row) : -1;
    if (note >= 0 && may_score(self, term, note))
      self->scores[note] += (float)(weight * weight_in(self, note, count));
  }
}

static int compare_places(const void *a, const void *b) {
  uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

static void compare_with_last(ws_match *self, const ws_term *term) {
  ws_buffer places = self->current.places;
  /* A word this common stands near everything. */
  if (WS_ARRAY_COUNT(places, uint64_t) == WS_MOST_PLACES) return;
  if (term->stem_count > 1)
    qsort(places.data, places.len / sizeof(uint64_t), sizeof(uint64_t), compare_places);
  double share =
      ws_writing_is_unspaced(term->word.writing) ? unspaced_nearness_share : nearness_share;
  if (self->last_places.len)
    score_nearness(self, term, share * sqrt(term->importance * self->last_importance));
  self->current.places = self->last_places;
  self->last_places = places;
  self->last_importance = term->importance;
}

void ws_match_term(ws_match *self, ws_db *db, ws_term *term) {
  ws_postings_clear(&self->current);
  for (int i = 0; i < term->stem_count; i++) {
    ws_postings_add(&self->current, db, self->graph, term->stems[i].token, term->is_prefix,
                    term->stems[i].languages);
  }
  term->importance = importance_of(self);
  if (!self->current.places.len || db->status != SQLITE_OK) return;
  score_notes(self, term, term->weight * term->importance);
  bool repeats_its_parts = term->word.is_compound && !ws_writing_is_unspaced(term->word.writing);
  if (!term->is_minor && !repeats_its_parts) compare_with_last(self, term);
  ws_db_check_memory(db, self->part_scores.failed || self->part_numbers.failed);
}

void ws_match_phrase(ws_match *self, ws_db *db, ws_str tokens) {
  ws_postings_clear(&self->current);
  ws_postings_add(&self->current, db, self->graph, tokens, false, ~0U);
  float best = 1;
  for (int note = 0; note < self->graph->count; note++) best = fmaxf(best, self->scores[note]);
  const ws_posting *postings = WS_ARRAY_ITEMS(self->current.postings, ws_posting);
  for (int i = 0; i < WS_ARRAY_COUNT(self->current.postings, ws_posting); i++) {
    if (i == 0 || postings[i].note != postings[i - 1].note) self->scores[postings[i].note] += best;
    score_part(self, &postings[i], best);
  }
  ws_db_check_memory(db, self->part_scores.failed || self->part_numbers.failed);
}

int ws_match_best_part(const ws_match *self, int note) {
  int best = 0;
  double best_score = 0;
  for (int part = 0; part < ws_graph_measures(self->graph, note).part_count; part++) {
    int position = ws_lookup_get(&self->part_numbers, part_key(note, part));
    double score = position < 0 ? 0 : WS_ARRAY_ITEMS(self->part_scores, double)[position];
    if (score <= best_score) continue;
    best = part;
    best_score = score;
  }
  return best;
}

void ws_match_release(ws_match *self) {
  ws_postings_release(&self->current);
  ws_buffer_release(&self->last_places);
  ws_lookup_release(&self->part_numbers);
  ws_buffer_release(&self->part_scores);
}
