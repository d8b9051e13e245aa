#include "net/pool.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "net/multi.h"
#include "net/socket.h"

/* A call of libcurl that takes this long has been reading a large reply. */
static const double LONG_ACTION_SECONDS = 0.002;

typedef struct ws_watcher {
  uv_poll_t poll;
  ws_timer timer; /* runs while the socket is ready and has not had its turn */
  ws_pool *pool;
  curl_socket_t descriptor;
  int events; /* what libuv is watching for */
  bool has_input;
  bool is_wanted;     /* by libcurl, now */
  bool is_connection; /* so libcurl tells of its closing; see is_kept_connection */
} ws_watcher;

static void act(ws_pool *pool, curl_socket_t descriptor, int events) {
  int count;
  double start = ws_clock_now();
  curl_multi_socket_action(pool->multi, descriptor, events, &count);
  /* libcurl then asks to go on at once, but the host gets its turn first. */
  double end = ws_clock_now();
  if (end - start > LONG_ACTION_SECONDS && pool->timer.order && pool->timer.due <= end) {
    ws_timer_start(&pool->loop->timers, &pool->timer, end + 1e-3, pool->timer.fire);
  }
  for (CURLMsg *message; (message = curl_multi_info_read(pool->multi, &count));) {
    pool->finished(message->easy_handle, message->data.result);
  }
}

/* Told only of input, libcurl 7.88 ends a handshake by sending an HTTP/2 request's headers without
 * its body, and loses a reply that comes before the body has followed. A write that is tried too
 * soon does no harm. */
static void serve_socket(ws_timer *timer) {
  ws_watcher *watcher = WS_OWNER(timer, ws_watcher, timer);
  act(watcher->pool, watcher->descriptor,
      CURL_CSELECT_OUT | (watcher->has_input ? CURL_CSELECT_IN : 0));
}

static void on_ready(uv_poll_t *poll, int status, int events) {
  ws_watcher *watcher = WS_OWNER(poll, ws_watcher, poll);
  /* libuv stops watching after an error. Events on an idle connection wait for its next use. */
  if (status < 0 || !watcher->is_wanted) {
    uv_poll_stop(poll);
    watcher->events = 0;
  }
  if (!watcher->is_wanted) return;
  /* After an error libcurl reads and writes, and so learns its cause. */
  watcher->has_input = status < 0 || events & UV_READABLE;
  ws_loop_defer(watcher->pool->loop, &watcher->timer, serve_socket);
}

static ws_watcher *find_watcher(const ws_pool *pool, curl_socket_t descriptor) {
  return (size_t)descriptor < pool->watcher_capacity ? pool->watchers[descriptor] : NULL;
}

static ws_watcher *add_watcher(ws_pool *pool, curl_socket_t descriptor) {
  if ((size_t)descriptor >= pool->watcher_capacity) {
    size_t capacity = 2 * (size_t)descriptor + 1;
    ws_watcher **watchers = realloc(pool->watchers, capacity * sizeof(ws_watcher *));
    if (!watchers) return NULL;
    while (pool->watcher_capacity < capacity) watchers[pool->watcher_capacity++] = NULL;
    pool->watchers = watchers;
  }
  ws_watcher *watcher = calloc(1, sizeof *watcher);
  if (!watcher || uv_poll_init_socket(&pool->loop->uv, &watcher->poll, descriptor) != 0) {
    free(watcher);
    return NULL;
  }
  watcher->pool = pool;
  watcher->descriptor = descriptor;
  return pool->watchers[descriptor] = watcher;
}

static void free_watcher(uv_handle_t *poll) { free(WS_OWNER(poll, ws_watcher, poll)); }

static void remove_watcher(ws_watcher *watcher) {
  if (!watcher) return;
  watcher->pool->watchers[watcher->descriptor] = NULL;
  ws_timer_stop(&watcher->pool->loop->timers, &watcher->timer);
  uv_close((uv_handle_t *)&watcher->poll, free_watcher);
}

