/* The Lua module websearch.notes.core, and its index class. */
#include "notes/binding/common.h"

__attribute__((visibility("default"))) int luaopen_websearch_notes_core(lua_State *L);

static ws_folder *check_open(lua_State *L) {
  ws_folder *index = luaL_checkudata(L, 1, WS_NOTES_INDEX);
  luaL_argcheck(L, index->tree.root, 1, "the notes are closed");
  return index;
}

/* index:request(kind) -> ticket */
static int index_request(lua_State *L) {
  static const char *const kinds[] = {"changes", "thorough", "rebuild", NULL};
  ws_update_kind kind = (ws_update_kind)luaL_checkoption(L, 2, NULL, kinds);
  lua_pushinteger(L, (lua_Integer)ws_folder_request(check_open(L), kind));
  return 1;
}

/* index:step(ticket) -> "done", "more" or "locked", files read, files to read; or nil, err */
static int index_step(lua_State *L) {
  static const char *const states[] = {"done", "more", "locked"};
  ws_folder *index = check_open(L);
  ws_error error = {0};
  ws_step state = ws_folder_step(index, (uint64_t)luaL_checkinteger(L, 2), &error);
  if (state == WS_STEP_FAILED) return ws_return_error(L, &error);
  lua_pushstring(L, states[state]);
  lua_pushinteger(L, index->report.counts.done);
  lua_pushinteger(L, index->report.counts.total);
  return 3;
}

static int index_report(lua_State *L) {
  ws_pass_report report = check_open(L)->report;
  lua_newtable(L);
  ws_field_set_number(L, "indexed", report.counts.indexed);
  ws_field_set_number(L, "skipped", report.counts.unchanged);
  ws_field_set_number(L, "pruned", report.counts.pruned);
  ws_notes_set_float(L, "text_seconds", report.text_seconds);
  ws_notes_set_float(L, "graph_seconds", report.graph_seconds);
  return 1;
}

/* index:paths() -> the real path of the folder, and that of the index file */
static int index_paths(lua_State *L) {
  lua_pushstring(L, check_open(L)->tree.root);
  lua_pushstring(L, ws_buffer_str(&check_open(L)->path).data);
  return 2;
}

static int index_close(lua_State *L) {
  ws_folder_close(luaL_checkudata(L, 1, WS_NOTES_INDEX));
  return 0;
}

/* open(folder, cache_dir, ignore, watch, history) -> index; or nil, err */
static int open_index(lua_State *L) {
  ws_folder_settings settings = {luaL_checkstring(L, 1), luaL_checkstring(L, 2),
                                 ws_value_check_text(L, 3), lua_toboolean(L, 4),
                                 lua_toboolean(L, 5)};
  ws_folder *index = ws_notes_new_object(L, WS_NOTES_INDEX, sizeof *index);
  ws_error error = {0};
  return ws_folder_open(index, settings, &error) ? 1 : ws_return_error(L, &error);
}

int luaopen_websearch_notes_core(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"request", index_request},      {"step", index_step},   {"report", index_report},
      {"paths", index_paths},          {"close", index_close}, {"graph", ws_notes_graph_new},
      {"search", ws_notes_search_new}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"open", open_index}, {NULL, NULL}};
  ws_define_type(L, WS_NOTES_INDEX, methods, index_close);
  ws_notes_graph_define(L);
  ws_notes_search_define(L);
  luaL_newlib(L, functions);
  return 1;
}
