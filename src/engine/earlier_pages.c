#include "engine/earlier_pages.h"

#include <stdlib.h>

enum { SEARCHES = 64, HITS = 250, KEPT_SECONDS = 30 * 60, PAGE_BITS = 20 };

static const uint64_t PAGE_NUMBER_MASK = (1 << PAGE_BITS) - 1;

typedef struct ws_paged_search {
  double time;        /* 0 while it is unused */
  uint64_t key;       /* this and what follows go in the state file */
  uint64_t answerers; /* a hash of their names */
  uint64_t hit_count;
  uint64_t hits[HITS]; /* a ring: each hit's hash, with its page in the low bits */
} paged_search;

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

static uint64_t mix_text(uint64_t hash, ws_str text) {
  uint64_t word = 0;
  size_t at = 0;
  for (; at + sizeof word <= text.len; at += sizeof word) {
    memcpy(&word, text.data + at, sizeof word);
    hash = mix(hash, word);
  }
  for (word = text.len; at < text.len; at++) word = word << 8 | (unsigned char)text.data[at];
  return mix(hash, word);
}

static uint64_t mix_domains(uint64_t hash, ws_domain_list list) {
  enum { HASHED = 16 }; /* a blocklist can be very long */
  for (size_t i = 0; i < list.count && i < HASHED; i++) {
    hash = mix_text(mix_text(hash, list.items[i].host), list.items[i].path);
  }
  return mix(hash, list.count);
}

static uint64_t hash_of(const ws_provider *provider) {
  ws_str fingerprint = {(const char *)&provider->fingerprint, sizeof provider->fingerprint};
  return mix_text(mix_text(0, provider->name), fingerprint);
}

/* The providers' hashes are summed, since their order changes from page to page. */
static uint64_t key_of(const ws_task *task) {
  const ws_job *job = &task->job;
  uint64_t key = task->merges;
  for (size_t i = 0; i < task->chain.count; i++) key += hash_of(task->chain.items[i]);
  key = mix(mix(mix_text(key, job->subject), job->max_results), job->category_kind);
  for (const ws_option *option = ws_options; option < ws_options + WS_PROVIDER_OPTION_COUNT;
       option++) {
    if (option->type == WS_AS_TEXT) key = mix_text(key, WS_OPTION_OF(job, option, TEXT));
  }
  return mix_domains(mix_domains(key, job->include_domains), job->exclude_domains);
}

/* The key's own place, or else the one that was used longest ago. NULL when memory has run out. */
static paged_search *place_of(ws_engine *engine, uint64_t key) {
  if (!engine->paged_searches) engine->paged_searches = calloc(SEARCHES, sizeof(paged_search));
  paged_search *searches = engine->paged_searches, *oldest = searches;
  for (size_t i = 0; searches && i < SEARCHES; i++) {
    if (searches[i].key == key || searches[i].time == 0) return &searches[i];
    if (searches[i].time < oldest->time) oldest = &searches[i];
  }
  return oldest;
}

static paged_search *find(const ws_task *task, uint64_t key) {
  paged_search *search = place_of(task->engine, key);
  return search && search->key == key && task->started - search->time < KEPT_SECONDS ? search
                                                                                     : NULL;
}

/* Only the state file is used. Redis would cost each search a write over the network, and its other
 * users could test guesses at a query. */
static ws_store *store_of(const ws_task *task) {
  ws_store *store = task->engine->limiter.store;
  return store && store->is_local && ws_chain_is_shared(task->chain) ? store : NULL;
}

static ws_digest name_in_store(uint64_t key) {
  uint64_t parts[] = {mix_text(0, WS_STR("pages-1")), key};
  return ws_digest_of((ws_str){(const char *)parts, sizeof parts});
}

static ws_str stored_part(const paged_search *search) {
  const uint64_t *end = search->hits + (search->hit_count < HITS ? search->hit_count : HITS);
  return (ws_str){(const char *)&search->key,
                  (size_t)((const char *)end - (const char *)&search->key)};
}

