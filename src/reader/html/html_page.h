/* The converter for HTML. */
#ifndef WS_READER_HTML_PAGE_H
#define WS_READER_HTML_PAGE_H

#include "reader/converter.h"

bool ws_html_page_convert(ws_page *page, const ws_source *source, ws_error *error);

#endif
