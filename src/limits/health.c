#include "limits/health.h"

enum { FAILURES_TO_DEMOTE = 3, SECONDS_BETWEEN_TRIALS = 10 };

bool ws_health_is_good(const ws_health *health) { return health->failures < FAILURES_TO_DEMOTE; }

static bool take_trial(ws_health *health, double now) {
  if (now < health->next_trial) return false;
  health->next_trial = now + SECONDS_BETWEEN_TRIALS;
  return true;
}

bool ws_health_keeps_place(ws_health *health, double now) {
  return ws_health_is_good(health) || (!health->is_silent && take_trial(health, now));
}

bool ws_health_takes_probe(ws_health *health, double now) {
  return !ws_health_is_good(health) && health->is_silent && take_trial(health, now);
}

bool ws_health_record(ws_health *health, ws_error_kind outcome, double now) {
  bool was_good = ws_health_is_good(health);
  health->failures = outcome == WS_OK ? 0 : health->failures + was_good;
  health->is_silent = outcome == WS_ERROR_TIMEOUT || outcome == WS_ERROR_CANCELLED;
  health->next_trial = now + SECONDS_BETWEEN_TRIALS;
  return was_good != ws_health_is_good(health);
}
