/* Starts a task's routes. Apart from task.c, since the routes end by calling into that. */
#include "base/clock.h"
#include "engine/page_route.h"
#include "engine/passage_work.h"
#include "engine/search.h"

enum { URGENT_UNDER_SECONDS = 3 };

static void on_passages(ws_task *task, const ws_passages *passages, void *context) {
  (void)context;
  task->passages = *passages;
  if (passages->is_opening) {
    ws_task_warn(task, WS_STR("nothing on the page matches the query, so this is its opening"));
  }
  ws_task_finish(task, NULL);
}

static void on_page(ws_task *task, const ws_attempt *winner) {
  const ws_converted_page *page = winner->page;
  const ws_job *job = &task->job;
  for (size_t i = 0; i < page->warnings.count; i++) ws_task_warn(task, page->warnings.items[i]);
  if (winner->passages.markdown.data) {
    on_passages(task, &winner->passages, NULL);
    return;
  }
  if (job->query.len) {
    ws_passage_work_start(task, page->document.markdown, job->query, ws_job_passage_chars(job),
                          on_passages, NULL);
    return;
  }
  task->part = ws_converted_page_part(page, job);
  if (task->part.lacks_section) {
    ws_task_warn(task,
                 WS_STR("the URL's fragment names no section, so this is the start of the page"));
  }
  ws_task_finish(task, NULL);
}

static void on_only_route(ws_route *route) {
  if (!route->winner) {
    ws_task_finish(route->task, &route->error);
  } else if (route->winner->page) {
    on_page(route->task, route->winner);
  } else {
    ws_task_finish(route->task, NULL);
  }
}

void ws_task_start(ws_task *task) {
  task->started = ws_clock_now();
  ws_list_append(&task->engine->tasks, &task->link);
  task->is_urgent = task->job.timeout_seconds < URGENT_UNDER_SECONDS;
  task->engine->urgent_tasks += task->is_urgent;
  if (task->job.kind == WS_JOB_SEARCH) {
    ws_search_start(task);
    return;
  }
  ws_route *route = ws_task_add_route(task, task->chain, on_only_route);
  if (route) (task->job.kind == WS_JOB_FETCH ? ws_page_route_begin : ws_route_begin)(route);
}
