/* Declarative shadow DOM. A browser shows what a <template shadowrootmode> holds in place of its
 * parent's other children, and puts those into the template's <slot> elements. */
#ifndef WS_READER_HTML_SHADOW_H
#define WS_READER_HTML_SHADOW_H

#include "html/document.h"

/* Rearranges the document as it would be shown, which may nest it a quarter deeper than the parser
 * allows. Returns false when memory runs out. */
bool ws_shadow_flatten(ws_html_document *document);

#endif
