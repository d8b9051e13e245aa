/* The processor time that one run may use. Reading the processor's clock is a system call, so it
 * starts only once the run has lasted a millisecond, which most never do. */
#ifndef WS_CPU_BUDGET_H
#define WS_CPU_BUDGET_H

#include <stdbool.h>

/* A run starts with `left` set, and the rest zeroed. */
typedef struct {
  double left;       /* seconds, as of `last_read` */
  double last_read;  /* on the thread's processor clock; 0 until counting starts */
  double next_check; /* on ws_clock_now; time cannot run out sooner. 0 until the first check */
  bool is_paused;
} ws_cpu_budget;

/* `now` is ws_clock_now(). */
bool ws_cpu_budget_is_spent(ws_cpu_budget *budget, double now);

/* Time is not counted while it is paused. */
void ws_cpu_budget_set_paused(ws_cpu_budget *budget, bool is_paused);

#endif
