/* Scripts run on a Lua thread of their own, for two reasons. A thread that fails keeps its stack,
 * which gives the line of any error, a failed allocation included. And a thread can be abandoned:
 * a stop jumps straight back to ws_sandbox_run, so no pcall, handler or __close ever sees it. */
#include "sandbox/sandbox.h"

#include <lauxlib.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "sandbox/cpu_budget.h"
#include "sandbox/error_message.h"
#include "sandbox/heap.h"
#include "sandbox/lua_versions.h"
#include "sandbox/value.h"

enum {
  /* Between two checks of the clock: at most this much work in C, or this many instructions, */
  WORK_PER_CHECK = 64 * 1024,
  STEPS_PER_CHECK = 1000,
  /* and fewer once they could cover this many bytes, for one can compare or copy a whole string. */
  BYTES_PER_CHECK = STEPS_PER_CHECK * WS_HEAP_LARGE,
};

enum { MINOR_GROWTH_PERCENT = 50 };

struct ws_sandbox {
  ws_heap heap;
  size_t ceiling;  /* for heap.used: the cap less what is charged, or SIZE_MAX during core work */
  size_t charged;  /* held outside Lua */
  size_t refused;  /* the size of a failed allocation, until Lua's second try succeeds */
  size_t survived; /* heap.used after the last collection that we forced, or less */
  size_t allocations;
  bool has_fast_path; /* an allocation need only be checked against `ceiling` */

  lua_State *main;   /* runs no script code; holds `thread` on its stack */
  lua_State *thread; /* NULL after a failed run */
  ws_sandbox_limits limits;
  void *owner;

  double deadline;
  ws_cpu_budget budget;
  size_t steps_per_check;
  size_t work_per_step;
  size_t work_left;
  ws_sandbox_status stop; /* WS_SANDBOX_OK until it passes a limit */
  sigjmp_buf exit;
  ws_buffer message;
};

static ws_sandbox *sandbox_of(lua_State *L) { return *(ws_sandbox **)lua_getextraspace(L); }

static bool is_in_core_work(const ws_sandbox *sandbox) { return sandbox->budget.is_paused; }

static void update_ceiling(ws_sandbox *sandbox) {
  sandbox->ceiling =
      is_in_core_work(sandbox) ? SIZE_MAX : sandbox->limits.memory - sandbox->charged;
}

static bool fits(const ws_sandbox *sandbox, size_t size) {
  return size <= sandbox->ceiling && sandbox->heap.used <= sandbox->ceiling - size;
}

/* Time */

static void check_time(ws_sandbox *sandbox) {
  double now = ws_clock_now();
  if (now >= sandbox->deadline) sandbox->stop = WS_SANDBOX_PAST_DEADLINE;
  if (ws_cpu_budget_is_spent(&sandbox->budget, now)) sandbox->stop = WS_SANDBOX_OUT_OF_TIME;
}

bool ws_sandbox_must_stop(lua_State *L) {
  ws_sandbox *sandbox = sandbox_of(L);
  if (!sandbox->stop && sandbox->refused) sandbox->stop = WS_SANDBOX_OUT_OF_MEMORY;
  if (!sandbox->stop) check_time(sandbox);
  return sandbox->stop != WS_SANDBOX_OK;
}

void ws_sandbox_check(lua_State *L) {
  ws_sandbox *sandbox = sandbox_of(L);
  if (ws_sandbox_must_stop(L)) siglongjmp(sandbox->exit, 1);
  sandbox->work_left = WORK_PER_CHECK;
}

void ws_sandbox_spend(lua_State *L, size_t work) {
  ws_sandbox *sandbox = sandbox_of(L);
  if (work < sandbox->work_left) {
    sandbox->work_left -= work;
  } else {
    ws_sandbox_check(L);
  }
}

void ws_sandbox_step(lua_State *L) { ws_sandbox_spend(L, sandbox_of(L)->work_per_step); }

static void set_check_interval(ws_sandbox *sandbox) {
  size_t large = sandbox->heap.large;
  sandbox->steps_per_check = large ? BYTES_PER_CHECK / large + 1 : STEPS_PER_CHECK;
  sandbox->work_per_step = large ? WORK_PER_CHECK / sandbox->steps_per_check : 64;
}

static void on_hook(lua_State *L, lua_Debug *event);

static void set_hook(ws_sandbox *sandbox) {
  set_check_interval(sandbox);
  lua_sethook(sandbox->thread, on_hook, LUA_MASKCOUNT, (int)sandbox->steps_per_check);
}

/* Safe inside the allocator: lua_sethook is made to be called at any moment. */
static void check_soon(ws_sandbox *sandbox, int events) {
  if (sandbox->thread) lua_sethook(sandbox->thread, on_hook, LUA_MASKCOUNT | events, 1);
}

/* Lua's string buffers fail without collecting first. So collect whenever garbage may have taken a
 * quarter of the free memory. */
