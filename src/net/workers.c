#include "net/workers.h"

#include <stdlib.h>

#include "base/thread.h"

/* At least two, so that one large page does not hold up all the small ones. */
enum { FEWEST_THREADS = 2, MOST_THREADS = 4 };
enum { IDLE_SECONDS = 3 };

struct ws_workers {
  ws_loop *loop;
  uv_async_t has_finished;

  /* The mutex guards the fields below, and each work's link and state. */
  pthread_mutex_t mutex;
  pthread_cond_t has_queued;
  ws_link queued, finished;
  size_t unfinished; /* queued or running */
  size_t threads;
  bool is_closed; /* the last to leave, a thread or the loop, frees the pool */
};

static void unlock_and_leave(ws_workers *workers) {
  bool is_last = workers->is_closed && workers->threads == 0;
  pthread_mutex_unlock(&workers->mutex);
  if (!is_last) return;
  pthread_cond_destroy(&workers->has_queued);
  pthread_mutex_destroy(&workers->mutex);
  free(workers);
}

/* These two are called with the mutex locked. NULL tells the thread to end. */
static ws_work *wait_for_work(ws_workers *workers) {
  struct timespec end = {.tv_sec = time(NULL) + IDLE_SECONDS};
  while (ws_list_is_empty(&workers->queued) && !workers->is_closed) {
    if (pthread_cond_timedwait(&workers->has_queued, &workers->mutex, &end) != 0) break;
  }
  ws_link *link = ws_list_shift(&workers->queued);
  return link ? WS_OWNER(link, ws_work, link) : NULL;
}

static void run(ws_workers *workers, ws_work *work) {
  work->state = WS_WORK_RUNNING;
  pthread_mutex_unlock(&workers->mutex);
  work->type->run(work);
  pthread_mutex_lock(&workers->mutex);
  workers->unfinished--;
  if (work->state != WS_WORK_ABANDONED) {
    work->state = WS_WORK_FINISHED;
    ws_list_append(&workers->finished, &work->link);
    uv_async_send(&workers->has_finished);
    return;
  }
  pthread_mutex_unlock(&workers->mutex);
  work->type->free(work);
  pthread_mutex_lock(&workers->mutex);
}

static void *serve(void *argument) {
  ws_workers *workers = argument;
  pthread_mutex_lock(&workers->mutex);
  for (ws_work *work; (work = wait_for_work(workers));) run(workers, work);
  workers->threads--;
  unlock_and_leave(workers);
  return NULL;
}

/* Returns an errno value. */
static int add_thread(ws_workers *workers) {
  pthread_t thread;
  int status = ws_thread_start(&thread, serve, workers);
  if (status != 0) return status;
  pthread_detach(thread);
  workers->threads++;
  return 0;
}

static bool wants_thread(const ws_workers *workers) {
  size_t threads = workers->threads;
  return threads <= workers->unfinished && threads < MOST_THREADS &&
         (threads < FEWEST_THREADS || threads < uv_available_parallelism());
}

bool ws_work_start(ws_workers *workers, ws_work *work, const ws_work_type *type, ws_error *error) {
  *work = (ws_work){.type = type, .workers = workers};
  pthread_mutex_lock(&workers->mutex);
  int status = wants_thread(workers) ? add_thread(workers) : 0;
  bool has_thread = workers->threads > 0;
  if (has_thread) {
    ws_list_append(&workers->queued, &work->link);
    workers->unfinished++;
  }
  pthread_mutex_unlock(&workers->mutex);
  if (has_thread) {
    pthread_cond_signal(&workers->has_queued);
    return true;
  }
  type->free(work);
  return ws_error_set(error, WS_ERROR_OTHER, "cannot start a thread: %s", strerror(status));
}

void ws_work_abandon(ws_work *work) {
  ws_workers *workers = work->workers;
  ws_timer_stop(&workers->loop->timers, &work->timer);
  pthread_mutex_lock(&workers->mutex);
  bool is_running = work->state == WS_WORK_RUNNING;
  if (work->state == WS_WORK_QUEUED) workers->unfinished--;
  work->state = WS_WORK_ABANDONED;
  ws_list_remove(&work->link);
  pthread_mutex_unlock(&workers->mutex);
  if (!is_running) work->type->free(work);
}

static void deliver(ws_timer *timer) {
  ws_work *work = WS_OWNER(timer, ws_work, timer);
  work->type->done(work);
  work->type->free(work);
}

/* Results go through timers as replies do: a step can stop between two of them, and one that may
 * have beaten a deadline is delivered before it. */
static void on_finished(uv_async_t *has_finished) {
  ws_workers *workers = has_finished->data;
  ws_loop *loop = workers->loop;
  pthread_mutex_lock(&workers->mutex);
  for (ws_link *link; (link = ws_list_shift(&workers->finished));) {
    ws_loop_defer(loop, &WS_OWNER(link, ws_work, link)->timer, deliver);
  }
  pthread_mutex_unlock(&workers->mutex);
}

ws_workers *ws_workers_new(ws_loop *loop) {
  ws_workers *workers = malloc(sizeof *workers);
  if (!workers) return NULL;
  *workers = (ws_workers){.loop = loop,
                          .has_finished.data = workers,
                          .mutex = PTHREAD_MUTEX_INITIALIZER,
                          .has_queued = PTHREAD_COND_INITIALIZER};
  ws_list_init(&workers->queued);
  ws_list_init(&workers->finished);
  if (uv_async_init(&loop->uv, &workers->has_finished, on_finished) == 0) return workers;
  free(workers);
  return NULL;
}

static void on_closed(uv_handle_t *has_finished) {
  ws_workers *workers = has_finished->data;
  pthread_mutex_lock(&workers->mutex);
  workers->is_closed = true;
  pthread_cond_broadcast(&workers->has_queued);
  unlock_and_leave(workers);
}

void ws_workers_close(ws_workers *workers) {
  if (workers) uv_close((uv_handle_t *)&workers->has_finished, on_closed);
}
