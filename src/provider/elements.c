#include "provider/elements.h"

#include <lauxlib.h>

#include "html/selector.h"
#include "html/text.h"
#include "html/xml.h"
#include "reader/feed/xml.h"
#include "sandbox/lua_versions.h"
#include "sandbox/sandbox.h"
#include "sandbox/value.h"
#include "text/plain.h"
#include "text/utf8.h"

#define DOCUMENT "html document"
#define ELEMENT "html element"
#define SELECTORS "html selectors"

enum { QUOTED_SELECTOR_SIZE = 80 };

/* Every element is a pointer to its node, with this as its user value to keep it alive. */
typedef struct {
  ws_html_document document;
  ws_buffer text, line; /* here, so that a raise cannot leak them */
  ws_feed feed;         /* likewise */
  size_t charged;
} owner;

static int release_owner(lua_State *L) {
  owner *page = lua_touserdata(L, 1);
  ws_html_release(&page->document);
  ws_buffer_release(&page->text);
  ws_buffer_release(&page->line);
  ws_arena_release(&page->feed.arena);
  ws_sandbox_refund(L, page->charged);
  page->charged = 0;
  return 0;
}

static void push_element(lua_State *L, const ws_html_node *node, int owner_index) {
  if (!node) {
    lua_pushnil(L);
    return;
  }
  *(const ws_html_node **)ws_push_object(L, ELEMENT, sizeof(const ws_html_node *)) = node;
  lua_pushvalue(L, owner_index);
  lua_setiuservalue(L, -2, 1);
}

static const ws_html_node *check_element(lua_State *L, int index) {
  return *(const ws_html_node **)luaL_checkudata(L, index, ELEMENT);
}

/* Pushes the owner of the method's element, and returns its index. */
static int push_owner(lua_State *L) {
  lua_getiuservalue(L, 1, 1);
  return lua_gettop(L);
}

static void spend(void *L, size_t work) { ws_sandbox_spend(L, work); }

typedef struct {
  const ws_selector *selector;
  ws_selector_matcher matcher;
} query;

static void push_new_selector(lua_State *L, ws_str css) {
  ws_error error;
  if (!ws_selector_parse(lua_newuserdatauv(L, sizeof(ws_selector), 0), css, &error)) {
    css = ws_utf8_clip(css, QUOTED_SELECTOR_SIZE);
    ws_error_set(&error, error.kind, "bad selector \"%.*s\": %s", WS_STR_ARGS(css), error.message);
    luaL_error(L, "%s", error.message);
  }
}

/* Scripts use the same selectors on each hit, so a parsed selector is kept until the next
 * collection. The stack keeps this one for the rest of the call. */
static void check_query(lua_State *L, query *search) {
  ws_str css = ws_value_check_text(L, 2);
  lua_getfield(L, LUA_REGISTRYINDEX, SELECTORS);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, -2) == LUA_TNIL) {
    lua_pop(L, 1);
    push_new_selector(L, css);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
  }
  search->selector = lua_touserdata(L, -1);
  search->matcher = (ws_selector_matcher){.spend = spend, .context = L};
  ws_sandbox_spend(L, css.len);
}

static const ws_html_node *next_match(query *search, const ws_html_node *from,
                                      const ws_html_node *end) {
  const ws_html_node *node = from;
  while (node < end && !ws_selector_matches(search->selector, node, &search->matcher)) node++;
  ws_sandbox_spend(search->matcher.context, search->matcher.work + (size_t)(node - from));
  search->matcher.work = 0;
  return node < end ? node : NULL;
}

static int element_select(lua_State *L) {
  const ws_html_node *element = check_element(L, 1), *found = element;
  query search;
  check_query(L, &search);
  int owner_index = push_owner(L);
  lua_newtable(L);
  for (lua_Integer count = 1; (found = next_match(&search, found + 1, element->end)); count++) {
    push_element(L, found, owner_index);
    lua_rawseti(L, -2, count);
  }
  return 1;
}

static const ws_html_node *find_first(lua_State *L) {
  const ws_html_node *element = check_element(L, 1);
  query search;
  check_query(L, &search);
  return next_match(&search, element + 1, element->end);
}

static int element_first(lua_State *L) {
  const ws_html_node *found = find_first(L);
  push_element(L, found, push_owner(L));
  return 1;
}

