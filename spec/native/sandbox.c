/* Lets specs run source text in a sandbox. */
#include <lauxlib.h>
#include <math.h>

#include "base/clock.h"
#include "sandbox/globals.h"
#include "sandbox/sandbox.h"

static const char box_type[] = "native.sandbox";

typedef struct {
  ws_str source;
  ws_str result; /* kept alive by the sandbox's registry */
} job;

/* The globals below stand in for the core's own functions. */

/* core_work(size, seconds, fails) */
static int core_work(lua_State *L) {
  size_t size = (size_t)luaL_checkinteger(L, 1);
  double end = ws_clock_read(CLOCK_THREAD_CPUTIME_ID) + luaL_checknumber(L, 2);
  bool fails = lua_toboolean(L, 3);
  ws_sandbox_begin_core_work(L, size);
  lua_newuserdatauv(L, 2 * size, 0);
  while (ws_clock_read(CLOCK_THREAD_CPUTIME_ID) < end) continue;
  if (fails) return luaL_error(L, "core work failed");
  ws_sandbox_end_core_work(L);
  return 0;
}

static int give_back(lua_State *L) {
  ws_sandbox_refund(L, *(size_t *)lua_touserdata(L, 1));
  return 0;
}

/* hold(size): a value that owns so much memory outside Lua. */
static int hold(lua_State *L) {
  size_t size = (size_t)luaL_checkinteger(L, 1);
  size_t *held = lua_newuserdatauv(L, sizeof *held, 0);
  *held = 0;
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, give_back);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  ws_sandbox_charge(L, size);
  *held = size;
  return 1;
}

/* stall(seconds): time passes as it does on a busy machine. */
static int stall(lua_State *L) {
  nanosleep(&(struct timespec){.tv_nsec = (long)(luaL_checknumber(L, 1) * 1e9)}, NULL);
  ws_sandbox_check(L);
  return 0;
}

static int run_job(lua_State *L) {
  job *work = lua_touserdata(L, 1);
  lua_register(L, "core_work", core_work);
  lua_register(L, "hold", hold);
  lua_register(L, "stall", stall);
  ws_sandbox_load(L, work->source, "script.lua");
  lua_call(L, 0, 1);
  work->result.data = luaL_tolstring(L, -1, &work->result.len);
  lua_setfield(L, LUA_REGISTRYINDEX, "result");
  return 0;
}

/* box:run(source, seconds_to_deadline?) gives a status, and the result or the message as text. */
static int box_run(lua_State *L) {
  static const char *const statuses[] = {"ok", "raised", "memory", "time", "deadline"};
  ws_sandbox *sandbox = *(ws_sandbox **)luaL_checkudata(L, 1, box_type);
  job work = {0};
  work.source.data = luaL_checklstring(L, 2, &work.source.len);
  double deadline = ws_clock_now() + luaL_optnumber(L, 3, INFINITY);
  lua_getiuservalue(L, 1, 1);
  double seconds = lua_tonumber(L, -1);
  ws_sandbox_status status = ws_sandbox_run(sandbox, run_job, &work, seconds, deadline);
  ws_str text = status == WS_SANDBOX_OK ? work.result : ws_sandbox_message(sandbox);
  lua_pushstring(L, statuses[status]);
  lua_pushlstring(L, text.data, text.len);
  return 2;
}

static int box_close(lua_State *L) {
  ws_sandbox **box = luaL_checkudata(L, 1, box_type);
  ws_sandbox_free(*box);
  *box = NULL;
  return 0;
}

/* new(memory, seconds, failing_allocation?) gives a box, or nil when memory ran out. */
static int box_new(lua_State *L) {
  ws_sandbox_limits limits = {.memory = (size_t)luaL_checkinteger(L, 1),
                              .failing_allocation = (size_t)luaL_optinteger(L, 3, 0)};
  ws_sandbox **box = lua_newuserdatauv(L, sizeof(ws_sandbox *), 1);
  lua_pushnumber(L, luaL_checknumber(L, 2));
  lua_setiuservalue(L, -2, 1);
  *box = ws_sandbox_new(limits, ws_globals_open, NULL);
  luaL_setmetatable(L, box_type);
  return *box ? 1 : 0;
}

__attribute__((visibility("default"))) int luaopen_native_sandbox(lua_State *L);

int luaopen_native_sandbox(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"run", box_run}, {"__close", box_close}, {"__gc", box_close}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"new", box_new}, {NULL, NULL}};
  luaL_newmetatable(L, box_type);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  return 1;
}
