#include "binding/handle.h"

ws_engine_handle *ws_handle_check(lua_State *L) {
  ws_engine_handle *handle = luaL_checkudata(L, 1, WS_ENGINE_TYPE);
  if (!handle->engine) luaL_error(L, "the engine is closed");
  if (handle->is_busy) luaL_error(L, "the engine cannot be used from a finalizer");
  return handle;
}

int ws_handle_call_busy(lua_State *L, ws_engine_handle *handle, lua_CFunction body) {
  lua_pushcfunction(L, body);
  lua_insert(L, 1);
  handle->is_busy = true;
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  handle->is_busy = false;
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

lua_CFunction ws_cjson_new(lua_State *L) {
  lua_getglobal(L, "require");
  lua_pushliteral(L, "cjson");
  lua_call(L, 1, 1);
  lua_getfield(L, -1, "new");
  lua_CFunction cjson_new = lua_tocfunction(L, -1);
  if (!cjson_new) luaL_error(L, "the cjson module is not lua-cjson");
  lua_pop(L, 2);
  return cjson_new;
}
