/* The converter for plain text, Markdown, JSON and source code, which pass through. */
#ifndef WS_READER_TEXT_PAGE_H
#define WS_READER_TEXT_PAGE_H

#include "reader/converter.h"

bool ws_text_page_convert(ws_page *page, const ws_source *source, ws_error *error);

#endif
