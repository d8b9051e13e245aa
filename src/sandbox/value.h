/* Small moves between C and a Lua state, the sandbox's or the host's. A text that was read stays
 * valid while its string is on the stack or in a table that is. */
#ifndef WS_VALUE_H
#define WS_VALUE_H

#include <lauxlib.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

/* Empty, with `data` NULL, unless the value is a string. */
static inline ws_str ws_value_text(lua_State *L, int index) {
  ws_str text = {0};
  if (lua_type(L, index) == LUA_TSTRING) text.data = lua_tolstring(L, index, &text.len);
  return text;
}

/* For an argument: raises unless it is a string or a number. */
static inline ws_str ws_value_check_text(lua_State *L, int index) {
  ws_str text;
  text.data = luaL_checklstring(L, index, &text.len);
  return text;
}

static inline void ws_value_push_text(lua_State *L, ws_str text) {
  lua_pushlstring(L, text.data, text.len);
}

void ws_value_push_list(lua_State *L, ws_texts texts);

/* Empty unless the value is a table. */
ws_texts ws_value_copy_list(lua_State *L, int index, ws_arena *arena);

/* These raise when memory has run out. */
static inline void ws_value_check_memory(lua_State *L, bool failed) {
  if (failed) luaL_error(L, "out of memory");
}

ws_str ws_value_check_buffer(lua_State *L, const ws_buffer *buffer);

/* These read a field of the table at `index`, and take a value of another type for none. The first
 * two leave the value on the stack, which keeps it alive. */
ws_str ws_field_push_text(lua_State *L, int index, const char *name);
bool ws_field_push_table(lua_State *L, int index, const char *name);
ws_str ws_field_copy(lua_State *L, int index, const char *name, ws_arena *arena);
ws_texts ws_field_copy_list(lua_State *L, int index, const char *name, ws_arena *arena);
double ws_field_number(lua_State *L, int index, const char *name, double otherwise);
size_t ws_field_size(lua_State *L, int index, const char *name, size_t otherwise);
bool ws_field_is_true(lua_State *L, int index, const char *name);

/* These set a field of the table on top. A whole number becomes an integer; NAN sets nothing. */
void ws_field_set_text(lua_State *L, const char *name, ws_str text);
void ws_field_set_text_if_any(lua_State *L, const char *name, ws_str text);
void ws_field_set_number(lua_State *L, const char *name, double number);
void ws_field_set_boolean(lua_State *L, const char *name, bool value);
void ws_field_set_list(lua_State *L, const char *name, ws_texts texts);

/* The last position of the table at the absolute `index`, past any holes; -1 when it is no list. */
lua_Integer ws_value_last_position(lua_State *L, int index);

/* Pops a value onto the end of the list below it. */
void ws_value_append(lua_State *L);

/* Pushes a table with the error's fields. */
void ws_push_error(lua_State *L, const ws_error *error);

/* A C function's results: nil and that table, nil and a message, a text, or nil alone. */
int ws_return_error(lua_State *L, const ws_error *error);
int ws_return_problem(lua_State *L, const char *problem);
int ws_return_text(lua_State *L, ws_str text);
int ws_return_nil(lua_State *L);

/* Pushes a zeroed userdata of that type, with room for one user value. */
void *ws_push_object(lua_State *L, const char *type, size_t size);

/* Makes a metatable. `methods` may be NULL. `collect` is both its __gc and its __close. */
void ws_define_type(lua_State *L, const char *name, const luaL_Reg *methods, lua_CFunction collect);

#endif
