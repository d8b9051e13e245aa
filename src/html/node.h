/* An element or a run of text in a parsed page. */
#ifndef WS_HTML_NODE_H
#define WS_HTML_NODE_H

#include "html/scanner.h"

#define WS_HTML_TEXT_NODE GUMBO_TAG_LAST

/* Nodes lie in one array in document order, so a node's descendants are those from it to its `end`.
 * None has more than WS_HTML_MAX_DEPTH ancestors, which bounds any recursion over them. */
typedef struct ws_html_node {
  const struct ws_html_node *parent;   /* NULL for <html> */
  const struct ws_html_node *end;      /* just past the last descendant */
  const struct ws_html_node *previous; /* of an element: the element before it in its parent */
  /* An element's name in lower case, or decoded text. Text is clean in the sense of text/plain.h,
   * except in an element that is WS_TAG_UNSEEN and is no TeX script. */
  ws_str text;
  const ws_html_attribute *attributes; /* names in lower case; values decoded, and not cleaned */
  uint32_t position;                   /* of an element among its parent's, from 1 */
  uint16_t attribute_count;
  uint8_t tag;   /* a GumboTag, or WS_HTML_TEXT_NODE */
  bool is_blank; /* text of white space alone */
} ws_html_node;

#define WS_HTML_EACH_CHILD(child, node)                                                            \
  for (const ws_html_node *child = (node) + 1; child < (node)->end; child = child->end)

/* The value's `data` is NULL when there is no such attribute. */
static inline ws_str ws_html_attribute_of(const ws_html_node *node, ws_str name) {
  for (size_t i = 0; i < node->attribute_count; i++) {
    if (ws_str_equal(node->attributes[i].name, name)) return node->attributes[i].value;
  }
  return (ws_str){0};
}

/* MathJax shows such a script as a formula. */
static inline bool ws_html_is_tex_script(const ws_html_node *node) {
  return node->tag == GUMBO_TAG_SCRIPT &&
         ws_str_starts_with_fold(ws_html_attribute_of(node, WS_STR("type")), WS_STR("math/tex"));
}

#endif
