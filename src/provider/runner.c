#include "provider/runner.h"

#include <math.h>

#include "base/clock.h"
#include "engine/route.h"
#include "provider/elements.h"
#include "provider/fields.h"
#include "provider/helpers.h"
#include "provider/reply.h"
#include "sandbox/globals.h"
#include "sandbox/value.h"
#include "text/utf8.h"

enum { MAX_MESSAGE_BYTES = 64 * 1024 };

/* Decoded JSON takes several times the room of its text. */
enum { BASE_MEMORY = 16 * 1024 * 1024, MEMORY_PER_REPLY_BYTE = 10 };

/* The host's loop stands still for as long as a hook runs. */
static const double HOOK_SECONDS = 0.5;
/* So it gets less while another task has little time to spare. */
static const double BESIDE_URGENT_HOOK_SECONDS = 0.15;
/* A script that has just run over gets less still for a while, or its queued searches would use up
 * every other search's time. */
static const double PROBATION_HOOK_SECONDS = 0.05, PROBATION_SECONDS = 10;
/* With this many overruns in one probation, its provider rests until the end of that. */
enum { OVERRUNS_TO_SUSPEND = 3 };

/* Prepares a new sandbox: the `ws` helpers, the settings, and then the script itself. */
static void load(lua_State *L, ws_program *program) {
  ws_json_open(L, program->cjson_new);
  ws_elements_open(L);
  ws_reply_push_metatables(L);
  ws_program_keep(L, WS_PROGRAM_HEADERS_METATABLE);
  ws_program_keep(L, WS_PROGRAM_REPLY_METATABLE);

  ws_sandbox_load(L, program->prelude, "prelude.lua");
  ws_helpers_push(L);
  lua_pushvalue(L, -1);
  lua_setglobal(L, "ws");
  const char *problem = ws_program_push_json(L, program->settings, NULL);
  if (problem) luaL_error(L, "its settings cannot be read: %s", problem);
  if (lua_getfield(L, -1, "settings") == LUA_TTABLE) ws_fields_watch(L, "settings", NULL);
  ws_program_keep(L, WS_PROGRAM_SETTINGS);
  lua_call(L, 2, 1);
  ws_program_keep(L, WS_PROGRAM_PRELUDE);

  ws_sandbox_load(L, program->source, program->file_name.data);
  lua_call(L, 0, 1);
  if (!lua_istable(L, -1)) luaL_error(L, "the script must return a table");
  program->signs = lua_getfield(L, -1, "sign") != LUA_TNIL;
  lua_pop(L, 1);
  ws_program_keep(L, WS_PROGRAM_SCRIPT);
}

typedef struct {
  lua_CFunction body;
  void *context;
} entry;

static int enter(lua_State *L) {
  const entry *wanted = lua_touserdata(L, 1);
  ws_program *program = ws_sandbox_owner(L);
  if (!program->is_loaded) load(L, program);
  program->is_loaded = true;
  for (size_t i = 0; i < WS_MAX_TOKENS; i++) {
    ws_program_keep_secret(L, ws_buffer_str(&program->tokens.items[i].value));
  }
  lua_settop(L, 0);
  lua_pushlightuserdata(L, wanted->context);
  return wanted->body(L);
}

static void close_sandbox(ws_program *program) {
  ws_sandbox_free(program->sandbox);
  program->sandbox = NULL;
  program->is_loaded = false;
}

static void count_overrun(ws_program *program, ws_attempt *attempt) {
  double now = ws_clock_now();
  if (!program->probation_end) program->probation_end = now + PROBATION_SECONDS;
  if (++program->overruns == OVERRUNS_TO_SUSPEND && attempt) {
    ws_provider_suspend(attempt->provider, program->probation_end - now);
  }
}

static double hook_seconds(const ws_program *program, const ws_attempt *attempt) {
  if (program->probation_end) return PROBATION_HOOK_SECONDS;
  bool is_beside_urgent = attempt && attempt->task->engine->urgent_tasks > attempt->task->is_urgent;
  return is_beside_urgent ? BESIDE_URGENT_HOOK_SECONDS : HOOK_SECONDS;
}

/* Returns false, with `cause` as a message that starts with the file's name. */
static bool fail(ws_program *program, ws_str cause, ws_str *message) {
  ws_buffer *out = &program->scratch;
  ws_buffer_clear(out);
  if (!ws_str_starts_with(cause, program->file_name)) {
    ws_buffer_format(out, "%s: ", program->file_name.data);
  }
  ws_buffer_add(out, ws_utf8_clip(cause, MAX_MESSAGE_BYTES));
  *message = out->failed ? program->file_name : ws_buffer_str(out);
  return false;
}

bool ws_program_run(ws_program *program, ws_attempt *attempt, lua_CFunction body, void *context,
                    ws_str *message) {
  double started = ws_clock_now();
  if (program->probation_end && started > program->probation_end) {
    program->probation_end = program->overruns = 0;
  }
  if (program->overruns >= OVERRUNS_TO_SUSPEND) {
    return fail(program, WS_STR("not run, since it kept running out of time"), message);
  }
  if (!program->sandbox) {
    ws_sandbox_limits limits = {
        .memory = BASE_MEMORY + MEMORY_PER_REPLY_BYTE * program->max_reply_bytes,
        .failing_allocation = program->failing_allocation,
    };
    program->json.tree.max_size = limits.memory;
    program->sandbox = ws_sandbox_new(limits, ws_globals_open, program);
    if (!program->sandbox) return fail(program, WS_STR("out of memory"), message);
  }
  ws_buffer_recycle(&program->scratch);
  program->attempt = attempt;
  program->json_problem = program->xml_problem = NULL;
  double deadline = attempt ? attempt->route->deadline : INFINITY;
  ws_sandbox_status status = ws_sandbox_run(program->sandbox, enter, &(entry){body, context},
                                            hook_seconds(program, attempt), deadline);
  program->attempt = NULL;
  program->reply_table = NULL;
  ws_json_recycle(&program->json);
  ws_arena_release(&program->arena);
  if (status == WS_SANDBOX_OK) return true;

  fail(program, ws_sandbox_message(program->sandbox), message);
  /* A hook that the deadline stopped after only a short run has done nothing wrong. */
  bool was_long = ws_clock_now() - started > 2 * PROBATION_HOOK_SECONDS;
  if (status == WS_SANDBOX_OUT_OF_TIME || (status == WS_SANDBOX_PAST_DEADLINE && was_long)) {
    count_overrun(program, attempt);
  }
  /* A script that was stopped part of the way through may have hoarded memory or broken its own
   * state. */
  if (status != WS_SANDBOX_RAISED || !program->is_loaded) close_sandbox(program);
  return false;
}

static int describe(lua_State *L) {
  ws_str *text = lua_touserdata(L, 1);
  ws_program_push(L, WS_PROGRAM_SCRIPT);
  ws_program_call_prelude(L, "describe", lua_gettop(L));
  *text = ws_program_encode(L, -1);
  return 0;
}

bool ws_program_describe(ws_program *program, ws_str *text) {
  return ws_program_run(program, NULL, describe, text, text);
}

void ws_program_release(ws_program *program) {
  close_sandbox(program);
  ws_tokens_release(&program->tokens);
  ws_stemmer_release(&program->stemmer);
  ws_json_release(&program->json);
  ws_buffer_release(&program->scratch);
}
