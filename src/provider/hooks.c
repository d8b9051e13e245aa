#include "provider/hooks.h"

#include <math.h>

#include "provider/fields.h"
#include "provider/job_table.h"
#include "provider/reply.h"
#include "provider/runner.h"
#include "provider/sign.h"
#include "sandbox/value.h"
#include "text/utf8.h"

enum { SHOWN_TYPE_BYTES = 60 };

static const char *const hook_tables[WS_JOB_KIND_COUNT] = {
    [WS_JOB_FETCH] = "fetch", [WS_JOB_QUOTA] = "quota"};

typedef struct {
  ws_attempt *attempt;
  ws_script_request *requests;
  size_t request_count;
  bool may_renew;
  ws_hook_result result;
  ws_error *error; /* for a request that must not be sent */
} hook_call;

static ws_script *script_of(const ws_attempt *attempt) {
  return WS_OWNER(attempt->provider, ws_script, provider);
}

static bool is_success(const ws_reply *reply) { return reply->status / 100 == 2; }

/* `fetch` and `quota` have hooks of their own, and fall back on the script's `failure`. */
static bool push_hook(lua_State *L, const ws_attempt *attempt, const char *name) {
  const char *table = hook_tables[attempt->job->kind];
  ws_program_push(L, WS_PROGRAM_SCRIPT);
  int script = lua_gettop(L);
  if (table && ws_field_push_table(L, script, table) && lua_getfield(L, -1, name) != LUA_TNIL) {
    return true;
  }
  return lua_getfield(L, script, name) != LUA_TNIL;
}

/* Most `response` hooks take the reply alone, and then the other arguments need not be built. */
static bool takes_more_than(lua_State *L, int hook, int count) {
  if (!lua_isfunction(L, hook)) return true;
  lua_Debug about;
  lua_pushvalue(L, hook);
  lua_getinfo(L, ">u", &about);
  return about.isvararg || about.nparams > count;
}

/* The hook and its first `count` arguments are on top. Returns the index of its two results. */
static int call_hook(lua_State *L, const ws_attempt *attempt, int count) {
  if (takes_more_than(L, -1 - count, count)) {
    ws_job_table_push(L, attempt);
    if (attempt->task->diagnostics) ws_fields_watch(L, "search", NULL);
    ws_program_push(L, WS_PROGRAM_SETTINGS);
    count += 2;
  }
  lua_call(L, count, 2);
  return lua_gettop(L) - 1;
}

static void add_request(lua_State *L, hook_call *call, int index) {
  ws_script_request_read(&call->requests[call->request_count++], L, index,
                         &script_of(call->attempt)->site, call->error);
}

static int run_request(lua_State *L) {
  hook_call *call = lua_touserdata(L, 1);
  push_hook(L, call->attempt, "request");
  int returned = call_hook(L, call->attempt, 0);
  if (!lua_toboolean(L, returned)) {
    ws_hook_result_read(&call->result, L, returned, call->attempt);
    if (call->result.type != WS_HOOK_ERROR) luaL_error(L, "request returned nothing");
    return 0;
  }
  lua_Integer last = lua_istable(L, returned) ? ws_value_last_position(L, returned) : -1;
  if (last > WS_MAX_REQUESTS) luaL_error(L, "a list holds at most %d requests", WS_MAX_REQUESTS);
  if (last <= 0) add_request(L, call, returned);
  for (lua_Integer i = 1; i <= last && !call->error->kind; i++) {
    /* `search.news and request` leaves a nil or a false in the list. */
    lua_rawgeti(L, returned, i);
    if (lua_toboolean(L, -1)) add_request(L, call, lua_gettop(L));
  }
  if (call->request_count == 0) luaL_error(L, "request returned a list with no request");
  return 0;
}

static int run_sign(lua_State *L) {
  hook_call *call = lua_touserdata(L, 1);
  ws_program_push(L, WS_PROGRAM_SCRIPT);
  lua_getfield(L, -1, "sign");
  ws_sign_push_request(L, call->requests);
  ws_program_push(L, WS_PROGRAM_SETTINGS);
  lua_call(L, 2, 2);
  int returned = lua_gettop(L) - 1;
  if (lua_istable(L, returned)) {
    lua_settop(L, returned);
    ws_sign_add_headers(L, &call->requests->http);
  } else if (lua_toboolean(L, returned)) {
    luaL_error(L, "sign must return a table of headers");
  } else {
    ws_hook_result_read(&call->result, L, returned, call->attempt);
  }
  return 0;
}

static int run_reply(lua_State *L) {
  hook_call *call = lua_touserdata(L, 1);
  ws_hook_result *result = &call->result;
  bool succeeded = is_success(script_of(call->attempt)->program.reply);
  ws_reply_push(L, call->requests->tag);
  int reply = lua_gettop(L);
  if (push_hook(L, call->attempt, succeeded ? "response" : "failure")) {
    lua_pushvalue(L, reply);
    int returned = call_hook(L, call->attempt, 1);
    ws_hook_result_read(result, L, returned, call->attempt);
  }
  if (result->type == WS_HOOK_NEXT) {
    if (succeeded || call->may_renew) {
      add_request(L, call, lua_gettop(L));
      return 0;
    }
    result->type = WS_HOOK_NONE;
  }
  if (!succeeded && result->type != WS_HOOK_ANSWER && result->message.len == 0) {
    ws_program_call_prelude(L, "error_text", reply);
    result->message = ws_hook_result_redact(call->attempt, ws_value_text(L, -1));
  }
  return 0;
}

/* An error, or running out of time or memory, becomes an error result that starts with the file's
 * name. */
