/* Lets specs use the Redis store without an engine. Each question blocks until it is answered. */
#include <lauxlib.h>
#include <uv.h>

#include "base/buffer.h"
#include "base/list.h"
#include "limits/store.h"
#include "sandbox/value.h"

static const char worker_type[] = "native.redis";

typedef struct {
  uv_loop_t loop;
  ws_store *store; /* NULL once closed */
  ws_store_question question;
  ws_store_reply reply;
  ws_buffer entry;
  ws_buffer reports; /* a line for each */
} worker;

static void on_report(void *context, const char *problem) {
  ws_buffer_format(&((worker *)context)->reports, "%s\n", problem ? problem : "resumed");
}

static void on_done(ws_store_question *question, const ws_store_reply *reply) {
  worker *self = WS_OWNER(question, worker, question);
  self->reply = *reply;
  ws_buffer_add(&self->entry, reply->bytes);
}

static worker *check_worker(lua_State *L) { return luaL_checkudata(L, 1, worker_type); }

/* Gives the status, the seconds, and the slot, the kind of rest or the entry. */
static int push_reply(lua_State *L, worker *self, bool was_asked) {
  static const char *const statuses[] = {"unavailable", "yes", "no", "resting"};
  self->reply = (ws_store_reply){0};
  ws_buffer_clear(&self->entry);
  if (!was_asked) uv_run(&self->loop, UV_RUN_NOWAIT);
  while (self->question.pending) {
    uv_run(&self->loop, UV_RUN_NOWAIT);
    if (self->question.pending) uv_sleep(1);
  }
  lua_pushstring(L, statuses[self->reply.status]);
  lua_pushnumber(L, self->reply.seconds);
  if (self->reply.slot) {
    lua_pushinteger(L, (lua_Integer)self->reply.slot);
  } else if (self->reply.status == WS_STORE_RESTING) {
    lua_pushstring(L, ws_error_kind_name(self->reply.kind));
  } else {
    ws_value_push_text(L, ws_buffer_str(&self->entry));
  }
  return 3;
}

/* worker:acquire(key, concurrency, interval, lease, abandons?) */
static int worker_acquire(lua_State *L) {
  worker *self = check_worker(L);
  ws_digest key = ws_digest_of(ws_value_check_text(L, 2));
  ws_store_limits limits = {.concurrency = (size_t)luaL_checkinteger(L, 3),
                            .interval = luaL_checknumber(L, 4),
                            .lease = luaL_checknumber(L, 5),
                            .is_fixed = true};
  bool was_asked = self->store->acquire(self->store, &key, limits, &self->question);
  if (was_asked && lua_toboolean(L, 6)) self->store->abandon(self->store, &self->question);
  return push_reply(L, self, was_asked);
}

static int worker_get(lua_State *L) {
  worker *self = check_worker(L);
  ws_digest key = ws_digest_of(ws_value_check_text(L, 2));
  return push_reply(L, self, self->store->get(self->store, &key, &self->question));
}

static int worker_release(lua_State *L) {
  ws_store *store = check_worker(L)->store;
  ws_digest key = ws_digest_of(ws_value_check_text(L, 2));
  store->release(store, &key, (uint64_t)luaL_checkinteger(L, 3));
  return 0;
}

static int worker_postpone(lua_State *L) {
  ws_store *store = check_worker(L)->store;
  ws_digest key = ws_digest_of(ws_value_check_text(L, 2));
  store->postpone(store, &key, luaL_checknumber(L, 3));
  return 0;
}

static int worker_rest(lua_State *L) {
  ws_store *store = check_worker(L)->store;
  ws_digest key = ws_digest_of(ws_value_check_text(L, 2));
  store->rest(store, &key, ws_error_kind_named(ws_value_check_text(L, 3)), luaL_checknumber(L, 4));
  return 0;
}

static int worker_put(lua_State *L) {
  ws_store *store = check_worker(L)->store;
  ws_digest key = ws_digest_of(ws_value_check_text(L, 2));
  store->put(store, &key, ws_value_check_text(L, 3), luaL_checknumber(L, 4));
  return 0;
}

static int worker_reports(lua_State *L) {
  ws_value_push_text(L, ws_buffer_str(&check_worker(L)->reports));
  return 1;
}

/* Steps the loop, and tells whether it would then sleep for good. */
static int worker_is_idle(lua_State *L) {
  worker *self = check_worker(L);
  uv_run(&self->loop, UV_RUN_NOWAIT);
  lua_pushboolean(L, !uv_loop_alive(&self->loop) || uv_backend_timeout(&self->loop) == -1);
  return 1;
}

static int worker_close(lua_State *L) {
  worker *self = check_worker(L);
  if (!self->store) return 0;
  self->store->close(self->store);
  self->store = NULL;
  uv_run(&self->loop, UV_RUN_DEFAULT);
  ws_buffer_release(&self->entry);
  ws_buffer_release(&self->reports);
  return uv_loop_close(&self->loop) == 0 ? 0 : luaL_error(L, "the store left a handle open");
}

/* open(driver, address) gives a worker, or nil, a kind and a message. */
static int worker_open(lua_State *L) {
  const ws_store_driver *driver = lua_touserdata(L, 1);
  const char *address = luaL_checkstring(L, 2);
  worker *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (worker){.question.done = on_done};
  luaL_setmetatable(L, worker_type);
  if (uv_loop_init(&self->loop) != 0) return luaL_error(L, "cannot make a loop");
  ws_error error = {0};
  self->store = driver->open(address, (ws_store_host){&self->loop, on_report, self}, &error);
  if (self->store) return 1;
  uv_loop_close(&self->loop);
  lua_pushnil(L);
  lua_pushstring(L, ws_error_kind_name(error.kind));
  lua_pushstring(L, error.message);
  return 3;
}

__attribute__((visibility("default"))) int luaopen_native_redis(lua_State *L);

int luaopen_native_redis(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"acquire", worker_acquire},   {"get", worker_get},         {"release", worker_release},
      {"postpone", worker_postpone}, {"rest", worker_rest},       {"put", worker_put},
      {"reports", worker_reports},   {"is_idle", worker_is_idle}, {"close", worker_close},
      {"__close", worker_close},     {"__gc", worker_close},      {NULL, NULL}};
  static const luaL_Reg functions[] = {{"open", worker_open}, {NULL, NULL}};
  luaL_newmetatable(L, worker_type);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  return 1;
}
