/* The headline and the outline of a document that arrived as Markdown. */
#ifndef WS_READER_MARKDOWN_OUTLINE_H
#define WS_READER_MARKDOWN_OUTLINE_H

#include "reader/page.h"

/* An outline that is shown to a host ends here. */
enum { WS_MAX_HEADINGS = 2000 };

/* Fills in the outline from the page's Markdown. A top-level heading that opens it moves to the
 * title, unless the page has another title. It reads lines, not the whole syntax, and so is quick
 * enough for the loop. */
void ws_markdown_outline(ws_page *page);

#endif
