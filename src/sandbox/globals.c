#include "sandbox/globals.h"

#include <lauxlib.h>
#include <lualib.h>

#include "sandbox/library.h"
#include "sandbox/sandbox.h"

/* For pcall and xpcall. A stop never reaches them, but a failed allocation does; and the hook
 * itself can fail on a full stack. So limits are checked here too, or a pcall loop could avoid
 * them. */
static int call_protected(lua_State *L, int function, int handler) {
  bool returned = lua_pcall(L, lua_gettop(L) - function, LUA_MULTRET, handler) == LUA_OK;
  if (!returned) {
    ws_sandbox_end_core_work(L);
    ws_sandbox_check(L);
  }
  luaL_checkstack(L, 1, NULL);
  lua_pushboolean(L, returned);
  lua_insert(L, function);
  return lua_gettop(L) - function + 1;
}

static int script_pcall(lua_State *L) {
  luaL_checkany(L, 1);
  return call_protected(L, 1, 0);
}

static int script_xpcall(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_pushvalue(L, 2);
  lua_copy(L, 1, 2);
  lua_replace(L, 1);
  return call_protected(L, 2, 1);
}

/* Three fields of a metatable make Lua work where no hook can stop it: __gc runs unhooked, __mode
 * makes a collection quadratic, and so does a ring of __call tables a call. A script could add them
 * at any time, so a table gets a checked copy of its metatable, which names the original here. */
enum { ORIGINAL_METATABLE = 1 };

/* Stands in for an __index that is not there yet: `setmetatable(o, self); self.__index = self`. */
static int index_through_original(lua_State *L) {
  lua_getmetatable(L, 1);
  lua_rawgeti(L, -1, ORIGINAL_METATABLE);
  lua_pushliteral(L, "__index");
  int type = lua_rawget(L, -2);
  if (type == LUA_TNIL) return 1;
  ws_sandbox_step(L);
  if (type == LUA_TFUNCTION) {
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_call(L, 2, 1);
  } else {
    lua_pushvalue(L, 2);
    lua_gettable(L, -2);
  }
  return 1;
}

/* The key and the value are on top of the stack. */
static bool is_metamethod(lua_State *L) {
  if (lua_type(L, -2) != LUA_TSTRING) return false;
  const char *name = lua_tostring(L, -2);
  if (strcmp(name, "__gc") == 0 || strcmp(name, "__mode") == 0) {
    luaL_error(L, "a script's metatable cannot have %s", name);
  }
  if (strcmp(name, "__call") == 0 && !lua_isfunction(L, -1)) {
    luaL_error(L, "__call must be a function");
  }
  return strncmp(name, "__", 2) == 0;
}

static void push_checked_copy(lua_State *L, int original) {
  lua_createtable(L, 1, 1);
  int copy = lua_gettop(L);
  lua_pushvalue(L, original);
  lua_rawseti(L, copy, ORIGINAL_METATABLE);
  lua_pushcfunction(L, index_through_original);
  lua_setfield(L, copy, "__index");
  for (lua_pushnil(L); lua_next(L, original); lua_settop(L, copy + 1)) {
    ws_sandbox_step(L);
    if (!is_metamethod(L)) continue;
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_rawset(L, copy);
  }
}

static int script_setmetatable(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  int type = lua_type(L, 2);
  luaL_argexpected(L, type == LUA_TNIL || type == LUA_TTABLE, 2, "nil or table");
  if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) {
    return luaL_error(L, "cannot change a protected metatable");
  }
  lua_settop(L, 2);
  if (type == LUA_TTABLE) push_checked_copy(L, 2);
  lua_setmetatable(L, 1);
  lua_settop(L, 1);
  return 1;
}

/* Gives only what the script itself has set: the core's metatables stay out of its reach. */
static int script_getmetatable(lua_State *L) {
  luaL_checkany(L, 1);
  if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) return 1;
  if (lua_istable(L, 1) && lua_getmetatable(L, 1)) {
    lua_rawgeti(L, -1, ORIGINAL_METATABLE);
  } else {
    lua_pushnil(L);
  }
  return 1;
}

/* A stock function that reads all of its arguments cannot be stopped, and one long string can be
 * passed many times over. So can a table, whose metamethods may give such a string. */
static int call_with_bounded_arguments(lua_State *L) {
  enum { MAX_TABLES = 64 };
  size_t bytes = 0;
  int tables = 0;
  int count = lua_gettop(L);
  for (int i = 1; i <= count; i++) {
    int type = lua_type(L, i);
    if (type == LUA_TSTRING) bytes += lua_rawlen(L, i);
    if (type == LUA_TTABLE) tables++;
    if (bytes > ws_sandbox_memory_cap(L) || tables > MAX_TABLES) {
      return luaL_error(L, "too much data in the arguments of one call");
    }
  }
  ws_sandbox_spend(L, bytes + (size_t)count);
  return ws_wrap_call_original(L);
}

static int unknown_global(lua_State *L) {
  const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "?";
  return luaL_error(L, "unknown global '%s'", name);
}

static void remove_field(lua_State *L, const char *name) {
  lua_pushnil(L);
  lua_setfield(L, -2, name);
}

/* Opens the stock base library into the first globals table, and replaces that table with one
 * that holds only what is allowed. */
static void push_base(lua_State *L) {
  static const char *const allowed[] = {"assert",   "error",  "ipairs",   "next",    "pairs",
                                        "rawequal", "rawget", "rawlen",   "rawset",  "select",
                                        "tonumber", "type",   "tostring", "_VERSION"};
  static const luaL_Reg replaced[] = {{"pcall", script_pcall},
                                      {"xpcall", script_xpcall},
                                      {"getmetatable", script_getmetatable},
                                      {"setmetatable", script_setmetatable},
                                      {NULL, NULL}};
  luaopen_base(L);
  int stock = lua_gettop(L);
  lua_createtable(L, 0, 32);
  for (size_t i = 0; i < WS_COUNT(allowed); i++) {
    lua_getfield(L, stock, allowed[i]);
    lua_setfield(L, -2, allowed[i]);
  }
  luaL_setfuncs(L, replaced, 0);

  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, unknown_global);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}

static void push_library(lua_State *L, const char *name, lua_CFunction open) {
  lua_pushcfunction(L, open);
  lua_call(L, 0, 1);
  lua_pushvalue(L, -1);
  lua_setglobal(L, name);
}

int ws_globals_open(lua_State *L) {
  push_base(L);

  push_library(L, LUA_STRLIBNAME, luaopen_string);
  remove_field(L, "dump");
  ws_string_library_amend(L);
  ws_wrap_function(L, "char", call_with_bounded_arguments);
  ws_wrap_function(L, "format", call_with_bounded_arguments);
  ws_wrap_function(L, "pack", call_with_bounded_arguments);

  push_library(L, LUA_TABLIBNAME, luaopen_table);
  ws_table_library_amend(L);

  push_library(L, LUA_MATHLIBNAME, luaopen_math);
  ws_wrap_function(L, "max", call_with_bounded_arguments);
  ws_wrap_function(L, "min", call_with_bounded_arguments);

  push_library(L, LUA_UTF8LIBNAME, luaopen_utf8);
  ws_wrap_function(L, "char", call_with_bounded_arguments);
  return 0;
}