static int element_matches(lua_State *L) {
  const ws_html_node *element = check_element(L, 1);
  query search;
  check_query(L, &search);
  lua_pushboolean(L, next_match(&search, element, element + 1) != NULL);
  return 1;
}

static void replace_no_break_spaces(ws_buffer *text) {
  for (size_t i = 1; i < text->len; i++) {
    if (memcmp(text->data + i - 1, "\u00a0", 2) == 0) text->data[i - 1] = text->data[i] = ' ';
  }
}

static int element_text(lua_State *L) {
  const ws_html_node *element = lua_isnoneornil(L, 2) ? check_element(L, 1) : find_first(L);
  if (!element) return ws_return_nil(L);
  owner *page = lua_touserdata(L, push_owner(L));
  ws_buffer_clear(&page->text);
  ws_html_add_text(&page->text, element);
  ws_sandbox_spend(L, page->text.len + (size_t)(element->end - element) * sizeof *element);
  ws_str text = ws_buffer_str(&page->text);
  /* Data in a <script> would be changed by folding its spaces. */
  if (!ws_html_tag_is(element->tag, WS_TAG_UNSEEN)) {
    replace_no_break_spaces(&page->text);
    text = ws_plain_line(text, &page->line);
  }
  ws_value_check_memory(L, page->text.failed || page->line.failed);
  ws_value_push_text(L, text);
  ws_buffer_recycle(&page->text);
  ws_buffer_recycle(&page->line);
  return 1;
}

static int element_attr(lua_State *L) {
  const ws_html_node *element = check_element(L, 1);
  ws_str name = ws_value_check_text(L, 2);
  for (size_t i = 0; i < element->attribute_count; i++) {
    const ws_html_attribute *attribute = &element->attributes[i];
    ws_sandbox_spend(L, attribute->name.len);
    if (!ws_str_equal_fold(attribute->name, name)) continue;
    ws_sandbox_spend(L, attribute->value.len);
    return ws_return_text(L, attribute->value);
  }
  return ws_return_nil(L);
}

static int element_parent(lua_State *L) {
  const ws_html_node *element = check_element(L, 1);
  push_element(L, element->parent, push_owner(L));
  return 1;
}

static int element_next(lua_State *L) {
  const ws_html_node *element = check_element(L, 1), *next = ws_html_next_element(element);
  if (element->parent)
    ws_sandbox_spend(L, (size_t)((next ? next : element->parent->end) - element->end));
  push_element(L, next, push_owner(L));
  return 1;
}

static int element_children(lua_State *L) {
  const ws_html_node *element = check_element(L, 1);
  int owner_index = push_owner(L);
  lua_newtable(L);
  WS_HTML_EACH_CHILD(child, element) {
    ws_sandbox_spend(L, sizeof *child);
    if (child->tag == WS_HTML_TEXT_NODE) continue;
    push_element(L, child, owner_index);
    lua_rawseti(L, -2, child->position);
  }
  return 1;
}

/* The methods are its upvalue. */
static int element_index(lua_State *L) {
  const ws_html_node *element = check_element(L, 1);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  ws_str name = ws_value_text(L, 2), value = element->text;
  if (ws_str_equal(name, WS_STR("local_name"))) {
    value = ws_xml_local_name(element);
  } else if (ws_str_equal(name, WS_STR("namespace"))) {
    value = ws_xml_namespace(element);
    /* That may have read the attributes of every ancestor. */
    ws_sandbox_check(L);
  } else if (!ws_str_equal(name, WS_STR("tag"))) {
    return luaL_error(L,
                      "an element has no \"%s\"; it has tag, local_name, namespace, select, first, "
                      "matches, text, attr, parent, next and children",
                      lua_isstring(L, 2) ? lua_tostring(L, 2) : luaL_typename(L, 2));
  }
  ws_sandbox_spend(L, element->text.len + value.len);
  return ws_return_text(L, value);
}

static int element_equals(lua_State *L) {
  lua_pushboolean(L, luaL_testudata(L, 1, ELEMENT) && luaL_testudata(L, 2, ELEMENT) &&
                         check_element(L, 1) == check_element(L, 2));
  return 1;
}

