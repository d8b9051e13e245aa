#include "sandbox/value.h"

#include <math.h>
#include <stdint.h>

ws_str ws_value_check_buffer(lua_State *L, const ws_buffer *buffer) {
  ws_value_check_memory(L, buffer->failed);
  return ws_buffer_str(buffer);
}

ws_str ws_field_push_text(lua_State *L, int index, const char *name) {
  lua_getfield(L, index, name);
  return ws_value_text(L, -1);
}

bool ws_field_push_table(lua_State *L, int index, const char *name) {
  return lua_getfield(L, index, name) == LUA_TTABLE;
}

ws_str ws_field_copy(lua_State *L, int index, const char *name, ws_arena *arena) {
  ws_str copy = ws_arena_copy(arena, ws_field_push_text(L, index, name));
  lua_pop(L, 1);
  return copy;
}

ws_texts ws_value_copy_list(lua_State *L, int index, ws_arena *arena) {
  ws_texts texts = {0};
  lua_Unsigned count = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  for (lua_Unsigned i = 1; i <= count; i++) {
    lua_rawgeti(L, index, (lua_Integer)i);
    ws_texts_add(&texts, arena, ws_arena_copy(arena, ws_value_text(L, -1)));
    lua_pop(L, 1);
  }
  return texts;
}

ws_texts ws_field_copy_list(lua_State *L, int index, const char *name, ws_arena *arena) {
  lua_getfield(L, index, name);
  ws_texts texts = ws_value_copy_list(L, -1, arena);
  lua_pop(L, 1);
  return texts;
}

double ws_field_number(lua_State *L, int index, const char *name, double otherwise) {
  double number = lua_getfield(L, index, name) == LUA_TNUMBER ? lua_tonumber(L, -1) : otherwise;
  lua_pop(L, 1);
  return number;
}

size_t ws_field_size(lua_State *L, int index, const char *name, size_t otherwise) {
  double number = ws_field_number(L, index, name, -1);
  if (!(number >= 0)) return otherwise;
  return number < (double)SIZE_MAX ? (size_t)number : SIZE_MAX;
}

bool ws_field_is_true(lua_State *L, int index, const char *name) {
  bool is_true = lua_getfield(L, index, name) == LUA_TBOOLEAN && lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is_true;
}

void ws_field_set_text(lua_State *L, const char *name, ws_str text) {
  ws_value_push_text(L, text);
  lua_setfield(L, -2, name);
}

void ws_field_set_text_if_any(lua_State *L, const char *name, ws_str text) {
  if (text.len > 0) ws_field_set_text(L, name, text);
}

void ws_field_set_number(lua_State *L, const char *name, double number) {
  if (isnan(number)) return;
  if (number == floor(number) && number >= -0x1p63 && number < 0x1p63) {
    lua_pushinteger(L, (lua_Integer)number);
  } else {
    lua_pushnumber(L, number);
  }
  lua_setfield(L, -2, name);
}

void ws_field_set_boolean(lua_State *L, const char *name, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, name);
}

void ws_value_push_list(lua_State *L, ws_texts texts) {
  lua_createtable(L, (int)texts.count, 0);
  for (size_t i = 0; i < texts.count; i++) {
    ws_value_push_text(L, texts.items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

void ws_field_set_list(lua_State *L, const char *name, ws_texts texts) {
  ws_value_push_list(L, texts);
  lua_setfield(L, -2, name);
}

lua_Integer ws_value_last_position(lua_State *L, int index) {
  lua_Integer last = 0;
  bool is_empty = true;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    is_empty = false;
    if (lua_isinteger(L, -2) && lua_tointeger(L, -2) > last) last = lua_tointeger(L, -2);
  }
  return last > 0 || is_empty ? last : -1;
}

void ws_value_append(lua_State *L) { lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1); }

void ws_push_error(lua_State *L, const ws_error *error) {
  lua_createtable(L, 0, 4);
  if (!error->kind) return;
  ws_field_set_text(L, "kind", ws_str_of(ws_error_kind_name(error->kind)));
  ws_field_set_text_if_any(L, "message", ws_str_of(error->message));
  if (error->status) ws_field_set_number(L, "status", error->status);
  if (error->retry_after > 0) {
    ws_field_set_number(L, "retry_after", ceil(error->retry_after * 1e3) / 1e3);
  }
}

int ws_return_error(lua_State *L, const ws_error *error) {
  lua_pushnil(L);
  ws_push_error(L, error);
  return 2;
}

int ws_return_problem(lua_State *L, const char *problem) {
  lua_pushnil(L);
  lua_pushstring(L, problem);
  return 2;
}

int ws_return_text(lua_State *L, ws_str text) {
  ws_value_push_text(L, text);
  return 1;
}

int ws_return_nil(lua_State *L) {
  lua_pushnil(L);
  return 1;
}

void *ws_push_object(lua_State *L, const char *type, size_t size) {
  void *object = memset(lua_newuserdatauv(L, size, 1), 0, size);
  luaL_setmetatable(L, type);
  return object;
}

void ws_define_type(lua_State *L, const char *name, const luaL_Reg *methods,
                    lua_CFunction collect) {
  luaL_newmetatable(L, name);
  lua_pushcfunction(L, collect);
  lua_setfield(L, -2, "__gc");
  lua_pushcfunction(L, collect);
  lua_setfield(L, -2, "__close");
  if (methods) {
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
  }
  lua_pop(L, 1);
}
