/* engine:start(kind, subject, options, plan): reads a task from checked Lua tables. */
#include "binding/check.h"
#include "binding/functions.h"
#include "sandbox/value.h"
#include "text/plain.h"
#include "text/site_terms.h"

enum { KIND = 2, SUBJECT, OPTIONS, PLAN };
enum { MAX_QUERY_BYTES = 16 * 1024, MAX_PAGE = 1000 };

static const char *const kinds[] = {"search", "fetch", "quota", NULL};

/* The list on top. */
static void read_chain(lua_State *L, ws_task *task, ws_chain *chain, bool ends_with_reader) {
  size_t count = lua_rawlen(L, -1);
  chain->items = ws_arena_calloc(&task->arena, count + 1, sizeof(ws_provider *));
  for (size_t i = 0; chain->items && i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    const ws_provider_handle *handle = luaL_checkudata(L, -1, WS_PROVIDER_TYPE);
    luaL_argcheck(L, handle->provider && handle->provider->engine == task->engine, PLAN, "stale");
    chain->items[chain->count++] = ws_provider_retain(handle->provider);
    lua_pop(L, 1);
  }
  if (chain->items && ends_with_reader) {
    chain->items[chain->count++] = ws_provider_retain(task->engine->reader);
  }
  lua_pop(L, 1);
}

static bool read_query(ws_task *task, ws_str query, ws_error *error) {
  if (query.len > MAX_QUERY_BYTES) {
    return ws_error_set(error, WS_ERROR_CONFIG, "the query is longer than %d bytes",
                        MAX_QUERY_BYTES);
  }
  ws_buffer scratch = {0};
  task->job.subject = ws_arena_copy(&task->arena, ws_plain_line(query, &scratch));
  ws_buffer_release(&scratch);
  return task->job.subject.len > 0 || ws_error_set(error, WS_ERROR_CONFIG, "the query is blank");
}

static void read_options(lua_State *L, ws_job *job, ws_arena *arena) {
  for (const ws_option *option = ws_options; option->name; option++) {
    ws_job_kind kind = option->scope == WS_FOR_FETCH ? WS_JOB_FETCH : WS_JOB_SEARCH;
    if (option->type == WS_AS_DOMAINS || (option->scope != WS_FOR_ALL && job->kind != kind))
      continue;
    if (lua_getfield(L, OPTIONS, option->name) != LUA_TNIL) {
      switch (option->type) {
      case WS_AS_TEXT:
        WS_OPTION_OF(job, option, TEXT) = ws_arena_copy(arena, ws_value_text(L, -1));
        break;
      case WS_AS_COUNT: WS_OPTION_OF(job, option, COUNT) = (size_t)lua_tointeger(L, -1); break;
      case WS_AS_NUMBER: WS_OPTION_OF(job, option, NUMBER) = lua_tonumber(L, -1); break;
      case WS_AS_FLAG: WS_OPTION_OF(job, option, FLAG) = lua_toboolean(L, -1); break;
      default: WS_OPTION_OF(job, option, SWITCH) = lua_toboolean(L, -1) ? WS_ON : WS_OFF;
      }
    }
    lua_pop(L, 1);
  }
}

static void set_domains(ws_job *job, ws_domains *domains) {
  ws_domains_release(job->domains);
  job->domains = domains;
  job->include_domains = domains->include;
  job->exclude_domains = domains->exclude;
}

/* The terms are part of the query, so no message quotes them. */
static bool read_site_terms(ws_task *task, ws_error *error) {
  ws_job *job = &task->job;
  ws_site_terms terms;
  job->has_site_terms = ws_site_terms_read(&terms, job->subject, &task->arena);
  job->words = job->has_site_terms ? terms.words : job->subject;
  if (!job->has_site_terms) return true;
  ws_error cause = {0};
  ws_domains *domains = ws_domains_new(job->domains, terms.include, terms.exclude, &cause);
  if (domains) {
    set_domains(job, domains);
    return true;
  }
  if (cause.kind != WS_ERROR_CONFIG) return ws_error_no_memory(error);
  ws_domains *alone = ws_domains_new(NULL, terms.include, terms.exclude, &cause);
  ws_error_set(error, WS_ERROR_CONFIG, "%s",
               alone
                   ? "the domain lists rule out every site that the query's site: terms allow"
                   : "the query's site: terms must name domains, as in site:example.com/blog, and "
                     "leave one allowed; put a term in quotes to search for it as text");
  ws_domains_release(alone);
  return false;
}

