/* Reads RSS, Atom and RDF. */
#ifndef WS_READER_FEED_XML_H
#define WS_READER_FEED_XML_H

#include "html/node.h"
#include "reader/feed/feed.h"

/* Judges by the body, since servers send feeds under any media type. */
bool ws_xml_feed_is_likely(const ws_source *source);

/* False when it proves to be no feed, with `error` set if that is because of a fault. */
bool ws_xml_feed_read(ws_feed *feed, const ws_source *source, ws_error *error);

/* The rest is for a document that is parsed already. */

/* The element that holds the entries; NULL when `root` is no feed. */
const ws_html_node *ws_xml_feed_list(const ws_html_node *root);

/* The entry after `entry`, or the first after NULL. NULL after the last. */
const ws_html_node *ws_xml_feed_next(const ws_html_node *list, const ws_html_node *entry);

/* Reads an entry or a channel into the feed's arena. `url` is the feed's own. */
ws_feed_item ws_xml_feed_item(ws_feed *feed, const ws_html_node *parent, const ws_url *url);

#endif
