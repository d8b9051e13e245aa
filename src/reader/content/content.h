/* The nodes of a page that are kept as its content. */
#ifndef WS_READER_CONTENT_H
#define WS_READER_CONTENT_H

#include "reader/content/purpose.h"

typedef struct {
  const ws_html_node *nodes;    /* the document's first */
  const ws_html_node *headline; /* or NULL; it is kept only on a page with no other text */
  bool *dropped;                /* for each node: whether it is left out, with all that it holds */
  uint8_t *purposes;            /* for each node: a ws_purpose */
  size_t size, prose;           /* bytes of text kept, and of that in sentences outside links */
  size_t page_prose;            /* the same before anything was left out */
  size_t comments;              /* bytes of prose left out as readers' comments */
} ws_content;

static inline bool ws_content_keeps(const ws_content *content, const ws_html_node *node) {
  return !content->dropped[node - content->nodes];
}

static inline ws_purpose ws_content_purpose(const ws_content *content, const ws_html_node *node) {
  return content->purposes[node - content->nodes];
}

/* The first node that is kept, from `node` up to `end`; `end` when there is none. */
static inline const ws_html_node *
ws_content_from(const ws_content *content, const ws_html_node *node, const ws_html_node *end) {
  while (node < end && !ws_content_keeps(content, node)) node = node->end;
  return node;
}

/* Visits the descendants of `parent` that are kept. */
#define WS_CONTENT_EACH(node, content, parent)                                                     \
  for (const ws_html_node *node = (parent);                                                        \
       (node = ws_content_from(content, node + 1, (parent)->end)) < (parent)->end;)

/* Visits the children of `parent` that are kept. */
#define WS_CONTENT_EACH_CHILD(child, content, parent)                                              \
  for (const ws_html_node *child = (parent) + 1;                                                   \
       (child = ws_content_from(content, child, (parent)->end)) < (parent)->end;                   \
       child = child->end)

/* Adds the text that `node` shows, with spaces around blocks, until `out` has `size` bytes. */
void ws_content_add_text(ws_buffer *out, const ws_content *content, const ws_html_node *node,
                         size_t size);

#endif
