/* JSON to plain Lua values, by lua-cjson, in any Lua state. Nulls are left out, whole numbers are
 * integers, and a BOM or a lone surrogate does not lose the document. */
#ifndef WS_JSON_DECODE_H
#define WS_JSON_DECODE_H

#include <lua.h>

#include "json/tree.h"

/* Copies the list on top of the stack into the arena; NULL when memory has run out. An item is a
 * name, or a list of names. */
const ws_json_names *ws_json_names_read(ws_arena *arena, lua_State *L);

/* Gives `L` a decoder of its own. `cjson_new` is the C function behind the host's `cjson.new`. */
void ws_json_open(lua_State *L, lua_CFunction cjson_new);

/* A document that is ready for ws_json_push. It points into the text that it was made from. A
 * zeroed one is ready; keep it between documents to save allocations. */
typedef struct {
  ws_json_tree tree;
  ws_buffer text;      /* for lua-cjson */
  size_t decoded_size; /* an upper estimate of the Lua memory that decoding takes */
  bool has_numbers;
} ws_json_prepared;

/* As ws_buffer_recycle and ws_buffer_release. */
void ws_json_recycle(ws_json_prepared *prepared);
void ws_json_release(ws_json_prepared *prepared);

/* As ws_json_parse. Calls no Lua. */
const char *ws_json_prepare(ws_json_prepared *prepared, ws_str text, const ws_json_names *keep);

/* Pushes the value (nil for a lone null) and returns NULL, or pushes nothing and says what is
 * wrong, as above. lua-cjson leaks when Lua runs out of memory under it, so a caller with a memory
 * cap checks `decoded_size` first and lifts the cap meanwhile. */
const char *ws_json_push(lua_State *L, const ws_json_prepared *prepared);

/* Pushes one node as ws_json_push would, but with the tables inside it left empty. Takes NULL. */
void ws_json_push_shallow(lua_State *L, const ws_json_node *node);

#endif
