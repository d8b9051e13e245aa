#include "net/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "base/clock.h"

/* After this long a step leaves due timers to the next, so that the host gets its turn. */
static const double SLICE_SECONDS = 0.01;
/* So it does after this many sockets or workers' results. A burst of replies then reaches the host
 * in groups, and each group reuses the memory of the one before. */
enum { DEFERRED_PER_STEP = 32 };
/* A timer that fires this late shows that the host has been away or busy. */
static const double LATE_SECONDS = 0.1;

/* An epoll set, an eventfd and two pipes for signals. */
enum { LOOP_DESCRIPTORS = 6 };

static int init(ws_loop *loop) {
  int status = uv_loop_init(&loop->uv);
  if (status != 0) return status;
  status = uv_async_init(&loop->uv, &loop->wake, NULL);
  if (status != 0) uv_loop_close(&loop->uv);
  return status;
}

/* libuv aborts the process when descriptors run out as it starts, so we first see that enough are
 * free. It also aborts when it closes a descriptor below 3, which a host that has closed its
 * standard streams would give it, so those places are held meanwhile. */
static int init_with_free_descriptors(ws_loop *loop) {
  int held[STDERR_FILENO + 1 + LOOP_DESCRIPTORS], count = 0, spare = 0, status = 0;
  while (spare < LOOP_DESCRIPTORS && status == 0) {
    int descriptor = open("/", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
      status = uv_translate_sys_error(errno);
    } else {
      held[count++] = descriptor;
      spare += descriptor > STDERR_FILENO;
    }
  }
  while (count > 0 && held[count - 1] > STDERR_FILENO) close(held[--count]);
  if (status == 0) status = init(loop);
  while (count > 0) close(held[--count]);
  return status;
}

bool ws_loop_open(ws_loop *loop, ws_error *error) {
  int status = init_with_free_descriptors(loop);
  if (status == 0) return true;
  return ws_error_set(error, WS_ERROR_OTHER, "cannot make an event loop: %s", uv_strerror(status));
}

void ws_loop_close(ws_loop *loop) {
  uv_close((uv_handle_t *)&loop->wake, NULL);
  uv_run(&loop->uv, UV_RUN_DEFAULT);
  uv_loop_close(&loop->uv);
}

void ws_loop_step(ws_loop *loop) {
  uv_run(&loop->uv, UV_RUN_NOWAIT);
  double now = loop->last_poll = ws_clock_now();
  double slice_end = now + SLICE_SECONDS;
  int deferred = 0;
  for (ws_timer *timer; (timer = loop->timers.first) && timer->due <= now && now < slice_end;) {
    if (timer->is_backdated && ++deferred > DEFERRED_PER_STEP) break;
    void (*fire)(ws_timer *) = timer->fire;
    bool has_real_time = timer->due != WS_SOON && !timer->is_backdated;
    if (has_real_time && now - timer->due > LATE_SECONDS) loop->last_late = now;
    ws_timer_stop(&loop->timers, timer);
    fire(timer);
    now = ws_clock_now();
  }
}

void ws_loop_defer(ws_loop *loop, ws_timer *timer, void (*fire)(ws_timer *)) {
  if (timer->order) return;
  ws_timer_start(&loop->timers, timer, loop->last_poll, fire);
  timer->is_backdated = true;
}

int ws_loop_descriptor(const ws_loop *loop) { return uv_backend_fd(&loop->uv); }

double ws_loop_timeout(ws_loop *loop) {
  uv_update_time(&loop->uv);
  /* Since libuv 1.44.2 this is 0 while a new watcher waits for the run that registers it. */
  int milliseconds = uv_backend_timeout(&loop->uv);
  double seconds = milliseconds < 0 ? INFINITY : milliseconds / 1e3;
  if (loop->timers.first) seconds = fmin(seconds, loop->timers.first->due - ws_clock_now());
  return fmax(seconds, 0);
}

void ws_loop_wake(ws_loop *loop) {
  if (loop->is_nested) uv_async_send(&loop->wake);
}
