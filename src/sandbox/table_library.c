/* A script can make the loops of the table functions as long as it likes, through a range, a __len
 * or a sparse table, without running an instruction that the hook would count. So the stock
 * functions get a proxy in place of the list, and the proxy watches the clock. */
#include <lauxlib.h>

#include "sandbox/library.h"
#include "sandbox/sandbox.h"
#include "sandbox/value.h"

#define PROXY "list proxy"

enum { LONGEST_UNWATCHED_LIST = 100000, BYTES_PER_ITEM = 16 };

/* Replaces the proxy, which is the first argument, with its list. */
static void unwrap(lua_State *L) {
  ws_sandbox_step(L);
  lua_getiuservalue(L, 1, 1);
  lua_replace(L, 1);
}

static int proxy_index(lua_State *L) {
  unwrap(L);
  lua_gettable(L, 1);
  return 1;
}

static int proxy_newindex(lua_State *L) {
  unwrap(L);
  lua_settable(L, 1);
  return 0;
}

static int proxy_len(lua_State *L) {
  unwrap(L);
  lua_len(L, 1);
  return 1;
}

static void wrap_list(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  ws_push_object(L, PROXY, 0);
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, 1);
  lua_replace(L, index);
}

static int call_on_proxy(lua_State *L) {
  wrap_list(L, 1);
  return ws_wrap_call_original(L);
}

/* Shifting a list is several times slower through the proxy, and a script may do it for each item.
 * Without a metatable, the list's length says beforehand what it costs. */
static int shift(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t length = lua_rawlen(L, 1);
  if (lua_getmetatable(L, 1)) {
    lua_pop(L, 1);
    return call_on_proxy(L);
  }
  if (length > LONGEST_UNWATCHED_LIST) return call_on_proxy(L);
  ws_sandbox_spend(L, length * BYTES_PER_ITEM);
  return ws_wrap_call_original(L);
}

/* Appending has no loop. */
static int table_insert(lua_State *L) {
  return lua_gettop(L) == 2 ? ws_wrap_call_original(L) : shift(L);
}

/* A move within one list must look like one, so that it does not overwrite what it has yet to read.
 * The result is the target itself, never a proxy. */
static int table_move(lua_State *L) {
  lua_settop(L, 5);
  bool is_in_place = lua_isnil(L, 5) || lua_rawequal(L, 1, 5);
  lua_pushvalue(L, is_in_place ? 1 : 5);
  wrap_list(L, 1);
  if (is_in_place) lua_copy(L, 1, 5);
  ws_wrap_call_original(L);
  lua_pushvalue(L, 6);
  return 1;
}

void ws_table_library_amend(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__index", proxy_index}, {"__newindex", proxy_newindex}, {"__len", proxy_len}, {NULL, NULL}};
  luaL_newmetatable(L, PROXY);
  luaL_setfuncs(L, metamethods, 0);
  lua_pop(L, 1);
  ws_wrap_function(L, "concat", call_on_proxy);
  ws_wrap_function(L, "remove", shift);
  ws_wrap_function(L, "sort", call_on_proxy);
  ws_wrap_function(L, "unpack", call_on_proxy);
  ws_wrap_function(L, "insert", table_insert);
  ws_wrap_function(L, "move", table_move);
}
