/* Timers that live inside their owners. Unlike libuv's they need no closing, so a task can hold
 * several and be freed at once. Starting and stopping cannot fail. */
#ifndef WS_TIMER_H
#define WS_TIMER_H

#include <stdint.h>

#include "base/list.h"

/* The due time for "in this step, once the caller has returned". */
#define WS_SOON 0.0

/* A zeroed timer is stopped. */
typedef struct ws_timer {
  void (*fire)(struct ws_timer *timer);
  double due;        /* on ws_clock_now */
  uint64_t order;    /* 0 while stopped; breaks ties, first started first */
  bool is_backdated; /* `due` gives only its place among the others, so it is never late */
  struct ws_timer *child, *sibling, *earlier; /* `earlier` is the left sibling, else the parent */
} ws_timer;

/* A pairing heap. A zeroed one is empty. */
typedef struct {
  ws_timer *first;
  uint64_t started;
} ws_timers;

/* Moves a timer that is running already. */
void ws_timer_start(ws_timers *timers, ws_timer *timer, double due, void (*fire)(ws_timer *));

/* Safe on a stopped timer. */
void ws_timer_stop(ws_timers *timers, ws_timer *timer);

#endif
