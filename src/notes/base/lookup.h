/* A hash table from text, or from a number, to an int. A zeroed table is empty and ready. A failed
 * allocation sets `failed` for good. */
#ifndef WS_LOOKUP_H
#define WS_LOOKUP_H

#include <stdint.h>

#include "base/str.h"

enum { WS_LOOKUP_ABSENT = -1, WS_LOOKUP_AMBIGUOUS = -2 };

typedef struct {
  uint64_t hash;
  ws_str text; /* borrowed for the life of the table; empty for a number */
} ws_lookup_key;

typedef struct {
  struct ws_lookup_entry *entries; /* in the order of adding */
  uint32_t *slots;        /* positions in `entries` plus 1: small, so that they stay in the cache */
  size_t capacity, count; /* of slots, and of entries */
  bool failed;
} ws_lookup;

/* Folds `value` into `hash`. For a given hash, no two values give the same result. */
static inline uint64_t ws_hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash * 0x9E3779B97F4A7C15u + 1) ^ value;
  hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
  return hash ^ hash >> 32;
}

uint64_t ws_hash_text(ws_str text);

static inline ws_lookup_key ws_lookup_text(ws_str text) {
  return (ws_lookup_key){ws_hash_text(text), text};
}
static inline ws_lookup_key ws_lookup_number(uint64_t number) {
  return (ws_lookup_key){.hash = ws_hash_mix(0, number)};
}

int ws_lookup_get(const ws_lookup *table, ws_lookup_key key);

/* A key that is given two different values keeps neither, and becomes WS_LOOKUP_AMBIGUOUS. */
void ws_lookup_add(ws_lookup *table, ws_lookup_key key, int value);

/* Safe on a zeroed table and safe to repeat. */
void ws_lookup_release(ws_lookup *table);

#endif
