/* What RSS, Atom, RDF and JSON Feed have in common, and its Markdown. */
#ifndef WS_READER_FEED_H
#define WS_READER_FEED_H

#include "reader/converter.h"

/* A feed, or one of its entries. Its texts are as the feed gave them, and may be empty. */
typedef struct {
  ws_str title, author, date, language;
  ws_str url, attachment; /* the latter is a podcast's audio, say */
  ws_str text;
  bool is_html; /* of `text` */
} ws_feed_item;

/* Zeroed, it is ready. */
typedef struct {
  ws_feed_item own;
  ws_feed_item *entries;
  size_t count;
  ws_arena arena; /* holds all of it */
} ws_feed;

enum { WS_FEED_MEMORY = 256 * 1024 * 1024 };

void ws_feed_add(ws_feed *feed, ws_feed_item entry);

/* False past the deadline, or the limit on memory. */
bool ws_feed_is_within_limits(const ws_feed *feed, const ws_source *source, ws_error *error);

/* Fills a zeroed page. Each entry gets a linked heading, its date and author, and its text. */
bool ws_feed_write(ws_page *page, const ws_feed *feed, const ws_source *source, ws_error *error);

#endif
