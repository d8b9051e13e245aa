#include "rank/selection.h"

#include <stdlib.h>

enum {
  LONGEST_GAP = 40,   /* in bytes: more than this between two segments is left out */
  HEADING_PARTS = 4,  /* a heading may take a quarter of the characters */
  REPEAT_REACH = 16,  /* among the candidates: the same text scores much the same */
  MISSES_ALLOWED = 2, /* after these, what is left would only buy scraps */
};

/* The shares of the best score that a segment needs to start a passage, and to lengthen one. */
static const float TO_START = 0.3F, TO_LENGTHEN = 0.12F;

typedef struct {
  float score;
  uint32_t segment;
} candidate;

static ws_range gap_before(const ws_segments *segments, size_t at) {
  return (ws_range){segments->items[at - 1].range.end, segments->items[at].range.start};
}

bool ws_selection_can_join(const ws_selection *self, size_t at) {
  const ws_segments *segments = self->segments;
  if (!at || at == segments->count || ws_segments_is_heading(segments, at - 1)) return false;
  ws_range gap = gap_before(segments, at);
  return segments->items[at].section == segments->items[at - 1].section &&
         (self->is_whole || gap.end - gap.start <= LONGEST_GAP);
}

static bool joins_previous(const ws_selection *self, size_t at) {
  return ws_selection_can_join(self, at) && self->chosen[at - 1];
}

static bool joins_next(const ws_selection *self, size_t at) {
  return ws_selection_can_join(self, at + 1) && self->chosen[at + 1];
}

static long omission_chars(void) { return (long)ws_utf8_length(WS_OMISSION); }

/* The characters saved when the segment at `at` and the one before it are both chosen. */
static long join_saving(const ws_segments *segments, size_t at) {
  size_t frames = ws_segments_frame_chars(segments, segments->items[at - 1].closing) +
                  ws_segments_frame_chars(segments, segments->items[at].opening);
  return (long)frames + omission_chars() -
         (long)ws_segments_chars(segments, gap_before(segments, at));
}

/* Returns the characters that this adds, counting an omission mark before every passage. */
static long choose(ws_selection *self, size_t at) {
  const ws_segments *segments = self->segments;
  const ws_segment *segment = &segments->items[at];
  long cost = omission_chars() +
              (long)(ws_segments_frame_chars(segments, segment->opening) + segment->chars +
                     ws_segments_frame_chars(segments, segment->closing));
  if (joins_previous(self, at)) cost -= join_saving(segments, at);
  if (joins_next(self, at)) cost -= join_saving(segments, at + 1);
  self->chosen[at] = true;
  return cost;
}

/* Chooses the headings above a segment, from the nearest, within `room`. Returns what that adds. */
static long choose_headings(ws_selection *self, size_t at, long room) {
  const ws_segments *segments = self->segments;
  size_t heading = segments->sections[segments->items[at].section].first;
  if (self->chosen[heading] || !ws_segments_is_heading(segments, heading)) return 0;
  long added = 0;
  do {
    long cost = (long)(segments->items[heading].chars + WS_BLANK_LINE.len);
    if (added + cost > room) break;
    self->chosen[heading] = true;
    added += cost;
  } while (heading-- && ws_segments_is_outer_heading(segments, heading));
  return added;
}

static int by_score(const void *one, const void *other) {
  const candidate *a = one, *b = other;
  if (a->score != b->score) return a->score < b->score ? 1 : -1;
  return a->segment < b->segment ? -1 : 1;
}

/* The segments that may be worth reading, best first. Headings and labels come with their text. */
static size_t list_candidates(const ws_segments *segments, const float *scores, candidate *out) {
  float best = 0;
  size_t count = 0, kept = 0;
  for (uint32_t i = 0; i < segments->count; i++) {
    if (ws_segments_heads_text(segments, i) || segments->items[i].is_label) continue;
    if (scores[i] > best) best = scores[i];
    out[count++] = (candidate){scores[i], i};
  }
  for (size_t i = 0; i < count; i++) {
    if (out[i].score >= TO_LENGTHEN * best) out[kept++] = out[i];
  }
  qsort(out, kept, sizeof *out, by_score);
  return kept;
}

/* Whether a better candidate that was chosen has the same text, as a notice that a page repeats. */
static bool is_repeat(const ws_selection *self, const candidate *candidates, size_t at) {
  const ws_segments *segments = self->segments;
  ws_str text = ws_segments_text(segments, segments->items[candidates[at].segment].range);
  for (size_t i = at > REPEAT_REACH ? at - REPEAT_REACH : 0; i < at; i++) {
    size_t other = candidates[i].segment;
    if (self->chosen[other] &&
        ws_str_equal(text, ws_segments_text(segments, segments->items[other].range)))
      return true;
  }
  return false;
}

bool ws_selection_fill(ws_selection *self, const float *scores, size_t max_chars, ws_arena *arena) {
  const ws_segments *segments = self->segments;
  candidate *candidates = ws_arena_alloc(arena, segments->count * sizeof *candidates);
  if (!candidates) return false;
  size_t count = list_candidates(segments, scores, candidates), misses = 0;
  long left = (long)max_chars + omission_chars(); /* the first passage has no mark */
  long heading_room = (long)max_chars / HEADING_PARTS;
  for (size_t i = 0; i < count; i++) {
    size_t last = candidates[i].segment, first = last;
    while (first && segments->items[first - 1].is_label) first--;
    bool may_start = misses < MISSES_ALLOWED &&
                     candidates[i].score >= TO_START * candidates[0].score &&
                     (first < last || !is_repeat(self, candidates, i));
    if (!may_start && !joins_previous(self, first) && !joins_next(self, last)) continue;

    long cost = 0;
    for (size_t k = first; k <= last; k++) cost += choose(self, k);
    if (cost > left) {
      memset(&self->chosen[first], false, last + 1 - first);
      misses++;
      continue;
    }
    left -= cost;
    left -= choose_headings(self, last, left < heading_room ? left : heading_room);
  }
  return true;
}
