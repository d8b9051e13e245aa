/* A set of member names: those to keep, at any depth, when a document is cut. */
#ifndef WS_JSON_NAMES_H
#define WS_JSON_NAMES_H

#include <stdint.h>

#include "base/arena.h"

/* With twice as many slots, a search soon meets a free one. */
enum { WS_JSON_MAX_NAMES = 256, WS_JSON_NAME_SLOTS = 2 * WS_JSON_MAX_NAMES };

typedef struct {
  uint16_t slots[WS_JSON_NAME_SLOTS]; /* a hash table of positions in `list`, from 1 */
  ws_texts list;
  bool keeps_all; /* it was given more than WS_JSON_MAX_NAMES */
} ws_json_names;

/* The slot that holds `name`, or the free one where it belongs. */
static inline size_t ws_json_names_slot(const ws_json_names *names, ws_str name) {
  size_t slot = name.len ? (unsigned char)name.data[0] * 31U + name.len : 0;
  for (;; slot++) {
    size_t position = names->slots[slot %= WS_JSON_NAME_SLOTS];
    if (!position || ws_str_equal(names->list.items[position - 1], name)) return slot;
  }
}

static inline bool ws_json_names_has(const ws_json_names *names, ws_str name) {
  return names->slots[ws_json_names_slot(names, name)];
}

/* Adds the view itself, not a copy. A zeroed set is empty and ready. */
static inline void ws_json_names_add(ws_json_names *names, ws_arena *arena, ws_str name) {
  size_t slot = ws_json_names_slot(names, name);
  if (names->slots[slot]) return;
  names->keeps_all = names->list.count == WS_JSON_MAX_NAMES;
  if (names->keeps_all) return;
  ws_texts_add(&names->list, arena, name);
  if (!arena->failed) names->slots[slot] = (uint16_t)names->list.count;
}

#endif