static void limit_garbage(lua_State *L) {
  ws_sandbox *sandbox = sandbox_of(L);
  if (sandbox->heap.used > sandbox->survived / 4 * 3 + sandbox->ceiling / 4) {
    lua_gc(L, LUA_GCCOLLECT);
    sandbox->survived = sandbox->heap.used;
  }
  if (sandbox->heap.used < sandbox->survived) sandbox->survived = sandbox->heap.used;
}

static void on_hook(lua_State *L, lua_Debug *event) {
  /* Script code is running, so an error has cut any core work short. */
  if (event->event == LUA_HOOKCOUNT) ws_sandbox_end_core_work(L);
  ws_sandbox_check(L);
  if (is_in_core_work(sandbox_of(L))) return;
  limit_garbage(L);
  set_hook(sandbox_of(L));
}

/* Memory */

/* After a refusal Lua runs a full collection and tries again. A script that stays at its cap can
 * make that happen at every allocation, so the clock is read here too. */
static void *refuse(ws_sandbox *sandbox, size_t size) {
  sandbox->refused = size;
  sandbox->has_fast_path = false;
  sandbox->work_left = 0;
  if (!sandbox->stop) check_time(sandbox);
  check_soon(sandbox, LUA_MASKCALL);
  return NULL;
}

static bool may_grow(ws_sandbox *sandbox, size_t growth) {
  if (is_in_core_work(sandbox)) return true;
  size_t failing = sandbox->limits.failing_allocation;
  if (failing && ++sandbox->allocations >= failing) return false;
  return !sandbox->stop && fits(sandbox, growth);
}

__attribute__((noinline)) static void *resize(ws_sandbox *sandbox, void *block, size_t old_size,
                                              size_t size) {
  if (size > old_size && !may_grow(sandbox, size - old_size)) return refuse(sandbox, size);
  void *resized = ws_heap_resize(&sandbox->heap, block, old_size, size);
  if (!resized) return refuse(sandbox, size);

  if (size == sandbox->refused) sandbox->refused = 0;
  sandbox->has_fast_path = !sandbox->refused && !sandbox->limits.failing_allocation;
  if (size >= WS_HEAP_LARGE && !sandbox->refused) {
    set_check_interval(sandbox);
    check_soon(sandbox, 0);
  }
  return resized;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  ws_sandbox *sandbox = context;
  if (size == 0) {
    if (block) ws_heap_free(&sandbox->heap, block, old_size);
    return NULL;
  }
  if (block) return resize(sandbox, block, old_size, size);
  void *reused =
      sandbox->has_fast_path && fits(sandbox, size) ? ws_heap_reuse(&sandbox->heap, size) : NULL;
  return reused ? reused : resize(sandbox, NULL, 0, size);
}

static void make_room(lua_State *L, size_t size) {
  ws_sandbox *sandbox = sandbox_of(L);
  size_t cap = sandbox->limits.memory;
  if (size <= cap && sandbox->heap.used + sandbox->charged <= cap - size) return;
  lua_gc(L, LUA_GCCOLLECT);
  if (size > cap || sandbox->heap.used + sandbox->charged > cap - size) {
    sandbox->stop = WS_SANDBOX_OUT_OF_MEMORY;
  }
  ws_sandbox_check(L);
}

void ws_sandbox_charge(lua_State *L, size_t size) {
  make_room(L, size);
  sandbox_of(L)->charged += size;
  update_ceiling(sandbox_of(L));
}

void ws_sandbox_refund(lua_State *L, size_t size) {
  sandbox_of(L)->charged -= size;
  update_ceiling(sandbox_of(L));
}

void ws_sandbox_begin_core_work(lua_State *L, size_t size) {
  ws_sandbox *sandbox = sandbox_of(L);
  if (sandbox->refused) ws_sandbox_check(L);
  ws_cpu_budget_set_paused(&sandbox->budget, true);
  make_room(L, size);
  update_ceiling(sandbox);
  check_soon(sandbox, 0);
}

void ws_sandbox_end_core_work(lua_State *L) {
  ws_sandbox *sandbox = sandbox_of(L);
  ws_cpu_budget_set_paused(&sandbox->budget, false);
  update_ceiling(sandbox);
}

/* Messages */

static void describe_stop(ws_sandbox *sandbox, double seconds) {
  ws_buffer *message = &sandbox->message;
  ws_error_message_write(message, sandbox->thread, WS_STR(""));
  if (sandbox->stop == WS_SANDBOX_OUT_OF_MEMORY) {
    ws_buffer_format(message, "out of memory (a script may use %zu KiB)",
                     sandbox->limits.memory / 1024);
  } else if (sandbox->stop == WS_SANDBOX_OUT_OF_TIME) {
    ws_buffer_format(message, "out of time (a script may run for %.0f ms)", seconds * 1000);
  } else {
    ws_buffer_add(message, WS_STR("out of time (the deadline passed)"));
  }
}

