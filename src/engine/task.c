#include "engine/task.h"

#include <math.h>

#include "base/clock.h"
#include "engine/route.h"

ws_task *ws_task_new(ws_engine *engine) {
  ws_arena arena = {0};
  ws_task *task = ws_arena_calloc(&arena, 1, sizeof *task);
  if (!task) return NULL;
  task->arena = arena;
  task->engine = engine;
  task->references = 1;
  task->job.now = time(NULL);
  ws_list_init(&task->all_routes);
  ws_list_init(&task->works);
  return task;
}

ws_route *ws_task_add_route(ws_task *task, ws_chain chain, void (*done)(ws_route *)) {
  if (!task->routes)
    task->routes = ws_arena_calloc(&task->arena, task->chain.count, sizeof(ws_route *));
  ws_route *route = task->routes ? ws_route_new(task, &task->job, chain, done) : NULL;
  if (route) return task->routes[task->route_count++] = route;
  ws_task_fail_for_memory(task);
  return NULL;
}

double ws_task_deadline(const ws_task *task) {
  double deadline = 0;
  for (size_t i = 0; i < task->route_count; i++)
    deadline = fmax(deadline, task->routes[i]->deadline);
  /* A batch query that was answered from the cache has no deadline yet. */
  return fmin(deadline, ws_clock_now() + task->job.timeout_seconds);
}

void ws_task_finish(ws_task *task, const ws_error *error) {
  if (task->is_finished) return;
  task->is_finished = true;
  task->ended = ws_clock_now();
  if (error) task->error = *error;
  if (task->arena.failed) ws_error_no_memory(&task->error);
  WS_LIST_EACH (link, &task->all_routes) ws_route_cancel(WS_OWNER(link, ws_route, link));
  ws_timer_stop(&task->engine->loop.timers, &task->work_deadline);
  for (ws_link *link; (link = ws_list_shift(&task->works));) {
    ws_work_abandon(&WS_OWNER(link, ws_task_work, link)->work);
  }

  ws_engine *engine = task->engine;
  if (task->recall.pending) engine->limiter.store->abandon(engine->limiter.store, &task->recall);
  if (task->job.kind == WS_JOB_SEARCH) {
    engine->totals.searches++;
    ++*(task->error.kind ? &engine->totals.failed : &engine->totals.answered);
  }
  ws_list_remove(&task->link);
  engine->urgent_tasks -= task->is_urgent;
  task->is_urgent = false;
  ws_engine_post(engine, &task->event, WS_EVENT_TASK);
}

void ws_task_fail_for_memory(ws_task *task) {
  task->arena.failed = true;
  ws_task_finish(task, NULL);
}

void ws_task_cancel(ws_task *task, const char *reason) {
  ws_error error = {0};
  ws_error_set(&error, WS_ERROR_CANCELLED, "%s", reason);
  ws_task_finish(task, &error);
}

bool ws_chain_is_shared(ws_chain chain) {
  for (size_t i = 0; i < chain.count; i++) {
    if (!chain.items[i]->limits.is_shared) return false;
  }
  return true;
}

static void release_chain(ws_chain chain) {
  for (size_t i = 0; i < chain.count; i++) ws_provider_release(chain.items[i]);
}

void ws_task_free(ws_task *task) {
  if (!task || --task->references > 0) return;
  ws_list_remove(&task->event.link);
  WS_LIST_EACH (link, &task->all_routes) ws_route_release(WS_OWNER(link, ws_route, link));
  ws_answer_release(&task->fused);
  release_chain(task->chain);
  release_chain(task->page_chain);
  ws_domains_release(task->job.domains);
  ws_arena arena = task->arena;
  ws_arena_release(&arena);
}
