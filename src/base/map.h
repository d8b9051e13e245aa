/* Items by digest, in libc's balanced tree. The keys live inside the items. A zeroed map is ready,
 * and an empty one holds no memory. */
#ifndef WS_MAP_H
#define WS_MAP_H

#include <search.h>

#include "base/digest.h"

typedef struct {
  void *root;
} ws_map;

static inline int ws_map_compare(const void *a, const void *b) {
  return memcmp(a, b, sizeof(ws_digest));
}

/* The item's own key, or NULL. */
static inline ws_digest *ws_map_find(const ws_map *map, const ws_digest *key) {
  ws_digest **node = tfind(key, &map->root, ws_map_compare);
  return node ? *node : NULL;
}

/* The key must be new. False when memory has run out. */
static inline bool ws_map_add(ws_map *map, ws_digest *key) {
  return tsearch(key, &map->root, ws_map_compare) != NULL;
}

static inline void ws_map_remove(ws_map *map, ws_digest *key) {
  tdelete(key, &map->root, ws_map_compare);
}

#endif
