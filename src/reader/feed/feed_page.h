/* A feed as a list of its entries. */
#ifndef WS_READER_FEED_PAGE_H
#define WS_READER_FEED_PAGE_H

#include "reader/converter.h"

bool ws_feed_page_accepts(const ws_source *source);

/* One that is broken, or proves to be other XML or JSON, is given as text. */
ws_converter ws_feed_page_convert;

#endif
