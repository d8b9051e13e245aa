#include "engine/search.h"

#include <math.h>

#include "base/clock.h"
#include "engine/cached_route.h"
#include "engine/earlier_pages.h"
#include "engine/excerpts.h"
#include "engine/page_route.h"
#include "engine/probe.h"
#include "result/merge.h"

/* A result whose page is wanted. */
typedef struct {
  ws_result *result;
  ws_section_kind section;
  size_t number; /* in that section, from 1 */
  ws_job job;
} page;

/* The result is named by its number, since its URL may contain the query. */
static void warn_of_page(ws_task *task, const page *wanted, const char *effect,
                         const char *problem) {
  const char *noun = wanted->section == WS_NEWS ? "news result" : "result";
  ws_task_warn(task, ws_arena_format(&task->arena, "%s for %s %zu: %s", effect, noun,
                                     wanted->number, problem));
}

/* A result's title is its provider's, so the page's own stays in the text. */
static ws_str with_headline(ws_task *task, const ws_converted_page *read) {
  const ws_document *document = &read->document;
  if (!read->page.has_moved_headline) return document->markdown;
  return ws_arena_format(&task->arena, "# %.*s\n\n%.*s", WS_STR_ARGS(document->title),
                         WS_STR_ARGS(document->markdown));
}

/* Runs once all pages are in, so that warnings come in the order of the results. */
static void take_pages(ws_task *task) {
  WS_LIST_EACH (link, &task->all_routes) {
    const ws_route *route = WS_OWNER(link, ws_route, link);
    if (route->job->kind != WS_JOB_FETCH) continue;
    const page *wanted = route->context;
    if (route->winner) {
      wanted->result->full_content = with_headline(task, route->winner->page);
      const char *doubt = route->winner->page->page.warning;
      if (doubt) warn_of_page(task, wanted, "doubtful content", doubt);
      task->pages_read++;
    } else {
      warn_of_page(task, wanted, "no full content",
                   route->attempts[route->attempt_count - 1].error.message);
    }
  }
}

static void on_page(ws_route *route) {
  ws_task *task = route->task;
  if (task->is_finished || --task->pending > 0) return;
  take_pages(task);
  ws_excerpts_finish_search(task);
}

static void start_page(ws_task *task, page *wanted, double deadline) {
  wanted->job = (ws_job){.kind = WS_JOB_FETCH,
                         .subject = wanted->result->url,
                         .timeout_seconds = task->job.timeout_seconds,
                         .now = task->job.now,
                         .domains = task->job.domains};
  if (!ws_url_parse(&wanted->job.url, wanted->job.subject, &task->arena)) return;
  ws_route *route = ws_route_new(task, &wanted->job, task->page_chain, on_page);
  if (!route) return;
  route->context = wanted;
  ws_route_set_deadline(route, deadline);
  ws_page_route_begin(route);
  task->pending++;
  task->pages_wanted++;
}

static void start_pages(ws_task *task) {
  double deadline = ws_task_deadline(task);
  for (ws_section_kind kind = WS_WEB; kind < WS_SECTION_COUNT; kind++) {
    ws_section *section = &task->answer->sections[kind];
    for (size_t i = 0; i < section->count; i++) {
      if (section->items[i].full_content.len > 0) continue;
      page *wanted = ws_arena_alloc(&task->arena, sizeof *wanted);
      if (!wanted) return;
      *wanted = (page){.result = &section->items[i], .section = kind, .number = i + 1};
      if (wanted->result->needs_page) {
        start_page(task, wanted, deadline);
      } else {
        warn_of_page(task, wanted, "no full content", "its provider gave none");
      }
    }
  }
}

static void take_warnings(ws_task *task, const ws_route *route) {
  if (!route->winner) {
    ws_task_warn(task,
                 ws_arena_format(&task->arena, "%.*s: failed (%s): %s",
                                 WS_STR_ARGS(route->chain.items[0]->name),
                                 ws_error_kind_name(route->error.kind), route->error.message));
    return;
  }
  const ws_texts *warnings = &route->winner->answer.warnings;
  for (size_t i = 0; i < warnings->count; i++) ws_task_warn(task, warnings->items[i]);
}

