#include "engine/route.h"

#include <math.h>

#include "base/clock.h"
#include "engine/address_check.h"
#include "engine/provider_query.h"

/* With less than this part of the timeout, a provider has no fair chance to answer. */
static const double FAIR_PART = 0.25;

static const ws_error CANCELLED = {.kind = WS_ERROR_CANCELLED, .message = "cancelled"};
static const ws_error OVERTAKEN = {.kind = WS_ERROR_CANCELLED, .message = "another answered first"};

static ws_timers *timers_of(const ws_route *route) { return &route->task->engine->loop.timers; }

static bool has_more(const ws_route *route) { return route->attempt_count < route->chain.count; }

static ws_provider *provider_in_turn(const ws_route *route, size_t turn) {
  return route->chain.items[route->attempts[turn].place];
}

static bool is_latest(const ws_attempt *attempt) {
  return attempt == &attempt->route->attempts[attempt->route->attempt_count - 1];
}

static bool is_any_running(const ws_route *route) {
  for (size_t i = 0; i < route->attempt_count; i++) {
    if (route->attempts[i].is_running) return true;
  }
  return false;
}

/* An answer that was passed over for being empty is still better than a failure. */
static ws_attempt *first_answered(ws_route *route) {
  for (size_t i = 0; i < route->attempt_count; i++) {
    ws_attempt *attempt = &route->attempts[i];
    if (!attempt->is_running && !attempt->error.kind) return attempt;
  }
  return NULL;
}

/* Whether the loser was asked first, and stayed silent for all the time that the winner needed. */
static bool has_lost_hedge(const ws_attempt *loser, const ws_attempt *winner) {
  bool has_replied = loser->is_usable || loser->pager.replies_read > 0;
  if (loser > winner || has_replied || !loser->sent || loser->sent > winner->sent) return false;
  return isfinite(ws_attempt_silent_since(loser)) &&
         loser->task->engine->loop.last_late <= winner->sent;
}

void ws_route_finish(ws_route *route, ws_attempt *winner) {
  if (route->is_finished) return;
  route->is_finished = true;
  route->winner = winner;
  ws_timer_stop(timers_of(route), &route->deadline_timer);
  ws_timer_stop(timers_of(route), &route->next_timer);
  ws_timer_stop(timers_of(route), &route->room_timer);
  ws_list_remove(&route->health_waiter.link);
  for (size_t i = 0; i < route->attempt_count; i++) {
    ws_attempt *loser = &route->attempts[i];
    if (!loser->is_running) continue;
    loser->is_blameless = !winner || !has_lost_hedge(loser, winner);
    ws_attempt_end(loser, winner ? &OVERTAKEN : &CANCELLED);
  }
  if (!winner && !route->error.kind) {
    bool skips_first = route->attempts[0].is_passed_over && route->attempt_count > 1;
    route->error = route->attempts[skips_first].error;
  }
  if (route->before_done) route->before_done(route);
  route->done(route);
}

void ws_route_cancel(ws_route *route) {
  if (route->is_finished) return;
  route->error = CANCELLED;
  ws_route_finish(route, NULL);
}

static void time_out(ws_attempt *attempt) {
  if (attempt->is_usable) {
    attempt->is_partial = true;
    ws_answer_warn(&attempt->answer, WS_STR("a later request timed out"));
    ws_attempt_end(attempt, NULL);
    return;
  }
  ws_error error = {0};
  double silence = ws_clock_now() - ws_attempt_silent_since(attempt);
  attempt->is_blameless = silence < FAIR_PART * attempt->job->timeout_seconds;
  ws_attempt_explain_timeout(attempt, &error);
  ws_attempt_end(attempt, &error);
}

static void on_deadline(ws_timer *timer) {
  ws_route *route = WS_OWNER(timer, ws_route, deadline_timer);
  if (route->attempt_count == 0) {
    ws_attempt *waiting = ws_attempt_add(route, 0);
    waiting->is_running = true;
    waiting->started = route->task->started;
  }
  for (size_t i = 0; i < route->attempt_count; i++) {
    if (route->attempts[i].is_running) time_out(&route->attempts[i]);
  }
  ws_route_finish(route, first_answered(route));
}

void ws_route_set_deadline(ws_route *route, double deadline) {
  route->deadline = deadline;
  ws_timer_start(timers_of(route), &route->deadline_timer, deadline, on_deadline);
}

