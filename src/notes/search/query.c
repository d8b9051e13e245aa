#include "notes/search/query.h"

#include "notes/index/tokenizer.h"
#include "text/utf8.h"

enum { SMALL_WORDS_OF_A_SENTENCE = 2 };
enum { LONGEST_PHRASE = 200 }; /* in bytes; a longer quotation is looked for by its opening */
enum { SHORTEST_PREFIX = 4, LONGEST_PREFIX = 5 }; /* in letters */

/* A plain word weighs 1. A compound weighs less because its parts count too, and a single character
 * because its pairs do. */
static const double compound_weight = 0.25, character_weight = 0.7, respelling_weight = 0.5;
static const double prefix_weight = 0.6;

static void find_stems(ws_query *self, ws_stemmer *stemmer, ws_term *term) {
  size_t most = (size_t)__builtin_popcount(self->languages);
  term->stems = ws_arena_alloc(&self->arena, most * sizeof *term->stems);
  term->stem_count = 0;
  for (unsigned left = self->languages; term->stems && left; left &= left - 1) {
    ws_language language = (ws_language)__builtin_ctz(left);
    ws_str token = ws_stem(stemmer, &term->word, language);
    int i = 0;
    while (i < term->stem_count && !ws_str_equal(term->stems[i].token, token)) i++;
    if (i == term->stem_count) {
      term->stems[term->stem_count++] = (ws_term_stem){ws_arena_copy(&self->arena, token), 0};
    }
    term->stems[i].languages |= 1U << language;
  }
}

/* The offset after the next quotation mark from `at` on, whose start goes to `mark`; else 0. */
static size_t find_quote(ws_str text, size_t at, size_t *mark) {
  for (ws_str rest = ws_str_skip(text, at); rest.len;) {
    *mark = text.len - rest.len;
    uint32_t c = ws_utf8_next(&rest);
    bool is_quote =
        c == '"' || c == u'«' || c == u'»' || (c >= u'“' && c <= u'„') || c == u'「' || c == u'」';
    if (is_quote) return text.len - rest.len;
  }
  return 0;
}

static void add_phrase(ws_query *self, size_t start, size_t end) {
  ws_buffer tokens = {0};
  ws_tokenizer_add_words(&tokens, ws_str_between(self->text.data + start, self->text.data + end));
  while (tokens.len > LONGEST_PHRASE || (tokens.len && tokens.data[tokens.len - 1] != ' '))
    tokens.len--;
  if (tokens.len)
    ws_texts_add(&self->phrases, &self->arena, ws_arena_copy(&self->arena, ws_buffer_str(&tokens)));
  self->words.failed |= tokens.failed;
  ws_buffer_release(&tokens);
  for (int i = 0; i < ws_query_count(self); i++) {
    ws_term *term = ws_query_term(self, i);
    term->is_quoted |= term->word.start >= start && term->word.end <= end;
  }
}

static void find_phrases(ws_query *self) {
  for (size_t start, end, at = 0;
       (start = find_quote(self->text, at, &end)) && (at = find_quote(self->text, start, &end));) {
    add_phrase(self, start, end);
  }
}

/* Lists every word. The single characters of a pair are minor terms, and so is the "c" of "c++". */
static void list_words(ws_query *self, ws_buffer *list) {
  ws_words words = ws_words_in(self->text);
  for (ws_word word; ws_words_next(&words, &word);) {
    word.text = ws_arena_copy(&self->arena, word.text);
    ws_term term = {.word = word, .weight = 1};
    for (ws_language language = 0; language < WS_LANGUAGE_COUNT; language++) {
      term.small_in |= (unsigned)ws_word_is_small(&word, language) << language;
    }
    ws_term *earlier = WS_ARRAY_ITEMS(*list, ws_term);
    bool is_unspaced = ws_writing_is_unspaced(word.writing);
    for (int i = WS_ARRAY_COUNT(*list, ws_term) - 1; word.is_compound && i >= 0; i--) {
      if (earlier[i].word.is_compound) continue;
      if (earlier[i].word.start < word.start) break;
      if (is_unspaced) earlier[i].weight = character_weight;
      earlier[i].is_minor |= is_unspaced || strchr("+#", word.text.data[word.text.len - 1]);
    }
    if (word.is_compound && !is_unspaced) term.weight = compound_weight;
    WS_ARRAY_ADD(*list, term);
  }
}

