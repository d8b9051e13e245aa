#include "json/names.h"

#include <lauxlib.h>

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
  while (names->slots[slot].name.data && !ws_str_equal(names->slots[slot].name, name)) {
    slot = (slot + 1) & names->mask;
  }
  return slot;
}

const ws_json_entry *ws_json_names_look_up(const ws_json_names *names, ws_str name) {
  const ws_json_entry *entry = &names->slots[find_slot(names, name)];
  return entry->name.data ? entry : NULL;
}

/* Pops a name into the set. */
static ws_json_entry *add(ws_json_names *set, ws_arena *arena, lua_State *L,
                          ws_json_entry *preferred) {
  ws_str name;
  name.data = luaL_checklstring(L, -1, &name.len);
  name = ws_arena_copy(arena, name);
  lua_pop(L, 1);

  ws_json_entry *entry = &set->slots[find_slot(set, name)];
  /* A name that is listed in two ways is always kept. */
  entry->preferred = entry->name.data && entry->preferred != preferred ? NULL : preferred;
  entry->name = name;
  if (preferred) preferred->is_preferred = true;
  set->lengths[(unsigned char)name.data[0]] |= ws_json_length_bit(name);
  return entry;
}

static size_t count_names(lua_State *L) {
  size_t count = 0;
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
    count += lua_istable(L, -1) ? lua_rawlen(L, -1) : 1;
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return count;
}

const ws_json_names *ws_json_names_read(ws_arena *arena, lua_State *L) {
  size_t count = count_names(L), slots = SLOTS_PER_NAME;
  while (slots / SLOTS_PER_NAME < count) slots *= 2;
  ws_json_names *set = ws_arena_calloc(arena, 1, sizeof *set + slots * sizeof *set->slots);
  if (!set) return NULL;
  set->mask = slots - 1;

  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
    if (!lua_istable(L, -1)) {
      add(set, arena, L, NULL);
      continue;
    }
    ws_json_entry *preferred = NULL;
    for (lua_Integer place = 1; lua_rawgeti(L, -1, place) != LUA_TNIL; place++) {
      preferred = add(set, arena, L, preferred);
    }
    lua_pop(L, 2);
  }
  lua_pop(L, 1);
  return arena->failed ? NULL : set;
}
