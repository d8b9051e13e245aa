/* The store interface on Redis, and the Lua module that hands it over. */
#include "limits/store.h"

#include <lua.h>
#include <math.h>
#include <stdlib.h>

#include "redis/client.h"
#include "redis/connection.h"
#include "redis/scripts.h"

/* Leaves room in a reply for what stands before the entry. */
enum { MAX_ENTRY = WS_REDIS_MAX_REPLY - 64 * 1024 };

static const double MAX_SECONDS = 366 * 24 * 3600;

typedef struct {
  ws_store interface;
  ws_redis_client *client;
  unsigned long long worker;    /* random: our name in a line */
  unsigned long long last_slot; /* counts up from it */
} redis_store;

typedef struct {
  ws_redis_command command;
  ws_store *store;
  ws_store_question *question; /* NULL once it is answered or abandoned */
  ws_digest key;
  uint64_t slot; /* the one asked for; 0 when asking for an entry */
} inquiry;

/* What every name of a key in Redis starts with. */
typedef struct {
  char text[sizeof "websearch:" + 2 * sizeof(ws_digest)];
} prefix;

static redis_store *store_of(ws_store *store) { return WS_OWNER(store, redis_store, interface); }

static prefix prefix_of(const ws_digest *key) {
  prefix made = {"websearch:"};
  ws_digest_hex(key, made.text + strlen(made.text));
  return made;
}

static unsigned long long microseconds(double seconds) {
  return (unsigned long long)ceil(fmin(fmax(seconds, 0), MAX_SECONDS) * 1e6);
}

/* A debt, because a slot that is never given back holds up every worker until its lease ends. */
static void release(ws_store *store, const ws_digest *key, uint64_t slot) {
  ws_redis_client_send(store_of(store)->client, ws_redis_command_new(WS_REDIS_DEBT),
                       "ZREM %s:slots %llu", prefix_of(key).text, (unsigned long long)slot);
}

/* False unless `digits`, which count microseconds, are all digits. */
static bool read_seconds(ws_str digits, double *seconds) {
  uint64_t time;
  ws_str_take_digits(&digits, 10, SIZE_MAX, &time);
  *seconds = fmin((double)time / 1e6, MAX_SECONDS);
  return digits.len == 0;
}

static bool read_answer(const inquiry *asked, ws_str text, ws_store_reply *reply) {
  ws_str head = ws_str_split(&text, ' ');
  if (head.len < 2 || !read_seconds(ws_str_skip(head, 1), &reply->seconds)) return false;
  switch (head.data[0]) {
  case 'y':
    reply->status = WS_STORE_YES;
    reply->slot = asked->slot;
    reply->bytes = text;
    return !asked->slot || read_seconds(text, &reply->interval);
  case 'n': reply->status = WS_STORE_NO; return read_seconds(text, &reply->interval);
  case 'r':
    reply->status = WS_STORE_RESTING;
    reply->kind = ws_error_kind_named(text);
    return asked->slot && reply->kind != WS_OK;
  default: return false;
  }
}

static bool on_answer(ws_redis_command *command, const ws_str *text) {
  inquiry *asked = WS_OWNER(command, inquiry, command);
  ws_store_question *question = asked->question;
  ws_store_reply reply = {.status = WS_STORE_UNAVAILABLE};
  if (text && !read_answer(asked, *text, &reply)) return false;
  if (!question) return true;
  if (!text && asked->slot && command->may_have_run)
    release(asked->store, &asked->key, asked->slot);
  asked->question = NULL;
  question->pending = NULL;
  question->done(question, &reply);
  return true;
}

static ws_redis_command *new_inquiry(inquiry about) {
  inquiry *asked = about.question->pending = malloc(sizeof *asked);
  if (!asked) return NULL;
  *asked = about;
  asked->command = (ws_redis_command){.kind = WS_REDIS_QUESTION, .answer = on_answer};
  return &asked->command;
}

