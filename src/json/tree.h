/* JSON, checked and laid out as a flat list of its values. Nulls are left out, and a BOM or a lone
 * surrogate does not lose the document. It knows no Lua. */
#ifndef WS_JSON_TREE_H
#define WS_JSON_TREE_H

#include "base/buffer.h"
#include "json/names.h"

typedef enum {
  WS_JSON_STRING,
  WS_JSON_NUMBER,
  WS_JSON_BOOLEAN,
  WS_JSON_ARRAY,
  WS_JSON_OBJECT
} ws_json_type;

/* The items of an array or an object follow it in the list. */
typedef struct {
  const char *name; /* of a member; NULL for an element */
  const char *text; /* a string without its escapes, or as written; a NUL follows a number */
  uint32_t name_len, text_len;
  uint32_t size; /* in nodes, with all that it holds */
  ws_json_type type;
} ws_json_node;

#define WS_JSON_EACH_ITEM(item, node)                                                              \
  for (const ws_json_node *(item) = (node) + 1; (item) < (node) + (node)->size;                    \
       (item) += (item)->size)

static inline ws_str ws_json_name(const ws_json_node *node) {
  return (ws_str){node->name, node->name_len};
}

static inline ws_str ws_json_text(const ws_json_node *node) {
  return (ws_str){node->text, node->text_len};
}

/* It points into the text that it was made from. A zeroed one is ready; keep it between documents
 * to save allocations. */
typedef struct {
  ws_buffer nodes;
  ws_buffer rewritten;      /* the bytes that differ from the document's */
  const ws_json_node *root; /* NULL for a lone null */
  size_t max_size;          /* the caller's limit on the bytes of `nodes`, or 0 */
} ws_json_tree;

/* The problem of a document that passes `max_size`. */
extern const char ws_json_too_large[];

/* Reads `text`, which has a NUL after it. Unless `keep` is NULL, the other members are cut out, and
 * checked only for their quotes and brackets. Returns NULL, or what is wrong, in static text that
 * holds nothing of the document. */
const char *ws_json_parse(ws_json_tree *tree, ws_str text, const ws_json_names *keep);

/* These give NULL where there is none. Of two members with one name, the last counts. */
static inline const ws_json_node *ws_json_member(const ws_json_node *node, ws_str name) {
  const ws_json_node *found = NULL;
  if (node->type != WS_JSON_OBJECT) return NULL;
  WS_JSON_EACH_ITEM (item, node) {
    if (ws_str_equal(ws_json_name(item), name)) found = item;
  }
  return found;
}

/* Positions count from 1. */
const ws_json_node *ws_json_element(const ws_json_node *node, int64_t position);

#endif
