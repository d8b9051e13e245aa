#include "limits/gate.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"

/* Pacing is 4% slower than the limit, since the network can bring two requests closer together. */
static const double PACE_MARGIN = 1.04;
/* A slot in the store outlasts its request by this much, in seconds. */
static const double LEASE_MARGIN = 1;
/* An answer that took longer than this, in seconds, was held up by the host and not the store. */
static const double LONGEST_ROUND_TRIP = 0.3;

struct ws_gate {
  ws_digest key;
  ws_limiter *limiter;
  size_t references; /* of providers, and of tickets that are not idle */

  ws_link queue, ready, unused;
  size_t queued, open;
  ws_timer timer;

  double learned_rate; /* 0 until the service names one */
  bool has_replied;    /* before the first reply, the declared rate may be far too low */
  double last_turn;
  double last_departure; /* as if the requests that left together had kept the pace */
  double rest_end;
  ws_error_kind rest_kind;

  ws_link questions; /* in flight to the store, oldest first */
  size_t asked;      /* their number */
  size_t held_back;  /* grows with each refusal, so that a busy store is asked less at once */
  double last_asked, round_trip, store_turn;
  double longest_hold; /* among the queued tickets */
  bool is_rate_shared; /* the store takes the rate that replies name */
};

/* Asks the store for a slot, which goes to whichever ticket is first when the answer comes. While
 * it is in flight, it holds one of the engine's slots. */
typedef struct {
  ws_store_question question;
  ws_gate *gate;
  ws_link link;
  double asked;
} slot_question;

static void dispatch(ws_timer *timer);
static void reconsider(ws_gate *gate);

static ws_ticket *first_ticket(const ws_gate *gate) {
  return WS_OWNER(gate->queue.next, ws_ticket, link);
}

static double interval_of(const ws_gate *gate, const ws_gate_limits *limits) {
  bool follows_service = gate->learned_rate > 0 && !limits->is_rate_fixed;
  return PACE_MARGIN / (follows_service ? gate->learned_rate : limits->rate);
}

static double next_turn(const ws_gate *gate, const ws_gate_limits *limits) {
  return fmax(gate->last_turn + interval_of(gate, limits), fmax(gate->rest_end, gate->store_turn));
}

static double expected_turn(const ws_gate *gate, const ws_ticket *ticket, size_t ahead,
                            double now) {
  return fmax(now, next_turn(gate, ticket->limits)) +
         (double)ahead * interval_of(gate, ticket->limits);
}

static bool would_be_late(const ws_gate *gate, const ws_ticket *ticket, size_t ahead, double now) {
  if (gate->rest_end > now && gate->rest_end - now >= ticket->max_rest_wait) return true;
  if (!gate->has_replied && gate->learned_rate == 0 && !ticket->limits->is_rate_fixed) return false;
  double turn = expected_turn(gate, ticket, ahead, now);
  return turn > now && turn >= ticket->deadline;
}

static void schedule_dispatch(ws_limiter *limiter) {
  if (limiter->dispatch.order) return;
  if (ws_list_is_empty(&limiter->ready) && ws_list_is_empty(&limiter->refused)) return;
  ws_timer_start(limiter->timers, &limiter->dispatch, WS_SOON, dispatch);
}

static void dequeue(ws_ticket *ticket) {
  ws_list_remove(&ticket->link);
  if (--ticket->gate->queued == 0) ticket->gate->longest_hold = 0;
}

static void refuse(ws_ticket *ticket) {
  dequeue(ticket);
  ticket->state = WS_TICKET_REFUSED;
  ws_list_append(&ticket->gate->limiter->refused, &ticket->link);
}

static void refuse_late_tickets(ws_gate *gate) {
  double now = ws_clock_now();
  size_t ahead = 0;
  WS_LIST_EACH (link, &gate->queue) {
    ws_ticket *ticket = WS_OWNER(link, ws_ticket, link);
    if (would_be_late(gate, ticket, ahead, now)) {
      refuse(ticket);
    } else {
      ahead++;
    }
  }
}

