/* Objects by key, for a time. When it is full, what was used least recently goes first. */
#ifndef WS_CACHE_H
#define WS_CACHE_H

#include "base/list.h"
#include "base/map.h"

typedef struct {
  size_t max_bytes, bytes; /* bookkeeping included */
  ws_map entries;
  ws_link by_use;
} ws_cache;

void ws_cache_init(ws_cache *cache, size_t max_bytes);
void ws_cache_release(ws_cache *cache);

typedef struct {
  void *pointer;
  size_t size; /* of the memory that it holds */
  void (*release)(void *pointer);
} ws_cache_object;

/* Takes the object over, and releases it at once if it cannot keep it. */
void ws_cache_put(ws_cache *cache, const ws_digest *key, ws_cache_object object, double seconds);

/* NULL when there is none. It stays valid until the next call. */
const ws_cache_object *ws_cache_get(ws_cache *cache, const ws_digest *key);

#endif
