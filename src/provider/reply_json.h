/* A reply's JSON has two readers: the script, through `reply.json`, and then the core, for the hits
 * at a path. Only the script's answer says which members the hits need. They seldom change, so
 * those of the last reply are parsed along with `reply.json`, and one pass serves both readers. */
#ifndef WS_PROVIDER_REPLY_JSON_H
#define WS_PROVIDER_REPLY_JSON_H

#include <lua.h>

#include "json/tree.h"

/* A zeroed one is ready. */
typedef struct {
  const ws_json_names *reads; /* of the last reply */
  ws_json_names names;        /* those, and what its hits needed */
  ws_arena arena;             /* holds the names */
  bool has_hits;              /* the program's tree is this reply, with those names or with all */
} ws_reply_json;

/* Pushes `reply.json`. Else it returns false, and the program has the problem. */
bool ws_reply_json_push(lua_State *L);

/* The reply cut to `names`, which include its `reads`, or are NULL if it has none. Valid until any
 * other JSON is read. NULL where `reply.json` would be nil. */
const ws_json_node *ws_reply_json_for_hits(lua_State *L, const ws_json_names *names);

#endif
