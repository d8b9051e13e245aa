#include "limits/cache.h"

#include <stdlib.h>

#include "base/clock.h"

typedef struct {
  ws_digest key;
  ws_link link;
  double expires;
  ws_cache_object object;
} item;

static item *find(const ws_cache *cache, const ws_digest *key) {
  ws_digest *found = ws_map_find(&cache->entries, key);
  return found ? WS_OWNER(found, item, key) : NULL;
}

static void forget(ws_cache *cache, item *kept) {
  ws_map_remove(&cache->entries, &kept->key);
  ws_list_remove(&kept->link);
  cache->bytes -= sizeof *kept + kept->object.size;
  kept->object.release(kept->object.pointer);
  free(kept);
}

static void shrink_to(ws_cache *cache, size_t bytes) {
  while (cache->bytes > bytes) forget(cache, WS_OWNER(ws_list_shift(&cache->by_use), item, link));
}

void ws_cache_init(ws_cache *cache, size_t max_bytes) {
  *cache = (ws_cache){.max_bytes = max_bytes};
  ws_list_init(&cache->by_use);
}

void ws_cache_release(ws_cache *cache) { shrink_to(cache, 0); }

const ws_cache_object *ws_cache_get(ws_cache *cache, const ws_digest *key) {
  item *kept = find(cache, key);
  if (!kept) return NULL;
  if (kept->expires <= ws_clock_now()) {
    forget(cache, kept);
    return NULL;
  }
  ws_list_remove(&kept->link);
  ws_list_append(&cache->by_use, &kept->link);
  return &kept->object;
}

void ws_cache_put(ws_cache *cache, const ws_digest *key, ws_cache_object object, double seconds) {
  item *kept = find(cache, key);
  if (kept) forget(cache, kept);
  size_t size = sizeof *kept + object.size;
  kept = size <= cache->max_bytes ? malloc(sizeof *kept) : NULL;
  if (kept) {
    shrink_to(cache, cache->max_bytes - size);
    *kept = (item){.key = *key, .expires = ws_clock_now() + seconds, .object = object};
  }
  if (!kept || !ws_map_add(&cache->entries, &kept->key)) {
    object.release(object.pointer);
    free(kept);
    return;
  }
  ws_list_append(&cache->by_use, &kept->link);
  cache->bytes += size;
}
