/* src/json, for the specs. */
#include <lauxlib.h>

#include "sandbox/value.h"
#include "json/decode.h"
#include "json/encode.h"

static int push_problem(lua_State *L, const char *problem) {
  luaL_pushfail(L);
  lua_pushstring(L, problem);
  return 2;
}

/* Reads the arguments (text, reads?). */
static const char *prepare(lua_State *L, ws_json_prepared *prepared) {
  ws_str text = ws_value_check_text(L, 1);
  ws_arena arena = {0};
  lua_settop(L, 2);
  const char *problem =
      ws_json_prepare(prepared, text, lua_istable(L, 2) ? ws_json_names_read(&arena, L) : NULL);
  ws_arena_release(&arena);
  return problem;
}

static int decode(lua_State *L) {
  ws_json_prepared prepared = {0};
  const char *problem = prepare(L, &prepared);
  if (!problem) problem = ws_json_push(L, &prepared);
  ws_json_release(&prepared);
  return problem ? push_problem(L, problem) : 1;
}

static int decoded_size(lua_State *L) {
  ws_json_prepared prepared = {0};
  const char *problem = prepare(L, &prepared);
  ws_json_release(&prepared);
  lua_pushinteger(L, (lua_Integer)prepared.decoded_size);
  return problem ? push_problem(L, problem) : 1;
}

/* listed_bytes(text, max_size): what the nodes take outside Lua. */
static int listed_bytes(lua_State *L) {
  ws_json_prepared prepared = {.tree.max_size = (size_t)luaL_checkinteger(L, 2)};
  const char *problem = prepare(L, &prepared);
  lua_pushinteger(L, (lua_Integer)prepared.tree.nodes.len);
  ws_json_release(&prepared);
  return problem == ws_json_too_large ? 1 : 0;
}

/* encode(value, limit?) */
static int encode(lua_State *L) {
  luaL_checkany(L, 1);
  ws_buffer out = {0};
  const char *problem = ws_json_encode(&out, L, 1, (size_t)luaL_optinteger(L, 2, LUA_MAXINTEGER));
  lua_pushlstring(L, ws_buffer_str(&out).data, out.len);
  ws_buffer_release(&out);
  return problem ? push_problem(L, problem) : 1;
}

__attribute__((visibility("default"))) int luaopen_native_json(lua_State *L);

int luaopen_native_json(lua_State *L) {
  static const luaL_Reg functions[] = {{"decode", decode},
                                       {"decoded_size", decoded_size},
                                       {"listed_bytes", listed_bytes},
                                       {"encode", encode},
                                       {NULL, NULL}};
  lua_getglobal(L, "require");
  lua_pushliteral(L, "cjson");
  lua_call(L, 1, 1);
  lua_getfield(L, -1, "new");
  ws_json_open(L, lua_tocfunction(L, -1));
  luaL_newlib(L, functions);
  ws_json_add_markers(L);
  return 1;
}
