#include "json/decode.h"

#include <lauxlib.h>

#include "json/aside.h"

static const char decoder_key[] = "websearch.json.decode";

void ws_json_open(lua_State *L, lua_CFunction cjson_new) {
  lua_pushcfunction(L, cjson_new);
  lua_call(L, 0, 1);
  lua_getfield(L, -1, "decode");
  lua_setfield(L, LUA_REGISTRYINDEX, decoder_key);
  lua_pop(L, 1);
}

static void push_aside(lua_State *L, const ws_json_aside *aside) {
  if (aside->kind == WS_ASIDE_STRING) {
    lua_pushlstring(L, aside->value, aside->size);
    return;
  }
  if (!lua_stringtonumber(L, aside->value)) luaL_error(L, "unreadable number");
  int is_whole;
  lua_Integer whole = lua_tointegerx(L, -1, &is_whole);
  /* A float of that size was rounded from outside the range of integers. */
  if (!is_whole || whole == LUA_MININTEGER) return;
  lua_pop(L, 1);
  lua_pushinteger(L, whole);
}

/* Every hit has the same names, so the latest are kept, from stack index 1 on, and not hashed
 * again. */
enum { RECENT_COUNT = 16 };

typedef struct {
  lua_State *L;
  bool may_repeat_names;
  ws_str recent[RECENT_COUNT];
} restorer;

static void push_key(restorer *self, const ws_json_aside *aside) {
  ws_str name = {aside->name, aside->place};
  int slot = (int)(name.len % RECENT_COUNT);
  if (!name.data) {
    lua_pushinteger(self->L, aside->place);
  } else if (self->recent[slot].data && ws_str_equal(self->recent[slot], name)) {
    lua_pushvalue(self->L, 1 + slot);
  } else {
    lua_pushlstring(self->L, name.data, name.len);
    lua_copy(self->L, -1, 1 + slot);
    self->recent[slot] = name;
  }
}

/* Whether the table below the key on top has a null under it. */
static bool has_null(lua_State *L) {
  lua_pushvalue(L, -1);
  bool is_null = lua_rawget(L, -3) == LUA_TLIGHTUSERDATA;
  lua_pop(L, 1);
  return is_null;
}

/* Fills the nulls of the table on top. Of two members with one name lua-cjson keeps the last, so
 * this goes backwards, and passes over an entry whose null is not there. */
static void restore(restorer *self, const ws_json_aside *first, const ws_json_aside *end) {
  lua_State *L = self->L;
  luaL_checkstack(L, 4, NULL);
  while (end > first) {
    const ws_json_aside *aside = --end;
    push_key(self, aside);
    if (aside->kind == WS_ASIDE_TABLE) {
      end -= aside->size;
      if (lua_rawget(L, -2) == LUA_TTABLE) restore(self, end, aside);
      lua_pop(L, 1);
    } else if (!self->may_repeat_names || has_null(L)) {
      push_aside(L, aside);
      lua_rawset(L, -3);
    } else {
      lua_pop(L, 1);
    }
  }
}

static int decode(lua_State *L) {
  const ws_json_prepared *prepared = lua_touserdata(L, 1);
  lua_settop(L, RECENT_COUNT);
  lua_getfield(L, LUA_REGISTRYINDEX, decoder_key);
  lua_pushlstring(L, prepared->text.data, prepared->text.len);
  lua_call(L, 1, 1);
  if (prepared->asides.len == 0) return lua_islightuserdata(L, -1) ? 0 : 1;

  const ws_json_aside *first = (const void *)prepared->asides.data;
  const ws_json_aside *root = first + prepared->asides.len / sizeof *first - 1;
  if (root->kind == WS_ASIDE_TABLE) {
    restore(&(restorer){.L = L, .may_repeat_names = prepared->may_repeat_names}, first, root);
  } else {
    push_aside(L, root);
  }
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
  ws_buffer_recycle(&prepared->asides);
  ws_buffer_recycle(&prepared->rewritten);
}

void ws_json_release(ws_json_prepared *prepared) {
  ws_buffer_release(&prepared->text);
  ws_buffer_release(&prepared->asides);
  ws_buffer_release(&prepared->rewritten);
}
