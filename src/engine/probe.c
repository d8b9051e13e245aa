#include "engine/probe.h"

#include "base/clock.h"

/* A host that steps only during its own searches needs several of them for one exchange. So a
 * probe's route has a far deadline, under which a reply counts however late it is read, and the
 * probe's own time starts again whenever the host has been away. */
enum { FAR_SECONDS = 24 * 60 * 60, MAX_RESTARTS = 3 };

typedef struct {
  ws_link link;
  ws_job job;
  ws_route *route;
  ws_timer timer;
  double started;
  unsigned restarts;
} probe;

static void on_time(ws_timer *timer);

/* Half of the timeout is what a primary has before the default hedge. */
static void start_clock(probe *self) {
  self->started = ws_clock_now();
  ws_timer_start(&self->route->task->engine->loop.timers, &self->timer,
                 self->started + self->route->job->timeout_seconds / 2, on_time);
}

static void free_probe(probe *self) {
  ws_task *task = self->route->task;
  ws_list_remove(&self->link);
  ws_timer_stop(&task->engine->loop.timers, &self->timer);
  ws_route_release(self->route);
  ws_task_free(task);
}

static void on_time(ws_timer *timer) {
  probe *self = WS_OWNER(timer, probe, timer);
  ws_route *route = self->route;
  if (route->is_finished) {
    free_probe(self);
  } else if (route->task->engine->loop.last_late > self->started &&
             self->restarts++ < MAX_RESTARTS) {
    start_clock(self);
  } else {
    ws_route_set_deadline(route, ws_clock_now());
  }
}

/* The callers of this still use the task, so a timer frees the probe once they have returned. */
static void on_done(ws_route *route) {
  probe *self = route->context;
  route->chain.items[0]->probe = NULL;
  ws_timer_start(&route->task->engine->loop.timers, &self->timer, WS_SOON, on_time);
}

/* Nobody reads a probe's results, so it leaves out whatever costs more than one plain request. */
static ws_job cheapest_form(ws_job job) {
  job.page = 1;
  job.merges_pages = job.include_full_content = false;
  if (job.news == WS_ON) job.news = WS_UNSET;
  return job;
}

static void start(ws_task *task, ws_provider **provider) {
  probe *self = ws_arena_calloc(&task->arena, 1, sizeof *self);
  if (!self) return;
  self->job = cheapest_form(task->job);
  ws_route *route = ws_route_new(task, &self->job, (ws_chain){provider, 1}, on_done);
  if (!route) return;
  ws_list_remove(&route->link); /* so that the task's end does not cancel it */
  ws_list_append(&task->engine->probes, &self->link);
  task->references++;
  self->route = (*provider)->probe = route;
  route->context = self;
  ws_route_set_deadline(route, ws_clock_now() + FAR_SECONDS);
  start_clock(self);
  ws_route_begin(route);
}

void ws_probes_start(const ws_route *route) {
  if (!route->winner || route->winner->is_from_cache) return;
  for (size_t i = route->attempt_count; i < route->chain.count; i++) {
    size_t place = route->attempts[i].place;
    ws_provider *provider = route->chain.items[place];
    /* One that the user named after the winner would not have been asked when healthy either. */
    if (place < route->winner->place && !provider->probe &&
        ws_health_takes_probe(&provider->health, ws_clock_now())) {
      ws_shared_health_write(&provider->shared_health, false);
      start(route->task, &route->chain.items[place]);
    }
  }
}

void ws_probes_cancel(ws_engine *engine) {
  WS_LIST_EACH (link, &engine->probes) {
    probe *self = WS_OWNER(link, probe, link);
    ws_route_cancel(self->route);
    free_probe(self);
  }
}
