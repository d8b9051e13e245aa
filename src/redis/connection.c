#include "redis/connection.h"

#include <limits.h>
#include <stdlib.h>

#include "net/multi.h"
#include "net/socket.h"

/* Connecting is rare, so a timer polls libcurl: every millisecond at first, then less often. Polls
 * are counted in place of time, because a host that is not stepping says nothing about Redis. They
 * add up to 10 seconds. */
enum { POLLS_PER_SLOWING = 8, MAX_POLLS = 400 };

enum { READ_SIZE = 32 * 1024, READS_PER_TURN = 32 };

struct ws_connection {
  const ws_connection_events *events;
  void *context;
  CURLM *multi;
  CURL *easy;
  redisReader *reader;

  uv_timer_t timer; /* while connecting */
  unsigned polls;

  uv_poll_t poll; /* once connected; its `data` is NULL before */
  bool is_broken;
  bool awaits_room;
  int reads_left; /* before the loop's other work gets its turn */
};

static void on_ready(uv_poll_t *poll, int status, int events);

static void await_room(ws_connection *self, bool awaits_room) {
  if (self->awaits_room == awaits_room) return;
  self->awaits_room = awaits_room;
  uv_poll_start(&self->poll, UV_READABLE | (awaits_room ? UV_WRITABLE : 0), on_ready);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
  ws_connection *self = poll->data;
  if (status < 0) self->is_broken = true;
  if (events & UV_WRITABLE) await_room(self, false);
  self->reads_left = READS_PER_TURN;
  self->events->ready(self->context);
}

/* These two return a problem, or NULL. */
static const char *watch_socket(ws_connection *self) {
  curl_socket_t descriptor = CURL_SOCKET_BAD;
  curl_easy_getinfo(self->easy, CURLINFO_ACTIVESOCKET, &descriptor);
  if (descriptor == CURL_SOCKET_BAD || uv_poll_init(self->timer.loop, &self->poll, descriptor) != 0)
    return "its socket cannot be watched";
  self->poll.data = self;
  uv_poll_start(&self->poll, UV_READABLE, on_ready);
  return NULL;
}

static const char *finish_connecting(ws_connection *self, CURLcode code) {
  long failure = 0;
  switch (code) {
  case CURLE_OK: return watch_socket(self);
  case CURLE_COULDNT_RESOLVE_HOST: return "its name could not be resolved";
  case CURLE_COULDNT_CONNECT:
    curl_easy_getinfo(self->easy, CURLINFO_OS_ERRNO, &failure);
    return failure ? uv_strerror(uv_translate_sys_error((int)failure)) : "it could not be reached";
  case CURLE_PEER_FAILED_VERIFICATION:
    return "its certificate is not trusted, or is for another name; for a private CA, add "
           "?ca_file=PATH to the address";
  case CURLE_SSL_CACERT_BADFILE: return "ca_file holds no certificate that can be read";
  case CURLE_SSL_CERTPROBLEM:
  case CURLE_BAD_FUNCTION_ARGUMENT:
    return "cert_file and key_file are not a certificate and its key, without a passphrase";
  case CURLE_SSL_CONNECT_ERROR: return "the TLS handshake failed";
  default: return curl_easy_strerror(code);
  }
}

static void poll_curl(uv_timer_t *timer) {
  ws_connection *self = timer->data;
  int count;
  curl_multi_perform(self->multi, &count);
  const CURLMsg *message = curl_multi_info_read(self->multi, &count);
  if (message) {
    self->events->connected(self->context, finish_connecting(self, message->data.result));
  } else if (++self->polls == MAX_POLLS) {
    self->events->connected(self->context, "no answer in time");
  } else {
    uv_update_time(timer->loop);
    uv_timer_start(timer, poll_curl, 1 + self->polls / POLLS_PER_SLOWING, 0);
  }
}

static curl_socket_t open_socket(void *context, curlsocktype purpose,
                                 struct curl_sockaddr *address) {
  (void)context, (void)purpose;
  return ws_socket_open(address);
}

