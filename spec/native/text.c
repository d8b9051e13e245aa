/* src/text and the digest, for the specs. */
#include <lauxlib.h>

#include "base/digest.h"
#include "sandbox/value.h"
#include "text/date.h"
#include "text/domains.h"
#include "text/plain.h"
#include "text/redact.h"
#include "text/url.h"
#include "text/utf8.h"

static const char filter_type[] = "native.text.filter";

static int push_str(lua_State *L, ws_str text) {
  lua_pushlstring(L, text.data, text.len);
  return 1;
}

static int push_and_release(lua_State *L, ws_buffer *buffer) {
  push_str(L, ws_buffer_str(buffer));
  ws_buffer_release(buffer);
  return 1;
}

/* The strings of a list, or of nil, in a userdata that is left on the stack. */
static ws_texts check_list(lua_State *L, int index) {
  size_t count = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  ws_str *items = lua_newuserdatauv(L, count * sizeof *items, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    items[i] = ws_value_check_text(L, -1);
    lua_pop(L, 1);
  }
  return (ws_texts){items, count};
}

/* Returns the clean text, and whether that took a copy. */
static int clean(lua_State *L, ws_str (*cleaner)(ws_str, ws_buffer *)) {
  ws_buffer scratch = {0};
  push_str(L, cleaner(ws_value_check_text(L, 1), &scratch));
  lua_pushboolean(L, scratch.data != NULL);
  ws_buffer_release(&scratch);
  return 2;
}

static int convert(lua_State *L, void (*add)(ws_buffer *, ws_str)) {
  ws_buffer out = {0};
  add(&out, ws_value_check_text(L, 1));
  return push_and_release(L, &out);
}

static int line(lua_State *L) { return clean(L, ws_plain_line); }
static int document(lua_State *L) { return clean(L, ws_plain_document); }
static int repair(lua_State *L) { return convert(L, ws_utf8_add_repaired); }
static int escape(lua_State *L) { return convert(L, ws_url_add_escaped); }
static int unescape(lua_State *L) { return convert(L, ws_url_add_unescaped); }

static int character(lua_State *L) {
  ws_buffer out = {0};
  ws_utf8_add(&out, (uint32_t)luaL_checkinteger(L, 1));
  return push_and_release(L, &out);
}

static int length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)ws_utf8_length(ws_value_check_text(L, 1)));
  return 1;
}

static int first(lua_State *L) {
  return push_str(L, ws_utf8_first(ws_value_check_text(L, 1), (size_t)luaL_checkinteger(L, 2)));
}

static int clip(lua_State *L) {
  return push_str(L, ws_utf8_clip(ws_value_check_text(L, 1), (size_t)luaL_checkinteger(L, 2)));
}

static int digest(lua_State *L) {
  char hex[65];
  ws_digest made = ws_digest_of(ws_value_check_text(L, 1));
  ws_digest_hex(&made, hex);
  return push_str(L, ws_str_of(hex));
}

/* date(text, now) or date(seconds): the ISO form and Unix time, or nil. */
static int date(lua_State *L) {
  ws_date parsed;
  bool known = lua_isinteger(L, 1)
                   ? ws_date_from_seconds(&parsed, lua_tointeger(L, 1))
                   : ws_date_parse(&parsed, ws_value_check_text(L, 1), lua_tointeger(L, 2));
  if (!known) return luaL_pushfail(L), 1;
  lua_pushstring(L, parsed.iso);
  lua_pushinteger(L, parsed.seconds);
  return 2;
}

static int redact(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  size_t limit = (size_t)luaL_optinteger(L, 3, LUA_MAXINTEGER);
  ws_texts secrets = check_list(L, 2);
  ws_buffer out = {0};
  ws_redact(&out, text, secrets.items, secrets.count, limit);
  return push_and_release(L, &out);
}

