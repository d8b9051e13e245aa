/* One request of an attempt, sent when the limits allow. The attempt's end stops it. */
#ifndef WS_CALL_H
#define WS_CALL_H

#include "engine/attempt.h"

typedef struct ws_call ws_call;

/* Runs from the loop with `error` NULL for any HTTP status. Both arguments stay valid until the
 * call is stopped or started again. */
typedef void ws_call_done(ws_call *call, const ws_reply *reply, const ws_error *error);

/* Its owner sets the first group of fields and zeroes the rest. */
struct ws_call {
  ws_attempt *attempt;
  /* What it points to lasts as long as the task. Without a method nothing is sent: `done` just
   * tells of the turn, which is held until the call is stopped. */
  ws_request request;
  ws_call_done *done;

  ws_link link;
  ws_ticket ticket;
  ws_transfer *transfer;
  double asked; /* when its turn came, and then when the request left */
  unsigned redirects;
  ws_call_done *received; /* `done`, or a transport's function that calls it */
  size_t number;          /* a transport's */
  ws_timer timer;         /* a transport may use it too */
};

/* Takes a task's requests in place of the network. */
struct ws_call_transport {
  /* Leads to `call->done`, from the loop. */
  void (*send)(ws_call *call);
  bool is_offline; /* it connects to nothing, so there is no address to check */
  bool is_spent;   /* it has no reply left to play back */
};

/* Hands the call to its task's transport, or sends it. May be used again for a next step. */
void ws_call_start(ws_call *call);

/* For a transport: sends it over the network, after a turn at the provider's gate or, for a page,
 * at its host's. */
void ws_call_send(ws_call *call, ws_call_done *received);

/* Safe on a call that is not running. */
void ws_call_stop(ws_call *call);

/* Since when the provider has owed it a reply. INFINITY in a queue, and once the reply is in. */
double ws_call_waiting_since(const ws_call *call);

/* Counts a redirect, and resolves `location` into `target`. False past the limit, or for what is
 * not http or https. Whether to follow it is the caller's decision. */
bool ws_call_count_redirect(ws_call *call, ws_str location, ws_url *target, ws_error *error);

#endif
