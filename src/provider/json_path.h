/* A script's keys and dotted paths, followed through a reply's JSON as they would be through the
 * tables of `reply.json`. */
#ifndef WS_PROVIDER_JSON_PATH_H
#define WS_PROVIDER_JSON_PATH_H

#include <lua.h>

#include "json/tree.h"

static inline bool ws_json_path_is_dotted(ws_str path) {
  return path.len > 0 && memchr(path.data, '.', path.len);
}

/* What `node` has under the key at the index `key`: a position, a name, or failing that a path such
 * as "image.url". NULL when it has nothing there. */
const ws_json_node *ws_json_path_find(const ws_json_node *node, lua_State *L, int key);

/* Adds the names that a cut must keep for `path`, which outlives them. */
void ws_json_path_add_names(ws_json_names *names, ws_arena *arena, ws_str path);

#endif
