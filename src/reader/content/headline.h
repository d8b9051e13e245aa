/* A page's headline, told from the site's name and from other headings. */
#ifndef WS_READER_CONTENT_HEADLINE_H
#define WS_READER_CONTENT_HEADLINE_H

#include "reader/content/content.h"
#include "reader/metadata/metadata.h"

/* The heading, or else the line of text, that shows it; or NULL. Needs the nodes' purposes. */
const ws_html_node *ws_headline_find(const ws_content *content, const ws_metadata *metadata);

/* For a page that shows none: the title that it states, without the site's name. */
ws_str ws_headline_stated(const ws_metadata *metadata);

/* A heading that opens the kept text with the headline's words once more, or NULL. */
const ws_html_node *ws_headline_repeat(const ws_content *content);

#endif
