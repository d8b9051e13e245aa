#include "rank/term_hits.h"

#include <math.h>

#include "rank/language.h"
#include "rank/word_filter.h"
#include "text/utf8.h"

enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS, USUAL_LETTERS = 5 };
enum { SHORTEST_ARABIC_WORD = 6 }; /* in bytes: three letters */

static const float COMPOUND_WEIGHT = 3, PAIR_WEIGHT = 2.5F, SMALL_WORD_SHARE = 0.3F;

/* A run of four characters is keyed by 16 bits of each, a word by its hash, and a pair by both. */
typedef uint64_t term_key;

typedef enum { RUN, WORD, PAIR } term_kind;

typedef struct {
  term_key keys[WS_MAX_TERMS];
  uint16_t slots[SLOTS]; /* a term's number plus 1, or 0 */
  term_key previous;     /* the word just before the one being read, or 0 */
  ws_language language;  /* of the query */
  bool follows_small;    /* whether `previous` is a small word of the query */
  ws_word_filter filter;
  ws_term_hits *out;
  size_t hit_count;
  uint32_t segment; /* the one being read */
  ws_arena *arena;
} term_table;

typedef void term_visitor(term_table *table, term_key key, term_kind kind, const ws_word *word);

/* The term's slot, or the empty one that it would take. */
static uint16_t *slot_of(term_table *table, term_key key) {
  for (size_t at = key * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);; at = (at + 1) % SLOTS) {
    uint16_t *slot = &table->slots[at];
    if (!*slot || table->keys[*slot - 1] == key) return slot;
  }
}

/* Arabic joins "the" to words whose core may be too short to fill a run by itself. */
static ws_str without_article(const ws_word *word) {
  static const char *const ARTICLES[] = {"ال", "وال", "بال", "فال", "كال", "لل"};
  if (word->writing != WS_WRITING_ARABIC) return word->text;
  for (size_t i = 0; i < WS_COUNT(ARTICLES); i++) {
    ws_str rest = word->text;
    if (ws_str_take(&rest, ws_str_of(ARTICLES[i])) && rest.len >= SHORTEST_ARABIC_WORD) return rest;
  }
  return word->text;
}

/* Inlining is what turns `visit` into straight code. */
static inline __attribute__((always_inline)) void each_term(term_table *table, const ws_word *word,
                                                            term_visitor *visit) {
  term_key hash = ws_word_hash(word->text);
  visit(table, hash, WORD, word);
  if (word->is_compound || ws_writing_is_unspaced(word->writing)) return;
  if (table->previous) visit(table, table->previous << 32 | hash, PAIR, word);
  table->previous = hash;

  /* With a space at each end, runs tell a word's start and end from its middle. */
  term_key run = ' ';
  for (ws_str rest = without_article(word); rest.len;) {
    uint32_t c = (unsigned char)rest.data[0];
    if (c < 0x80) {
      rest = ws_str_skip(rest, 1);
    } else {
      c = ws_utf8_next(&rest);
    }
    run = run << 16 | (uint16_t)c;
    if (run >> 48) visit(table, run, RUN, word);
  }
  visit(table, run << 16 | ' ', RUN, word);
}

static float weight_of(term_kind kind, const ws_word *word) {
  /* A long word has more runs, but is not that much more important. */
  if (kind == RUN) return sqrtf(USUAL_LETTERS / (float)ws_utf8_length(word->text));
  if (kind == PAIR) return PAIR_WEIGHT;
  return word->is_compound && !ws_writing_is_unspaced(word->writing) ? COMPOUND_WEIGHT : 1;
}

static void add_term(term_table *table, term_key key, term_kind kind, const ws_word *word) {
  ws_term_hits *out = table->out;
  uint16_t *slot = slot_of(table, key);
  if (*slot || out->count == WS_MAX_TERMS) return;
  bool is_small = ws_word_is_small(word, table->language) || (kind == PAIR && table->follows_small);
  float share = is_small ? SMALL_WORD_SHARE : 1;
  table->keys[out->count] = key;
  out->weights[out->count] = share * weight_of(kind, word);
  *slot = (uint16_t)++out->count;
}

static inline void add_hit(term_table *table, term_key key, term_kind kind, const ws_word *word) {
  (void)kind;
  (void)word;
  uint16_t slot = *slot_of(table, key);
  if (!slot) return;
  ws_term_hit *hits =
      ws_arena_extend(table->arena, table->out->hits, table->hit_count, sizeof *hits);
  if (!hits) return;
  table->out->hits = hits;
  hits[table->hit_count++] = (ws_term_hit){slot - 1, table->segment};
}

static void add_hits(term_table *table, const ws_segments *segments, uint32_t start, uint32_t end) {
  if (start >= end) return;
  ws_words words = ws_words_in(ws_segments_text(segments, (ws_range){start, end}));
  table->previous = 0;
  for (ws_word word;;) {
    if (ws_word_filter_skip(&table->filter, &words)) table->previous = 0;
    if (!ws_words_next(&words, &word)) return;
    each_term(table, &word, add_hit);
  }
}

bool ws_term_hits_find(ws_term_hits *found, const ws_segments *segments, ws_str query,
                       ws_arena *arena) {
  found->count = 0;
  found->hits = NULL;
  found->first_hits = ws_arena_calloc(arena, segments->count + 1, sizeof *found->first_hits);
  if (!found->first_hits) return false;
  term_table table = {.language = ws_language_guess(query), .out = found, .arena = arena};
  ws_word_filter_init(&table.filter, query);
  ws_words words = ws_words_in(query);
  for (ws_word word; ws_words_next(&words, &word);) {
    each_term(&table, &word, add_term);
    if (!word.is_compound) table.follows_small = ws_word_is_small(&word, table.language);
  }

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
