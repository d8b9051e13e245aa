/* Runs Lua on a parsed page inside a sandbox, for specs. */
#include <lauxlib.h>

#include "base/clock.h"
#include "provider/elements.h"
#include "sandbox/globals.h"
#include "sandbox/sandbox.h"

__attribute__((visibility("default"))) int luaopen_native_html_script(lua_State *L);

typedef struct {
  ws_str source, body, content_type;
  lua_Integer repeats;
  ws_str result; /* in the sandbox */
} job;

static int run_inside(lua_State *L) {
  job *work = lua_touserdata(L, 1);
  ws_elements_open(L);
  for (lua_Integer i = 0; i < work->repeats; i++) {
    lua_settop(L, 1);
    ws_sandbox_load(L, work->source, "spec.lua");
    ws_elements_push_html(L, work->body, work->content_type);
    lua_call(L, 1, 1);
  }
  work->result.data = luaL_tolstring(L, -1, &work->result.len);
  lua_setfield(L, LUA_REGISTRYINDEX, "result");
  return 0;
}

/* The text stays on the stack. */
static ws_str text_field(lua_State *L, const char *name) {
  ws_str text;
  lua_getfield(L, 1, name);
  text.data = luaL_optlstring(L, -1, "", &text.len);
  return text;
}

static lua_Number number_field(lua_State *L, const char *name, lua_Number otherwise) {
  lua_getfield(L, 1, name);
  return luaL_optnumber(L, -1, otherwise);
}

/* run{source, body, content_type, memory, seconds, failing_allocation, repeats} gives the source
 * the page as `...`. Returns its result as a string, or nil, a message and how it stopped. */
static int run(lua_State *L) {
  static const char *const STATUSES[] = {"ok", "raised", "memory", "time", "deadline"};
  job work = {.source = text_field(L, "source"),
              .body = text_field(L, "body"),
              .content_type = text_field(L, "content_type"),
              .repeats = (lua_Integer)number_field(L, "repeats", 1)};
  ws_sandbox_limits limits = {(size_t)number_field(L, "memory", 64 << 20),
                              (size_t)number_field(L, "failing_allocation", 0)};
  double seconds = number_field(L, "seconds", 60);
  ws_sandbox *sandbox = ws_sandbox_new(limits, ws_globals_open, NULL);
  ws_sandbox_status status =
      sandbox ? ws_sandbox_run(sandbox, run_inside, &work, seconds, ws_clock_now() + 120)
              : WS_SANDBOX_OUT_OF_MEMORY;
  ws_str text = status && sandbox ? ws_sandbox_message(sandbox) : work.result;
  if (status) lua_pushnil(L);
  lua_pushlstring(L, text.data, text.len);
  if (status) lua_pushstring(L, STATUSES[status]);
  ws_sandbox_free(sandbox);
  return status ? 3 : 1;
}

int luaopen_native_html_script(lua_State *L) {
  lua_pushcfunction(L, run);
  return 1;
}