static bool run(hook_call *call, lua_CFunction body) {
  ws_program *program = &script_of(call->attempt)->program;
  ws_str message;
  if (ws_program_run(program, call->attempt, body, call, &message)) return true;

  /* The file's name is not redacted: a query such as "lua" would take part of it. */
  message = ws_hook_result_redact(call->attempt, ws_str_skip(message, program->file_name.len));
  ws_task *task = call->attempt->task;
  message = ws_arena_format(&task->arena, "%s%s", program->file_name.data, message.data);
  call->result = (ws_hook_result){.type = WS_HOOK_ERROR, .message = message};
  if (task->diagnostics) ws_texts_add(&task->diagnostics->raised, &task->arena, message);
  return false;
}

/* For a hook that runs before a request is sent. */
static bool run_before_sending(hook_call *call, lua_CFunction body) {
  run(call, body);
  if (call->result.type == WS_HOOK_ERROR) {
    ws_error_set(call->error, call->result.kind ? call->result.kind : WS_ERROR_PROVIDER, "%.*s",
                 WS_STR_ARGS(call->result.message));
  }
  return !call->error->kind;
}

size_t ws_hooks_request(ws_attempt *attempt, ws_script_request requests[WS_MAX_REQUESTS],
                        ws_error *error) {
  hook_call call = {.attempt = attempt, .requests = requests, .error = error};
  return run_before_sending(&call, run_request) ? call.request_count : 0;
}

bool ws_hooks_sign(ws_attempt *attempt, ws_script_request request, ws_request *signed_request,
                   ws_error *error) {
  hook_call call = {.attempt = attempt, .requests = &request, .error = error};
  if (script_of(attempt)->program.signs && !run_before_sending(&call, run_sign)) return false;
  *signed_request = request.http;
  return true;
}

static ws_error_kind kind_of_status(int status) {
  switch (status) {
  case 401:
  case 403: return WS_ERROR_AUTH;
  case 402: return WS_ERROR_QUOTA;
  case 408: return WS_ERROR_TIMEOUT;
  case 429: return WS_ERROR_RATE_LIMIT;
  default: return WS_ERROR_PROVIDER;
  }
}

/* For a 2xx reply that the script could not read: a login page, or JSON of another shape. */
static void explain_unexpected(const hook_call *call, const ws_reply *reply, ws_error *error) {
  ws_str type = ws_reply_header(reply, WS_STR("content-type"));
  type = ws_utf8_clip(ws_attempt_redact(call->attempt, ws_str_split(&type, ';')), SHOWN_TYPE_BYTES);
  if (type.len == 0) type = WS_STR("no content type");
  const ws_program *program = &script_of(call->attempt)->program;
  const char *problem = program->xml_problem ? program->xml_problem : program->json_problem;
  const char *label = program->xml_problem ? "; as XML: " : "; as JSON: ";
  ws_str message = call->result.message;
  ws_error_set(error, WS_ERROR_PROVIDER, "unexpected reply (HTTP %d, %.*s%s%s)%s%.*s",
               reply->status, WS_STR_ARGS(type), problem ? label : "", problem ? problem : "",
               message.len ? ": " : "", WS_STR_ARGS(message));
}

static void explain_failure(const hook_call *call, const ws_reply *reply, ws_error *error) {
  const ws_hook_result *result = &call->result;
  ws_str message = result->message;
  if (message.len == 0 && reply->status / 100 == 3) {
    message = WS_STR("a redirect to another origin is never followed; check base_url");
  }
  ws_error_set(error, result->kind ? result->kind : kind_of_status(reply->status), "HTTP %d%s%.*s",
               reply->status, message.len ? ": " : "", WS_STR_ARGS(message));
  error->retry_after = result->rest > 0 ? result->rest : ws_reply_retry_after(reply);
  if (error->retry_after > 0) {
    ws_error_set(error, error->kind, "%s (Retry-After: %.0f)", error->message,
                 ceil(error->retry_after));
  }
}

static const ws_json_names *reads_of(const ws_script *script, const ws_job *job) {
  const ws_json_names *own = script->category_reads[job->category_kind];
  return own ? own : script->reads[job->kind];
}

ws_step ws_hooks_reply(ws_attempt *attempt, const ws_reply *reply, ws_script_request *request,
                       bool may_renew, ws_error *error) {
  ws_script *script = script_of(attempt);
  bool applies_reads = is_success(reply) && !request->is_shared;
  script->program.reply = reply;
  script->program.reads = applies_reads ? reads_of(script, attempt->job) : NULL;
  hook_call call = {
      .attempt = attempt, .requests = request, .may_renew = may_renew, .error = error};
  bool has_run = run(&call, run_reply);
  script->program.reply = NULL;

  const ws_hook_result *result = &call.result;
  if (result->type == WS_HOOK_ANSWER || result->type == WS_HOOK_NEXT) {
    ws_attempt_apply_rate_hints(attempt, WS_OK, result->rest, result->rate);
    return error->kind                    ? WS_STEP_FAILED
           : result->type == WS_HOOK_NEXT ? WS_STEP_NEXT
                                          : WS_STEP_DONE;
  }
  if (is_success(reply) && (!has_run || result->type == WS_HOOK_NONE)) {
    explain_unexpected(&call, reply, error);
    if (attempt->task->diagnostics) attempt->task->diagnostics->has_unread_reply = true;
  } else {
    explain_failure(&call, reply, error);
  }
  error->status = reply->status;
  ws_attempt_apply_rate_hints(attempt, error->kind, error->retry_after, result->rate);
  return WS_STEP_FAILED;
}