/* Healthy providers, then failing ones, then the last resort. */
static void choose_order(ws_route *route) {
  double now = ws_clock_now();
  size_t healthy = 0;
  for (size_t i = 0; i < route->chain.count; i++) {
    ws_provider *provider = route->chain.items[i];
    size_t turn = i;
    if (!provider->is_last_resort &&
        (route->job->kind != WS_JOB_SEARCH || ws_health_keeps_place(&provider->health, now))) {
      for (; turn > healthy; turn--) route->attempts[turn].place = route->attempts[turn - 1].place;
      healthy++;
    }
    route->attempts[turn].place = i;
    ws_shared_health_write(&provider->shared_health, false);
  }
}

static bool is_soonest_left(const ws_route *route, const ws_provider *provider) {
  for (size_t i = route->attempt_count; i < route->chain.count; i++) {
    if (ws_provider_rest_left(provider_in_turn(route, i)) <= ws_provider_rest_left(provider))
      return false;
  }
  return true;
}

/* Time in a queue does not count toward a batch query's timeout, in a fallback's queue either. */
static void stop_clock(ws_route *route) {
  if (!route->job->waits_for_turn || isinf(route->deadline)) return;
  route->time_left = route->deadline - ws_clock_now();
  route->deadline = INFINITY;
  ws_timer_stop(timers_of(route), &route->deadline_timer);
}

/* When the fallback cannot get one of the engine's slots, the route's slow attempts time out to
 * free theirs. */
static void make_room(ws_timer *timer) {
  ws_route *route = WS_OWNER(timer, ws_route, room_timer);
  const ws_attempt *latest = &route->attempts[route->attempt_count - 1];
  if (latest->sent || !latest->is_running || !ws_limiter_is_full(&route->task->engine->limiter)) {
    return;
  }
  for (ws_attempt *slow = route->attempts; slow < latest; slow++) {
    if (!slow->is_running) continue;
    time_out(slow);
    if (slow->error.kind) continue;
    ws_route_finish(route, slow);
    return;
  }
}

/* The end of the latest attempt's even share of the time from `start` to the deadline. */
static double share_end(const ws_route *route, double start) {
  size_t providers_left = route->chain.count - route->attempt_count + 1;
  return start + (route->deadline - start) / (double)providers_left;
}

static void start_next(ws_timer *timer);

void ws_route_begin(ws_route *route) {
  ws_timer_start(timers_of(route), &route->next_timer, WS_SOON, start_next);
}

static void on_health_read(ws_health_waiter *waiter) {
  ws_route_begin(WS_OWNER(waiter, ws_route, health_waiter));
}

/* Asks the store what other engines know of the providers' health. The route waits for the answer
 * only when it has several providers to put in order. */
static bool awaits_health(ws_route *route) {
  if (route->job->kind != WS_JOB_SEARCH) return false;
  route->health_waiter.resume = on_health_read;
  for (size_t i = 0; i < route->chain.count; i++) {
    ws_shared_health_read(&route->chain.items[i]->shared_health,
                          route->chain.count > 1 ? &route->health_waiter : NULL);
  }
  return route->health_waiter.link.next != NULL;
}

static void give_up_place(ws_timer *timer) {
  ws_route *route = WS_OWNER(timer, ws_route, next_timer);
  ws_attempt *attempt = &route->attempts[route->attempt_count - 1];
  attempt->is_blameless = true;
  ws_attempt_fail(attempt, WS_ERROR_TIMEOUT, "its turn would come too late for the deadline");
}

static double hedge_seconds(const ws_route *route) {
  return route->job->kind == WS_JOB_SEARCH ? route->task->engine->settings.hedge_seconds : NAN;
}

/* A provider that has a fallback must leave it a fair part of the timeout. */
static double last_turn(const ws_attempt *attempt) {
  const ws_route *route = attempt->route;
  bool can_hand_over = !attempt->has_had_turn && has_more(route);
  return route->deadline - (can_hand_over ? FAIR_PART * route->job->timeout_seconds : 0);
}

/* Schedules the fallback while the attempt is still queued, since the requests ahead of it may hang
 * until the deadline. */
static void on_queued(ws_attempt *attempt, double turn) {
  ws_route *route = attempt->route;
  if (attempt->sent || !is_latest(attempt) || !has_more(route) || isinf(route->deadline)) return;
  double due = share_end(route, turn < last_turn(attempt) ? turn : attempt->started);
  ws_timer_start(timers_of(route), &route->next_timer, due,
                 isinf(hedge_seconds(route)) ? give_up_place : start_next);
}