static void tell_refused(ws_ticket *ticket) {
  ws_gate *gate = ticket->gate;
  ws_error refusal = {.retry_after = ws_gate_rest_left(gate)};
  if (refusal.retry_after > 0) {
    ws_error_set(&refusal, gate->rest_kind, "resting for another %.0f s after %s",
                 ceil(refusal.retry_after),
                 gate->rest_kind == WS_ERROR_QUOTA ? "its quota ran out" : "a rate limit");
  } else {
    double now = ws_clock_now();
    refusal.retry_after = expected_turn(gate, ticket, gate->queued, now) - now;
    ws_error_set(&refusal, WS_ERROR_RATE_LIMIT,
                 "its turn under requests_per_second would come after the deadline");
  }
  ws_ticket_leave(ticket);
  ticket->turn(ticket, &refusal);
}

static void admit_first(ws_gate *gate, uint64_t slot) {
  ws_ticket *ticket = first_ticket(gate);
  dequeue(ticket);
  ticket->state = WS_TICKET_OPEN;
  ticket->slot = slot;
  ticket->opened = gate->last_turn = ws_clock_now();
  gate->open++;
  if (!ticket->limits->is_exempt) gate->limiter->open++;
  reconsider(gate);
  ticket->turn(ticket, NULL);
}

static void rest_here(ws_gate *gate, ws_error_kind kind, double seconds) {
  double end = ws_clock_now() + seconds;
  if (end <= gate->rest_end) return;
  gate->rest_end = end;
  gate->rest_kind = kind;
  refuse_late_tickets(gate);
}

static void forget_question(slot_question *self) {
  ws_list_remove(&self->link);
  self->gate->asked--;
  self->gate->limiter->open--;
  free(self);
}

/* Decides without the store. A question may have left early, so the gate's own pace is checked. */
static void go_alone(ws_gate *gate) {
  gate->round_trip = 0;
  if (next_turn(gate, first_ticket(gate)->limits) <= ws_clock_now()) {
    admit_first(gate, 0);
  } else {
    reconsider(gate);
  }
}

static void on_store_answer(ws_store_question *question, const ws_store_reply *reply) {
  slot_question *self = WS_OWNER(question, slot_question, question);
  ws_gate *gate = self->gate;
  double now = ws_clock_now();
  gate->round_trip = fmin(now - self->asked, LONGEST_ROUND_TRIP);
  forget_question(self);
  if (reply->interval > 0 && gate->learned_rate == 0) {
    gate->learned_rate = PACE_MARGIN / reply->interval;
  }
  switch (reply->status) {
  case WS_STORE_UNAVAILABLE: go_alone(gate); return;
  case WS_STORE_YES:
    if (gate->held_back > 0) gate->held_back--;
    admit_first(gate, reply->slot);
    return;
  case WS_STORE_RESTING: rest_here(gate, reply->kind, reply->seconds); break;
  case WS_STORE_NO:
    if (gate->held_back < first_ticket(gate)->limits->concurrency) gate->held_back++;
    gate->store_turn = now + reply->seconds;
    if (reply->seconds > WS_STORE_LONGEST_POLL) refuse_late_tickets(gate);
  }
  reconsider(gate);
}

static bool ask_store(ws_gate *gate) {
  ws_store *store = gate->limiter->store;
  const ws_gate_limits *limits = first_ticket(gate)->limits;
  slot_question *self = store && limits->is_shared ? malloc(sizeof *self) : NULL;
  if (!self) return false;
  *self = (slot_question){.question.done = on_store_answer, .gate = gate, .asked = ws_clock_now()};
  ws_store_limits wanted = {.concurrency = limits->concurrency,
                            .interval = interval_of(gate, limits),
                            .lease = gate->longest_hold + LEASE_MARGIN,
                            .round_trip = gate->round_trip,
                            .is_fixed = limits->is_rate_fixed};
  if (!store->acquire(store, &gate->key, wanted, &self->question)) {
    free(self);
    return false;
  }
  ws_list_append(&gate->questions, &self->link);
  gate->asked++;
  gate->limiter->open++;
  gate->last_asked = self->asked;
  gate->is_rate_shared = !limits->is_rate_fixed;
  reconsider(gate);
  return true;
}

