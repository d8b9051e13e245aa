#include "engine/attempt.h"

#include <math.h>

#include "base/clock.h"
#include "engine/call.h"
#include "engine/route.h"

/* Rests in seconds. The longest is short enough that a topped-up account is soon noticed. */
enum { RATE_LIMIT_REST = 5, QUOTA_REST = 15 * 60, LONGEST_REST = 60 * 60 };

ws_attempt *ws_attempt_add(ws_route *route, size_t place) {
  ws_attempt *attempt = &route->attempts[route->attempt_count++];
  ws_provider *provider = route->chain.items[place];
  const ws_job *job = route->job;
  attempt->task = route->task;
  attempt->route = route;
  attempt->job = job;
  attempt->provider = provider;
  attempt->place = place;
  attempt->started = attempt->ended = ws_clock_now();
  ws_list_init(&attempt->calls);
  attempt->answer.rules = (ws_rules){
      .provider = provider->name,
      .max_results = job->max_results * (job->merges_pages ? job->page : 1),
      .domains = job->domains,
      .now = job->now,
      .earliest = job->earliest,
      .latest = job->latest,
      .allows_files = provider->can.gives_files,
      .wants_images = job->category_kind == WS_CATEGORY_IMAGES,
      .wants_news = job->news != WS_OFF && job->page == 1,
      .wants_content = job->include_full_content,
      .fetches_content = job->include_full_content &&
                         !ws_attempt_abilities(attempt)->supports[WS_OPTION_include_full_content],
      .lists_drops = job->trace,
  };
  return attempt;
}

static void record(const ws_attempt *attempt) {
  ws_provider *provider = attempt->provider;
  ws_error_kind kind = attempt->error.kind;
  double seconds = attempt->ended - attempt->started;
  if (kind) {
    provider->stats->failed[kind]++;
  } else {
    provider->stats->answered++;
    provider->stats->answer_seconds += seconds;
  }
  if (kind != WS_ERROR_CANCELLED) {
    ws_engine_log(provider->engine, kind ? "failed" : "answered", provider->name, &attempt->error,
                  seconds);
  }

  /* A failed fetch usually concerns the page. */
  if (attempt->job->kind != WS_JOB_SEARCH || (attempt->is_blameless && (kind || !attempt->sent)))
    return;
  if (ws_health_record(&provider->health, kind, attempt->ended)) {
    ws_engine_log(provider->engine, kind ? "demoted" : "restored", provider->name, NULL, 0);
  }
  ws_shared_health_write(&provider->shared_health, kind != WS_OK);
}

static void stop_backend(ws_attempt *attempt) {
  const ws_backend *backend = attempt->provider->backend;
  WS_LIST_EACH (link, &attempt->calls) ws_call_stop(WS_OWNER(link, ws_call, link));
  if (attempt->backend_state && backend->cancel) backend->cancel(attempt);
  attempt->backend_state = NULL;
}

void ws_attempt_end(ws_attempt *attempt, const ws_error *error) {
  if (!attempt->is_running) return;
  ws_provider *provider = attempt->provider;
  attempt->is_running = false;
  attempt->ended = ws_clock_now();
  if (error) {
    attempt->error = *error;
  } else {
    if (attempt->pager.paging) ws_pager_end(&attempt->pager, &attempt->answer);
    ws_answer_warn_of_drops(&attempt->answer);
    if (attempt->answer.arena.failed) ws_error_no_memory(&attempt->error);
  }
  if (attempt->error.kind == WS_ERROR_AUTH && provider->key_advice.len > 0) {
    ws_error_set(&attempt->error, WS_ERROR_AUTH, "%s; %.*s", attempt->error.message,
                 WS_STR_ARGS(provider->key_advice));
  }
  stop_backend(attempt);
  record(attempt);
}

void ws_attempt_explain_timeout(const ws_attempt *attempt, ws_error *error) {
  ws_error_set(error, WS_ERROR_TIMEOUT, "timed out after %ld ms%s",
               lround((ws_clock_now() - attempt->started) * 1e3),
               attempt->sent ? "" : " waiting for its turn");
}

double ws_attempt_silent_since(const ws_attempt *attempt) {
  double since = INFINITY;
  WS_LIST_EACH (link, &attempt->calls) {
    since = fmin(since, ws_call_waiting_since(WS_OWNER(link, ws_call, link)));
  }
  return fmax(since, attempt->task->engine->loop.last_late);
}

void ws_attempt_note_failure(ws_attempt *attempt, const ws_error *error) {
  attempt->is_partial = true;
  ws_answer_warn(&attempt->answer,
                 ws_arena_format(&attempt->task->arena, "a later request failed (%s): %s",
                                 ws_error_kind_name(error->kind), error->message));
}

static bool asks_again(ws_attempt *attempt) {
  ws_pager *pager = &attempt->pager;
  bool has_broken_off = attempt->is_partial && pager->replies_read > 0;
  if (!pager->is_waiting || has_broken_off || attempt->answer.arena.failed ||
      !ws_pager_advance(pager, &attempt->answer)) {
    return false;
  }
  /* A check ends with its sample replies, rather than ask for one that it lacks. */
  const ws_call_transport *transport = attempt->task->transport;
  if (transport && transport->is_spent && (pager->is_usable || pager->page == 1)) return false;
  stop_backend(attempt);
  attempt->is_usable = pager->is_usable;
  if (attempt->provider_query.news == WS_ON) attempt->provider_query.news = WS_UNSET;
  attempt->provider->backend->start(attempt);
  return true;
}

void ws_attempt_finish(ws_attempt *attempt, const ws_error *error) {
  if (!attempt->is_running) return;
  if (error && attempt->pager.is_usable) {
    ws_attempt_note_failure(attempt, error);
    error = NULL;
  }
  if (!error && asks_again(attempt)) return;
  /* Past the deadline we stop scripts and hold requests back. The provider is not at fault. */
  ws_error late = {0};
  if (error && ws_clock_now() >= attempt->route->deadline) {
    attempt->is_blameless = true;
    ws_attempt_explain_timeout(attempt, &late);
    error = &late;
  }
  ws_attempt_end(attempt, error);
  attempt->events->ended(attempt);
}

void ws_attempt_fail(ws_attempt *attempt, ws_error_kind kind, const char *message) {
  ws_error error = {0};
  ws_error_set(&error, kind, "%s", message);
  ws_attempt_finish(attempt, &error);
}

void ws_attempt_apply_rate_hints(ws_attempt *attempt, ws_error_kind kind, double rest,
                                 double rate) {
  ws_provider *provider = attempt->provider;
  /* Only a reply can raise the rate again, so it is kept high enough for another request. */
  ws_gate_learn_rate(provider->gate, rate > 0 ? fmax(rate, 1.0 / LONGEST_REST) : 0);
  if (!(rest > 0)) {
    if (kind != WS_ERROR_RATE_LIMIT && kind != WS_ERROR_QUOTA) return;
    rest = kind == WS_ERROR_QUOTA ? QUOTA_REST : RATE_LIMIT_REST;
  }
  ws_error cause = {.kind = kind == WS_ERROR_QUOTA ? kind : WS_ERROR_RATE_LIMIT,
                    .retry_after = fmin(rest, LONGEST_REST)};
  ws_gate_rest(provider->gate, cause.kind, cause.retry_after);
  ws_engine_log(provider->engine, "resting", provider->name, &cause, 0);
}
