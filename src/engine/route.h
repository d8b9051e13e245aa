/* Takes a job through a chain of providers under one deadline, with failover and hedging. */
#ifndef WS_ROUTE_H
#define WS_ROUTE_H

#include "engine/attempt.h"

struct ws_route {
  ws_task *task;
  ws_link link;
  const ws_job *job;
  ws_chain chain;
  void (*done)(ws_route *route);        /* runs once, also when the route is cancelled */
  void (*before_done)(ws_route *route); /* a cache's, or NULL */
  void *context;                        /* for either */

  double deadline;  /* INFINITY while a batch query waits for its turn */
  double time_left; /* of the timeout, during that wait */
  ws_timer deadline_timer, next_timer, room_timer;
  ws_health_waiter health_waiter;
  /* One for each provider. Those that have not begun hold only `place`, in the order of asking. */
  ws_attempt *attempts;
  size_t attempt_count;

  bool is_finished;
  ws_attempt *winner;
  ws_error error; /* without a winner: the first attempt's */
};

/* Made in the task's arena, with its deadline running. NULL when memory has run out. */
ws_route *ws_route_new(ws_task *task, const ws_job *job, ws_chain chain, void (*done)(ws_route *));

void ws_route_set_deadline(ws_route *route, double deadline);

/* Starts on the chain at the next step. */
void ws_route_begin(ws_route *route);

/* Ends it with a winner, or without. Does nothing once it has ended. */
void ws_route_finish(ws_route *route, ws_attempt *winner);

void ws_route_cancel(ws_route *route);

/* Frees its answers and pages. */
void ws_route_release(ws_route *route);

#endif