void ws_elements_open(lua_State *L) {
  static const luaL_Reg METHODS[] = {
      {"select", element_select}, {"first", element_first},       {"matches", element_matches},
      {"text", element_text},     {"attr", element_attr},         {"parent", element_parent},
      {"next", element_next},     {"children", element_children}, {NULL, NULL},
  };
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_setfield(L, LUA_REGISTRYINDEX, SELECTORS);

  ws_define_type(L, DOCUMENT, NULL, release_owner);

  luaL_newmetatable(L, ELEMENT);
  luaL_newlib(L, METHODS);
  lua_pushcclosure(L, element_index, 1);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, element_equals);
  lua_setfield(L, -2, "__eq");
  lua_pop(L, 1);
}

typedef bool parser(ws_html_document *document, ws_str body, ws_str content_type,
                    ws_html_limits limits, ws_error *error);

static bool push_root(lua_State *L, parser *parse, ws_str body, ws_str content_type,
                      ws_error *error) {
  owner *page = ws_push_object(L, DOCUMENT, sizeof *page);

  ws_html_document *document = &page->document;
  /* An HTML document points into its text. */
  if (parse == ws_html_parse) body = ws_arena_copy(&document->arena, body);
  /* Most of what parsing takes is given back at once, so only the rest is charged. */
  ws_html_limits limits = {ws_sandbox_memory_cap(L), ws_sandbox_deadline(L)};
  if (!parse(document, body, content_type, limits, error)) {
    ws_html_release(document);
    ws_sandbox_check(L);
    lua_pop(L, 1);
    return false;
  }
  size_t size = document->arena.size + document->converted.capacity;
  ws_sandbox_charge(L, size);
  page->charged = size;
  /* The collector does not see this memory, and would let old pages pile up. */
  ws_lua_collect_for(L, size);
  push_element(L, document->root, lua_gettop(L));
  lua_remove(L, -2);
  return true;
}

void ws_elements_push_html(lua_State *L, ws_str body, ws_str content_type) {
  ws_error error;
  if (!push_root(L, ws_html_parse, body, content_type, &error)) luaL_error(L, "%s", error.message);
}

bool ws_elements_push_xml(lua_State *L, ws_str body, ws_str content_type, ws_error *error) {
  return push_root(L, ws_xml_parse, body, content_type, error);
}

static void push_feed_hit(lua_State *L, owner *page, const ws_html_node *entry, ws_str base_text) {
  ws_feed *feed = &page->feed;
  ws_url base;
  ws_arena_release(&feed->arena);
  luaL_argcheck(L, ws_url_parse(&base, base_text, &feed->arena), 2, "not a URL");
  ws_feed_item item = ws_xml_feed_item(feed, entry, &base);
  if (item.is_html) item.text = ws_html_text(item.text, &page->text);
  ws_value_check_memory(L, feed->arena.failed || page->text.failed);
  ws_sandbox_check(L);
  lua_createtable(L, 0, 6);
  ws_field_set_text_if_any(L, "url", item.url.len ? item.url : item.attachment);
  ws_field_set_text_if_any(L, "title", item.title);
  ws_field_set_text_if_any(L, "snippet", item.text);
  ws_field_set_text_if_any(L, "author", item.author);
  ws_field_set_text_if_any(L, "published_at", item.date);
  if (item.attachment.len) {
    lua_createtable(L, 0, 1);
    ws_field_set_text(L, "attachment_url", item.attachment);
    lua_setfield(L, -2, "extra");
  }
  ws_arena_release(&feed->arena);
  ws_buffer_recycle(&page->text);
}

int ws_elements_read_feed(lua_State *L) {
  ws_str base = ws_value_check_text(L, 2);
  const ws_html_node *list = lua_isnil(L, 1) ? NULL : ws_xml_feed_list(check_element(L, 1));
  ws_sandbox_check(L);
  if (!list) return ws_return_nil(L);
  int owner_index = push_owner(L);
  lua_newtable(L);
  lua_newtable(L);
  lua_Integer count = 0;
  for (const ws_html_node *entry = NULL; (entry = ws_xml_feed_next(list, entry));) {
    push_feed_hit(L, lua_touserdata(L, owner_index), entry, base);
    lua_rawseti(L, -3, ++count);
    push_element(L, entry, owner_index);
    lua_rawseti(L, -2, count);
  }
  return 2;
}