static void on_sent(ws_attempt *attempt) {
  ws_route *route = attempt->route;
  if (attempt->sent) return;
  double now = attempt->sent = ws_clock_now();
  if (isinf(route->deadline)) ws_route_set_deadline(route, now + route->time_left);
  if (!is_latest(attempt) || !has_more(route)) return;
  double hedge = hedge_seconds(route);
  ws_timer_start(timers_of(route), &route->next_timer,
                 isnan(hedge) ? share_end(route, now) : now + hedge, start_next);
}

static void on_unsent(ws_attempt *attempt) {
  ws_route *route = attempt->route;
  if (route->attempt_count > 1) return;
  attempt->sent = 0;
  ws_timer_stop(timers_of(route), &route->next_timer);
  stop_clock(route);
}

static bool is_good(const ws_attempt *attempt) {
  if (attempt->error.kind) return false;
  /* An empty later page is the end of this provider's results, which no other can continue. */
  return attempt->job->kind != WS_JOB_SEARCH || attempt->job->page > 1 ||
         ws_answer_count(&attempt->answer) > 0 ||
         !attempt->task->engine->settings.falls_back_on_empty;
}

static void on_ended(ws_attempt *attempt) {
  ws_route *route = attempt->route;
  if (is_good(attempt)) {
    ws_route_finish(route, attempt);
  } else if (has_more(route)) {
    /* If this is not the latest attempt, the next provider has been started already. */
    if (is_latest(attempt)) ws_route_begin(route);
  } else if (!is_any_running(route)) {
    ws_route_finish(route, first_answered(route));
  }
}

static void start_attempt(ws_route *route) {
  static const ws_attempt_events events = {last_turn, on_queued, on_sent, on_unsent, on_ended};
  ws_attempt *attempt = ws_attempt_add(route, route->attempts[route->attempt_count].place);
  ws_provider *provider = attempt->provider;
  /* A search tests the provider as well as a probe does, and must not wait for the probe's slot. */
  if (provider->probe && provider->probe != route && route->job->kind == WS_JOB_SEARCH) {
    ws_route_cancel(provider->probe);
  }
  attempt->events = &events;
  attempt->is_running = true;
  attempt->waits_out_rest = is_soonest_left(route, provider);
  on_queued(attempt, attempt->started);
  ws_error resting = {0};
  if (ws_provider_is_suspended(provider, &resting)) {
    attempt->is_blameless = true;
    ws_attempt_finish(attempt, &resting);
    return;
  }
  if (route->job->kind == WS_JOB_SEARCH && !ws_provider_query_make(attempt)) return;
  if (route->job->kind == WS_JOB_FETCH && provider != provider->engine->reader) {
    ws_address_check_start_provider(attempt);
  } else {
    provider->backend->start(attempt);
  }
}

static void start_next(ws_timer *timer) {
  ws_route *route = WS_OWNER(timer, ws_route, next_timer);
  if (ws_clock_now() >= route->deadline) return;
  if (route->attempt_count == 0 && awaits_health(route)) return;
  if (!is_any_running(route)) stop_clock(route);
  if (route->attempt_count == 0) choose_order(route);
  if (is_any_running(route)) {
    double due = share_end(route, route->attempts[route->attempt_count - 1].started);
    ws_timer_start(timers_of(route), &route->room_timer, due, make_room);
  }
  start_attempt(route);
}

ws_route *ws_route_new(ws_task *task, const ws_job *job, ws_chain chain, void (*done)(ws_route *)) {
  ws_route *route = ws_arena_alloc(&task->arena, sizeof *route);
  ws_attempt *attempts = ws_arena_calloc(&task->arena, chain.count, sizeof *attempts);
  if (!route || !attempts) return NULL;
  *route = (ws_route){.task = task,
                      .job = job,
                      .chain = chain,
                      .done = done,
                      .deadline = INFINITY,
                      .time_left = job->timeout_seconds,
                      .attempts = attempts};
  ws_list_append(&task->all_routes, &route->link);
  if (!job->waits_for_turn) ws_route_set_deadline(route, task->started + job->timeout_seconds);
  return route;
}

void ws_route_release(ws_route *route) {
  for (size_t i = 0; i < route->chain.count; i++) {
    ws_answer_release(&route->attempts[i].answer);
    ws_converted_page_release(route->attempts[i].page);
  }
}
