/* Finds which part of a page is its main content. */
#ifndef WS_READER_CONTENT_MAIN_CONTENT_H
#define WS_READER_CONTENT_MAIN_CONTENT_H

#include "reader/content/content.h"
#include "reader/metadata/metadata.h"

/* Uses the document's arena. False when memory has run out. */
bool ws_content_find(ws_content *content, ws_html_document *document, const ws_metadata *metadata);

/* The same for HTML that is all content, such as a feed's entry. */
bool ws_content_of_all(ws_content *content, ws_html_document *document);

#endif
