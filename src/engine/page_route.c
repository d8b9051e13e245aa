#include "engine/page_route.h"

#include <math.h>

#include "base/clock.h"
#include "engine/cached_route.h"
#include "result/pack.h"

enum { PARTS_SECONDS = 5 * 60 };

/* Everything that decides which page is read, and that can differ within one engine. */
static bool make_key(ws_digest *digest, const ws_route *route, const ws_url *url) {
  const ws_domains *domains = route->job->domains;
  ws_buffer key = {0};
  ws_cache_key_add_chain(&key, route->chain);
  ws_cache_key_add_domains(&key, domains ? domains->include : (ws_domain_list){0});
  ws_cache_key_add_domains(&key, domains ? domains->exclude : (ws_domain_list){0});
  ws_pack_text(&key, ws_url_has_route(url) ? ws_url_fragment(url) : WS_STR(""));
  ws_url_add_target(&key, url);
  *digest = ws_digest_of(ws_buffer_str(&key));
  bool is_whole = !key.failed;
  ws_buffer_release(&key);
  return is_whole;
}

static void release_page(void *page) { ws_converted_page_release(page); }

static void keep_under(const ws_route *route, const ws_url *url) {
  ws_engine *engine = route->task->engine;
  ws_converted_page *page = route->winner->page;
  ws_digest key;
  if (!make_key(&key, route, url)) return;
  ws_cache_object object = {ws_converted_page_retain(page), ws_converted_page_size(page),
                            release_page};
  ws_cache_put(&engine->pages, &key, object, fmax(PARTS_SECONDS, engine->settings.cache_seconds));
}

/* The next part may be asked for by the URL where the page ended up. That counts only when the
 * reader saw the redirect itself, since a fetch provider may repeat what the page claims. */
static void keep(const ws_route *route) {
  ws_task *task = route->task;
  ws_url final;
  if (route->winner->provider == task->engine->reader &&
      ws_url_parse(&final, route->winner->document.url, &task->arena))
    keep_under(route, &final);
  keep_under(route, &route->job->url);
}

static bool complete(ws_route *route) {
  ws_attempt *winner = route->winner;
  if (!winner->page) winner->page = ws_converted_page_of(&winner->document);
  ws_converted_page *page = winner->page;
  if (!page) return false;
  winner->document = page->document;
  page->read_at = ws_clock_now();
  page->provider_place = winner->place;
  for (size_t i = 0; i < winner->answer.warnings.count; i++) {
    ws_texts_add(&page->warnings, &page->arena,
                 ws_arena_copy(&page->arena, winner->answer.warnings.items[i]));
  }
  return !page->arena.failed;
}

static void on_route_done(ws_route *route) {
  if (!route->winner || route->winner->is_from_cache) return;
  if (complete(route)) {
    keep(route);
  } else {
    route->task->arena.failed = true;
    route->winner = NULL;
  }
}

static ws_converted_page *find(const ws_route *route) {
  ws_engine *engine = route->task->engine;
  double oldest = fmax(engine->settings.cache_seconds, route->job->offset ? PARTS_SECONDS : 0);
  ws_digest key;
  if (oldest == 0 || route->job->skips_cache || !make_key(&key, route, &route->job->url))
    return NULL;
  const ws_cache_object *kept = ws_cache_get(&engine->pages, &key);
  ws_converted_page *page = kept ? kept->pointer : NULL;
  return page && ws_clock_now() - page->read_at < oldest ? page : NULL;
}

static void look_up(ws_timer *timer) {
  ws_route *route = WS_OWNER(timer, ws_route, next_timer);
  ws_converted_page *page = find(route);
  if (!page) {
    ws_route_begin(route);
    return;
  }
  ws_attempt *attempt = ws_attempt_add(route, page->provider_place);
  attempt->is_from_cache = true;
  attempt->page = ws_converted_page_retain(page);
  attempt->document = page->document;
  /* It may have been read under another fragment. */
  ws_str kept = page->document.url, asked = route->job->url.text;
  if (ws_str_equal(ws_str_split(&kept, '#'), ws_str_split(&asked, '#')))
    attempt->document.url = route->job->url.text;
  ws_route_finish(route, attempt);
}

void ws_page_route_begin(ws_route *route) {
  route->before_done = on_route_done;
  ws_timer_start(&route->task->engine->loop.timers, &route->next_timer, WS_SOON, look_up);
}
