/* lua-cjson is given the document in the one dialect that all its versions read alike. They round,
 * clamp or misread numbers. So each number is replaced by its node's position in the tree, and put
 * back afterwards. */
#include "json/decode.h"

#include <lauxlib.h>

#include "json/cursor.h"
#include "json/scalar.h"

/* Bytes of Lua memory. A table's parts double, and old and new exist together while they do. */
enum {
  FIXED_COST = 32 * 1024,
  TABLE_COST = 64,
  MEMBER_COST = 80,
  ELEMENT_COST = 48,
  STRING_COST = 56
};

static const char decoder_key[] = "websearch.json.decode";

void ws_json_open(lua_State *L, lua_CFunction cjson_new) {
  lua_pushcfunction(L, cjson_new);
  lua_call(L, 0, 1);
  lua_getfield(L, -1, "decode");
  lua_setfield(L, LUA_REGISTRYINDEX, decoder_key);
  lua_pop(L, 1);
}

static void read_names(ws_json_names *names, ws_arena *arena, lua_State *L, bool may_nest) {
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    if (may_nest && lua_istable(L, -1)) {
      read_names(names, arena, L, false);
      continue;
    }
    ws_str name;
    name.data = luaL_checklstring(L, -1, &name.len);
    ws_json_names_add(names, arena, ws_arena_copy(arena, name));
  }
  lua_pop(L, 1);
}

const ws_json_names *ws_json_names_read(ws_arena *arena, lua_State *L) {
  ws_json_names *names = ws_arena_calloc(arena, 1, sizeof *names);
  if (names) read_names(names, arena, L, true);
  return arena->failed ? NULL : names;
}

/* lua-cjson takes any raw byte but a quote, a backslash and a NUL. */
static void write_string(ws_json_prepared *self, ws_str value) {
  ws_buffer *out = &self->text;
  self->decoded_size += STRING_COST + value.len;
  ws_buffer_add_char(out, '"');
  for (size_t stop; (stop = ws_block_find(value, 0, ws_json_stops_string)) < value.len;) {
    ws_buffer_add(out, (ws_str){value.data, stop});
    char c = value.data[stop];
    ws_buffer_add(out, c ? (ws_str){(char[]){'\\', c}, 2} : WS_STR("\\u0000"));
    value = ws_str_skip(value, stop + 1);
  }
  ws_buffer_add(out, value);
  ws_buffer_add_char(out, '"');
}

static void write_value(ws_json_prepared *self, const ws_json_node *node) {
  ws_buffer *out = &self->text;
  bool is_object = node->type == WS_JSON_OBJECT;
  switch (node->type) {
  case WS_JSON_NUMBER:
    self->has_numbers = true;
    ws_json_add_integer(out, node - self->tree.root);
    break;
  case WS_JSON_STRING: write_string(self, ws_json_text(node)); break;
  case WS_JSON_BOOLEAN: ws_buffer_add(out, ws_json_text(node)); break;
  default:
    self->decoded_size += TABLE_COST;
    ws_buffer_add_char(out, is_object ? '{' : '[');
    WS_JSON_EACH_ITEM (item, node) {
      self->decoded_size += is_object ? MEMBER_COST : ELEMENT_COST;
      if (item > node + 1) ws_buffer_add_char(out, ',');
      if (is_object) {
        write_string(self, ws_json_name(item));
        ws_buffer_add_char(out, ':');
      }
      write_value(self, item);
    }
    ws_buffer_add_char(out, is_object ? '}' : ']');
  }
}

const char *ws_json_prepare(ws_json_prepared *prepared, ws_str text, const ws_json_names *keep) {
  ws_buffer_clear(&prepared->text);
  prepared->decoded_size = FIXED_COST;
  prepared->has_numbers = false;
  const char *problem = ws_json_parse(&prepared->tree, text, keep);
  if (prepared->tree.root) write_value(prepared, prepared->tree.root);
  prepared->decoded_size += prepared->text.len;
  return prepared->text.failed ? "out of memory" : problem;
}

static void push_number(lua_State *L, const char *text) {
  if (!lua_stringtonumber(L, text)) luaL_error(L, "unreadable number");
  int is_whole;
  lua_Integer whole = lua_tointegerx(L, -1, &is_whole);
  /* A float of that size was rounded from outside the range of integers. */
  if (!is_whole || whole == LUA_MININTEGER) return;
  lua_pop(L, 1);
  lua_pushinteger(L, whole);
}

static void push_without_items(lua_State *L, const ws_json_node *node) {
  switch (node->type) {
  case WS_JSON_STRING: lua_pushlstring(L, node->text, node->text_len); break;
  case WS_JSON_NUMBER: push_number(L, node->text); break;
  case WS_JSON_BOOLEAN: lua_pushboolean(L, node->text[0] == 't'); break;
  default: lua_newtable(L);
  }
}

/* In the table on top, and in those that it holds. */
static void put_back(lua_State *L, const ws_json_node *root) {
  luaL_checkstack(L, 4, NULL);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    int type = lua_type(L, -1);
    if (type == LUA_TTABLE) put_back(L, root);
    if (type != LUA_TNUMBER) continue;
    lua_pushvalue(L, -2);
    push_number(L, root[lua_tointeger(L, -2)].text);
    lua_rawset(L, -5);
  }
}

void ws_json_push_shallow(lua_State *L, const ws_json_node *node) {
  if (!node) {
    lua_pushnil(L);
    return;
  }
  push_without_items(L, node);
  lua_Integer position = 0;
  WS_JSON_EACH_ITEM (item, node) {
    if (item->name) {
      lua_pushlstring(L, item->name, item->name_len);
    } else {
      lua_pushinteger(L, ++position);
    }
    push_without_items(L, item);
    lua_rawset(L, -3);
  }
}

static int decode(lua_State *L) {
  const ws_json_prepared *prepared = lua_touserdata(L, 1);
  const ws_json_node *root = prepared->tree.root;
  if (!root) return 0;
  if (root->type == WS_JSON_NUMBER) {
    push_number(L, root->text);
    return 1;
  }
  lua_getfield(L, LUA_REGISTRYINDEX, decoder_key);
  lua_pushlstring(L, prepared->text.data, prepared->text.len);
  lua_call(L, 1, 1);
  if (prepared->has_numbers) put_back(L, root);
  return 1;
}

const char *ws_json_push(lua_State *L, const ws_json_prepared *prepared) {
  if (!lua_checkstack(L, 2)) return "out of memory";
  lua_pushcfunction(L, decode);
  lua_pushlightuserdata(L, (void *)prepared);
  int status = lua_pcall(L, 1, 1, 0);
  if (status == LUA_OK) return NULL;
  lua_pop(L, 1);
  return status == LUA_ERRMEM ? "out of memory" : "lua-cjson could not decode the text";
}

void ws_json_recycle(ws_json_prepared *prepared) {
  ws_buffer_recycle(&prepared->text);
  ws_buffer_recycle(&prepared->tree.nodes);
  ws_buffer_recycle(&prepared->tree.rewritten);
}

void ws_json_release(ws_json_prepared *prepared) {
  ws_buffer_release(&prepared->text);
  ws_buffer_release(&prepared->tree.nodes);
  ws_buffer_release(&prepared->tree.rewritten);
}
