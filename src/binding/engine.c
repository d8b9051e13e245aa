/* An engine's life: making it, stepping it, taking its events and closing it. */
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "binding/functions.h"
#include "binding/host_provider.h"
#include "binding/outcome.h"
#include "engine/probe.h"
#include "engine/reader.h"
#include "limits/state_store.h"
#include "sandbox/value.h"

static void log_sharing(ws_engine *engine, const char *event, const char *problem) {
  ws_error error = {0};
  if (problem) ws_error_set(&error, WS_ERROR_NETWORK, "%s", problem);
  ws_engine_log(engine, event, WS_STR(""), &error, 0);
}

static void on_redis_news(void *engine, const char *problem) {
  log_sharing(engine, problem ? "redis-down" : "redis-up", problem);
}

static void on_state_news(void *engine, const char *problem) {
  log_sharing(engine, problem ? "state-down" : "state-up", problem);
}

/* `store` is an address for `store_driver` or, without one, the state file's path. */
static bool open_store(ws_engine *engine, lua_State *L, int settings, ws_error *error) {
  if (lua_getfield(L, settings, "store") == LUA_TNIL) return true;
  const char *address = lua_tostring(L, -1);
  lua_getfield(L, settings, "store_driver");
  const ws_store_driver *redis = lua_touserdata(L, -1);
  ws_store_host host = {&engine->loop.uv, redis ? on_redis_news : on_state_news, engine};
  engine->limiter.store = (redis ? redis : &ws_state_driver)->open(address, host, error);
  return engine->limiter.store != NULL;
}

