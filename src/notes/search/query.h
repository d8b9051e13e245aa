/* A query as the terms and phrases to look up. A zeroed query is empty. */
#ifndef WS_NOTES_QUERY_H
#define WS_NOTES_QUERY_H

#include "base/arena.h"
#include "notes/base/array.h"
#include "notes/base/lookup.h"
#include "rank/stem.h"

/* A token that stands for a term in the notes of some languages. */
typedef struct {
  ws_str token;
  unsigned languages;
} ws_term_stem;

/* A distinct word of the query. */
typedef struct {
  ws_word word; /* at its first place in the query */
  ws_term_stem *stems;
  int stem_count;
  unsigned small_in; /* the languages in which it is a small word */
  double weight;     /* how often the query has it, less for a part of a longer term */
  bool is_quoted;
  bool is_minor;  /* it adds to a note's score, but finds no note unless nothing else does */
  bool is_prefix; /* a minor term that matches any word with this start, and never finds a note */
  /* Set while it is looked up: */
  double importance; /* 0 when no note has it */
  ws_str respelling; /* the word that stands in for it, as a note spells it; or empty */
} ws_term;

typedef struct {
  ws_str text;
  unsigned languages; /* of the notes */
  ws_buffer terms;    /* of ws_term, in the query's order with the minor ones last */
  ws_texts phrases;   /* the tokens of each quoted phrase, with spaces between them */
  ws_buffer words;    /* all its folded words, which is how the history knows it */
  ws_arena arena;
} ws_query;

/* `text` is copied. Small words are left out, unless the query has no others. */
void ws_query_parse(ws_query *self, ws_stemmer *stemmer, ws_str text, unsigned languages);

static inline int ws_query_count(const ws_query *query) {
  return WS_ARRAY_COUNT(query->terms, ws_term);
}
static inline ws_term *ws_query_term(const ws_query *query, int number) {
  return &WS_ARRAY_ITEMS(query->terms, ws_term)[number];
}

/* Makes a term stand for another word of the same script: `token`, which a note spells `shown`. */
void ws_query_respell(ws_query *self, ws_stemmer *stemmer, ws_term *term, ws_str token,
                      ws_str shown);

/* Adds the query with its respellings; nothing when it has none. */
void ws_query_add_respelled(ws_buffer *out, const ws_query *self);

bool ws_query_failed(const ws_query *self);

/* Safe to repeat. */
void ws_query_release(ws_query *self);

#endif
