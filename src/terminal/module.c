/* `websearch.cli.core`: what the command needs for a terminal. Neither the library nor a piped
 * search loads it. lua/websearch/types/cli_core.lua describes it. */
#include "sandbox/value.h"
#include "terminal/launch.h"
#include "terminal/marks.h"
#include "terminal/wrap.h"

enum { MAX_WORDS = 64 };

static int width(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)ws_wrap_width(ws_value_check_text(L, 1)));
  return 1;
}

static int wrap(lua_State *L) {
  ws_str rest = ws_value_check_text(L, 1);
  lua_Integer first_room = luaL_checkinteger(L, 2), later_room = luaL_optinteger(L, 3, first_room);
  lua_newtable(L);
  lua_Integer room = first_room;
  do {
    ws_value_push_text(L, ws_wrap_next_line(&rest, room > 0 ? (size_t)room : 1));
    ws_value_append(L);
    room = later_room;
  } while (rest.len);
  return 1;
}

static int mark(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1), query = ws_value_check_text(L, 2);
  const char *before = luaL_checkstring(L, 3), *after = luaL_checkstring(L, 4);
  bool *is_marked = memset(lua_newuserdatauv(L, text.len + 1, 0), false, text.len + 1);
  ws_marks_find(is_marked, text, query);
  luaL_Buffer out;
  luaL_buffinit(L, &out);
  for (size_t i = 0; i < text.len; i++) {
    if (is_marked[i] && (i == 0 || !is_marked[i - 1])) luaL_addstring(&out, before);
    luaL_addchar(&out, text.data[i]);
    if (is_marked[i] && !is_marked[i + 1]) luaL_addstring(&out, after);
  }
  luaL_pushresult(&out);
  return 1;
}

static int launch(lua_State *L) {
  const char *words[MAX_WORDS] = {0};
  int count = lua_gettop(L) - 1;
  luaL_argcheck(L, count > 0 && count < MAX_WORDS, 2, "too few or too many words");
  for (int i = 0; i < count; i++) words[i] = luaL_checkstring(L, i + 2);
  lua_pushstring(L, ws_launch(words, lua_toboolean(L, 1)));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_websearch_cli_core(lua_State *L);

int luaopen_websearch_cli_core(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"width", width}, {"wrap", wrap}, {"mark", mark}, {"launch", launch}, {NULL, NULL},
  };
  luaL_newlib(L, functions);
#ifdef __APPLE__
  ws_field_set_text(L, "opener", WS_STR("open"));
#else
  ws_field_set_text(L, "opener", WS_STR("xdg-open"));
#endif
  return 1;
}