/* Withdraws the questions whose answers no ticket could use. */
static void withdraw_questions(ws_gate *gate) {
  ws_store *store = gate->limiter->store;
  size_t wanted = gate->asked > 0 && ws_gate_rest_left(gate) > 0 ? 0 : gate->queued;
  for (ws_link *link = gate->questions.previous; gate->asked > wanted;) {
    slot_question *newest = WS_OWNER(link, slot_question, link);
    link = link->previous;
    store->abandon(store, &newest->question);
    forget_question(newest);
  }
}

/* When to admit the next ticket, or to ask the store for it. A question leaves one round trip
 * early, so that a distant store does not slow the pace. */
static double next_start(const ws_gate *gate, const ws_gate_limits *limits) {
  double start = fmax(next_turn(gate, limits) - gate->round_trip, gate->rest_end);
  if (gate->asked > 0) start = fmax(start, gate->last_asked + interval_of(gate, limits));
  return start;
}

static bool has_room(const ws_gate *gate, const ws_gate_limits *limits) {
  return gate->open + gate->asked < limits->concurrency &&
         (gate->asked == 0 || gate->asked + gate->held_back < limits->concurrency);
}

static void dispatch(ws_timer *timer) {
  ws_limiter *limiter = WS_OWNER(timer, ws_limiter, dispatch);
  ws_link *link;
  while ((link = ws_list_shift(&limiter->refused))) tell_refused(WS_OWNER(link, ws_ticket, link));
  while (!ws_list_is_empty(&limiter->ready)) {
    ws_gate *gate = WS_OWNER(limiter->ready.next, ws_gate, ready);
    if (ws_limiter_is_full(limiter) && !first_ticket(gate)->limits->is_exempt) return;
    ws_list_remove(&gate->ready);
    if (!ask_store(gate)) go_alone(gate);
  }
}

static void on_turn(ws_timer *timer) { reconsider(WS_OWNER(timer, ws_gate, timer)); }

/* After any change: puts the gate in line, or sets its timer, or leaves it to wait for a slot. */
static void reconsider(ws_gate *gate) {
  ws_limiter *limiter = gate->limiter;
  ws_timer_stop(limiter->timers, &gate->timer);
  withdraw_questions(gate);
  const ws_gate_limits *limits = gate->queued > gate->asked ? first_ticket(gate)->limits : NULL;
  bool may_go = limits && has_room(gate, limits);
  if (may_go && next_start(gate, limits) > ws_clock_now()) {
    ws_timer_start(limiter->timers, &gate->timer, next_start(gate, limits), on_turn);
    may_go = false;
  }
  if (!may_go) {
    ws_list_remove(&gate->ready);
  } else if (!gate->ready.next) {
    (limits->is_exempt ? ws_list_prepend : ws_list_append)(&limiter->ready, &gate->ready);
  }
  schedule_dispatch(limiter);
}

double ws_gate_enter(ws_gate *gate, ws_ticket *ticket) {
  double now = ws_clock_now();
  size_t ahead = ticket->goes_first ? 0 : gate->queued;
  gate->queued++;
  gate->references++;
  gate->longest_hold = fmax(gate->longest_hold, ticket->longest_hold);
  ticket->gate = gate;
  ticket->state = WS_TICKET_QUEUED;
  (ticket->goes_first ? ws_list_prepend : ws_list_append)(&gate->queue, &ticket->link);
  if (would_be_late(gate, ticket, ahead, now)) refuse(ticket);
  reconsider(gate);
  return expected_turn(gate, ticket, ahead, now);
}

void ws_ticket_leave(ws_ticket *ticket) {
  if (ticket->state == WS_TICKET_IDLE) return;
  ws_gate *gate = ticket->gate;
  ws_limiter *limiter = gate->limiter;
  if (ticket->state == WS_TICKET_QUEUED) {
    dequeue(ticket);
  } else if (ticket->state == WS_TICKET_REFUSED) {
    ws_list_remove(&ticket->link);
  } else {
    gate->open--;
    if (!ticket->limits->is_exempt) limiter->open--;
    if (ticket->slot) {
      limiter->store->release(limiter->store, &gate->key, ticket->slot);
      gate->store_turn = 0;
    }
  }
  ticket->state = WS_TICKET_IDLE;
  reconsider(gate);
  ws_gate_release(gate);
}

