/* Makes providers from the checked tables that the Lua modules hand over. */
#include <math.h>
#include <stdint.h>

#include "binding/functions.h"
#include "binding/host_provider.h"
#include "provider/runner.h"
#include "provider/script.h"
#include "sandbox/value.h"

enum { PROVIDER = 2 };

#define PROGRAM_TYPE "websearch.core.program"

void ws_provider_handle_release(ws_provider_handle *handle) {
  ws_list_remove(&handle->link);
  ws_provider_release(handle->provider);
  handle->provider = NULL;
}

static int collect_provider(lua_State *L) {
  ws_provider_handle_release(lua_touserdata(L, 1));
  return 0;
}

/* The userdata is made before the provider, so that a raise cannot leak the provider. */
static ws_provider_handle *push_handle(lua_State *L, ws_engine_handle **engine) {
  luaL_checktype(L, PROVIDER, LUA_TTABLE);
  lua_settop(L, PROVIDER);
  ws_provider_handle *handle = ws_push_object(L, WS_PROVIDER_TYPE, sizeof *handle);
  *engine = ws_handle_check(L);
  ws_list_append(&(*engine)->providers, &handle->link);
  return handle;
}

/* The table on top. */
static void read_category(lua_State *L, ws_category_abilities *can) {
  static const char *const kinds[] = {"", "page", "offset", "token", NULL};
  int top = lua_gettop(L);
  ws_paging *paging = &can->paging;
  can->is_offered = true;
  paging->max_results = ws_field_size(L, top, "max_results", SIZE_MAX);
  lua_getfield(L, top, "supports");
  for (int option = 0; option < WS_PROVIDER_OPTION_COUNT; option++) {
    can->supports[option] = ws_field_is_true(L, -1, ws_option_names[option]);
  }
  lua_getfield(L, top, "paging");
  lua_getfield(L, -1, "by");
  paging->by = (ws_paging_kind)luaL_checkoption(L, -1, "", kinds);
  lua_pop(L, 1);
  paging->first = ws_field_size(L, -1, "first", paging->by == WS_BY_PAGE);
  paging->fixed_size = ws_field_size(L, -1, "size", 0);
  paging->max_pages = ws_field_size(L, -1, "max_pages", SIZE_MAX);
  paging->max_hits = ws_field_size(L, -1, "max_hits", SIZE_MAX);
  paging->is_free = ws_field_is_true(L, -1, "free");
  paging->varies = ws_str_equal(ws_field_push_text(L, -1, "size"), WS_STR("varies"));
  lua_settop(L, top);
}

static void read_abilities(lua_State *L, ws_provider *provider) {
  ws_abilities *can = &provider->can;
  lua_getfield(L, PROVIDER, "categories");
  for (ws_category kind = 0; kind < WS_CATEGORY_COUNT; kind++) {
    if (ws_field_push_table(L, -1, ws_category_names[kind]))
      read_category(L, &can->categories[kind]);
    lua_pop(L, 1);
  }
  ws_str prefix = ws_field_push_text(L, PROVIDER, "suffix_prefix");
  if (prefix.data) can->suffix_prefix = ws_arena_copy(&provider->arena, prefix);
  lua_pop(L, 1);
  lua_getfield(L, PROVIDER, "limits");
  can->query_length = ws_field_size(L, -1, "query_length", SIZE_MAX);
  can->query_words = ws_field_size(L, -1, "query_words", SIZE_MAX);
  can->include_domains = ws_field_size(L, -1, "include_domains", SIZE_MAX);
  can->exclude_domains = ws_field_size(L, -1, "exclude_domains", SIZE_MAX);
  lua_getfield(L, PROVIDER, "site_operators");
  can->include_operator = ws_field_copy(L, -1, "include", &provider->arena);
  can->exclude_operator = ws_field_copy(L, -1, "exclude", &provider->arena);
  can->gives_files = ws_field_is_true(L, PROVIDER, "gives_files");
  lua_pop(L, 3);
}

