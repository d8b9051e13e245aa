/* A parsed page, for the reader and for scripts alike. */
#ifndef WS_HTML_DOCUMENT_H
#define WS_HTML_DOCUMENT_H

#include "base/buffer.h"
#include "base/error.h"
#include "html/gumbo_run.h"
#include "html/node.h"

typedef struct {
  const ws_html_node *root; /* <html> */
  ws_arena arena;
  ws_buffer converted;
} ws_html_document;

/* Fills a zeroed document, which points into `body` and is to be released, after a failure too.
 * Fails with WS_ERROR_TIMEOUT past the deadline, and otherwise with WS_ERROR_OTHER. */
bool ws_html_parse(ws_html_document *document, ws_str body, ws_str content_type,
                   ws_html_limits limits, ws_error *error);

/* Safe on a zeroed document and safe to repeat. */
void ws_html_release(ws_html_document *document);

/* Says why a page was refused, and returns false. */
bool ws_html_refuse(ws_error *error, ws_html_status status, ws_html_limits limits);

/* The attribute as a number from 0 to `largest`, or `otherwise` when it is not a number. */
unsigned ws_html_number_of(const ws_html_node *element, ws_str name, unsigned largest,
                           unsigned otherwise);

/* Takes the first of the words in `list`, which white space separates; empty when none is left. */
ws_str ws_html_next_word(ws_str *list);

/* Whether the element has one of the classes in `names`, which spaces separate. */
bool ws_html_has_class(const ws_html_node *element, const char *names);

/* The first descendant with that tag, or NULL. */
const ws_html_node *ws_html_find(const ws_html_node *node, GumboTag tag);

/* The next element in the same parent, or NULL. */
const ws_html_node *ws_html_next_element(const ws_html_node *node);

/* Adds the text in `node`, with spaces around blocks and without the scripts and styles in it. */
void ws_html_add_text(ws_buffer *out, const ws_html_node *node);

#endif