static void read_category(ws_job *job) {
  for (ws_category kind = 0; job->category.len > 0 && kind < WS_CATEGORY_COUNT; kind++) {
    if (ws_str_equal(job->category, ws_str_of(ws_category_names[kind]))) job->category_kind = kind;
  }
  if (job->category_kind == WS_CATEGORY_WEB) {
    job->category = (ws_str){0};
  } else {
    job->news = WS_OFF;
  }
}

static bool read_search(lua_State *L, ws_task *task, ws_str query, ws_error *error) {
  ws_job *job = &task->job;
  luaL_argcheck(L, job->date_range.len == 0 || ws_job_find_dates(job), OPTIONS, "bad date_range");

  if (job->page > MAX_PAGE)
    return ws_error_set(error, WS_ERROR_CONFIG, "page must be at most %d", MAX_PAGE);
  if (job->page == 0) job->page = 1;
  read_category(job);

  task->merges = ws_field_is_true(L, PLAN, "merges");
  job->hides_content = job->excerpt_chars && !job->include_full_content;
  job->include_full_content |= job->hides_content;
  if (job->include_full_content) {
    job->content_chars = ws_field_size(L, OPTIONS, "content_chars", 0);
    lua_getfield(L, PLAN, "page_chain");
    read_chain(L, task, &task->page_chain, true);
  }
  return read_query(task, query, error) && read_site_terms(task, error);
}

static bool read_fetch(lua_State *L, ws_task *task, ws_str url, ws_error *error) {
  ws_job *job = &task->job;
  job->has_offset = lua_getfield(L, OPTIONS, "offset") != LUA_TNIL;
  if (!ws_url_parse(&job->url, url, &task->arena) || job->url.scheme == WS_URL_FILE) {
    return ws_error_set(error, WS_ERROR_CONFIG,
                        "only a whole http or https URL can be fetched, such as "
                        "https://example.com/page");
  }
  job->subject = job->url.text;
  job->query = ws_str_trim(job->query);
  if (job->query.len && job->offset) {
    return ws_error_set(error, WS_ERROR_CONFIG, "give query or offset, not both");
  }
  return ws_domains_allow(job->domains, &job->url) ||
         ws_error_set(error, WS_ERROR_CONFIG, "the domain lists rule this page out");
}

static bool read_task(lua_State *L, ws_task *task, ws_error *error) {
  ws_job *job = &task->job;
  ws_str subject = ws_value_check_text(L, SUBJECT);
  job->kind = (ws_job_kind)luaL_checkoption(L, KIND, NULL, kinds);
  read_options(L, job, &task->arena);
  job->waits_for_turn = ws_field_is_true(L, OPTIONS, "waits_for_turn");
  job->gives_json = ws_field_is_true(L, OPTIONS, "gives_json");
  job->skips_cache = ws_field_is_true(L, OPTIONS, "skips_cache");
  if (lua_getfield(L, OPTIONS, "domains") != LUA_TNIL) {
    set_domains(job, ws_domains_retain(*(ws_domains **)luaL_checkudata(L, -1, WS_DOMAINS_TYPE)));
  }
  if (ws_field_push_table(L, OPTIONS, "check")) ws_check_read(L, task);

  bool is_alone = ws_field_is_true(L, PLAN, "is_alone");
  lua_getfield(L, PLAN, "chain");
  read_chain(L, task, &task->chain, job->kind == WS_JOB_FETCH && !is_alone);
  task->warnings = ws_field_copy_list(L, PLAN, "warnings", &task->arena);
  if (job->kind == WS_JOB_SEARCH && !read_search(L, task, subject, error)) return false;
  if (job->kind == WS_JOB_FETCH && !read_fetch(L, task, subject, error)) return false;
  if (task->arena.failed) return ws_error_no_memory(error);
  luaL_argcheck(L, task->chain.count > 0, PLAN, "no provider");
  return true;
}

int ws_lua_start(lua_State *L) {
  luaL_checktype(L, SUBJECT, LUA_TSTRING);
  luaL_checktype(L, OPTIONS, LUA_TTABLE);
  luaL_checktype(L, PLAN, LUA_TTABLE);
  ws_engine_handle *handle = ws_handle_check(L);
  ws_error error = {0};
  ws_task_free(handle->draft);
  ws_task *task = handle->draft = ws_task_new(handle->engine);
  if (!task) ws_error_no_memory(&error);
  if (!task || !read_task(L, task, &error)) return ws_return_error(L, &error);
  handle->draft = NULL;
  ws_task_start(task);
  ws_loop_wake(&handle->engine->loop);
  lua_pushlightuserdata(L, task);
  return 1;
}