/* Reads what every kind of provider has, and returns its handle. */
static int finish(lua_State *L, ws_provider *provider, bool runs_in_host) {
  read_abilities(L, provider);
  provider->fingerprint = ws_digest_of(ws_field_push_text(L, PROVIDER, "fingerprint"));
  provider->secrets = ws_field_copy_list(L, PROVIDER, "secrets", &provider->arena);
  provider->literals = ws_field_copy_list(L, PROVIDER, "literals", &provider->arena);
  provider->key_advice = ws_field_copy(L, PROVIDER, "key_advice", &provider->arena);
  provider->is_last_resort = ws_field_is_true(L, PROVIDER, "is_last_resort");
  provider->runs_in_host = runs_in_host;
  provider->limits = (ws_gate_limits){
      .concurrency = ws_field_size(L, PROVIDER, "max_concurrent_requests", 1),
      .rate = ws_field_number(L, PROVIDER, "requests_per_second", INFINITY),
      .is_rate_fixed = ws_field_is_true(L, PROVIDER, "is_rate_fixed"),
      .is_shared = !runs_in_host,
      .is_exempt = runs_in_host,
  };
  ws_store *store = provider->limits.is_shared ? provider->engine->limiter.store : NULL;
  ws_shared_health_init(&provider->shared_health, &provider->health, store, &provider->fingerprint);
  ws_digest key = ws_digest_of(ws_field_push_text(L, PROVIDER, "gate"));
  provider->gate = ws_gate_get(&provider->engine->limiter, &key);
  if (!provider->gate || provider->arena.failed) return luaL_error(L, "out of memory");
  lua_settop(L, PROVIDER + 1);
  return 1;
}

void ws_net_settings_read(ws_net_settings *net, lua_State *L, int index, ws_arena *arena) {
  ws_str proxy = ws_field_copy(L, index, "proxy", arena);
  ws_str ca_file = ws_field_copy(L, index, "ca_file", arena);
  bool reads_environment = ws_field_is_true(L, index, "env");
  *net = (ws_net_settings){
      .proxy = proxy.len > 0 || !reads_environment ? proxy.data : NULL,
      .ca_file = ca_file.len > 0 ? ca_file.data : NULL,
      .max_bytes = ws_field_size(L, index, "max_response_bytes", 0),
      .max_bytes_name = "max_response_bytes",
      .ignores_environment = !reads_environment,
      .is_uncompressed = !ws_field_is_true(L, index, "compression"),
  };
}

static void read_url(lua_State *L, int index, const char *name, ws_url *url, ws_arena *arena) {
  if (!ws_url_parse(url, ws_field_push_text(L, index, name), arena)) {
    luaL_error(L, "%s is not a URL", name);
  }
  lua_pop(L, 1);
}

static void read_site(lua_State *L, ws_site *site, ws_provider *provider) {
  ws_arena *arena = &provider->arena;
  ws_net_settings_read(&site->net, L, PROVIDER, arena);
  read_url(L, PROVIDER, "base_url", &site->base, arena);
  site->headers = ws_field_copy_list(L, PROVIDER, "headers", arena);
  site->has_params = ws_field_is_true(L, PROVIDER, "has_params");
  lua_getfield(L, PROVIDER, "origins");
  size_t count = lua_rawlen(L, -1);
  provider->origins = ws_arena_calloc(arena, count + 1, sizeof *provider->origins);
  site->withheld = ws_arena_calloc(arena, count, sizeof *site->withheld);
  if (arena->failed) return;
  provider->origins[provider->origin_count++] = site->base;
  for (size_t i = 1; i <= count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i);
    ws_withheld_origin origin = {.setting = ws_field_copy(L, -1, "setting", arena)};
    read_url(L, -1, "url", &origin.url, arena);
    if (ws_field_is_true(L, -1, "is_withheld")) {
      site->withheld[site->withheld_count++] = origin;
    } else {
      provider->origins[provider->origin_count++] = origin.url;
    }
    lua_pop(L, 1);
  }
}

