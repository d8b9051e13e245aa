#include "json/names.h"

enum { SLOTS_PER_NAME = 4 };

/* Three bytes and the length tell a service's names apart, and need no loop. */
static size_t hash(ws_str name) {
  if (name.len == 0) return 0;
  const unsigned char *bytes = (const unsigned char *)name.data;
  return ((name.len * 31 + bytes[0]) * 31 + bytes[name.len / 2]) * 31 + bytes[name.len - 1];
}

/* The slot that holds the name, or else the empty one where it belongs. */
static inline size_t find_slot(const ws_json_names *names, ws_str name) {
  size_t slot = hash(name) & names->mask;
  while (names->slots[slot].data && !ws_str_equal(names->slots[slot], name)) {
    slot = (slot + 1) & names->mask;
  }
  return slot;
}

const ws_json_names *ws_json_names_new(ws_arena *arena, const ws_str *names, size_t count) {
  size_t slots = SLOTS_PER_NAME;
  while (slots / SLOTS_PER_NAME < count) slots *= 2;
  ws_json_names *set = ws_arena_calloc(arena, 1, sizeof *set + slots * sizeof(ws_str));
  if (!set) return NULL;
  set->mask = slots - 1;
  for (size_t i = 0; i < count; i++) {
    ws_str name = ws_arena_copy(arena, names[i]);
    set->slots[find_slot(set, name)] = name;
    set->lengths[(unsigned char)name.data[0]] |= ws_json_length_bit(name);
  }
  return arena->failed ? NULL : set;
}

bool ws_json_names_look_up(const ws_json_names *names, ws_str name) {
  return names->slots[find_slot(names, name)].data != NULL;
}
