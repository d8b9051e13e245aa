/* The address rule as a pure function, for specs. Nothing here opens a socket. */
#include <lauxlib.h>

#include "net/address.h"

__attribute__((visibility("default"))) int luaopen_native_address(lua_State *L);

static int push_outcome(lua_State *L, const ws_error *error) {
  lua_pushboolean(L, !error->kind);
  lua_pushstring(L, error->kind ? error->message : NULL);
  return 2;
}

/* check(host, address, allowed...) gives true, or false and the message. */
static int check(lua_State *L) {
  ws_str host = ws_str_of(luaL_checkstring(L, 1));
  ws_address address;
  luaL_argcheck(L, ws_address_parse(&address, ws_str_of(luaL_checkstring(L, 2))), 2, "no address");
  ws_arena arena = {0};
  ws_address_rule rule = {0};
  ws_error error = {0};
  for (int i = 3; i <= lua_gettop(L) && !error.kind; i++) {
    ws_address_rule_add(&rule, &arena, ws_str_of(lua_tostring(L, i)), &error);
  }
  if (!error.kind) ws_address_check(&rule, host, &address, &error);
  ws_arena_release(&arena);
  return push_outcome(L, &error);
}

/* check_name(host) gives the same. */
static int check_name(lua_State *L) {
  ws_error error = {0};
  ws_address_check_name(ws_str_of(luaL_checkstring(L, 1)), &error);
  return push_outcome(L, &error);
}

int luaopen_native_address(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"check", check}, {"check_name", check_name}, {NULL, NULL}};
  luaL_newlib(L, FUNCTIONS);
  return 1;
}
