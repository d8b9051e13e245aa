/* Sockets and timers behind one descriptor and one timeout. Stepping never blocks: whoever drives
 * the loop does the waiting. */
#ifndef WS_LOOP_H
#define WS_LOOP_H

#include <uv.h>

#include "base/error.h"
#include "net/timer.h"

typedef struct {
  uv_loop_t uv;
  uv_async_t wake; /* also keeps an idle loop alive, whose timeout would otherwise be 0 */
  ws_timers timers;
  double last_poll; /* when a step last looked at the sockets */
  double last_late; /* when a timer last fired well after its time */
  bool is_nested;   /* a host's loop may be asleep on the descriptor */
} ws_loop;

bool ws_loop_open(ws_loop *loop, ws_error *error);

/* Runs until the handles that others have closed are gone. */
void ws_loop_close(ws_loop *loop);

void ws_loop_step(ws_loop *loop);

/* For libuv's callbacks, which cannot stop when a step has run for long enough: leaves their work
 * to a timer. It is dated at the previous poll, the earliest that the event can have come, so it
 * runs before a hedge or deadline that a reply may have beaten. A timer that is running stays. */
void ws_loop_defer(ws_loop *loop, ws_timer *timer, void (*fire)(ws_timer *));

/* Readable when a step has work to do. */
int ws_loop_descriptor(const ws_loop *loop);

/* Seconds until a step is due though the descriptor stays quiet; INFINITY for never. */
double ws_loop_timeout(ws_loop *loop);

/* Makes the descriptor readable, so that a host asks for the timeout again. */
void ws_loop_wake(ws_loop *loop);

#endif