void ws_ticket_note_departure(const ws_ticket *ticket) {
  ws_gate *gate = ticket->gate;
  double interval = interval_of(gate, ticket->limits);
  if (interval == 0) return;
  double now = ws_clock_now();
  gate->last_departure = fmax(gate->last_departure + interval, now);
  gate->last_turn = fmax(gate->last_turn, gate->last_departure);
  reconsider(gate);

  /* The margin covers a short delay, such as that of a connection already open. */
  if (ticket->slot && gate->last_departure - ticket->opened > interval * (PACE_MARGIN - 1) / 2) {
    ws_store *store = gate->limiter->store;
    store->postpone(store, &gate->key, gate->last_departure + interval - now);
  }
}

void ws_gate_learn_rate(ws_gate *gate, double rate) {
  if (gate->has_replied && (rate == 0 || rate == gate->learned_rate)) return;
  gate->has_replied = true;
  if (rate > 0) gate->learned_rate = rate;
  ws_store *store = gate->limiter->store;
  if (gate->is_rate_shared) store->learn(store, &gate->key, rate > 0 ? PACE_MARGIN / rate : 0);
  refuse_late_tickets(gate);
  reconsider(gate);
}

void ws_gate_rest(ws_gate *gate, ws_error_kind kind, double seconds) {
  ws_store *store = gate->limiter->store;
  if (store) store->rest(store, &gate->key, kind, seconds);
  rest_here(gate, kind, seconds);
  reconsider(gate);
}

double ws_gate_rest_left(const ws_gate *gate) { return gate->rest_end - ws_clock_now(); }

ws_gate *ws_gate_get(ws_limiter *limiter, const ws_digest *key) {
  ws_digest *found = ws_map_find(&limiter->gates, key);
  ws_gate *gate = found ? WS_OWNER(found, ws_gate, key) : malloc(sizeof *gate);
  if (!gate) return NULL;
  if (!found) {
    *gate = (ws_gate){
        .key = *key, .limiter = limiter, .last_turn = -INFINITY, .last_departure = -INFINITY};
    ws_list_init(&gate->queue);
    ws_list_init(&gate->questions);
    if (!ws_map_add(&limiter->gates, &gate->key)) {
      free(gate);
      return NULL;
    }
  }
  if (gate->references++ == 0) {
    ws_list_remove(&gate->unused);
    ws_timer_stop(limiter->timers, &gate->timer);
  }
  return gate;
}

static void free_gate(ws_gate *gate) {
  ws_list_remove(&gate->unused);
  ws_timer_stop(gate->limiter->timers, &gate->timer);
  ws_map_remove(&gate->limiter->gates, &gate->key);
  free(gate);
}

static void on_rest_over(ws_timer *timer) { free_gate(WS_OWNER(timer, ws_gate, timer)); }

void ws_gate_release(ws_gate *gate) {
  if (!gate || --gate->references > 0) return;
  if (ws_gate_rest_left(gate) <= 0) {
    free_gate(gate);
    return;
  }
  /* The gate is kept until its rest ends, so that reloading the provider does not clear it. */
  ws_list_append(&gate->limiter->unused, &gate->unused);
  ws_timer_start(gate->limiter->timers, &gate->timer, gate->rest_end, on_rest_over);
}

bool ws_limiter_is_full(const ws_limiter *limiter) { return limiter->open >= limiter->concurrency; }

void ws_limiter_init(ws_limiter *limiter, ws_timers *timers, size_t concurrency) {
  *limiter = (ws_limiter){.timers = timers, .concurrency = concurrency};
  ws_list_init(&limiter->ready);
  ws_list_init(&limiter->refused);
  ws_list_init(&limiter->unused);
}

void ws_limiter_release(ws_limiter *limiter) {
  WS_LIST_EACH (link, &limiter->unused) free_gate(WS_OWNER(link, ws_gate, unused));
  ws_timer_stop(limiter->timers, &limiter->dispatch);
}
