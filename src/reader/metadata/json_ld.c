#include "reader/metadata/json_ld.h"

#include "html/document.h"
#include "reader/metadata/json_values.h"

enum { TREE_MEMORY = 16 * 1024 * 1024 };

static void read_object(ws_json_ld *found, const ws_json_node *object, ws_arena *arena) {
  ws_str types = ws_json_names_at(object, "@type", arena);
  bool is_article =
      ws_str_contains(types, WS_STR("Article")) || ws_str_contains(types, WS_STR("BlogPosting"));
  found->is_article |= is_article;
  found->is_thread |= ws_str_contains(types, WS_STR("DiscussionForumPosting")) ||
                      ws_str_contains(types, WS_STR("QAPage"));
  if (!found->person.len && ws_str_contains(types, WS_STR("Person")))
    found->person = ws_json_string_at(object, "name", arena);
  /* These are parts of a page, with authors and dates of their own. */
  if (!is_article &&
      (ws_str_contains(types, WS_STR("Comment")) || ws_str_contains(types, WS_STR("Object"))))
    return;
  found->has_author |= ws_json_member(object, WS_STR("author")) != NULL;
  if (!found->author.len) found->author = ws_json_names_at(object, "author", arena);
  if (!found->headline.len) found->headline = ws_json_string_at(object, "headline", arena);
  if (!found->published.len) found->published = ws_json_string_at(object, "datePublished", arena);
  if (!found->body.len) found->body = ws_json_string_at(object, "articleBody", arena);
}

/* A page's main entity is read before the object that holds it, and so has the first say. */
static void read_value(ws_json_ld *found, const ws_json_node *value, ws_arena *arena) {
  WS_JSON_EACH_ITEM (item, value) {
    if (value->type == WS_JSON_ARRAY || ws_str_is_listed(ws_json_name(item), "@graph mainEntity"))
      read_value(found, item, arena);
  }
  if (value->type == WS_JSON_OBJECT) read_object(found, value, arena);
}

void ws_json_ld_read(ws_json_ld *found, ws_str script, ws_arena *arena) {
  ws_json_tree tree = {.max_size = TREE_MEMORY};
  ws_json_parse(&tree, ws_arena_copy(arena, script), NULL);
  if (tree.root) read_value(found, tree.root, arena);
  arena->failed |= tree.nodes.failed || tree.rewritten.failed;
  ws_buffer_release(&tree.nodes);
  ws_buffer_release(&tree.rewritten);
}
