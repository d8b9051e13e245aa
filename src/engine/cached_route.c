#include "engine/cached_route.h"

#include <math.h>
#include <stdlib.h>

#include "result/pack.h"

typedef struct {
  ws_route *route;
  ws_digest key; /* in engine->in_flight while it leads */
  bool is_leading;
  ws_link followers;
  ws_link link; /* among its leader's followers */
  ws_timer timer;
  ws_store_question question;
} cached_route;

static ws_engine *engine_of(const cached_route *self) { return self->route->task->engine; }

void ws_cache_key_add_chain(ws_buffer *key, ws_chain chain) {
  ws_pack_number(key, (uint32_t)chain.count);
  for (size_t i = 0; i < chain.count; i++)
    ws_buffer_add(key, ws_digest_bytes(&chain.items[i]->fingerprint));
}

void ws_cache_key_add_domains(ws_buffer *key, ws_domain_list list) {
  ws_pack_number(key, (uint32_t)list.count);
  for (size_t i = 0; i < list.count; i++) {
    ws_pack_text(key, list.items[i].host);
    ws_pack_text(key, list.items[i].path);
  }
}

static void add_option(ws_buffer *key, const ws_job *job, const ws_option *option) {
  ws_pack_text(key, ws_str_of(option->name));
  switch (option->type) {
  case WS_AS_TEXT: ws_pack_text(key, WS_OPTION_OF(job, option, TEXT)); break;
  case WS_AS_DOMAINS: ws_cache_key_add_domains(key, WS_OPTION_OF(job, option, DOMAINS)); break;
  default: ws_pack_text(key, (ws_str){(const char *)job + option->offset, option->size});
  }
}

/* Everything that changes the answer. */
static bool make_key(ws_digest *digest, const ws_route *route) {
  const ws_job *job = route->job;
  ws_buffer key = {0};
  ws_pack_text(&key, ws_pack_format());
  ws_pack_text(&key, job->subject);
  ws_pack_number(&key, job->merges_pages);
  ws_pack_number(&key, route->task->engine->settings.falls_back_on_empty);
  /* A store's entry may be as old as its writer's ttl_seconds allowed. */
  ws_buffer_format(&key, "%.0f ", route->task->engine->settings.cache_seconds * 1e3);
  ws_cache_key_add_chain(&key, route->chain);
  for (const ws_option *option = ws_options; option->name; option++) {
    if (!option->keeps_answer && ws_job_has(job, option)) add_option(&key, job, option);
  }
  *digest = ws_digest_of(ws_buffer_str(&key));
  bool is_whole = !key.failed;
  ws_buffer_release(&key);
  return is_whole;
}

/* An entry is the winner's place in the chain, and its answer. */
static void pack_entry(ws_buffer *entry, const ws_route *route) {
  ws_pack_number(entry, (uint32_t)route->winner->place);
  ws_answer_pack(entry, &route->winner->answer);
}

/* Returns the attempt that holds the entry's answer, or NULL when the entry is damaged. */
static ws_attempt *unpack_entry(ws_route *route, ws_str entry) {
  uint32_t place;
  if (!ws_unpack_number(&entry, &place) || place >= route->chain.count) return NULL;
  ws_attempt *attempt = ws_attempt_add(route, place);
  attempt->is_from_cache = ws_answer_unpack(&attempt->answer, entry);
  if (attempt->is_from_cache) return attempt;
  ws_answer_release(&attempt->answer);
  route->attempt_count = 0;
  return NULL;
}

static void keep_copy(const cached_route *self, ws_str entry, double seconds) {
  ws_cache_object copy = {malloc(entry.len), entry.len, free};
  if (!copy.pointer) return;
  memcpy(copy.pointer, entry.data, entry.len);
  ws_cache_put(&engine_of(self)->cache, &self->key, copy, seconds);
}

static ws_store *store_of(const cached_route *self) {
  return ws_chain_is_shared(self->route->chain) ? engine_of(self)->limiter.store : NULL;
}

static void on_store_answer(ws_store_question *question, const ws_store_reply *reply) {
  cached_route *self = WS_OWNER(question, cached_route, question);
  ws_engine *engine = engine_of(self);
  ws_attempt *found =
      reply->status == WS_STORE_YES ? unpack_entry(self->route, reply->bytes) : NULL;
  if (!found) {
    ws_route_begin(self->route);
    return;
  }
  engine->totals.cache_hits++;
  keep_copy(self, reply->bytes, fmin(reply->seconds, engine->settings.cache_seconds));
  ws_route_finish(self->route, found);
}

/* A search joins only a leader whose deadline is no later than its own. Any other would ask its
 * fallback too late for this search. */
static bool can_follow(const ws_route *route, const ws_route *leader) {
  /* A batch query has no deadline until its turn, so the timeouts are compared. */
  if (isinf(route->deadline)) return leader->job->timeout_seconds <= route->job->timeout_seconds;
  return leader->deadline <= route->deadline;
}

