#include "binding/host_provider.h"

#include <stdlib.h>

#include "binding/handle.h"
#include "engine/call.h"
#include "provider/hook_result.h"
#include "provider/job_table.h"
#include "sandbox/value.h"

/* Outside the task's arena, since its "cancel" event may outlive the task. */
typedef struct {
  ws_event event;
  ws_call turn;
  ws_attempt *attempt; /* NULL once that has ended */
  bool is_with_host;
} host_search;

static void on_turn(ws_call *call, const ws_reply *reply, const ws_error *refusal) {
  (void)reply;
  if (refusal) {
    ws_attempt_finish(call->attempt, refusal);
  } else {
    host_search *self = WS_OWNER(call, host_search, turn);
    ws_engine_post(call->attempt->task->engine, &self->event, WS_EVENT_BACKEND);
  }
}

static void start(ws_attempt *attempt) {
  host_search *self = attempt->backend_state = malloc(sizeof *self);
  if (!self) {
    ws_task_fail_for_memory(attempt->task);
    return;
  }
  *self = (host_search){.turn = {.attempt = attempt, .done = on_turn}, .attempt = attempt};
  ws_call_start(&self->turn);
}

static void cancel(ws_attempt *attempt) {
  host_search *self = attempt->backend_state;
  self->attempt = NULL;
  ws_list_remove(&self->event.link);
  if (self->is_with_host) {
    ws_engine_post(attempt->task->engine, &self->event, WS_EVENT_BACKEND);
  } else {
    free(self);
  }
}

ws_provider *ws_host_provider_new(ws_engine *engine, ws_str name) {
  static const ws_backend backend = {.start = start, .cancel = cancel};
  return ws_provider_new(sizeof(ws_provider), &backend, engine, name);
}

int ws_host_provider_push_event(lua_State *L, ws_event *event) {
  host_search *self = WS_OWNER(event, host_search, event);
  lua_pushstring(L, self->attempt ? "search" : "cancel");
  lua_pushlightuserdata(L, self);
  if (!self->attempt) return 2;
  lua_pushlightuserdata(L, self->attempt->provider);
  ws_job_table_push(L, self->attempt);
  if (self->attempt->job->trace) ws_field_set_boolean(L, "trace", true);
  lua_pushlightuserdata(L, self->attempt->task);
  self->is_with_host = true;
  return 5;
}

void ws_host_provider_event_taken(ws_event *event) {
  host_search *self = WS_OWNER(event, host_search, event);
  if (!self->attempt) free(self);
}

static int read_result(lua_State *L) {
  ws_hook_result_read(lua_touserdata(L, 1), L, 3, lua_touserdata(L, 2));
  return 0;
}

static void conclude(ws_attempt *attempt, const ws_hook_result *result) {
  ws_error error = {.retry_after = result->rest};
  if (result->type == WS_HOOK_ERROR) {
    ws_error_set(&error, result->kind ? result->kind : WS_ERROR_PROVIDER, "%s",
                 result->message.len ? result->message.data : "its search failed");
  } else if (result->type != WS_HOOK_ANSWER) {
    ws_error_set(&error, WS_ERROR_PROVIDER, "its search returned neither results nor an error");
  }
  ws_attempt_apply_rate_hints(attempt, error.kind, result->rest, result->rate);
  ws_attempt_finish(attempt, error.kind ? &error : NULL);
}

int ws_host_provider_answer(lua_State *L) {
  ws_engine_handle *handle = ws_handle_check(L);
  luaL_checktype(L, 2, LUA_TLIGHTUSERDATA);
  host_search *self = lua_touserdata(L, 2);
  ws_attempt *attempt = self->attempt;
  if (!attempt) {
    ws_list_remove(&self->event.link);
    free(self);
    return 0;
  }

  ws_hook_result result = {0};
  lua_settop(L, 4);
  lua_pushcfunction(L, read_result);
  lua_pushlightuserdata(L, &result);
  lua_pushlightuserdata(L, attempt);
  lua_pushvalue(L, 3);
  lua_pushvalue(L, 4);
  handle->is_busy = true;
  if (lua_pcall(L, 4, 0, 0) != LUA_OK) {
    result = (ws_hook_result){.type = WS_HOOK_ERROR,
                              .message = ws_hook_result_redact(attempt, ws_value_text(L, -1))};
  }
  handle->is_busy = false;
  self->is_with_host = false;
  conclude(attempt, &result);
  ws_loop_wake(&handle->engine->loop);
  return 0;
}