/* libcurl closes the resolver's socket, and one that is still connecting, without notice. libuv
 * aborts when it has to watch a closed one. */
static bool is_kept_connection(CURL *easy, curl_socket_t descriptor) {
  curl_socket_t kept = CURL_SOCKET_BAD;
  curl_easy_getinfo(easy, CURLINFO_ACTIVESOCKET, &kept);
  return kept == descriptor;
}

static void watch(ws_watcher *watcher, int events) {
  if (events != watcher->events) uv_poll_start(&watcher->poll, events, on_ready);
  watcher->events = events;
  watcher->is_wanted = true;
}

static int on_socket(CURL *easy, curl_socket_t descriptor, int what, void *pool, void *assigned) {
  (void)assigned;
  ws_watcher *watcher = find_watcher(pool, descriptor);
  if (what == CURL_POLL_REMOVE) {
    if (!watcher) return 0;
    watcher->is_wanted = false;
    watcher->is_connection = watcher->is_connection || is_kept_connection(easy, descriptor);
    if (!watcher->is_connection) remove_watcher(watcher);
    return 0;
  }
  /* Returning an error would end every transfer. Left unwatched, only this one times out. */
  if (!watcher && !(watcher = add_watcher(pool, descriptor))) return 0;
  watch(watcher,
        (what & CURL_POLL_IN ? UV_READABLE : 0) | (what & CURL_POLL_OUT ? UV_WRITABLE : 0));
  return 0;
}

static void on_timeout(ws_timer *timer) {
  act(WS_OWNER(timer, ws_pool, timer), CURL_SOCKET_TIMEOUT, 0);
}

static int on_timer_change(CURLM *multi, long milliseconds, void *context) {
  (void)multi;
  ws_pool *pool = context;
  if (milliseconds < 0) {
    ws_timer_stop(&pool->loop->timers, &pool->timer);
  } else {
    double due = ws_clock_now() + (double)milliseconds / 1e3;
    ws_timer_start(&pool->loop->timers, &pool->timer, due, on_timeout);
  }
  return 0;
}

bool ws_pool_open(ws_pool *pool) {
  pool->multi = ws_multi_new();
  pool->share = curl_share_init();
  if (!pool->multi || !pool->share) {
    ws_pool_close(pool);
    return false;
  }
  curl_share_setopt(pool->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
  curl_multi_setopt(pool->multi, CURLMOPT_MAXCONNECTS, (long)pool->connections);
  curl_multi_setopt(pool->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
  curl_multi_setopt(pool->multi, CURLMOPT_SOCKETDATA, pool);
  curl_multi_setopt(pool->multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
  curl_multi_setopt(pool->multi, CURLMOPT_TIMERDATA, pool);
  return true;
}

void ws_pool_close(ws_pool *pool) {
  curl_multi_cleanup(pool->multi);
  curl_share_cleanup(pool->share);
  ws_timer_stop(&pool->loop->timers, &pool->timer);
  for (size_t i = 0; i < pool->watcher_capacity; i++) remove_watcher(pool->watchers[i]);
  free(pool->watchers);
  *pool =
      (ws_pool){.loop = pool->loop, .connections = pool->connections, .finished = pool->finished};
}

curl_socket_t ws_pool_open_socket(ws_pool *pool, const struct curl_sockaddr *address) {
  int descriptor = ws_socket_open(address);
  if (descriptor < 0) return CURL_SOCKET_BAD;

  /* When it tries a host's next address, libcurl may get the same descriptor number, and then does
   * not tell us that the socket is a new one. */
  ws_watcher *watcher = find_watcher(pool, descriptor);
  if (!watcher) return descriptor;
  remove_watcher(watcher);
  if ((watcher = add_watcher(pool, descriptor))) watch(watcher, UV_WRITABLE);
  return descriptor;
}

int ws_pool_close_socket(void *pool, curl_socket_t descriptor) {
  remove_watcher(find_watcher(pool, descriptor));
  return close(descriptor);
}
