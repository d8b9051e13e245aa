/* A page's main content as Markdown. */
#ifndef WS_READER_RENDER_H
#define WS_READER_RENDER_H

#include "reader/content/content.h"
#include "reader/page.h"
#include "text/url.h"

/* Fills in the page's Markdown, outline and anchors.
 * Links are resolved against `base`; those that lead back to `url` become plain text.
 * Fails past the deadline, and for Markdown larger than WS_WRITER_MAX_SIZE. */
bool ws_render_markdown(ws_page *page, const ws_content *content, const ws_url *url,
                        const ws_url *base, ws_html_limits limits, ws_error *error);

#endif