static void push_url(lua_State *L, const ws_url *parsed) {
  ws_buffer out = {0};
  lua_newtable(L);
  ws_field_set_text(L, "text", parsed->text);
  ws_field_set_text(L, "host", parsed->host);
  ws_field_set_text(L, "path", parsed->path);
  ws_field_set_text(L, "query", parsed->query);
  ws_url_add_identity(&out, parsed);
  ws_field_set_text(L, "identity", ws_buffer_str(&out));
  ws_buffer_clear(&out);
  ws_url_add_target(&out, parsed);
  ws_field_set_text(L, "target", ws_buffer_str(&out));
  ws_buffer_release(&out);
  lua_pushinteger(L, parsed->port);
  lua_setfield(L, -2, "port");
}

/* url(text) or url(base, link): its parts, or nil. */
static int url(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1), link;
  link.data = luaL_optlstring(L, 2, NULL, &link.len);
  ws_arena arena = {0};
  ws_url base, linked;
  if (ws_url_parse(&base, text, &arena) &&
      (!link.data || ws_url_resolve(&linked, &base, link, &arena))) {
    push_url(L, link.data ? &linked : &base);
  } else {
    luaL_pushfail(L);
  }
  ws_arena_release(&arena);
  return 1;
}

static int same_origin(lua_State *L) {
  ws_str one = ws_value_check_text(L, 1), other = ws_value_check_text(L, 2);
  ws_arena arena = {0};
  ws_url a, b;
  lua_pushboolean(L, ws_url_parse(&a, one, &arena) && ws_url_parse(&b, other, &arena) &&
                         ws_url_same_origin(&a, &b));
  ws_arena_release(&arena);
  return 1;
}

static ws_domains *check_filter(lua_State *L, int index) {
  return *(ws_domains **)luaL_checkudata(L, index, filter_type);
}

/* filter(include?, exclude?, outer?): a filter, or nil, a message and its kind. */
static int filter(lua_State *L) {
  lua_settop(L, 3);
  const ws_domains *outer = lua_isnil(L, 3) ? NULL : check_filter(L, 3);
  ws_texts include = check_list(L, 1), exclude = check_list(L, 2);
  ws_domains **owner = lua_newuserdatauv(L, sizeof(ws_domains *), 0);
  ws_error error = {0};
  *owner = ws_domains_new(outer, include, exclude, &error);
  luaL_setmetatable(L, filter_type);
  if (*owner) return 1;
  luaL_pushfail(L);
  lua_pushstring(L, error.message);
  lua_pushstring(L, ws_error_kind_name(error.kind));
  return 3;
}

static int filter_allows(lua_State *L) {
  const ws_domains *domains = check_filter(L, 1);
  ws_arena arena = {0};
  ws_url parsed;
  lua_pushboolean(L, ws_url_parse(&parsed, ws_value_check_text(L, 2), &arena) &&
                         ws_domains_allow(domains, &parsed));
  ws_arena_release(&arena);
  return 1;
}

static int filter_allowlist(lua_State *L) {
  ws_domain_list list = check_filter(L, 1)->include;
  lua_newtable(L);
  for (size_t i = 0; i < list.count; i++) {
    push_str(L, list.items[i].host);
    push_str(L, list.items[i].path);
    lua_concat(L, 2);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int filter_collect(lua_State *L) {
  ws_domains_release(check_filter(L, 1));
  return 0;
}

__attribute__((visibility("default"))) int luaopen_native_text(lua_State *L);

int luaopen_native_text(lua_State *L) {
  static const luaL_Reg methods[] = {{"allows", filter_allows},
                                     {"allowlist", filter_allowlist},
                                     {"__gc", filter_collect},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"line", line},         {"document", document},       {"repair", repair}, {"escape", escape},
      {"unescape", unescape}, {"character", character},     {"length", length}, {"first", first},
      {"clip", clip},         {"digest", digest},           {"date", date},     {"redact", redact},
      {"url", url},           {"same_origin", same_origin}, {"filter", filter}, {NULL, NULL},
  };
  luaL_newmetatable(L, filter_type);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  return 1;
}
