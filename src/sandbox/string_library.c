/* The string functions whose time is not bounded by the memory that they fill. */
#include <lauxlib.h>
#include <stdint.h>

#include "sandbox/library.h"
#include "sandbox/pattern.h"
#include "sandbox/sandbox.h"
#include "sandbox/value.h"

/* Reads the subject and the pattern, which are the first two arguments. */
static ws_pattern_scan check_scan(lua_State *L) {
  ws_str subject = ws_value_check_text(L, 1);
  return (ws_pattern_scan){
      .subject = subject, .pattern = ws_value_check_text(L, 2), .from = subject.data};
}

static void read_anchor(ws_pattern_scan *scan) {
  scan->is_anchored = ws_str_starts_with(scan->pattern, WS_STR("^"));
  if (scan->is_anchored) scan->pattern = ws_str_skip(scan->pattern, 1);
}

/* Moves to the position in the third argument; false when that is past the subject's end. */
static bool read_start(lua_State *L, ws_pattern_scan *scan) {
  lua_Integer length = (lua_Integer)scan->subject.len;
  lua_Integer position = luaL_optinteger(L, 3, 1);
  if (position < 0) position += length + 1;
  if (position > length + 1) return false;
  if (position > 1) scan->from += position - 1;
  return true;
}

static lua_Integer position_of(const ws_pattern_scan *scan, const char *at) {
  return at - scan->subject.data + 1;
}

/* The whole match stands in for the first capture of a pattern that has none. */
static void push_capture(lua_State *L, const ws_pattern_scan *scan, const ws_match *match,
                         int index) {
  ws_capture whole = {WS_CAPTURE_TEXT, match->text};
  const ws_capture *capture = match->capture_count ? &match->captures[index] : &whole;
  if (capture->kind == WS_CAPTURE_OPEN) luaL_error(L, "unfinished capture");
  if (capture->kind == WS_CAPTURE_POSITION) {
    lua_pushinteger(L, position_of(scan, capture->text.data));
  } else {
    ws_value_push_text(L, capture->text);
  }
}

static int value_count(const ws_match *match) {
  return match->capture_count ? match->capture_count : 1;
}

static int push_captures(lua_State *L, const ws_pattern_scan *scan, const ws_match *match,
                         int count) {
  luaL_checkstack(L, count, "too many captures");
  for (int i = 0; i < count; i++) push_capture(L, scan, match, i);
  return count;
}

static bool has_magic(ws_str pattern) {
  static const char magic[] = "^$*+?.([%-";
  for (size_t i = 0; i < pattern.len; i++) {
    if (memchr(magic, pattern.data[i], sizeof magic - 1)) return true;
  }
  return false;
}

static bool find_plain(lua_State *L, const ws_pattern_scan *scan, ws_match *match) {
  size_t left = scan->subject.len - (size_t)(scan->from - scan->subject.data);
  const char *found = memmem(scan->from, left, scan->pattern.data, scan->pattern.len);
  ws_sandbox_spend(L, (found ? (size_t)(found - scan->from) : left) + scan->pattern.len);
  match->text = (ws_str){found, scan->pattern.len};
  match->capture_count = 0;
  return found != NULL;
}

static int string_find(lua_State *L) {
  ws_pattern_scan scan = check_scan(L);
  if (!read_start(L, &scan)) return ws_return_nil(L);
  bool is_plain = lua_toboolean(L, 4) || !has_magic(scan.pattern);
  if (!is_plain) read_anchor(&scan);
  ws_match match;
  bool found = is_plain ? find_plain(L, &scan, &match) : ws_pattern_next(L, &scan, &match);
  if (!found) return ws_return_nil(L);
  lua_pushinteger(L, position_of(&scan, match.text.data));
  lua_pushinteger(L, position_of(&scan, match.text.data + match.text.len) - 1);
  return 2 + push_captures(L, &scan, &match, match.capture_count);
}

static int string_match(lua_State *L) {
  ws_pattern_scan scan = check_scan(L);
  read_anchor(&scan);
  ws_match match;
  if (!read_start(L, &scan) || !ws_pattern_next(L, &scan, &match)) return ws_return_nil(L);
  return push_captures(L, &scan, &match, value_count(&match));
}

/* Its upvalues are the subject and the pattern, to keep them alive, and the scan over them. */
static int next_match(lua_State *L) {
  ws_pattern_scan *scan = lua_touserdata(L, lua_upvalueindex(3));
  ws_match match;
  if (!scan->from || !ws_pattern_next(L, scan, &match)) return 0;
  return push_captures(L, scan, &match, value_count(&match));
}

