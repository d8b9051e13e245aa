#include "notes/search/snippet.h"

#include "rank/snippet.h"

enum { SNIPPET_SIZE = 300, LONGEST_HEADING = 120 };

static const double MARGIN = 1.000001; /* for sums in another order */

#define ELLIPSIS WS_STR("\xE2\x80\xA6")

typedef struct {
  const ws_snippets *snippets;
  ws_stemmer *stemmer;
  const ws_note_part *part;
} finder;

void ws_snippets_add_term(ws_snippets *snippets, const ws_term *term) {
  double weight = term->weight * term->importance;
  int number = WS_ARRAY_COUNT(snippets->weights, double);
  WS_ARRAY_ADD(snippets->weights, weight);
  for (int i = 0; i < term->stem_count && !snippets->weights.failed; i++) {
    ws_lookup_key key = ws_lookup_text(term->stems[i].token);
    if (ws_lookup_get(&snippets->numbers, key) < 0) ws_lookup_add(&snippets->numbers, key, number);
  }
}

static int term_of(void *context, const ws_word *word) {
  const finder *self = context;
  ws_str stem = ws_stem(self->stemmer, word, self->part->language);
  return ws_lookup_get(&self->snippets->numbers, ws_lookup_text(stem));
}

static ws_snippet find_between(finder *self, size_t start, size_t end) {
  ws_snippet_query query = {term_of, self, WS_ARRAY_ITEMS(self->snippets->weights, double),
                            (size_t)WS_ARRAY_COUNT(self->snippets->weights, double)};
  ws_snippet found = ws_snippet_find(ws_str_skip((ws_str){self->part->text.data, end}, start),
                                     &query, SNIPPET_SIZE);
  found.start += start;
  found.end += start;
  return found;
}

/* The section that `offset` is in. Sets `start` and `end` around the first text below its heading
 * that is not a heading itself. */
static ws_note_section find_section(const ws_note_part *part, size_t offset, size_t *start,
                                    size_t *end) {
  ws_note_section found = {0};
  *start = 0;
  *end = part->text.len;
  for (ws_str records = part->sections; records.len;) {
    ws_note_section next = ws_note_section_next(&records);
    if (next.start <= offset) {
      found = next;
    } else if (next.start > *start + 1) {
      *end = next.start;
      break;
    }
    *start = next.end;
  }
  return found;
}

/* The weight of the distinct terms from `start` to `end`. */
static double weight_between(finder *self, size_t start, size_t end) {
  double weight = 0;
  uint64_t seen = 0;
  ws_words words = ws_words_in((ws_str){self->part->text.data + start, end - start});
  for (ws_word word; ws_words_next(&words, &word);) {
    int term = term_of(self, &word);
    if (term < 0 || seen >> term % 64 & 1) continue;
    seen |= UINT64_C(1) << term % 64;
    weight += WS_ARRAY_ITEMS(self->snippets->weights, double)[term];
  }
  return weight;
}

/* The offset of the best heading that has as much of the query as `found`, else that of `found`. A
 * heading wins a draw because its whole section is about it. */
static size_t prefer_heading(finder *self, ws_snippet found) {
  size_t offset = found.start;
  double to_beat = weight_between(self, found.start, found.end) / MARGIN;
  for (ws_str records = self->part->sections; records.len;) {
    ws_note_section section = ws_note_section_next(&records);
    double weight = section.anchor.len ? weight_between(self, section.start, section.end) : 0;
    if (weight <= to_beat) continue;
    to_beat = weight * MARGIN;
    offset = section.start;
  }
  return offset;
}

ws_str ws_snippets_add(const ws_snippets *snippets, ws_stemmer *stemmer, const ws_note_part *part,
                       ws_buffer *out) {
  finder self = {snippets, stemmer, part};
  size_t start, end;
  /* The title is shown beside the snippet, so only a note with nothing else repeats it. */
  ws_note_section section = find_section(part, 0, &start, &end);
  bool skips_title = !section.anchor.len && section.end + 1 < part->text.len;
  ws_snippet found = find_between(&self, skips_title ? section.end : 0, part->text.len);

  /* Likewise, the URL names a heading that matched, and the snippet shows what stands below it. */
  size_t offset = prefer_heading(&self, found);
  section = find_section(part, offset, &start, &end);
  if (offset < section.end) {
    /* A longer heading is a paragraph with a rule below it, and is itself worth showing. */
    bool shows_below = start + 1 < end && section.end - section.start <= LONGEST_HEADING;
    found = shows_below ? find_between(&self, start, end)
                        : find_between(&self, section.start, section.end);
  }
  if (found.starts_mid_sentence) ws_buffer_add(out, ELLIPSIS);
  ws_buffer_add(out, (ws_str){part->text.data + found.start, found.end - found.start});
  if (found.ends_mid_sentence) ws_buffer_add(out, ELLIPSIS);
  return section.anchor;
}

void ws_snippets_release(ws_snippets *snippets) {
  ws_lookup_release(&snippets->numbers);
  ws_buffer_release(&snippets->weights);
}
