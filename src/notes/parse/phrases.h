/* Finds many phrases at once in a stream of words. Zeroed structs are empty and ready. */
#ifndef WS_PHRASES_H
#define WS_PHRASES_H

#include "notes/base/lookup.h"

enum { WS_PHRASE_MAX_WORDS = 32 };

/* A phrase is known by a hash, which is the same in every process: this, from 0, over its words. */
static inline uint64_t ws_phrase_extend(uint64_t opening, uint64_t word) {
  return opening ? ws_hash_mix(opening, word) : word;
}

typedef struct {
  ws_lookup openings; /* every phrase's first word, first two words and so on */
  ws_lookup whole;
} ws_phrases;

typedef struct {
  uint64_t matches[WS_PHRASE_MAX_WORDS]; /* the openings that end with the last word */
  int count;
} ws_phrase_cursor;

/* `words` are hashes, from 1 to WS_PHRASE_MAX_WORDS of them. */
void ws_phrases_add(ws_phrases *phrases, const uint64_t *words, int count, int value);

void ws_phrases_advance(const ws_phrases *phrases, ws_phrase_cursor *cursor, uint64_t word);

/* The value of a whole phrase, as ws_lookup_get gives it. */
static inline int ws_phrases_value(const ws_phrases *phrases, uint64_t hash) {
  return ws_lookup_get(&phrases->whole, (ws_lookup_key){.hash = hash});
}

static inline bool ws_phrases_failed(const ws_phrases *phrases) {
  return phrases->openings.failed || phrases->whole.failed;
}

void ws_phrases_release(ws_phrases *phrases);

#endif
