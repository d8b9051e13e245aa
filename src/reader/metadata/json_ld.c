#include "reader/metadata/json_ld.h"

#include "html/document.h"
#include "json/walk.h"

enum { DEEPEST_VALUE = 8 };

typedef struct {
  ws_json_cursor cursor;
  ws_json_ld *found;
  ws_arena *arena;
} reader;

static void keep_first(reader *json, ws_str *kept, ws_str text) {
  if (!kept->len) *kept = ws_arena_copy(json->arena, text);
}

static void read_value(reader *json, size_t depth);

static void read_object(reader *json, size_t depth) {
  ws_json_cursor *cursor = &json->cursor;
  ws_json_ld own = {0}, *found = json->found;
  ws_str types = {0}, name = {0};
  for (bool is_first = true; ws_json_next_item(cursor, is_first); is_first = false) {
    ws_str key = ws_json_walk_key(cursor);
    if (ws_str_equal(key, WS_STR("@type"))) {
      types = ws_json_walk_names(cursor, json->arena);
    } else if (ws_str_equal(key, WS_STR("name"))) {
      name = ws_json_walk_string(cursor);
    } else if (ws_str_equal(key, WS_STR("headline"))) {
      own.headline = ws_json_walk_string(cursor);
    } else if (ws_str_equal(key, WS_STR("datePublished"))) {
      own.published = ws_json_walk_string(cursor);
    } else if (ws_str_equal(key, WS_STR("articleBody"))) {
      own.body = ws_json_walk_string(cursor);
    } else if (ws_str_equal(key, WS_STR("author"))) {
      own.has_author = true;
      own.author = ws_json_walk_names(cursor, json->arena);
    } else if (ws_html_is_listed(key, "@graph mainEntity")) {
      read_value(json, depth + 1);
    } else {
      ws_json_walk_past(cursor);
    }
  }
  if (ws_str_contains(types, WS_STR("Person"))) keep_first(json, &found->person, name);
  bool is_thread = ws_str_contains(types, WS_STR("DiscussionForumPosting")) ||
                   ws_str_contains(types, WS_STR("QAPage"));
  bool is_article =
      ws_str_contains(types, WS_STR("Article")) || ws_str_contains(types, WS_STR("BlogPosting"));
  found->is_thread |= is_thread;
  found->is_article |= is_article;
  /* These are parts of a page, with authors and dates of their own. */
  if (!is_article &&
      (ws_str_contains(types, WS_STR("Comment")) || ws_str_contains(types, WS_STR("Object"))))
    return;
  found->has_author |= own.has_author;
  keep_first(json, &found->headline, own.headline);
  keep_first(json, &found->author, own.author);
  keep_first(json, &found->published, own.published);
  keep_first(json, &found->body, own.body);
}

static void read_value(reader *json, size_t depth) {
  ws_json_cursor *cursor = &json->cursor;
  char opening = depth < DEEPEST_VALUE ? ws_json_peek(cursor) : '\0';
  if (opening == '{') {
    read_object(json, depth);
  } else if (opening == '[') {
    for (bool is_first = true; ws_json_next_item(cursor, is_first); is_first = false)
      read_value(json, depth + 1);
  } else {
    ws_json_walk_past(cursor);
  }
}

void ws_json_ld_read(ws_json_ld *found, ws_str script, ws_arena *arena) {
  ws_buffer rewritten = {0};
  reader json = {
      .cursor = {.text = ws_arena_copy(arena, ws_str_trim(script)), .rewritten = &rewritten},
      .found = found,
      .arena = arena};
  if (ws_buffer_reserve(&rewritten, script.len + 1)) read_value(&json, 0);
  arena->failed |= rewritten.failed;
  ws_buffer_release(&rewritten);
}
