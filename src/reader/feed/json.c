#include "reader/feed/json.h"

#include "json/walk.h"

static ws_str json_of(const ws_source *source) {
  ws_str body = source->body;
  ws_str_take(&body, WS_STR("\xEF\xBB\xBF"));
  return ws_str_trim(body);
}

/* A feed's version is an address on this site. */
static bool names_site(ws_str text) { return ws_str_contains(text, WS_STR("jsonfeed.org")); }

bool ws_json_feed_is_likely(const ws_source *source) {
  return ws_str_starts_with(json_of(source), WS_STR("{")) && names_site(source->body);
}

typedef struct {
  ws_json_cursor cursor;
  ws_feed *feed;
  ws_str version;
} reader;

static bool is(ws_str key, const char *name) { return ws_str_equal(key, ws_str_of(name)); }

static ws_str take_text(reader *json) {
  return ws_arena_copy(&json->feed->arena, ws_json_walk_string(&json->cursor));
}

static ws_feed_item read_item(reader *json, bool is_entry);

static void read_entries(reader *json) {
  ws_json_cursor *cursor = &json->cursor;
  for (bool is_first = true; ws_json_next_item(cursor, is_first); is_first = false) {
    ws_feed_item entry = read_item(json, true);
    if (entry.title.len || entry.text.len || entry.url.len) ws_feed_add(json->feed, entry);
  }
}

static ws_str read_first_attachment(reader *json) {
  ws_str url = {0};
  for (bool is_first = true; ws_json_next_item(&json->cursor, is_first); is_first = false) {
    if (is_first && ws_json_peek(&json->cursor) == '{') {
      for (bool is_start = true; ws_json_next_item(&json->cursor, is_start); is_start = false) {
        bool is_url = is(ws_json_walk_key(&json->cursor), "url");
        ws_str value = take_text(json);
        if (is_url) url = value;
      }
    } else {
      ws_json_walk_past(&json->cursor);
    }
  }
  return url;
}

static ws_feed_item read_item(reader *json, bool is_entry) {
  ws_json_cursor *cursor = &json->cursor;
  ws_feed_item item = {0};
  ws_str html = {0}, plain = {0}, modified = {0};
  const struct {
    const char *key;
    ws_str *value;
  } texts[] = {
      {"title", &item.title},       {"url", &item.url},           {"date_published", &item.date},
      {"date_modified", &modified}, {"language", &item.language}, {"summary", &item.text},
      {"description", &item.text},  {"content_html", &html},      {"content_text", &plain},
  };
  if (ws_json_peek(cursor) != '{') {
    ws_json_walk_past(cursor);
    return item;
  }
  for (bool is_first = true; ws_json_next_item(cursor, is_first); is_first = false) {
    ws_str key = ws_json_walk_key(cursor);
    bool is_list = ws_json_peek(cursor) == '[';
    size_t place = 0;
    while (place < WS_COUNT(texts) && !is(key, texts[place].key)) place++;
    if (place < WS_COUNT(texts)) {
      *texts[place].value = take_text(json);
    } else if (is(key, "author") || is(key, "authors")) {
      item.author =
          ws_arena_copy(&json->feed->arena, ws_json_walk_names(cursor, &json->feed->arena));
    } else if (is(key, "attachments") && is_list) {
      item.attachment = read_first_attachment(json);
    } else if (is(key, "items") && is_list && !is_entry) {
      read_entries(json);
    } else if (is(key, "version") && !is_entry) {
      json->version = take_text(json);
    } else {
      ws_json_walk_past(cursor);
    }
  }
  if (!item.date.len) item.date = modified;
  item.is_html = !item.text.len && html.len;
  if (!item.text.len) item.text = html.len ? html : plain;
  return item;
}

bool ws_json_feed_read(ws_feed *feed, const ws_source *source, ws_error *error) {
  ws_buffer rewritten = {0};
  /* A fault moves the cursor to the very end, and so past this space. */
  ws_str text = ws_arena_format(&feed->arena, "%.*s ", WS_STR_ARGS(json_of(source)));
  reader json = {.cursor = {.text = text, .rewritten = &rewritten}, .feed = feed};
  if (ws_buffer_reserve(&rewritten, text.len + 1)) feed->own = read_item(&json, false);
  feed->arena.failed |= rewritten.failed;
  ws_buffer_release(&rewritten);
  if (!names_site(json.version)) return false;
  if (json.cursor.at == text.len) return ws_error_set(error, WS_ERROR_OTHER, "bad JSON");
  return ws_feed_can_go_on(feed, source, error);
}
