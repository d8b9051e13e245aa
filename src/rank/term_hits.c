#include "rank/term_hits.h"

#include <math.h>

#include "rank/language.h"
#include "rank/word_filter.h"
#include "text/utf8.h"

enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS, USUAL_LETTERS = 5 };

static const float COMPOUND_WEIGHT = 3, PAIR_WEIGHT = 2.5F;
/* A small word has no runs, so its one term stands for them too. The share is for a pair that has a
 * small word, and for a small word of a script without spaces. */
static const float SMALL_WORD_WEIGHT = 1.3F, SMALL_WORD_SHARE = 0.3F;

/* A run of four characters is keyed by 16 bits of each, a word by its hash, and a pair by both. */
typedef uint64_t term_key;

typedef struct {
  term_key keys[WS_MAX_TERMS];
  bool is_small[WS_MAX_TERMS];
  uint16_t slots[SLOTS]; /* a term's number plus 1, or 0 */
  ws_word_filter filter;
  ws_term_hits *out;
  size_t hit_count;
  uint32_t segment; /* the one being read */
  ws_arena *arena;
} term_table;

/* The term's slot, or the empty one that it would take. */
static uint16_t *slot_of(term_table *table, term_key key) {
  for (size_t at = key * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);; at = (at + 1) % SLOTS) {
    uint16_t *slot = &table->slots[at];
    if (!*slot || table->keys[*slot - 1] == key) return slot;
  }
}

/* Compounds and the characters of unspaced scripts are terms only as they stand. */
static bool has_pairs_and_runs(const ws_word *word) {
  return !word->is_compound && !ws_writing_is_unspaced(word->writing);
}

/* Returns how many there are. With a space at each end, runs tell a word's start and end from its
 * middle. */
static size_t list_runs(const ws_word *word, term_key runs[WS_WORD_SIZE]) {
  /* Arabic joins "the" to words whose core may be too short to fill a run by itself. */
  ws_str rest =
      word->writing == WS_WRITING_ARABIC ? ws_without_arabic_article(word->text) : word->text;
  size_t count = 0;
  term_key run = ' ';
  while (rest.len) {
    uint32_t c = (unsigned char)rest.data[0];
    if (c < 0x80) {
      rest = ws_str_skip(rest, 1);
    } else {
      c = ws_utf8_next(&rest);
    }
    run = run << 16 | (uint16_t)c;
    if (run >> 48) runs[count++] = run;
  }
  runs[count] = run << 16 | ' ';
  return count + 1;
}

static void add_term(term_table *table, term_key key, float weight, bool is_small) {
  ws_term_hits *out = table->out;
  uint16_t *slot = slot_of(table, key);
  if (*slot || out->count == WS_MAX_TERMS) return;
  table->keys[out->count] = key;
  table->is_small[out->count] = is_small;
  out->weights[out->count] = weight;
  *slot = (uint16_t)++out->count;
}

static float weight_of(const ws_word *word, bool is_small) {
  if (ws_writing_is_unspaced(word->writing)) return is_small ? SMALL_WORD_SHARE : 1;
  return is_small ? SMALL_WORD_WEIGHT : word->is_compound ? COMPOUND_WEIGHT : 1;
}

static void add_run_terms(term_table *table, const ws_word *word) {
  /* A long word has more runs, but is not that much more important. */
  float weight = sqrtf(USUAL_LETTERS / (float)ws_utf8_length(word->text));
  term_key runs[WS_WORD_SIZE];
  size_t count = list_runs(word, runs);
  for (size_t i = 0; i < count; i++) add_term(table, runs[i], weight, false);
}

static void add_terms(term_table *table, ws_str query) {
  ws_language language = ws_language_guess(query);
  term_key previous = 0;
  bool follows_small = false;
  ws_words words = ws_words_in(query);
  for (ws_word word; ws_words_next(&words, &word);) {
    term_key hash = ws_word_hash(word.text);
    bool is_small = ws_word_is_small(&word, language);
    add_term(table, hash, weight_of(&word, is_small), is_small);
    (is_small ? ws_word_filter_add_whole : ws_word_filter_add_parts)(&table->filter, word.text);
    if (!has_pairs_and_runs(&word)) continue;

    float share = is_small || follows_small ? SMALL_WORD_SHARE : 1;
    if (previous) add_term(table, previous << 32 | hash, share * PAIR_WEIGHT, false);
    if (!is_small) add_run_terms(table, &word);
    previous = hash;
    follows_small = is_small;
  }
}

/* Does nothing unless the key is a term. Returns whether that is a small word. */
static inline bool add_hit(term_table *table, term_key key) {
  uint16_t slot = *slot_of(table, key);
  if (!slot) return false;
  ws_term_hit *hits =
      ws_arena_extend(table->arena, table->out->hits, table->hit_count, sizeof *hits);
  if (!hits) return false;
  table->out->hits = hits;
  hits[table->hit_count++] = (ws_term_hit){slot - 1, table->segment};
  return table->is_small[slot - 1];
}

static void add_hits(term_table *table, const ws_segments *segments, uint32_t start, uint32_t end) {
  if (start >= end) return;
  ws_words words = ws_words_in(ws_segments_text(segments, (ws_range){start, end}));
  term_key previous = 0, runs[WS_WORD_SIZE];
  for (ws_word word;;) {
    if (ws_word_filter_skip(&table->filter, &words)) previous = 0;
    if (!ws_words_next(&words, &word)) return;
    term_key hash = ws_word_hash(word.text);
    bool is_small = add_hit(table, hash);
    if (!has_pairs_and_runs(&word)) continue;

    if (previous) add_hit(table, previous << 32 | hash);
    size_t count = is_small ? 0 : list_runs(&word, runs);
    for (size_t i = 0; i < count; i++) add_hit(table, runs[i]);
    previous = hash;
  }
}

bool ws_term_hits_find(ws_term_hits *found, const ws_segments *segments, ws_str query,
                       ws_arena *arena) {
  found->count = 0;
  found->hits = NULL;
  found->first_hits = ws_arena_calloc(arena, segments->count + 1, sizeof *found->first_hits);
  if (!found->first_hits) return false;
  term_table table = {.out = found, .arena = arena};
  ws_word_filter_init(&table.filter);
  add_terms(&table, query);

  size_t target = 0;
  for (size_t i = 0; i < segments->count; i++) {
    table.segment = (uint32_t)i;
    ws_range rest = segments->items[i].range;
    for (; target < segments->targets.count; target++) {
      ws_range skipped = segments->targets.items[target];
      if (skipped.start >= rest.end) break;
      add_hits(&table, segments, rest.start, skipped.start);
      if (skipped.end > rest.start) rest.start = skipped.end;
      if (skipped.end > rest.end) break;
    }
    add_hits(&table, segments, rest.start, rest.end);
    found->first_hits[i + 1] = (uint32_t)table.hit_count;
  }
  return !arena->failed;
}