/* Leaves `task->answer` NULL when no route has one. */
static void join_answers(ws_task *task) {
  const ws_answer **answers = ws_arena_calloc(&task->arena, task->route_count, sizeof(ws_answer *));
  size_t count = 0;
  for (size_t i = 0; answers && i < task->route_count; i++) {
    ws_route *route = task->routes[i];
    take_warnings(task, route);
    if (route->winner) answers[count++] = task->answer = &route->winner->answer;
  }
  if (count < (task->job.merges_pages ? 1 : 2)) return;
  task->fused.rules = task->answer->rules;
  task->fused.rules.max_results = task->job.max_results;
  ws_answer_merge(&task->fused, answers, count, task->job.page);
  task->arena.failed |= task->fused.arena.failed;
  task->answer = &task->fused;
}

/* Once a merge has one answer, slower providers get half of the time left. The other half is for
 * reading pages. */
static void keep_time_for_pages(ws_task *task) {
  double now = ws_clock_now();
  for (size_t i = 0; i < task->route_count; i++) {
    ws_route *route = task->routes[i];
    if (!route->is_finished && isfinite(route->deadline)) {
      ws_route_set_deadline(route, (now + route->deadline) / 2);
    }
  }
}

static void on_route(ws_route *route) {
  ws_task *task = route->task;
  if (task->is_finished) return;
  ws_probes_start(route);
  if (route->winner && !task->answer && task->job.include_full_content) {
    task->answer = &route->winner->answer;
    keep_time_for_pages(task);
  }
  if (--task->pending > 0) return;
  task->routes_ended = ws_clock_now();
  join_answers(task);
  task->merged = ws_clock_now();
  if (!task->answer) {
    ws_task_finish(task, &task->routes[0]->error);
    return;
  }
  ws_earlier_pages_continue(task);
  if (!task->job.include_full_content) {
    ws_task_finish(task, NULL);
    return;
  }
  start_pages(task);
  if (task->pending == 0) ws_excerpts_finish_search(task);
}

/* Takes those that lack the category out of the chain. False when that leaves none. */
static bool pass_over_providers(ws_task *task) {
  ws_chain *chain = &task->chain;
  ws_str names = WS_STR("");
  size_t count = chain->count;
  chain->count = 0;
  for (size_t i = 0; i < count; i++) {
    ws_provider *provider = chain->items[i];
    if (provider->can.categories[task->job.category_kind].is_offered) {
      chain->items[chain->count++] = provider;
      continue;
    }
    names = ws_arena_format(&task->arena, "%s%s%s", names.data, names.len ? ", " : "",
                            provider->name.data);
    ws_provider_release(provider);
  }
  ws_error error = {0};
  ws_error_set(&error, WS_ERROR_CONFIG, "%s cannot search %s", names.data, task->job.category.data);
  if (chain->count == 0) {
    ws_task_finish(task, &error);
  } else if (task->merges && names.len > 0) {
    ws_task_warn(task, ws_arena_copy(&task->arena, ws_str_of(error.message)));
  }
  return chain->count > 0;
}

static void start_routes(ws_task *task) {
  ws_earlier_pages_recall(task);
  /* A probe must not hold a slot that a search needs. */
  if (ws_limiter_is_full(&task->engine->limiter)) ws_probes_cancel(task->engine);
  size_t count = task->merges ? task->chain.count : 1;
  for (size_t i = 0; i < count; i++) {
    ws_chain chain = task->merges ? (ws_chain){&task->chain.items[i], 1} : task->chain;
    ws_route *route = ws_task_add_route(task, chain, on_route);
    if (!route) return;
    task->pending++;
    ws_cached_route_begin(route);
  }
}

static void on_recalled(ws_store_question *question, const ws_store_reply *reply) {
  ws_task *task = WS_OWNER(question, ws_task, recall);
  ws_earlier_pages_take(task, reply);
  start_routes(task);
}

void ws_search_start(ws_task *task) {
  if (task->job.category_kind != WS_CATEGORY_WEB && !pass_over_providers(task)) return;
  task->job.merges_pages = task->merges && task->chain.count > 1 && task->job.page > 1;
  task->recall.done = on_recalled;
  if (!ws_earlier_pages_ask(task)) start_routes(task);
}
