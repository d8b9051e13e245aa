/* Runs a provider script's requests as a backend of the engine. */
#include "provider/script.h"

#include "engine/call.h"
#include "provider/hooks.h"
#include "provider/runner.h"

enum { MAX_FURTHER_STEPS = 8 };

/* One request of the script's list, and the further steps that it leads to. */
typedef struct {
  ws_call call;
  ws_script_request request; /* unsigned, since a redirect needs a signature of its own */
  unsigned token_version;    /* when the request was made */
  const ws_reply *reply;     /* this and `failure` are kept until earlier parts are read */
  const ws_error *failure;
} part;

/* A script's work on one attempt. */
typedef struct ws_script_run {
  ws_script *script;
  ws_attempt *attempt;
  part *parts;
  size_t part_count;
  size_t current; /* replies are read in the list's order, so results keep that order */
  unsigned further_steps;
  bool has_renewed;
  unsigned awaited_version; /* of the tokens, when it began to wait for another's exchange */

  ws_link link; /* among the script's waiters */
  ws_timer timer;
  const ws_error *shared_failure;
} run;

static void begin(run *self);

static ws_timers *timers_of(const run *self) { return &self->script->provider.engine->loop.timers; }

static void on_wake(ws_timer *timer) {
  run *self = WS_OWNER(timer, run, timer);
  if (self->shared_failure) {
    self->attempt->is_blameless = true;
    ws_attempt_finish(self->attempt, self->shared_failure);
    return;
  }
  /* An exchange that was cancelled has renewed nothing, so this search may still try to. */
  if (self->awaited_version == self->script->program.tokens.version) self->has_renewed = false;
  begin(self);
}

/* Wakes the searches that waited for this token exchange. They start again and find the token, or
 * fail with `failure`. */
static void end_exchange(run *self, const ws_error *failure) {
  ws_script *script = self->script;
  if (script->exchanger != self) return;
  script->exchanger = NULL;
  for (ws_link *link; (link = ws_list_shift(&script->waiters));) {
    run *waiter = WS_OWNER(link, run, link);
    ws_error *copy = failure ? ws_arena_alloc(&waiter->attempt->task->arena, sizeof *copy) : NULL;
    if (copy) *copy = *failure;
    waiter->shared_failure = copy;
    ws_timer_start(timers_of(self), &waiter->timer, WS_SOON, on_wake);
  }
}

static void stop_parts(run *self) {
  for (size_t i = 0; i < self->part_count; i++) ws_call_stop(&self->parts[i].call);
  self->part_count = 0;
}

static bool sign(run *self, part *next, ws_error *error) {
  return ws_hooks_sign(self->attempt, next->request, &next->call.request, error);
}

static void send_request(run *self, part *next) {
  ws_script *script = self->script;
  bool is_stale = next->token_version != script->program.tokens.version;
  if (next->request.is_shared && script->exchanger != self && (script->exchanger || is_stale)) {
    /* Another search is making this exchange, or has made it since. */
    self->awaited_version = next->token_version;
    stop_parts(self);
    if (script->exchanger) {
      ws_list_append(&script->waiters, &self->link);
    } else {
      ws_timer_start(timers_of(self), &self->timer, WS_SOON, on_wake);
    }
    return;
  }
  if (next->request.is_shared) script->exchanger = self;
  next->token_version = script->program.tokens.version;
  next->reply = NULL;
  ws_call_start(&next->call);
}

static ws_step follow_redirect(part *current, ws_error *error) {
  ws_request *request = &current->request.http;
  ws_str location = ws_reply_location(current->reply);
  if (location.len == 0) return WS_STEP_DONE;
  ws_url target;
  error->status = current->reply->status;
  if (!ws_call_count_redirect(&current->call, location, &target, error)) return WS_STEP_FAILED;
  if (!ws_url_same_origin(&request->url, &target)) return WS_STEP_DONE;
  request->url = target;
  if (current->reply->status <= 303) {
    request->method = "GET";
    request->body = (ws_str){0};
  }
  return WS_STEP_NEXT;
}

