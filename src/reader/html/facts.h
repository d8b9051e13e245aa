/* A page's title, author, date and language. */
#ifndef WS_READER_HTML_FACTS_H
#define WS_READER_HTML_FACTS_H

#include "reader/content/content.h"
#include "reader/metadata/metadata.h"
#include "reader/page.h"

void ws_facts_find(ws_page *page, const ws_content *content, const ws_metadata *metadata);

#endif
