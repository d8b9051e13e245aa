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
  ws_json_entry *preferred =
      wanted.preferred.data ? &set->slots[find_slot(set, wanted.preferred)] : NULL;
  if (preferred) preferred->is_preferred = true;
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

static ws_str name_on_top(lua_State *L) {
  ws_str name;
  name.data = luaL_checklstring(L, -1, &name.len);
  return name;
}

const ws_json_names *ws_json_names_read(ws_arena *arena, lua_State *L) {
  ws_json_name *names = NULL;
  size_t count = 0;
  int list = lua_gettop(L);
  for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_settop(L, list)) {
    bool is_list = lua_istable(L, -1);
    lua_Unsigned length = is_list ? lua_rawlen(L, -1) : 1;
    for (lua_Unsigned place = 1; place <= length; place++, lua_settop(L, list + 1)) {
      if (is_list) lua_rawgeti(L, -1, (lua_Integer)place);
      if (!(names = ws_arena_extend(arena, names, count, sizeof *names))) break;
      names[count] =
          (ws_json_name){name_on_top(L), place > 1 ? names[count - 1].name : (ws_str){0}};
      count++;
    }
    if (arena->failed) break;
  }
  lua_settop(L, list);
  return arena->failed ? NULL : ws_json_names_new(arena, names, count);
}
