#include "reader/feed/json.h"

#include "reader/metadata/json_values.h"

/* A feed's version is an address on this site. */
static bool names_site(ws_str text) { return ws_str_contains(text, WS_STR("jsonfeed.org")); }

bool ws_json_feed_is_likely(const ws_source *source) {
  ws_str body = source->body;
  ws_str_take(&body, WS_STR("\xEF\xBB\xBF"));
  return ws_str_starts_with(ws_str_trim(body), WS_STR("{")) && names_site(body);
}

static ws_feed_item read_item(const ws_json_node *json, ws_arena *arena) {
  ws_feed_item item = {.title = ws_json_string_at(json, "title", arena),
                       .author = ws_json_names_at(json, "authors", arena),
                       .date = ws_json_string_at(json, "date_published", arena),
                       .language = ws_json_string_at(json, "language", arena),
                       .url = ws_json_string_at(json, "url", arena),
                       .text = ws_json_string_at(json, "summary", arena)};
  if (!item.author.len) item.author = ws_json_names_at(json, "author", arena);
  if (!item.date.len) item.date = ws_json_string_at(json, "date_modified", arena);
  if (!item.text.len) item.text = ws_json_string_at(json, "description", arena);
  if (!item.text.len) {
    item.text = ws_json_string_at(json, "content_html", arena);
    item.is_html = item.text.len > 0;
  }
  if (!item.text.len) item.text = ws_json_string_at(json, "content_text", arena);
  const ws_json_node *attachments = ws_json_member(json, WS_STR("attachments"));
  const ws_json_node *first = attachments ? ws_json_element(attachments, 1) : NULL;
  if (first) item.attachment = ws_json_string_at(first, "url", arena);
  return item;
}

static bool read_feed(ws_feed *feed, const ws_json_node *root, const ws_source *source,
                      ws_error *error) {
  if (!names_site(ws_json_string_at(root, "version", &feed->arena))) return false;
  feed->own = read_item(root, &feed->arena);
  const ws_json_node *items = ws_json_member(root, WS_STR("items"));
  if (!items) return true;
  WS_JSON_EACH_ITEM (item, items) {
    if (!ws_feed_is_within_limits(feed, source, error)) return false;
    ws_feed_item entry = read_item(item, &feed->arena);
    if (entry.title.len || entry.text.len || entry.url.len) ws_feed_add(feed, entry);
  }
  return true;
}

bool ws_json_feed_read(ws_feed *feed, const ws_source *source, ws_error *error) {
  ws_json_tree tree = {.max_size = WS_FEED_MEMORY};
  const char *problem = ws_json_parse(&tree, ws_arena_copy(&feed->arena, source->body), NULL);
  bool is_read = problem ? ws_error_set(error, WS_ERROR_OTHER, "bad JSON: %s", problem)
                         : read_feed(feed, tree.root, source, error);
  ws_buffer_release(&tree.nodes);
  ws_buffer_release(&tree.rewritten);
  return is_read;
}