static bool acquire(ws_store *store, const ws_digest *key, ws_store_limits limits,
                    ws_store_question *question) {
  redis_store *self = store_of(store);
  inquiry about = {.store = store, .question = question, .key = *key, .slot = ++self->last_slot};
  prefix gate = prefix_of(key);
  bool is_sent = ws_redis_client_send(self->client, new_inquiry(about),
                                      "EVAL %s 6 %s:slots %s:pace %s:line %s:due %s:rest %s:learnt "
                                      "%llu %llu %llu %llu %llu %llu %d",
                                      WS_REDIS_ACQUIRE, gate.text, gate.text, gate.text, gate.text,
                                      gate.text, gate.text, self->worker, self->last_slot,
                                      (unsigned long long)limits.concurrency,
                                      microseconds(limits.interval), microseconds(limits.lease),
                                      microseconds(limits.round_trip), limits.is_fixed);
  if (!is_sent) question->pending = NULL;
  return is_sent;
}

static bool get(ws_store *store, const ws_digest *key, ws_store_question *question) {
  bool is_sent =
      ws_redis_client_send(store_of(store)->client, new_inquiry((inquiry){.question = question}),
                           "EVAL %s 1 %s:cache", WS_REDIS_GET, prefix_of(key).text);
  if (!is_sent) question->pending = NULL;
  return is_sent;
}

/* Redis runs commands in order, so the release follows whatever the question brings about. */
static void abandon(ws_store *store, ws_store_question *question) {
  inquiry *asked = question->pending;
  asked->question = NULL;
  question->pending = NULL;
  if (asked->slot) release(store, &asked->key, asked->slot);
}

static void postpone(ws_store *store, const ws_digest *key, double seconds) {
  ws_redis_client_send(store_of(store)->client, ws_redis_command_new(WS_REDIS_NOTICE),
                       "EVAL %s 1 %s:pace %llu", WS_REDIS_POSTPONE, prefix_of(key).text,
                       microseconds(seconds));
}

static void learn(ws_store *store, const ws_digest *key, double interval) {
  prefix gate = prefix_of(key);
  ws_redis_client_send(store_of(store)->client, ws_redis_command_new(WS_REDIS_NOTICE),
                       "EVAL %s 2 %s:pace %s:learnt %llu", WS_REDIS_LEARN, gate.text, gate.text,
                       microseconds(interval));
}

static void rest(ws_store *store, const ws_digest *key, ws_error_kind kind, double seconds) {
  if (microseconds(seconds) == 0) return;
  ws_redis_client_send(store_of(store)->client, ws_redis_command_new(WS_REDIS_NOTICE),
                       "EVAL %s 1 %s:rest %s %llu", WS_REDIS_REST, prefix_of(key).text,
                       ws_error_kind_name(kind), microseconds(seconds));
}

static void put(ws_store *store, const ws_digest *key, ws_str bytes, double seconds) {
  unsigned long long milliseconds = microseconds(seconds) / 1000;
  if (milliseconds == 0 || bytes.len == 0 || bytes.len > MAX_ENTRY) return;
  ws_redis_client_send(store_of(store)->client, ws_redis_command_new(WS_REDIS_NOTICE),
                       "SET %s:cache %b PX %llu", prefix_of(key).text, bytes.data, bytes.len,
                       milliseconds);
}

static void close_store(ws_store *store) {
  ws_redis_client_close(store_of(store)->client);
  free(store_of(store));
}

static ws_store *open_store(const char *url, ws_store_host host, ws_error *error) {
  redis_store *store = calloc(1, sizeof *store);
  if (store && uv_random(NULL, NULL, &store->worker, sizeof store->worker, 0, NULL) == 0) {
    store->client = ws_redis_client_new(url, host, error);
  } else {
    ws_error_no_memory(error);
  }
  if (!store || !store->client) {
    free(store);
    return NULL;
  }
  store->last_slot = store->worker / 2; /* never wraps round to 0 */
  store->interface = (ws_store){.acquire = acquire,
                                .get = get,
                                .abandon = abandon,
                                .release = release,
                                .postpone = postpone,
                                .learn = learn,
                                .rest = rest,
                                .put = put,
                                .close = close_store};
  return &store->interface;
}

__attribute__((visibility("default"))) int luaopen_websearch_redis(lua_State *L);

int luaopen_websearch_redis(lua_State *L) {
  static const ws_store_driver driver = {.open = open_store};
  lua_createtable(L, 0, 1);
  lua_pushlightuserdata(L, (void *)&driver);
  lua_setfield(L, -2, "driver");
  return 1;
}