static void add_term(ws_query *self, ws_stemmer *stemmer, ws_lookup *numbers, ws_term term) {
  ws_lookup_key key = ws_lookup_text(term.word.text);
  int number = ws_lookup_get(numbers, key);
  if (number >= 0) {
    ws_query_term(self, number)->weight += term.weight;
    return;
  }
  find_stems(self, stemmer, &term);
  WS_ARRAY_ADD(self->terms, term);
  if (!self->terms.failed) ws_lookup_add(numbers, key, ws_query_count(self) - 1);
}

/* A common word is left out only for notes in its own language, so the German "die" still finds
 * English notes. A query that is a sentence shows its language, and loses that language's common
 * words for all notes. A query of common words alone keeps them. */
static void choose_small_words(const ws_query *self, ws_term *terms, int count) {
  unsigned guessed = 1U << ws_language_guess(self->text), all_small_in = ~0U;
  int evidence = 0;
  for (int i = 0; i < count; i++) {
    all_small_in &= terms[i].small_in;
    evidence += (terms[i].small_in & guessed) != 0;
  }
  for (int i = 0; i < count; i++) {
    if (evidence >= SMALL_WORDS_OF_A_SENTENCE && terms[i].small_in & guessed)
      terms[i].small_in = ~0U;
    if (all_small_in) terms[i].small_in = 0;
  }
}

/* An Arabic word starts with its article and its prepositions, which say nothing of it. */
static bool has_telling_start(const ws_word *word) {
  return word->writing != WS_WRITING_ARABIC && !word->is_compound &&
         !ws_writing_is_unspaced(word->writing) && !ws_is_digit(word->text.data[0]) &&
         ws_utf8_length(word->text) >= SHORTEST_PREFIX;
}

/* Stems miss derived words, compounds, and the second language of a note. Those mostly start as the
 * query's word does. */
static void add_prefixes(ws_query *self) {
  for (int i = 0, count = ws_query_count(self); i < count; i++) {
    ws_term term = *ws_query_term(self, i);
    if (term.is_minor || term.small_in || !has_telling_start(&term.word)) continue;
    term.stems = ws_arena_alloc(&self->arena, sizeof *term.stems);
    if (!term.stems) return;
    term.stems[0] = (ws_term_stem){ws_utf8_first(term.word.text, LONGEST_PREFIX), ~0U};
    term.stem_count = 1;
    term.is_prefix = term.is_minor = true;
    term.weight *= prefix_weight;
    WS_ARRAY_ADD(self->terms, term);
  }
}

void ws_query_parse(ws_query *self, ws_stemmer *stemmer, ws_str text, unsigned languages) {
  self->text = ws_arena_copy(&self->arena, text);
  self->languages = languages;
  ws_tokenizer_add_words(&self->words, self->text);
  ws_buffer list = {0};
  list_words(self, &list);
  ws_term *listed = WS_ARRAY_ITEMS(list, ws_term);
  int count = WS_ARRAY_COUNT(list, ws_term);
  choose_small_words(self, listed, count);

  ws_lookup numbers = {0};
  for (int is_minor = 0; is_minor <= 1; is_minor++) {
    for (int i = 0; i < count; i++) {
      if (listed[i].is_minor == is_minor && languages & ~listed[i].small_in)
        add_term(self, stemmer, &numbers, listed[i]);
    }
  }
  self->terms.failed |= list.failed || numbers.failed || stemmer->failed;
  ws_buffer_release(&list);
  ws_lookup_release(&numbers);
  find_phrases(self);
  add_prefixes(self);
}

void ws_query_respell(ws_query *self, ws_stemmer *stemmer, ws_term *term, ws_str token,
                      ws_str shown) {
  term->word.text = ws_arena_copy(&self->arena, token);
  term->respelling = ws_arena_copy(&self->arena, shown);
  term->weight *= respelling_weight;
  find_stems(self, stemmer, term);
}

void ws_query_add_respelled(ws_buffer *out, const ws_query *self) {
  size_t copied = 0;
  for (int i = 0; i < ws_query_count(self); i++) {
    const ws_term *term = ws_query_term(self, i);
    if (!term->respelling.len || term->word.start < copied) continue;
    ws_buffer_add(out, (ws_str){self->text.data + copied, term->word.start - copied});
    ws_buffer_add(out, term->respelling);
    copied = term->word.end;
  }
  if (copied) ws_buffer_add(out, ws_str_skip(self->text, copied));
}

bool ws_query_failed(const ws_query *self) {
  return self->terms.failed || self->words.failed || self->arena.failed;
}

void ws_query_release(ws_query *self) {
  ws_buffer_release(&self->terms);
  ws_buffer_release(&self->words);
  ws_arena_release(&self->arena);
}
