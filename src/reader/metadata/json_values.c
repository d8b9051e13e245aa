#include "reader/metadata/json_values.h"

enum { MOST_NAMES = 8 };

static ws_str string_in(const ws_json_node *value) {
  return value && value->type == WS_JSON_STRING ? ws_json_text(value) : WS_STR("");
}

static ws_str name_in(const ws_json_node *value) {
  return string_in(value->type == WS_JSON_OBJECT ? ws_json_member(value, WS_STR("name")) : value);
}

ws_str ws_json_string_at(const ws_json_node *object, const char *key, ws_arena *arena) {
  return ws_arena_copy(arena, string_in(ws_json_member(object, ws_str_of(key))));
}

ws_str ws_json_names_at(const ws_json_node *object, const char *key, ws_arena *arena) {
  const ws_json_node *value = ws_json_member(object, ws_str_of(key));
  if (!value) return WS_STR("");
  if (value->type != WS_JSON_ARRAY) return ws_arena_copy(arena, name_in(value));
  ws_str names = WS_STR("");
  size_t count = 0;
  WS_JSON_EACH_ITEM (item, value) {
    ws_str name = name_in(item);
    if (!name.len || count++ >= MOST_NAMES) continue;
    names = ws_arena_format(arena, "%.*s%s%.*s", WS_STR_ARGS(names), names.len ? ", " : "",
                            WS_STR_ARGS(name));
  }
  return names;
}