static void read_program(lua_State *L, int index, ws_program *program, ws_arena *arena) {
  program->file_name = ws_field_copy(L, index, "file_name", arena);
  program->source = ws_field_copy(L, index, "source", arena);
  program->prelude = ws_field_copy(L, index, "prelude", arena);
  program->settings = ws_field_copy(L, index, "settings", arena);
  program->max_reply_bytes = ws_field_size(L, index, "max_response_bytes", 0);
  program->failing_allocation = ws_field_size(L, index, "failing_allocation", 0);
}

/* A list in the table on top; NULL when there is none. */
static const ws_json_names *read_names(lua_State *L, const char *key, ws_arena *arena) {
  bool is_list = ws_field_push_table(L, -1, key) && lua_rawlen(L, -1) > 0;
  const ws_json_names *names = is_list ? ws_json_names_read(arena, L) : NULL;
  lua_pop(L, 1);
  return names;
}

int ws_lua_add_script(lua_State *L) {
  static const char *const jobs[WS_JOB_KIND_COUNT] = {"search", "fetch", "quota"};
  lua_CFunction cjson_new = ws_cjson_new(L);
  ws_engine_handle *engine;
  ws_provider_handle *handle = push_handle(L, &engine);
  ws_script *script = ws_script_new(engine->engine, ws_field_push_text(L, PROVIDER, "name"));
  if (!script) return luaL_error(L, "out of memory");
  handle->provider = &script->provider;

  ws_arena *arena = &script->provider.arena;
  script->program.cjson_new = cjson_new;
  read_program(L, PROVIDER, &script->program, arena);
  read_site(L, &script->site, &script->provider);
  lua_getfield(L, PROVIDER, "reads");
  for (ws_job_kind job = 0; job < WS_JOB_KIND_COUNT; job++) {
    script->reads[job] = read_names(L, jobs[job], arena);
  }
  for (ws_category kind = 0; kind < WS_CATEGORY_COUNT; kind++) {
    script->category_reads[kind] = read_names(L, ws_category_names[kind], arena);
  }
  return finish(L, &script->provider, false);
}

int ws_lua_add_host_provider(lua_State *L) {
  ws_engine_handle *engine;
  ws_provider_handle *handle = push_handle(L, &engine);
  handle->provider = ws_host_provider_new(engine->engine, ws_field_push_text(L, PROVIDER, "name"));
  if (!handle->provider) return luaL_error(L, "out of memory");
  finish(L, handle->provider, true);
  lua_pushlightuserdata(L, handle->provider);
  return 2;
}

int ws_lua_provider_state(lua_State *L) {
  ws_handle_check(L);
  const ws_provider_handle *handle = luaL_checkudata(L, 2, WS_PROVIDER_TYPE);
  luaL_argcheck(L, handle->provider, 2, "closed");
  lua_pushboolean(L, ws_health_is_good(&handle->provider->health));
  lua_pushnumber(L, ws_provider_rest_left(handle->provider));
  return 2;
}

typedef struct {
  ws_program program;
  ws_arena arena;
} lone_program;

static int collect_program(lua_State *L) {
  lone_program *lone = lua_touserdata(L, 1);
  ws_program_release(&lone->program);
  ws_arena_release(&lone->arena);
  return 0;
}

static int describe(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  lone_program *lone = ws_push_object(L, PROGRAM_TYPE, sizeof *lone);
  lone->program.cjson_new = ws_cjson_new(L);
  read_program(L, 1, &lone->program, &lone->arena);
  ws_str text;
  lua_pushboolean(L, ws_program_describe(&lone->program, &text));
  ws_value_push_text(L, text);
  ws_program_release(&lone->program);
  return 2;
}

void ws_bind_providers(lua_State *L) {
  ws_define_type(L, WS_PROVIDER_TYPE, NULL, collect_provider);
  ws_define_type(L, PROGRAM_TYPE, NULL, collect_program);
  lua_pushcfunction(L, describe);
  lua_setfield(L, -2, "describe");
}