static int string_gmatch(lua_State *L) {
  ws_pattern_scan scan = check_scan(L);
  if (!read_start(L, &scan)) scan.from = NULL;
  lua_settop(L, 2);
  *(ws_pattern_scan *)lua_newuserdatauv(L, sizeof scan, 0) = scan;
  lua_pushcclosure(L, next_match, 3);
  return 1;
}

enum { REPLACEMENT = 3 };

static void add_template(luaL_Buffer *out, const ws_pattern_scan *scan, const ws_match *match) {
  lua_State *L = out->L;
  ws_str rest = ws_value_check_text(L, REPLACEMENT);
  ws_sandbox_spend(L, rest.len);
  for (const char *escape; (escape = memchr(rest.data, '%', rest.len));) {
    size_t literal = (size_t)(escape - rest.data);
    luaL_addlstring(out, rest.data, literal);
    char name = escape[1]; /* a Lua string ends with a NUL */
    if (name == '%') {
      luaL_addchar(out, '%');
    } else if (name == '0') {
      luaL_addlstring(out, match->text.data, match->text.len);
    } else if (!ws_is_digit(name)) {
      luaL_error(L, "invalid use of '%%' in replacement string");
    } else if (name - '0' > value_count(match)) {
      luaL_error(L, "invalid capture index %%%d", name - '0');
    } else {
      ws_sandbox_spend(L, 16);
      push_capture(L, scan, match, name - '1');
      luaL_addvalue(out);
    }
    rest = ws_str_skip(rest, literal + 2);
  }
  luaL_addlstring(out, rest.data, rest.len);
}

static void add_looked_up(luaL_Buffer *out, const ws_pattern_scan *scan, const ws_match *match) {
  lua_State *L = out->L;
  ws_sandbox_step(L);
  if (lua_istable(L, REPLACEMENT)) {
    push_capture(L, scan, match, 0);
    lua_gettable(L, REPLACEMENT);
  } else {
    lua_pushvalue(L, REPLACEMENT);
    lua_call(L, push_captures(L, scan, match, value_count(match)), 1);
  }
  if (lua_isstring(L, -1)) {
    luaL_addvalue(out);
    return;
  }
  if (lua_toboolean(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
  lua_pop(L, 1);
  luaL_addlstring(out, match->text.data, match->text.len);
}

static int string_gsub(lua_State *L) {
  ws_pattern_scan scan = check_scan(L);
  read_anchor(&scan);
  lua_Integer limit = luaL_optinteger(L, 4, LUA_MAXINTEGER);
  if (scan.is_anchored && limit > 1) limit = 1;
  bool is_template = lua_isstring(L, REPLACEMENT);
  luaL_argexpected(L, is_template || lua_istable(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT),
                   REPLACEMENT, "string/function/table");

  luaL_Buffer out;
  luaL_buffinit(L, &out);
  const char *copied = scan.subject.data;
  lua_Integer count = 0;
  for (ws_match match; count < limit && ws_pattern_next(L, &scan, &match); count++) {
    luaL_addlstring(&out, copied, (size_t)(match.text.data - copied));
    (is_template ? add_template : add_looked_up)(&out, &scan, &match);
    copied = scan.from;
  }
  if (count == 0) {
    lua_pushvalue(L, 1);
  } else {
    luaL_addlstring(&out, copied, (size_t)(scan.subject.data + scan.subject.len - copied));
    luaL_pushresult(&out);
  }
  lua_pushinteger(L, count);
  return 2;
}

/* Doubles what it has written, so its time follows the result's size and not the count. */
static int string_rep(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  lua_Integer count = luaL_checkinteger(L, 2);
  ws_str separator;
  separator.data = luaL_optlstring(L, 3, "", &separator.len);
  size_t unit = text.len + separator.len;
  if (count <= 0 || unit == 0) {
    lua_pushliteral(L, "");
    return 1;
  }
  if ((lua_Unsigned)count > PTRDIFF_MAX / unit) return luaL_error(L, "resulting string too large");

  size_t size = unit * (size_t)count;
  luaL_Buffer out;
  char *bytes = luaL_buffinitsize(L, &out, size);
  memcpy(bytes, text.data, text.len);
  memcpy(bytes + text.len, separator.data, separator.len);
  for (size_t filled = unit; filled < size; filled *= 2) {
    memcpy(bytes + filled, bytes, filled < size - filled ? filled : size - filled);
  }
  luaL_pushresultsize(&out, size - separator.len);
  return 1;
}

void ws_string_library_amend(lua_State *L) {
  static const luaL_Reg functions[] = {{"find", string_find}, {"gmatch", string_gmatch},
                                       {"gsub", string_gsub}, {"match", string_match},
                                       {"rep", string_rep},   {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
