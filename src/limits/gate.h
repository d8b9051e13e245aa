/* Admission. Each origin and key has a gate, whose queue is served in order under a concurrency
 * limit, a pace and any rest. Gates take turns at the engine's own limit, so none starves another.
 */
#ifndef WS_GATE_H
#define WS_GATE_H

#include "base/map.h"
#include "limits/store.h"
#include "net/timer.h"

typedef struct {
  ws_timers *timers;
  size_t concurrency;
  ws_store *store; /* NULL while nothing is shared */

  size_t open;
  ws_map gates;
  ws_link ready; /* gates whose first ticket waits only for the engine's limit; exempt ones first */
  ws_link refused; /* tickets whose refusal is yet to be reported */
  ws_link unused;  /* gates that are kept only for their rest */
  ws_timer dispatch;
} ws_limiter;

typedef struct {
  size_t concurrency;
  double rate;        /* requests a second; INFINITY for no pacing */
  bool is_rate_fixed; /* by the user, so that replies do not change it */
  bool is_shared;     /* through the store */
  /* Does not count toward the engine's limit. An in-process provider that searches through the
   * engine would otherwise wait for its own slot. */
  bool is_exempt;
} ws_gate_limits;

typedef struct ws_gate ws_gate;

/* One request's place. Its owner sets the first group of fields and zeroes the rest. */
typedef struct ws_ticket {
  const ws_gate_limits *limits;
  double deadline;      /* the latest useful turn; INFINITY for a batch query */
  double max_rest_wait; /* seconds; a longer rest refuses the ticket */
  double longest_hold;  /* seconds */
  bool goes_first;      /* a later request of an attempt that has had a turn */
  /* Runs once, from the loop, with `refusal` NULL when the request may go. */
  void (*turn)(struct ws_ticket *ticket, const ws_error *refusal);

  enum { WS_TICKET_IDLE, WS_TICKET_QUEUED, WS_TICKET_REFUSED, WS_TICKET_OPEN } state;
  ws_gate *gate;
  ws_link link;
  double opened;
  uint64_t slot; /* in the store, or 0 */
} ws_ticket;

void ws_limiter_init(ws_limiter *limiter, ws_timers *timers, size_t concurrency);

/* Every gate has been released. */
void ws_limiter_release(ws_limiter *limiter);

bool ws_limiter_is_full(const ws_limiter *limiter);

/* Finds or makes the gate, and gives the caller a reference. NULL when memory has run out. */
ws_gate *ws_gate_get(ws_limiter *limiter, const ws_digest *key);
void ws_gate_release(ws_gate *gate);

/* Queues the ticket, and returns the earliest time at which its turn can come. */
double ws_gate_enter(ws_gate *gate, ws_ticket *ticket);

/* Gives up a place or a slot. Safe on an idle ticket. */
void ws_ticket_leave(ws_ticket *ticket);

/* Notes that an open ticket's request is being sent now. Requests that waited for one handshake are
 * sent together, so later turns are delayed to keep the average rate. */
void ws_ticket_note_departure(const ws_ticket *ticket);

/* After each reply: takes the rate that the service has named, or 0 when it named none. */
void ws_gate_learn_rate(ws_gate *gate, double rate);

/* Lets nothing through for `seconds`, here and wherever the store reaches. */
void ws_gate_rest(ws_gate *gate, ws_error_kind kind, double seconds);

/* Seconds of rest left; 0 or less when there is none. */
double ws_gate_rest_left(const ws_gate *gate);

#endif