bool ws_earlier_pages_ask(ws_task *task) {
  ws_store *store = task->job.page > 1 ? store_of(task) : NULL;
  if (!store) return false;
  ws_digest name = name_in_store(key_of(task));
  return store->get(store, &name, &task->recall);
}

void ws_earlier_pages_take(ws_task *task, const ws_store_reply *reply) {
  const size_t start = offsetof(paged_search, key);
  if (reply->status != WS_STORE_YES || reply->bytes.len > sizeof(paged_search) - start) return;
  paged_search *search = place_of(task->engine, key_of(task));
  if (!search) return;
  search->time = task->started;
  memcpy((char *)search + start, reply->bytes.data, reply->bytes.len);
}

void ws_earlier_pages_recall(ws_task *task) {
  const paged_search *search = task->job.page > 1 ? find(task, key_of(task)) : NULL;
  for (size_t i = 1; search && !task->merges && i < task->chain.count; i++) {
    ws_provider *provider = task->chain.items[i];
    if (hash_of(provider) != search->answerers) continue;
    memmove(task->chain.items + 1, task->chain.items, i * sizeof(ws_provider *));
    task->chain.items[0] = provider;
  }
}

static uint64_t answerers_of(const ws_task *task) {
  uint64_t hash = 0;
  for (size_t i = 0; i < task->route_count; i++) {
    if (task->routes[i]->winner) hash += hash_of(task->routes[i]->winner->provider);
  }
  return hash;
}

static void warn_of_change(ws_task *task, const paged_search *search) {
  ws_str first = task->chain.items[0]->name;
  const ws_attempt *winner = task->routes[0]->winner;
  if (!task->merges && winner->provider != task->chain.items[0]) {
    ws_task_warn(
        task, ws_arena_format(&task->arena,
                              "%s: it answered page %zu in place of %s, and has another order, so "
                              "hits may be skipped or repeated",
                              winner->provider->name.data, task->job.page, first.data));
  } else if (search && search->answerers != answerers_of(task)) {
    ws_task_warn(task,
                 WS_STR("other providers answered the earlier pages, so hits may be skipped"));
  }
}

/* The page that showed it, or 0. */
static size_t page_of(const paged_search *search, uint64_t hash) {
  size_t first = 0;
  for (size_t i = 0; i < search->hit_count && i < HITS; i++) {
    size_t page = search->hits[i] & PAGE_NUMBER_MASK;
    if (search->hits[i] - page == hash && (!first || page < first)) first = page;
  }
  return first;
}

static void note_results(paged_search *search, size_t page, ws_answer *answer) {
  ws_section *section = &answer->sections[WS_WEB];
  size_t kept = 0;
  for (size_t i = 0; i < section->count; i++) {
    uint64_t hash = mix_text(0, section->items[i].identity) & ~PAGE_NUMBER_MASK;
    size_t shown = page > 1 ? page_of(search, hash) : 0;
    if (shown && shown < page) {
      ws_answer_drop(answer, section->items[i].url, WS_DROP_DUPLICATE);
      continue;
    }
    if (shown != page) search->hits[search->hit_count++ % HITS] = hash | page;
    if (kept++ < i) section->items[kept - 1] = section->items[i];
  }
  section->count = kept;
}

void ws_earlier_pages_continue(ws_task *task) {
  ws_engine *engine = task->engine;
  size_t page = task->job.page;
  bool has_more = task->answer->response.next_page > 0;
  if (!engine->paged_searches && page == 1 && !has_more) return;
  uint64_t key = key_of(task);
  paged_search *search = page > 1 ? find(task, key) : NULL;
  if (page > 1) warn_of_change(task, search);
  if (!search) {
    if (!(search = place_of(engine, key))) return;
    search->key = key;
    search->hit_count = 0;
  }
  search->time = task->started;
  search->answerers = answerers_of(task);
  note_results(search, page, task->answer);
  ws_store *store = has_more ? store_of(task) : NULL;
  if (!store) return;
  ws_digest name = name_in_store(key);
  store->put(store, &name, stored_part(search), KEPT_SECONDS);
}