/* The error value is on top. Runs none of its metamethods. */
static int describe_error(lua_State *L) {
  int type = lua_type(L, -1);
  if (type == LUA_TTABLE) {
    lua_pushliteral(L, "message");
    lua_rawget(L, -2);
  }
  if (!lua_isstring(L, -1)) lua_pushfstring(L, "raised a %s value", lua_typename(L, type));
  ws_error_message_write(&sandbox_of(L)->message, sandbox_of(L)->thread,
                         ws_value_check_text(L, -1));
  return 0;
}

ws_str ws_sandbox_message(const ws_sandbox *sandbox) {
  return sandbox->message.failed ? WS_STR("out of memory") : ws_buffer_str(&sandbox->message);
}

/* Running */

static int new_thread(lua_State *L) {
  sandbox_of(L)->thread = lua_newthread(L);
  return 1;
}

/* Leaves the function's one result on the main stack. */
static bool call_on_main(ws_sandbox *sandbox, lua_CFunction function, int arguments) {
  lua_pushcfunction(sandbox->main, function);
  lua_insert(sandbox->main, -1 - arguments);
  return lua_pcall(sandbox->main, arguments, 1, 0) == LUA_OK;
}

/* True when `body` returned without raising. A stop jumps past this function. */
static bool call_on_thread(ws_sandbox *sandbox, lua_CFunction body, void *context) {
  if (!sandbox->thread) call_on_main(sandbox, new_thread, 0);
  lua_State *thread = sandbox->thread;
  if (!thread) return false;
  set_hook(sandbox);
  lua_pushcfunction(thread, body);
  lua_pushlightuserdata(thread, context);
  int results = 0;
  if (lua_resume(thread, NULL, 1, &results) == LUA_OK) {
    lua_pop(thread, results);
    return true;
  }

  ws_sandbox_end_core_work(thread);
  if (sandbox->refused) return false;
  lua_xmove(thread, sandbox->main, 1);
  call_on_main(sandbox, describe_error, 1);
  lua_resetthread(thread); /* closes its pending variables */
  return false;
}

static bool call_until_stopped(ws_sandbox *sandbox, lua_CFunction body, void *context) {
  if (sigsetjmp(sandbox->exit, 0)) return false;
  return call_on_thread(sandbox, body, context);
}

ws_sandbox_status ws_sandbox_run(ws_sandbox *sandbox, lua_CFunction body, void *context,
                                 double seconds, double deadline) {
  sandbox->deadline = deadline;
  sandbox->budget = (ws_cpu_budget){.left = seconds};
  sandbox->work_left = WORK_PER_CHECK;
  sandbox->stop = WS_SANDBOX_OK;
  sandbox->refused = 0;
  update_ceiling(sandbox);

  bool returned = call_until_stopped(sandbox, body, context);
  if (!sandbox->stop && sandbox->refused) sandbox->stop = WS_SANDBOX_OUT_OF_MEMORY;
  if (returned && !sandbox->stop) return WS_SANDBOX_OK;

  if (sandbox->stop) describe_stop(sandbox, seconds);
  sandbox->thread = NULL;
  lua_settop(sandbox->main, 0);
  return sandbox->stop ? sandbox->stop : WS_SANDBOX_RAISED;
}

ws_sandbox *ws_sandbox_new(ws_sandbox_limits limits, lua_CFunction open, void *owner) {
  ws_sandbox *sandbox = calloc(1, sizeof *sandbox);
  if (!sandbox) return NULL;
  sandbox->limits = limits;
  sandbox->owner = owner;
  sandbox->deadline = INFINITY;
  sandbox->budget.left = INFINITY;
  update_ceiling(sandbox);

  sandbox->main = ws_lua_new_state(allocate, sandbox);
  if (sandbox->main) {
    *(ws_sandbox **)lua_getextraspace(sandbox->main) = sandbox;
    lua_gc(sandbox->main, LUA_GCSTOP);
    if (call_on_main(sandbox, open, 0)) {
      lua_settop(sandbox->main, 0);
      /* What a hook makes is garbage when it returns, and the rest need not be marked again. */
      ws_lua_collect_by_generation(sandbox->main, MINOR_GROWTH_PERCENT);
      lua_gc(sandbox->main, LUA_GCRESTART);
      return sandbox;
    }
  }
  ws_sandbox_free(sandbox);
  return NULL;
}

void ws_sandbox_free(ws_sandbox *sandbox) {
  if (!sandbox) return;
  /* Finalizers free what the core holds outside Lua, so they must not lack memory. */
  sandbox->thread = NULL;
  ws_cpu_budget_set_paused(&sandbox->budget, true);
  if (sandbox->main) lua_close(sandbox->main);
  ws_heap_trim(&sandbox->heap);
  ws_buffer_release(&sandbox->message);
  free(sandbox);
}

void *ws_sandbox_owner(lua_State *L) { return sandbox_of(L)->owner; }
double ws_sandbox_deadline(lua_State *L) { return sandbox_of(L)->deadline; }
size_t ws_sandbox_memory_cap(lua_State *L) { return sandbox_of(L)->limits.memory; }
