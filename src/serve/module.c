/* `websearch.serve.core`: the C functions behind the gateway. It is not a public module. */
#include "base/digest.h"
#include "net/address.h"
#include "result/fields.h"
#include "sandbox/value.h"
#include "serve/lua_server.h"
#include "serve/process.h"
#include "text/base64.h"

static int catch_signals(lua_State *L) {
  int signals = ws_process_catch_signals();
  if (signals < 0) return luaL_fileresult(L, false, NULL);
  lua_pushinteger(L, signals);
  return 1;
}

/* (address, range) gives nil when either is not what it should be. */
static int is_in_range(lua_State *L) {
  ws_address address;
  ws_address_range range;
  if (!ws_address_parse(&address, ws_value_check_text(L, 1))) return 0;
  if (!ws_address_range_parse(&range, ws_value_check_text(L, 2))) return 0;
  lua_pushboolean(L, ws_address_range_contains(&range, &address));
  return 1;
}

/* (text, keys) takes the same time whichever key matches, and however much of one does. */
static int is_key(lua_State *L) {
  ws_digest given = ws_digest_of(ws_value_check_text(L, 1));
  luaL_checktype(L, 2, LUA_TTABLE);
  bool found = false;
  for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++, lua_pop(L, 1)) {
    ws_digest key = ws_digest_of(ws_value_text(L, -1));
    volatile uint8_t difference = 0;
    for (size_t at = 0; at < sizeof key.bytes; at++) difference |= key.bytes[at] ^ given.bytes[at];
    found |= difference == 0;
  }
  lua_pushboolean(L, found);
  return 1;
}

/* Nil unless it is Base64. */
static int unbase64(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  luaL_Buffer copy;
  char *room = luaL_buffinitsize(L, &copy, text.len);
  ws_buffer bytes = {0};
  bool is_good = ws_base64_add_decoded(&bytes, text) && !bytes.failed;
  size_t size = is_good ? bytes.len : 0;
  memcpy(room, ws_buffer_str(&bytes).data, size);
  ws_buffer_release(&bytes);
  luaL_pushresultsize(&copy, size);
  if (!is_good) lua_pushnil(L);
  return 1;
}

static const char *json_type(ws_field_type type) {
  switch (type) {
  case WS_FIELD_LINES: return "strings";
  case WS_FIELD_NUMBER: return "number";
  case WS_FIELD_COUNT: return "integer";
  case WS_FIELD_FLAG: return "boolean";
  case WS_FIELD_RECORDS: return "array";
  default: return type < WS_FIELD_LINES ? "string" : "object";
  }
}

static void set_fields(lua_State *L, const char *name, const ws_field *field) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_newtable(L);
  for (; field->name; field++) {
    if (field->is_hidden) continue;
    lua_newtable(L);
    ws_field_set_text(L, "type", ws_str_of(json_type(field->type)));
    ws_field_set_boolean(L, "is_required", field->is_always_shown);
    if (field->item_fields) set_fields(L, "items", field->item_fields);
    lua_setfield(L, -2, field->name);
  }
  lua_setfield(L, -2, name);
}

__attribute__((visibility("default"))) int luaopen_websearch_serve_core(lua_State *L);

int luaopen_websearch_serve_core(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"listen", ws_lua_server_listen}, {"catch_signals", catch_signals},
      {"is_in_range", is_in_range},     {"is_key", is_key},
      {"unbase64", unbase64},           {NULL, NULL},
  };
  luaL_newlib(L, functions);
  set_fields(L, "result_fields", ws_result_fields);
  set_fields(L, "response_fields", ws_response_fields);
  set_fields(L, "page_fields", ws_page_fields);
  return 1;
}
