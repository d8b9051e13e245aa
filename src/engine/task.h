/* A search, a fetch or a quota look-up, from its start until the host has read the outcome. All
 * that it allocates stays until it is freed, so a callback may end any part of it at any time. */
#ifndef WS_TASK_H
#define WS_TASK_H

#include "engine/converted_page.h"
#include "engine/provider.h"
#include "net/workers.h"
#include "rank/passages.h"
#include "result/answer.h"

typedef struct ws_route ws_route;
typedef struct ws_call_transport ws_call_transport;

/* Providers in the order that the user named them. */
typedef struct {
  ws_provider **items;
  size_t count;
} ws_chain;

/* False when it has a local provider, such as notes, whose answers never go in a store. */
bool ws_chain_is_shared(ws_chain chain);

/* Work that belongs to a task itself, and is abandoned when that finishes. */
typedef struct {
  ws_work work;
  ws_link link;
} ws_task_work;

typedef struct {
  ws_engine *engine;
  ws_arena arena;    /* holds the task itself */
  size_t references; /* the host's, and one for each probe */
  ws_link link;
  ws_event event;

  ws_job job;     /* owns a reference to its domains */
  ws_chain chain; /* owns a reference to each, as does the next */
  ws_chain page_chain;
  bool merges;                        /* asks the whole chain together */
  ws_call_transport *transport;       /* NULL for the network */
  struct ws_diagnostics *diagnostics; /* where a backend notes its mistakes, or NULL */

  ws_link all_routes; /* all of them, pages too */
  ws_route **routes;  /* the routes over `chain`: one, or one for each provider when merging */
  size_t route_count;
  ws_store_question recall; /* see earlier_pages.h */
  ws_link works;
  ws_timer work_deadline;
  size_t pending; /* routes or works that are still running */
  double started, routes_ended, merged, ended;
  size_t pages_wanted, pages_read;

  bool is_urgent; /* its timeout is so short that another task's slow script could use it up */
  bool is_finished;
  ws_error error;    /* of the first attempt, when all have failed */
  ws_answer *answer; /* of a search that succeeded */
  ws_answer fused;
  ws_page_part part;    /* of a fetch without a query */
  ws_passages passages; /* of a fetch with a query */
  ws_texts warnings;
} ws_task;

/* The caller fills in the job and the chains, and starts it. NULL when memory has run out. */
ws_task *ws_task_new(ws_engine *engine);

/* No work is done before the next step. Whatever happens, the task's event is posted once. */
void ws_task_start(ws_task *task);

/* Adds a route for the task's own job. When memory has run out, fails the task and gives NULL. */
ws_route *ws_task_add_route(ws_task *task, ws_chain chain, void (*done)(ws_route *));

/* The text must last as long as the task. */
static inline void ws_task_warn(ws_task *task, ws_str text) {
  ws_texts_add(&task->warnings, &task->arena, text);
}

/* The deadline of what follows the routes: reading pages, and finding their passages. */
double ws_task_deadline(const ws_task *task);

/* Stops what is still running and posts the event. `error` is NULL for success. Safe to repeat. */
void ws_task_finish(ws_task *task, const ws_error *error);

void ws_task_fail_for_memory(ws_task *task);
void ws_task_cancel(ws_task *task, const char *reason);

/* Drops a reference. It is finished, or was never started. */
void ws_task_free(ws_task *task);

#endif
