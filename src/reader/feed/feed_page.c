#include "reader/feed/feed_page.h"

#include "reader/feed/json.h"
#include "reader/feed/xml.h"
#include "reader/text/text_page.h"

bool ws_feed_page_accepts(const ws_source *source) {
  return ws_xml_feed_is_likely(source) || ws_json_feed_is_likely(source);
}

bool ws_feed_page_convert(ws_page *page, const ws_source *source, ws_error *error) {
  ws_feed feed = {0};
  ws_error fault = {0};
  bool is_feed = ws_json_feed_is_likely(source) ? ws_json_feed_read(&feed, source, &fault)
                                                : ws_xml_feed_read(&feed, source, &fault);
  /* Other formats call their outermost element "feed" too. */
  is_feed = is_feed && (feed.count || feed.own.title.len);
  bool is_written = is_feed && ws_feed_write(page, &feed, source, &fault);
  ws_arena_release(&feed.arena);
  if (is_written) return true;
  if (fault.kind == WS_ERROR_TIMEOUT) {
    *error = fault;
    return false;
  }
  ws_page_release(page);
  if (fault.kind) page->warning = "the feed is malformed or past a limit, so this is its source";
  return ws_text_page_convert(page, source, error);
}