static ws_step read_part(run *self, part *current, ws_error *error) {
  if (current->failure) {
    *error = *current->failure;
    return WS_STEP_FAILED;
  }
  ws_step step = follow_redirect(current, error);
  if (step != WS_STEP_DONE) return step;

  bool was_shared = current->request.is_shared;
  step =
      ws_hooks_reply(self->attempt, current->reply, &current->request, !self->has_renewed, error);
  if (was_shared) end_exchange(self, step == WS_STEP_FAILED ? error : NULL);
  if (step != WS_STEP_NEXT) return step;
  current->call.redirects = 0;
  /* Keep the results so far even if the next request fails. */
  if (ws_answer_count(&self->attempt->answer) > 0) self->attempt->is_usable = true;
  if (current->reply->status / 100 == 2) {
    current->token_version = self->script->program.tokens.version;
  } else {
    self->has_renewed = true;
  }
  if (++self->further_steps <= MAX_FURTHER_STEPS) return step;
  ws_error_set(error, WS_ERROR_PROVIDER, "%s asked for more than %d further steps",
               self->script->program.file_name.data, MAX_FURTHER_STEPS);
  return WS_STEP_FAILED;
}

static void read_parts(run *self) {
  ws_attempt *attempt = self->attempt;
  for (; self->current < self->part_count; self->current++) {
    part *current = &self->parts[self->current];
    if (!current->reply && !current->failure) return;
    ws_error error = {0};
    ws_step step = read_part(self, current, &error);
    if (step == WS_STEP_NEXT && !sign(self, current, &error)) step = WS_STEP_FAILED;
    if (step == WS_STEP_NEXT) {
      send_request(self, current);
      return;
    }
    if (step == WS_STEP_FAILED && !attempt->is_usable) {
      ws_attempt_finish(attempt, &error);
      return;
    }
    if (step == WS_STEP_FAILED) {
      end_exchange(self, NULL);
      ws_attempt_note_failure(attempt, &error);
    }
    attempt->is_usable = true;
    ws_call_stop(&current->call);
  }
  ws_attempt_finish(attempt, NULL);
}

static void on_reply(ws_call *call, const ws_reply *reply, const ws_error *failure) {
  part *answered = WS_OWNER(call, part, call);
  answered->reply = reply;
  answered->failure = failure;
  read_parts(call->attempt->backend_state);
}

static void begin(run *self) {
  ws_attempt *attempt = self->attempt;
  ws_script_request requests[WS_MAX_REQUESTS];
  ws_error error = {0};
  size_t count = ws_hooks_request(attempt, requests, &error);
  self->parts = ws_arena_alloc(&attempt->task->arena, count * sizeof *self->parts);
  if (!self->parts) ws_error_no_memory(&error);
  if (!self->parts || count == 0) {
    ws_attempt_finish(attempt, &error);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    self->parts[i] = (part){.call = {.attempt = attempt, .done = on_reply},
                            .request = requests[i],
                            .token_version = self->script->program.tokens.version};
    if (sign(self, &self->parts[i], &error)) continue;
    ws_attempt_finish(attempt, &error);
    return;
  }
  self->current = 0;
  self->part_count = count;
  for (size_t i = 0; i < self->part_count; i++) send_request(self, &self->parts[i]);
}

static void start(ws_attempt *attempt) {
  run *self = attempt->backend_state = ws_arena_alloc(&attempt->task->arena, sizeof *self);
  if (!self) {
    ws_task_fail_for_memory(attempt->task);
    return;
  }
  *self = (run){.script = WS_OWNER(attempt->provider, ws_script, provider), .attempt = attempt};
  begin(self);
}

static void cancel(ws_attempt *attempt) {
  run *self = attempt->backend_state;
  ws_list_remove(&self->link);
  ws_timer_stop(timers_of(self), &self->timer);
  end_exchange(self, attempt->error.kind == WS_ERROR_NETWORK ? &attempt->error : NULL);
}

static void release(ws_provider *provider) {
  ws_program_release(&WS_OWNER(provider, ws_script, provider)->program);
}

ws_script *ws_script_new(ws_engine *engine, ws_str name) {
  static const ws_backend backend = {start, cancel, release};
  ws_provider *provider = ws_provider_new(sizeof(ws_script), &backend, engine, name);
  if (!provider) return NULL;
  ws_script *script = WS_OWNER(provider, ws_script, provider);
  ws_list_init(&script->waiters);
  return script;
}
