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

static void add(ws_json_names *set, ws_json_name wanted, ws_arena *arena) {
  ws_json_entry *preferred = NULL;
  if (wanted.preferred.data) {
    preferred = &set->slots[find_slot(set, wanted.preferred)];
    preferred->is_preferred = true;
  }
  ws_json_entry *entry = &set->slots[find_slot(set, wanted.name)];
  /* A name that is listed in two ways is always kept. */
  entry->preferred = entry->name.data && entry->preferred != preferred ? NULL : preferred;
  entry->name = ws_arena_copy(arena, wanted.name);
  set->lengths[(unsigned char)entry->name.data[0]] |= ws_json_length_bit(entry->name);
}

const ws_json_names *ws_json_names_new(ws_arena *arena, const ws_json_name *names, size_t count) {
  size_t slots = SLOTS_PER_NAME;
  while (slots / SLOTS_PER_NAME < count) slots *= 2;
  ws_json_names *set = ws_arena_calloc(arena, 1, sizeof *set + slots * sizeof *set->slots);
  if (!set) return NULL;
  set->mask = slots - 1;
  for (size_t i = 0; i < count; i++) add(set, names[i], arena);
  return arena->failed ? NULL : set;
}

const ws_json_entry *ws_json_names_look_up(const ws_json_names *names, ws_str name) {
  const ws_json_entry *entry = &names->slots[find_slot(names, name)];
  return entry->name.data ? entry : NULL;
}

typedef struct {
  ws_json_name *items;
  size_t count;
} name_list;

/* Takes the name on top of the stack, which its list keeps alive. */
static ws_str take_name(name_list *list, ws_arena *arena, lua_State *L, ws_str preferred) {
  ws_str name;
  name.data = luaL_checklstring(L, -1, &name.len);
  lua_pop(L, 1);
  ws_json_name *items = ws_arena_extend(arena, list->items, list->count, sizeof *items);
  if (items) {
    items[list->count++] = (ws_json_name){name, preferred};
    list->items = items;
  }
  return name;
}

const ws_json_names *ws_json_names_read(ws_arena *arena, lua_State *L) {
  name_list list = {0};
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
    ws_str preferred = {0};
    if (!lua_istable(L, -1)) {
      take_name(&list, arena, L, preferred);
      continue;
    }
    for (lua_Integer place = 1; lua_rawgeti(L, -1, place) != LUA_TNIL; place++) {
      preferred = take_name(&list, arena, L, preferred);
    }
    lua_pop(L, 2);
  }
  lua_pop(L, 1);
  return arena->failed ? NULL : ws_json_names_new(arena, list.items, list.count);
}
