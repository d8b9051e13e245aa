#include "engine/call.h"

#include <math.h>

#include "base/clock.h"
#include "engine/descriptors.h"
#include "engine/route.h"

enum { MAX_REDIRECTS = 5 };

/* No request is sent this close to its deadline: it would be paid for and never read. That is
 * common when many searches time out together and free their slots. */
static const double LAST_MOMENT_SECONDS = 0.02;

static const ws_error NO_MEMORY = {.kind = WS_ERROR_OTHER, .message = "out of memory"};

/* The limits for each site whose pages are read. */
static const ws_gate_limits PAGE_LIMITS = {
    .concurrency = 4, .rate = INFINITY, .is_rate_fixed = true};

static ws_engine *engine_of(const ws_call *call) { return call->attempt->task->engine; }

static bool is_for_page(const ws_call *call) {
  return call->request.net && call->request.net->rule;
}

/* The error is copied into the task's arena, since the callback may keep it. */
static void fail(ws_call *call, const ws_error *error) {
  ws_attempt *attempt = call->attempt;
  ws_error *kept = ws_arena_alloc(&attempt->task->arena, sizeof *kept);
  if (kept) {
    *kept = *error;
    if (error->kind == WS_ERROR_NETWORK) {
      ws_str message = ws_attempt_redact(attempt, ws_str_of(error->message));
      ws_error_set(kept, error->kind, "%s", message.data);
    }
  }
  ws_ticket_leave(&call->ticket);
  call->received(call, NULL, kept ? kept : &NO_MEMORY);
}

static void queue_again(ws_call *call, ws_error error) {
  ws_attempt *attempt = call->attempt;
  attempt->provider->stats->requests -= !call->request.resolves_only;
  ws_ticket_leave(&call->ticket);
  ws_transfer_free(call->transfer);
  call->transfer = NULL;
  if (ws_descriptors_make_room(engine_of(call))) {
    attempt->events->unsent(attempt);
    ws_call_send(call, call->received);
  } else {
    attempt->is_blameless = true;
    fail(call, &error);
  }
}

static void on_reply(void *context, const ws_reply *reply, const ws_error *error) {
  ws_call *call = context;
  if (error && ws_transfer_lacked_descriptor(call->transfer)) {
    queue_again(call, *error);
    return;
  }
  if (error) {
    fail(call, error);
    return;
  }
  /* A page keeps its slot until it is converted, which bounds the pages that wait in memory. */
  if (!is_for_page(call)) ws_ticket_leave(&call->ticket);
  call->received(call, reply, NULL);
}

static bool on_leaving(void *context) {
  ws_call *call = context;
  call->asked = ws_clock_now();
  if (call->asked >= call->attempt->route->deadline) return false;
  ws_ticket_note_departure(&call->ticket);
  return true;
}

static void on_turn(ws_ticket *ticket, const ws_error *refusal) {
  ws_call *call = WS_OWNER(ticket, ws_call, ticket);
  ws_attempt *attempt = call->attempt;
  ws_engine *engine = engine_of(call);
  ws_error resting = {0};
  if (!refusal && ws_provider_is_suspended(attempt->provider, &resting)) refusal = &resting;
  if (refusal) {
    attempt->is_blameless = true;
    fail(call, refusal);
    return;
  }
  call->asked = ws_clock_now();
  if (attempt->route->deadline - call->asked < LAST_MOMENT_SECONDS) {
    ws_ticket_leave(ticket);
    return;
  }
  if (!call->request.resolves_only) {
    attempt->provider->stats->requests++;
    attempt->has_had_turn = true;
  }
  attempt->events->sent(attempt);
  if (!call->request.method) {
    call->received(call, NULL, NULL);
    return;
  }
  ws_client *client = is_for_page(call) ? &engine->page_client : &engine->provider_client;
  static const ws_transfer_events events = {.leaving = on_leaving, .done = on_reply};
  call->transfer = ws_transfer_start(client, &call->request, &events, call);
  if (call->transfer) return;
  if (ws_descriptors_are_short()) {
    queue_again(call, ws_no_descriptor);
  } else {
    attempt->is_blameless = true;
    fail(call, &NO_MEMORY);
  }
}

static void on_no_gate(ws_timer *timer) { fail(WS_OWNER(timer, ws_call, timer), &NO_MEMORY); }

static void queue(ws_call *call, ws_gate *gate, const ws_gate_limits *limits) {
  ws_attempt *attempt = call->attempt;
  call->ticket =
      (ws_ticket){.limits = limits,
                  .deadline = attempt->events->last_turn(attempt),
                  .max_rest_wait = attempt->waits_out_rest ? attempt->job->timeout_seconds : 0,
                  .longest_hold = attempt->job->timeout_seconds,
                  .goes_first = attempt->has_had_turn,
                  .turn = on_turn};
  attempt->events->queued(attempt, ws_gate_enter(gate, &call->ticket));
}

void ws_call_start(ws_call *call) {
  const ws_call_transport *transport = call->attempt->task->transport;
  ws_call_stop(call);
  ws_list_append(&call->attempt->calls, &call->link);
  if (transport) {
    transport->send(call);
  } else {
    ws_call_send(call, call->done);
  }
}

void ws_call_send(ws_call *call, ws_call_done *received) {
  ws_attempt *attempt = call->attempt;
  ws_engine *engine = engine_of(call);
  call->received = received;
  if (!is_for_page(call)) {
    queue(call, attempt->provider->gate, &attempt->provider->limits);
    return;
  }
  ws_digest host = ws_digest_of(call->request.url.host);
  ws_gate *gate = ws_gate_get(&engine->limiter, &host);
  if (gate) {
    queue(call, gate, &PAGE_LIMITS);
  } else {
    ws_timer_start(&engine->loop.timers, &call->timer, WS_SOON, on_no_gate);
  }
  ws_gate_release(gate);
}

void ws_call_stop(ws_call *call) {
  ws_list_remove(&call->link);
  ws_timer_stop(&engine_of(call)->loop.timers, &call->timer);
  ws_ticket_leave(&call->ticket);
  ws_transfer_free(call->transfer);
  call->transfer = NULL;
}

double ws_call_waiting_since(const ws_call *call) {
  bool is_waiting = call->ticket.state == WS_TICKET_OPEN &&
                    (!call->transfer || ws_transfer_is_running(call->transfer));
  return is_waiting ? call->asked : INFINITY;
}

bool ws_call_count_redirect(ws_call *call, ws_str location, ws_url *target, ws_error *error) {
  if (++call->redirects > MAX_REDIRECTS) {
    return ws_error_set(error, WS_ERROR_PROVIDER, "more than %d redirects", MAX_REDIRECTS);
  }
  if (!ws_url_resolve(target, &call->request.url, location, &call->attempt->task->arena) ||
      target->scheme == WS_URL_FILE) {
    return ws_error_set(error, WS_ERROR_PROVIDER, "a redirect to what is not an http or https URL");
  }
  return true;
}