static ws_sites read_sites(lua_State *L, int pages, ws_arena *arena) {
  size_t count = ws_field_push_table(L, pages, "sites") ? lua_rawlen(L, -1) : 0;
  ws_sites sites = {count ? ws_arena_calloc(arena, count, sizeof(ws_page_site)) : NULL, 0};
  while (sites.items && sites.count < count) {
    lua_rawgeti(L, -1, (lua_Integer)sites.count + 1);
    int site = lua_gettop(L);
    sites.items[sites.count++] =
        (ws_page_site){.host = ws_field_copy(L, site, "host", arena),
                       .port = (int)ws_field_size(L, site, "port", 0),
                       .needs_https = ws_field_is_true(L, site, "needs_https"),
                       .headers = ws_field_copy_list(L, site, "headers", arena),
                       .cookies = ws_field_copy(L, site, "cookies", arena),
                       .secrets = ws_field_copy_list(L, site, "secrets", arena)};
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return sites;
}

static bool set_up_pages(ws_engine *engine, lua_State *L, int settings, ws_error *error) {
  lua_getfield(L, settings, "pages");
  int pages = lua_gettop(L);
  ws_net_settings_read(&engine->page_net, L, pages, &engine->arena);
  engine->page_net.rule = &engine->page_rule;
  engine->page_net.max_bytes_name = "fetch.max_response_bytes";
  engine->pages_may_be_proxied = ws_field_is_true(L, pages, "may_be_proxied");
  engine->page_headers = ws_field_copy_list(L, pages, "headers", &engine->arena);
  engine->sites = read_sites(L, pages, &engine->arena);
  ws_texts entries = ws_field_copy_list(L, pages, "allow_private", &engine->arena);
  for (size_t i = 0; i < entries.count; i++) {
    if (!ws_address_rule_add(&engine->page_rule, &engine->arena, entries.items[i], error)) {
      return false;
    }
  }
  engine->reader = ws_reader_new(engine);
  return (engine->reader && !engine->arena.failed) || ws_error_no_memory(error);
}

static int new_engine(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  ws_engine_handle *handle = ws_push_object(L, WS_ENGINE_TYPE, sizeof *handle);
  *handle = (ws_engine_handle){.process = getpid(), .lent_descriptor = -1};
  ws_list_init(&handle->providers);
  int result = lua_gettop(L);

  ws_engine_settings settings = {
      .concurrency = ws_field_size(L, 1, "max_concurrent_requests", 1),
      .hedge_seconds = ws_field_number(L, 1, "hedge_seconds", NAN),
      .falls_back_on_empty = ws_field_is_true(L, 1, "fallback_on_empty"),
      .logs = ws_field_is_true(L, 1, "logs"),
      .cache_seconds = ws_field_number(L, 1, "cache_seconds", 0),
      .cache_bytes = ws_field_size(L, 1, "cache_bytes", 0),
  };
  ws_error error = {0};
  handle->engine = ws_engine_new(settings, &error);
  if (!handle->engine || !set_up_pages(handle->engine, L, 1, &error) ||
      !open_store(handle->engine, L, 1, &error)) {
    return ws_return_error(L, &error);
  }
  lua_settop(L, result);
  return 1;
}

static void cancel_tasks(ws_engine *engine, const char *reason) {
  while (!ws_list_is_empty(&engine->tasks)) {
    ws_task_cancel(WS_OWNER(engine->tasks.next, ws_task, link), reason);
  }
}

static void free_event(ws_event *event) {
  ws_list_remove(&event->link);
  switch (event->kind) {
  case WS_EVENT_TASK: ws_task_free(WS_OWNER(event, ws_task, event)); break;
  case WS_EVENT_LOG: free(WS_OWNER(event, ws_log_event, event)); break;
  case WS_EVENT_BACKEND: ws_host_provider_event_taken(event); break;
  }
}

static int close_engine(lua_State *L) {
  ws_engine_handle *handle = luaL_checkudata(L, 1, WS_ENGINE_TYPE);
  if (!handle->engine) return 0;
  ws_engine *engine = ws_handle_check(L)->engine;
  handle->engine = NULL;
  /* After a fork its sockets and its epoll set are the parent's too, so it is left untouched. */
  bool is_inherited = handle->process != getpid();
  for (ws_link *link; (link = ws_list_shift(&handle->providers));) {
    ws_provider_handle *provider = WS_OWNER(link, ws_provider_handle, link);
    if (is_inherited) provider->provider = NULL;
    ws_provider_handle_release(provider);
  }
  if (is_inherited) return 0;

  ws_task_free(handle->draft);
  cancel_tasks(engine, "the engine was closed");
  ws_probes_cancel(engine);
  for (ws_link *link; (link = ws_list_shift(&engine->events));) {
    free_event(WS_OWNER(link, ws_event, link));
  }
  ws_provider_release(engine->reader);
  ws_engine_free(engine);
  return 0;
}

static int collect_engine(lua_State *L) {
  ws_engine_handle *handle = lua_touserdata(L, 1);
  if (handle->lent_descriptor >= 0 && handle->process == getpid()) close(handle->lent_descriptor);
  handle->lent_descriptor = -1;
  return close_engine(L);
}

static int cancel(lua_State *L) {
  ws_engine *engine = ws_handle_check(L)->engine;
  const char *reason = luaL_checkstring(L, 2);
  if (lua_islightuserdata(L, 3)) {
    ws_task_cancel(lua_touserdata(L, 3), reason);
  } else {
    cancel_tasks(engine, reason);
  }
  ws_loop_wake(&engine->loop);
  return 0;
}

static int step(lua_State *L) {
  ws_loop_step(&ws_handle_check(L)->engine->loop);
  return 0;
}

static int push_log(lua_State *L, const ws_log_event *entry) {
  lua_pushliteral(L, "log");
  ws_push_error(L, &entry->error);
  ws_field_set_text(L, "event", ws_str_of(entry->name));
  ws_field_set_text_if_any(L, "provider", entry->provider);
  if (entry->seconds > 0) ws_field_set_number(L, "latency_ms", ws_milliseconds(entry->seconds));
  return 2;
}

/* The event stays queued until all of it is in Lua, so a raise loses nothing. */
static int push_event(lua_State *L) {
  ws_engine *engine = ((ws_engine_handle *)lua_touserdata(L, 1))->engine;
  ws_event *event = WS_OWNER(engine->events.next, ws_event, link);
  int count;
  if (event->kind == WS_EVENT_TASK) {
    ws_task *task = WS_OWNER(event, ws_task, event);
    lua_pushliteral(L, "task");
    lua_pushlightuserdata(L, task);
    count = 2 + ws_outcome_push(L, task);
  } else if (event->kind == WS_EVENT_LOG) {
    count = push_log(L, WS_OWNER(event, ws_log_event, event));
  } else {
    count = ws_host_provider_push_event(L, event);
  }
  free_event(event);
  return count;
}

static int next_event(lua_State *L) {
  ws_engine_handle *handle = ws_handle_check(L);
  return ws_list_is_empty(&handle->engine->events) ? 0 : ws_handle_call_busy(L, handle, push_event);
}

static int descriptor(lua_State *L) {
  lua_pushinteger(L, ws_loop_descriptor(&ws_handle_check(L)->engine->loop));
  return 1;
}

/* A host's loop fails when a descriptor that it still watches is closed, so it gets a copy that
 * lasts until the engine is collected. */
static int lend_descriptor(lua_State *L) {
  ws_engine_handle *handle = luaL_checkudata(L, 1, WS_ENGINE_TYPE);
  if (handle->lent_descriptor < 0) {
    ws_loop *loop = &ws_handle_check(L)->engine->loop;
    /* Only a run registers the wake-up, and tasks may have been started already. */
    ws_loop_step(loop);
    loop->is_nested = true;
    ws_loop_wake(loop);
    handle->lent_descriptor = fcntl(ws_loop_descriptor(loop), F_DUPFD_CLOEXEC, 0);
  }
  lua_pushinteger(L, handle->lent_descriptor);
  return 1;
}

static int timeout(lua_State *L) {
  ws_engine *engine = ws_handle_check(L)->engine;
  lua_pushnumber(L, ws_list_is_empty(&engine->events) ? ws_loop_timeout(&engine->loop) : 0);
  return 1;
}

static int wake(lua_State *L) {
  ws_loop_wake(&ws_handle_check(L)->engine->loop);
  return 0;
}

static void push_provider_stats(lua_State *L, const ws_stats *stats) {
  lua_newtable(L);
  ws_field_set_number(L, "requests", (double)stats->requests);
  ws_field_set_number(L, "answered", (double)stats->answered);
  ws_field_set_number(L, "cancelled", (double)stats->failed[WS_ERROR_CANCELLED]);
  if (stats->answered > 0) {
    double mean = stats->answer_seconds / (double)stats->answered;
    ws_field_set_number(L, "mean_latency_ms", ws_milliseconds(mean));
  }
  size_t failed = 0;
  lua_newtable(L);
  for (ws_error_kind kind = WS_ERROR_AUTH; kind <= WS_ERROR_OTHER; kind++) {
    if (kind == WS_ERROR_CANCELLED || stats->failed[kind] == 0) continue;
    ws_field_set_number(L, ws_error_kind_name(kind), (double)stats->failed[kind]);
    failed += stats->failed[kind];
  }
  lua_setfield(L, -2, "errors");
  ws_field_set_number(L, "failed", (double)failed);
}

static int push_stats(lua_State *L) {
  ws_engine *engine = ((ws_engine_handle *)lua_touserdata(L, 1))->engine;
  lua_newtable(L);
  ws_field_set_number(L, "searches", (double)engine->totals.searches);
  ws_field_set_number(L, "answered", (double)engine->totals.answered);
  ws_field_set_number(L, "failed", (double)engine->totals.failed);
  ws_field_set_number(L, "cache_hits", (double)engine->totals.cache_hits);
  ws_field_set_number(L, "joined", (double)engine->totals.joined);
  ws_field_set_number(L, "cache_bytes", (double)engine->cache.bytes);
  ws_field_set_number(L, "open_requests", (double)engine->limiter.open);
  lua_newtable(L);
  WS_LIST_EACH (link, &engine->stats) {
    const ws_stats *stats = WS_OWNER(link, ws_stats, link);
    push_provider_stats(L, stats);
    lua_setfield(L, -2, stats->name.data);
  }
  lua_setfield(L, -2, "providers");
  return 1;
}

static int stats(lua_State *L) { return ws_handle_call_busy(L, ws_handle_check(L), push_stats); }

void ws_bind_engine(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"add_script", ws_lua_add_script},
      {"add_host_provider", ws_lua_add_host_provider},
      {"provider_state", ws_lua_provider_state},
      {"start", ws_lua_start},
      {"cancel", cancel},
      {"step", step},
      {"next_event", next_event},
      {"answer", ws_host_provider_answer},
      {"descriptor", descriptor},
      {"lend_descriptor", lend_descriptor},
      {"timeout", timeout},
      {"wake", wake},
      {"stats", stats},
      {"close", close_engine},
      {NULL, NULL},
  };
  ws_define_type(L, WS_ENGINE_TYPE, methods, collect_engine);
  lua_pushcfunction(L, new_engine);
  lua_setfield(L, -2, "new");
}
