/* Reads JSON Feed. */
#ifndef WS_READER_FEED_JSON_H
#define WS_READER_FEED_JSON_H

#include "reader/feed/feed.h"

/* Judges by the body, since servers send feeds under any media type. */
bool ws_json_feed_is_likely(const ws_source *source);

/* False when it proves to be no feed, with `error` set if that is because of a fault. */
bool ws_json_feed_read(ws_feed *feed, const ws_source *source, ws_error *error);

#endif
