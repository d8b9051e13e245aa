#include "notes/binding/common.h"

#include "text/plain.h"

void *ws_notes_new_object(lua_State *L, const char *name, size_t size) {
  void *object = ws_push_object(L, name, size);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  return object;
}

ws_folder *ws_notes_owner(lua_State *L) {
  lua_getiuservalue(L, 1, 1);
  ws_folder *index = luaL_checkudata(L, -1, WS_NOTES_INDEX);
  lua_pop(L, 1);
  if (!index->tree.root) luaL_error(L, "the notes are closed");
  return index;
}

ws_folder *ws_notes_check_updated(lua_State *L) {
  ws_folder *index = luaL_checkudata(L, 1, WS_NOTES_INDEX);
  luaL_argcheck(L, index->graph, 1, "the index needs an update");
  return index;
}

void ws_notes_set_text(lua_State *L, const char *name, ws_str text, ws_buffer *scratch) {
  ws_buffer_clear(scratch);
  text = ws_plain_line(text, scratch);
  ws_value_check_memory(L, scratch->failed);
  ws_field_set_text(L, name, text);
}

void ws_notes_set_float(lua_State *L, const char *name, lua_Number value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, name);
}
