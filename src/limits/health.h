/* Whether a provider has been failing, and so belongs at the back of its chain. */
#ifndef WS_HEALTH_H
#define WS_HEALTH_H

#include "base/error.h"

/* A zeroed one is healthy. */
typedef struct {
  unsigned failures; /* in a row */
  bool is_silent;    /* the last of them was a timeout, or a hedge that it lost */
  double next_trial;
} ws_health;

bool ws_health_is_good(const ws_health *health);

/* Whether this search asks the provider in its own place: always while it is healthy, and one
 * search now and then while it fails with errors. */
bool ws_health_keeps_place(ws_health *health, double now);

/* True now and then for a silent provider, whose trial no search should wait for. */
bool ws_health_takes_probe(ws_health *health, double now);

/* Takes how a search ended: cancelled when it lost a hedge. True when that changes
 * ws_health_is_good. */
bool ws_health_record(ws_health *health, ws_error_kind outcome, double now);

#endif