/* A failure to set an option that decides where the password goes must stop the connection. */
static bool configure(CURL *easy, const ws_redis_address *address) {
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)INT_MAX);
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
  curl_easy_setopt(easy, CURLOPT_SSL_ENABLE_ALPN, 0L);
  curl_easy_setopt(easy, CURLOPT_SSLCERT, address->cert_file);
  curl_easy_setopt(easy, CURLOPT_SSLKEY, address->key_file);
  /* Otherwise OpenSSL asks for a locked key's passphrase on the terminal. */
  curl_easy_setopt(easy, CURLOPT_KEYPASSWD, "");
  if (address->ca_file) curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
  return !(address->ca_file && curl_easy_setopt(easy, CURLOPT_CAINFO, address->ca_file)) &&
         !(address->socket && curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH, address->socket)) &&
         !curl_easy_setopt(easy, CURLOPT_CONNECT_ONLY, 1L) &&
         !curl_easy_setopt(easy, CURLOPT_PROXY, "") &&
         !curl_easy_setopt(easy, CURLOPT_URL, address->url);
}

ws_connection *ws_connection_open(uv_loop_t *loop, const ws_redis_address *address,
                                  const ws_connection_events *events, void *context) {
  ws_connection *self = malloc(sizeof *self);
  if (!self) return NULL;
  *self = (ws_connection){.events = events,
                          .context = context,
                          .multi = ws_multi_new(),
                          .reader = redisReaderCreate(),
                          .timer.data = self};
  uv_timer_init(loop, &self->timer);
  self->easy = self->multi ? curl_easy_init() : NULL;
  if (!self->reader || !self->easy || !configure(self->easy, address) ||
      curl_multi_add_handle(self->multi, self->easy) != CURLM_OK) {
    ws_connection_close(self);
    return NULL;
  }
  uv_timer_start(&self->timer, poll_curl, 0, 0);
  return self;
}

static void free_connection(uv_handle_t *timer) { free(timer->data); }

static void close_timer(uv_handle_t *either) {
  ws_connection *self = either->data;
  uv_close((uv_handle_t *)&self->timer, free_connection);
}

void ws_connection_close(ws_connection *self) {
  if (self->poll.data) {
    uv_close((uv_handle_t *)&self->poll, close_timer);
  } else {
    close_timer((uv_handle_t *)&self->timer);
  }
  curl_multi_remove_handle(self->multi, self->easy);
  curl_easy_cleanup(self->easy);
  curl_multi_cleanup(self->multi);
  if (self->reader) redisReaderFree(self->reader);
}

size_t ws_connection_send(ws_connection *self, ws_str bytes) {
  if (self->awaits_room) return 0;
  size_t sent = 0;
  CURLcode code = curl_easy_send(self->easy, bytes.data, bytes.len, &sent);
  if (code != CURLE_OK && code != CURLE_AGAIN) self->is_broken = true;
  if (sent != bytes.len) await_room(self, true);
  return sent;
}

/* hiredis would believe an array's count, and buffer a string of any length. */
static bool is_acceptable(const redisReader *reader) {
  if (reader->len - reader->pos > WS_REDIS_MAX_REPLY) return false;
  if (reader->ridx != -1 || reader->pos == reader->len) return true;
  char type = reader->buf[reader->pos];
  return type == '+' || type == '-' || type == ':' || type == '$';
}

/* TLS may hold bytes that the socket no longer shows, so only libcurl can say that none are left.
 * When the turn ends before that, watching for room is what brings the next turn. */
static void read_some(ws_connection *self) {
  char bytes[READ_SIZE];
  size_t count = 0;
  CURLcode code = curl_easy_recv(self->easy, bytes, sizeof bytes, &count);
  if (count == 0) {
    self->reads_left = 0;
    if (code != CURLE_AGAIN) self->is_broken = true;
    return;
  }
  redisReaderFeed(self->reader, bytes, count);
  if (--self->reads_left == 0) await_room(self, true);
}

ws_received ws_connection_receive(ws_connection *self, redisReply **reply) {
  for (;;) {
    void *parsed = NULL;
    if (!is_acceptable(self->reader) || redisReaderGetReply(self->reader, &parsed) != REDIS_OK) {
      return WS_RECEIVED_GARBAGE;
    }
    *reply = parsed;
    if (parsed) return WS_RECEIVED_REPLY;
    if (self->reads_left == 0) return self->is_broken ? WS_RECEIVED_END : WS_RECEIVED_NOTHING;
    read_some(self);
  }
}