static void look_up(ws_timer *timer) {
  cached_route *self = WS_OWNER(timer, cached_route, timer);
  ws_engine *engine = engine_of(self);
  const ws_cache_object *kept = ws_cache_get(&engine->cache, &self->key);
  ws_attempt *found = kept ? unpack_entry(self->route, (ws_str){kept->pointer, kept->size}) : NULL;
  if (found) {
    engine->totals.cache_hits++;
    ws_route_finish(self->route, found);
    return;
  }
  ws_digest *flight = ws_map_find(&engine->in_flight, &self->key);
  cached_route *leader = flight ? WS_OWNER(flight, cached_route, key) : NULL;
  if (leader && can_follow(self->route, leader->route)) {
    ws_list_append(&leader->followers, &self->link);
    return;
  }
  self->is_leading = !leader && ws_map_add(&engine->in_flight, &self->key);
  ws_store *store = store_of(self);
  if (!store || !store->get(store, &self->key, &self->question)) ws_route_begin(self->route);
}

static bool lacked_time(const ws_route *route) {
  for (size_t i = 0; i < route->attempt_count; i++) {
    const ws_attempt *attempt = &route->attempts[i];
    if (attempt->error.kind == WS_ERROR_TIMEOUT || !attempt->sent) return true;
  }
  return false;
}

/* Cancelling the leader must not cancel the searches that joined it. Nor must its timeout end one
 * that still has time left. */
static bool shares_failure(const ws_route *route, const ws_route *leader) {
  if (leader->winner || leader->error.kind == WS_ERROR_CANCELLED) return false;
  if (!lacked_time(leader)) return true;
  /* A batch query has no deadline yet. It would have had no more time than the leader. */
  if (isinf(route->deadline)) {
    return leader->job->waits_for_turn &&
           route->job->timeout_seconds <= leader->job->timeout_seconds;
  }
  return route->deadline - leader->deadline < route->job->timeout_seconds / 10;
}

static void tell_follower(cached_route *follower, const ws_route *leader, ws_str entry) {
  ws_engine *engine = engine_of(follower);
  ws_attempt *found = leader->winner ? unpack_entry(follower->route, entry) : NULL;
  if (!found && !shares_failure(follower->route, leader)) {
    ws_timer_start(&engine->loop.timers, &follower->timer, WS_SOON, look_up);
    return;
  }
  engine->totals.joined++;
  for (size_t i = 0; !found && i < leader->attempt_count; i++) {
    ws_attempt_add(follower->route, leader->attempts[i].place)->error = leader->attempts[i].error;
  }
  ws_route_finish(follower->route, found);
}

static bool is_cacheable(const ws_route *route) {
  const ws_attempt *winner = route->winner;
  if (!winner || winner->is_from_cache || winner->is_partial) return false;
  /* Local files can change at any time, and searching them again is free. */
  if (winner->provider->can.gives_files) return false;
  /* An empty answer from a fallback may only mean that the better provider was down. */
  return route->attempt_count == 1 || ws_answer_count(&winner->answer) > 0;
}

static void on_route_done(ws_route *route) {
  cached_route *self = route->context;
  ws_engine *engine = engine_of(self);
  ws_store *store = store_of(self);
  ws_timer_stop(&engine->loop.timers, &self->timer);
  ws_list_remove(&self->link);
  if (self->question.pending) store->abandon(store, &self->question);
  if (self->is_leading) ws_map_remove(&engine->in_flight, &self->key);

  ws_buffer packed = {0};
  bool keeps = is_cacheable(route);
  if (keeps || (route->winner && !ws_list_is_empty(&self->followers))) pack_entry(&packed, route);
  ws_str entry = packed.failed ? WS_STR("") : ws_buffer_str(&packed);
  if (keeps && entry.len > 0) {
    keep_copy(self, entry, engine->settings.cache_seconds);
    if (store) store->put(store, &self->key, entry, engine->settings.cache_seconds);
  }
  for (ws_link *link; (link = ws_list_shift(&self->followers));) {
    tell_follower(WS_OWNER(link, cached_route, link), route, entry);
  }
  ws_buffer_release(&packed);
}

void ws_cached_route_begin(ws_route *route) {
  ws_task *task = route->task;
  bool is_cached = task->engine->settings.cache_seconds > 0 && !route->job->skips_cache;
  cached_route *self = is_cached ? ws_arena_calloc(&task->arena, 1, sizeof *self) : NULL;
  if (!self || !make_key(&self->key, route)) {
    ws_route_begin(route);
    return;
  }
  self->route = route;
  self->question.done = on_store_answer;
  ws_list_init(&self->followers);
  route->context = self;
  route->before_done = on_route_done;
  ws_timer_start(&task->engine->loop.timers, &self->timer, WS_SOON, look_up);
}
