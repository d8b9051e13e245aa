/* One provider's try at a job. This is what a backend works with. */
#ifndef WS_ATTEMPT_H
#define WS_ATTEMPT_H

#include "engine/task.h"

/* Its texts are in the answer's arena. */
typedef struct {
  double used, limit, remaining; /* NAN where the service gives none */
  ws_str unit, resets_at;
} ws_quota;

/* How an attempt and its calls reach the route that started it. */
typedef struct {
  /* The latest turn at a gate that is worth waiting for. */
  double (*last_turn)(const ws_attempt *attempt);
  /* `turn` is the earliest time at which its request can leave. */
  void (*queued)(ws_attempt *attempt, double turn);
  void (*sent)(ws_attempt *attempt);
  /* The request could not leave after all, and queues again. */
  void (*unsent)(ws_attempt *attempt);
  void (*ended)(ws_attempt *attempt);
} ws_attempt_events;

struct ws_attempt {
  ws_task *task;
  ws_route *route;
  const ws_attempt_events *events;
  const ws_job *job;
  ws_provider *provider;
  size_t place;          /* of the provider, in the route's chain */
  ws_job provider_query; /* the search cut to what its provider supports, and to its limits */
  ws_pager pager;        /* of a search; `paging` is NULL until it has begun */
  void *backend_state;
  ws_link calls;
  ws_texts secrets; /* beyond the provider's own, such as a token */
  unsigned warning_calls;

  bool is_running;
  bool has_had_turn;           /* a request, not just a DNS look-up, has passed the gate */
  bool waits_out_rest;         /* no later provider ends its own rest sooner */
  bool is_blameless;           /* its failure says nothing of the provider's health */
  bool is_passed_over;         /* it was not asked, so its error does not explain a failure */
  bool is_usable;              /* its results so far are returned if the deadline comes */
  bool is_partial;             /* a later request failed, so the answer is not cached */
  bool is_from_cache;          /* or from an identical search in flight */
  double started, sent, ended; /* `sent` is 0 while no request has left */
  double cleaning_seconds;     /* measured only for a trace */

  ws_error error;
  ws_answer answer;
  ws_document document;    /* as a fetch provider gave it, and then the page's */
  ws_converted_page *page; /* owns a reference; see page_route.h */
  ws_passages passages;    /* `markdown.data` is NULL unless they were found with the conversion */
  ws_quota quota;
};

static inline const ws_category_abilities *ws_attempt_abilities(const ws_attempt *attempt) {
  return &attempt->provider->can.categories[attempt->job->category_kind];
}

/* Readies the route's next attempt to take an answer, without asking the provider at `place`. */
ws_attempt *ws_attempt_add(ws_route *route, size_t place);

/* Ends it and tells its route, or starts its backend again if the page needs a further reply.
 * `error` is NULL for success. Does nothing once it has ended. */
void ws_attempt_finish(ws_attempt *attempt, const ws_error *error);

void ws_attempt_fail(ws_attempt *attempt, ws_error_kind kind, const char *message);

/* For a request that failed when the attempt had results already, which it keeps. */
void ws_attempt_note_failure(ws_attempt *attempt, const ws_error *error);

/* Ends it without telling its route. Only the route calls this. */
void ws_attempt_end(ws_attempt *attempt, const ws_error *error);

void ws_attempt_explain_timeout(const ws_attempt *attempt, ws_error *error);

/* Since when the provider has kept it waiting, while we were ready for a reply. INFINITY when the
 * wait is our own: for a turn, or for a step that reads the reply. */
double ws_attempt_silent_since(const ws_attempt *attempt);

/* Applies a reply's rate-limit hints: `rate` in requests a second and `rest` in seconds, each 0 if
 * absent. A rate limit or a spent quota without a `rest` gets the default one. */
void ws_attempt_apply_rate_hints(ws_attempt *attempt, ws_error_kind kind, double rest, double rate);

/* Makes text from a server or a script safe for a message: one short line, without keys or the
 * query. The result is in the task's arena. */
ws_str ws_attempt_redact(ws_attempt *attempt, ws_str text);

#endif
