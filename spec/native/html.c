/* The snippet cleaner and the page reader, for specs. */
#include <lauxlib.h>

#include "base/clock.h"
#include "html/text.h"
#include "reader/read.h"
#include "sandbox/value.h"

__attribute__((visibility("default"))) int luaopen_native_html(lua_State *L);

static ws_str optional_text(lua_State *L, int index, const char *otherwise) {
  ws_str text;
  text.data = luaL_optlstring(L, index, otherwise, &text.len);
  return text;
}

/* text(html) */
static int html_text(lua_State *L) {
  ws_buffer scratch = {0};
  ws_value_push_text(L, ws_html_text(optional_text(L, 1, ""), &scratch));
  ws_buffer_release(&scratch);
  return 1;
}

static void push_facts(lua_State *L, const ws_page *page, ws_str fragment) {
  lua_newtable(L);
  ws_field_set_text_if_any(L, "title", ws_buffer_str(&page->title));
  ws_field_set_text_if_any(L, "author", ws_buffer_str(&page->author));
  ws_field_set_text_if_any(L, "language", ws_buffer_str(&page->language));
  ws_field_set_text_if_any(L, "published_at", ws_str_of(page->published_at.iso));
  ws_field_set_text_if_any(L, "warning", ws_str_of(page->warning));
  ws_field_set_text_if_any(L, "forward", ws_buffer_str(&page->forward));
  size_t offset;
  if (ws_page_find_fragment(page, fragment, &offset))
    ws_field_set_number(L, "fragment_offset", (double)offset);
  lua_newtable(L);
  for (size_t i = 0; i < page->heading_count; i++) {
    lua_newtable(L);
    ws_field_set_number(L, "level", page->outline[i].level);
    ws_field_set_text_if_any(L, "text", page->outline[i].text);
    ws_field_set_number(L, "offset", (double)page->outline[i].offset);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "outline");
}

/* read(body, content_type?, seconds?, fragment?) gives the Markdown and a table of the page's
 * facts, or nil, a message and a kind. */
static int html_read(lua_State *L) {
  ws_str body = optional_text(L, 1, ""), content_type = optional_text(L, 2, "text/html");
  ws_str fragment = optional_text(L, 4, "");
  double deadline = ws_clock_now() + luaL_optnumber(L, 3, 120);
  ws_arena arena = {0};
  ws_url url;
  ws_url_parse(&url, WS_STR("https://site.example/docs/page.html"), &arena);
  ws_page page;
  ws_error error;
  bool succeeded = ws_page_read(&page, body, content_type, &url, deadline, &error);
  if (succeeded) {
    ws_value_push_text(L, ws_buffer_str(&page.markdown));
    push_facts(L, &page, fragment);
  } else {
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    lua_pushstring(L, ws_error_kind_name(error.kind));
  }
  ws_page_release(&page);
  ws_arena_release(&arena);
  return succeeded ? 2 : 3;
}

int luaopen_native_html(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"text", html_text}, {"read", html_read}, {NULL, NULL}};
  luaL_newlib(L, FUNCTIONS);
  return 1;
}
