/* The userdata behind an engine, and the ones behind its providers. */
#ifndef WS_BINDING_HANDLE_H
#define WS_BINDING_HANDLE_H

#include <lauxlib.h>
#include <sys/types.h>

#include "engine/task.h"

#define WS_ENGINE_TYPE "websearch.core.engine"
#define WS_PROVIDER_TYPE "websearch.core.provider"
#define WS_DOMAINS_TYPE "websearch.core.domains"

typedef struct {
  ws_engine *engine; /* NULL once closed */
  pid_t process;
  int lent_descriptor; /* -1 until a host asks for one */
  ws_link providers;
  ws_task *draft; /* one that is being filled in, so that a raise cannot leak it */
  bool is_busy;   /* set while Lua values are made from C ones, which a finalizer must not free */
} ws_engine_handle;

typedef struct {
  ws_provider *provider; /* NULL once its engine is closed */
  ws_link link;
} ws_provider_handle;

/* The open engine at index 1, or a raise. */
ws_engine_handle *ws_handle_check(lua_State *L);

/* Calls `body` with the caller's arguments, keeping finalizers away from the engine meanwhile. */
int ws_handle_call_busy(lua_State *L, ws_engine_handle *handle, lua_CFunction body);

/* The host's `cjson.new`. */
lua_CFunction ws_cjson_new(lua_State *L);

#endif
