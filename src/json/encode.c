#include "json/encode.h"

#include <lauxlib.h>
#include <math.h>
#include <stdlib.h>

#include "text/utf8.h"
#include "json/depth.h"
#include "json/scalar.h"

enum {
  FEW_MEMBERS = 16,
  MEMBER_PUNCTUATION = 4,
  SPARE_SLOTS = 8, /* of the Lua stack, for the work on one table */
  /* Reading a table takes time for its emptied slots too, which add nothing to the output. So after
   * this many tables each is read only once, and copied from the output when it is met again. */
  UNREMEMBERED_TABLES = 128,
};

typedef struct {
  lua_State *L;
  ws_buffer *out;
  size_t start; /* of this value in `out` */
  size_t limit;
  size_t promised; /* the least output that the tables read so far will need */
  size_t tables;
  int depth;
  int remembered; /* stack index */
  const char *problem;
} json_writer;

typedef struct {
  ws_str name;
  int value; /* stack index */
} json_member;

static const char too_large[] = "the value is too large";

static bool write_value(json_writer *writer, int index);

static bool fail(json_writer *writer, const char *problem) {
  writer->problem = problem;
  return false;
}

static bool has_room(json_writer *writer, size_t size) {
  size_t written = writer->out->len - writer->start;
  if (writer->out->failed) return fail(writer, "out of memory");
  return (written <= writer->limit && size <= writer->limit - written) || fail(writer, too_large);
}

/* Counts output before it is written, so that the limit also bounds the work that comes first. */
static bool promise(json_writer *writer, size_t size) {
  writer->promised += size;
  return writer->promised <= writer->limit || fail(writer, too_large);
}

static ws_str string_at(lua_State *L, int index) {
  ws_str text;
  text.data = lua_tolstring(L, index, &text.len);
  return text;
}

/* Objects. Their keys and values stay on the stack, where no collection can take them. */

static bool push_members(json_writer *writer, int table) {
  lua_State *L = writer->L;
  for (lua_pushnil(L); lua_next(L, table); lua_pushvalue(L, -2)) {
    if (!lua_checkstack(L, SPARE_SLOTS)) return fail(writer, "a table has too many members");
    if (!promise(writer, MEMBER_PUNCTUATION)) return false;
  }
  return true;
}

static bool list_members(json_writer *writer, int first_key, json_member *members, size_t count) {
  lua_State *L = writer->L;
  for (size_t i = 0; i < count; i++) {
    int key = first_key + 2 * (int)i;
    if (lua_type(L, key) != LUA_TSTRING && !lua_isinteger(L, key)) {
      return fail(writer, "a table's key is neither a string nor an integer");
    }
    members[i] = (json_member){string_at(L, key), key + 1};
    if (!promise(writer, members[i].name.len)) return false;
  }
  return true;
}

/* Moves the members that the list at `order` names to the front, and returns how many they are. */
static size_t apply_order(lua_State *L, int order, json_member *members, size_t count) {
  size_t placed = 0;
  for (int position = 1; placed < count && position <= WS_JSON_LONGEST_ORDER; position++) {
    bool is_name = lua_rawgeti(L, order, position) == LUA_TSTRING;
    ws_str name = is_name ? string_at(L, -1) : WS_STR("");
    lua_pop(L, 1);
    if (!is_name) break;
    for (size_t i = placed; i < count; i++) {
      if (members[i].name.data != name.data && !ws_str_equal(members[i].name, name)) continue;
      json_member found = members[i];
      members[i] = members[placed];
      members[placed++] = found;
      break;
    }
  }
  return placed;
}

static int compare_members(const void *first, const void *second) {
  return ws_str_compare(((const json_member *)first)->name, ((const json_member *)second)->name);
}

static bool sort_members(json_writer *writer, json_member *members, size_t count) {
  if (count > 1) qsort(members, count, sizeof *members, compare_members);
  for (size_t i = 1; i < count; i++) {
    if (ws_str_equal(members[i - 1].name, members[i].name)) {
      return fail(writer, "a table has one key both as a string and as an integer");
    }
  }
  return true;
}

/* `order` is the stack index of a list of names, or 0. */
static bool write_object(json_writer *writer, int table, int order) {
  lua_State *L = writer->L;
  int first_key = lua_gettop(L) + 1;
  if (!push_members(writer, table)) return false;
  size_t count = (size_t)(lua_gettop(L) + 1 - first_key) / 2;
  json_member few[FEW_MEMBERS];
  json_member *members =
      count <= FEW_MEMBERS ? few : lua_newuserdatauv(L, count * sizeof *members, 0);
  if (!list_members(writer, first_key, members, count)) return false;
  size_t placed = order ? apply_order(L, order, members, count) : 0;
  if (!sort_members(writer, members + placed, count - placed)) return false;

  ws_buffer_add_char(writer->out, '{');
  for (size_t i = 0; i < count; i++) {
    if (i > 0) ws_buffer_add_char(writer->out, ',');
    ws_json_add_string(writer->out, members[i].name);
    ws_buffer_add_char(writer->out, ':');
    if (!write_value(writer, members[i].value)) return false;
  }
  ws_buffer_add_char(writer->out, '}');
  return true;
}

/* Arrays. */

/* The number of elements, or -1 unless the keys are exactly 1 to that number. */
static lua_Integer sequence_length(lua_State *L, int table) {
  lua_Integer count = 0, highest = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
    if (key < 1) {
      lua_pop(L, 2);
      return -1;
    }
    if (key > highest) highest = key;
    count++;
  }
  return count == highest ? count : -1;
}

static bool write_array(json_writer *writer, int table, lua_Integer count) {
  lua_State *L = writer->L;
  if (!promise(writer, (size_t)count)) return false;
  int element = lua_gettop(L) + 1;
  ws_buffer_add_char(writer->out, '[');
  for (lua_Integer i = 1; i <= count; i++) {
    if (i > 1) ws_buffer_add_char(writer->out, ',');
    lua_rawgeti(L, table, i);
    if (!write_value(writer, element)) return false;
    lua_pop(L, 1);
  }
  ws_buffer_add_char(writer->out, ']');
  return true;
}

/* Tables of any kind. */

static bool write_raw(json_writer *writer, int table) {
  if (lua_rawgeti(writer->L, table, 1) != LUA_TSTRING)
    return fail(writer, "a raw value holds no text");
  ws_str text = string_at(writer->L, -1);
  if (!has_room(writer, text.len)) return false;
  ws_utf8_add_repaired(writer->out, text);
  return true;
}

/* The caller pops whatever this pushes. */
static bool write_contents(json_writer *writer, int table) {
  lua_State *L = writer->L;
  bool has_type = luaL_getmetafield(L, table, "__jsontype") == LUA_TSTRING;
  ws_str type = has_type ? string_at(L, -1) : WS_STR("");
  if (ws_str_equal(type, WS_STR("raw"))) return write_raw(writer, table);
  if (luaL_getmetafield(L, table, "__jsonorder") == LUA_TTABLE)
    return write_object(writer, table, lua_gettop(L));
  if (ws_str_equal(type, WS_STR("object"))) return write_object(writer, table, 0);
  lua_Integer count = sequence_length(L, table);
  return count >= 0 ? write_array(writer, table, count) : write_object(writer, table, 0);
}

/* Writes a table once, and remembers where, as one integer: its start, then 32 bits of size. */
static bool write_or_repeat(json_writer *writer, int table) {
  lua_State *L = writer->L;
  ws_buffer *out = writer->out;
  if (lua_isnil(L, writer->remembered)) {
    lua_newtable(L);
    lua_replace(L, writer->remembered);
  }
  lua_pushvalue(L, table);
  if (lua_rawget(L, writer->remembered) == LUA_TNUMBER) {
    uint64_t place = (uint64_t)lua_tointeger(L, -1);
    size_t size = (uint32_t)place;
    if (!has_room(writer, size)) return false;
    if (ws_buffer_reserve(out, size)) ws_buffer_add(out, (ws_str){out->data + (place >> 32), size});
    return true;
  }

  uint64_t start = out->len;
  if (!write_contents(writer, table)) return false;
  if (out->len <= UINT32_MAX) {
    lua_pushvalue(L, table);
    lua_pushinteger(L, (lua_Integer)(start << 32 | (out->len - start)));
    lua_rawset(L, writer->remembered);
  }
  return true;
}

static bool write_table(json_writer *writer, int table) {
  if (++writer->depth > WS_JSON_MAX_DEPTH)
    return fail(writer, "a table holds itself, or is " WS_JSON_TOO_DEEP);
  if (!lua_checkstack(writer->L, 2 * SPARE_SLOTS)) return fail(writer, too_large);
  int top = lua_gettop(writer->L);
  bool written = ++writer->tables > UNREMEMBERED_TABLES ? write_or_repeat(writer, table)
                                                        : write_contents(writer, table);
  lua_settop(writer->L, top);
  writer->depth--;
  return written;
}

static bool write_number(json_writer *writer, int index) {
  if (lua_isinteger(writer->L, index)) {
    ws_json_add_integer(writer->out, lua_tointeger(writer->L, index));
    return true;
  }
  double number = lua_tonumber(writer->L, index);
  if (!isfinite(number)) return fail(writer, "NaN and infinity have no JSON form");
  ws_json_add_float(writer->out, number);
  return true;
}

static bool write_value(json_writer *writer, int index) {
  lua_State *L = writer->L;
  int type = lua_type(L, index);
  ws_str text = type == LUA_TSTRING ? string_at(L, index) : WS_STR("");
  if (!has_room(writer, text.len)) return false;
  switch (type) {
  case LUA_TTABLE: return write_table(writer, index);
  case LUA_TNUMBER: return write_number(writer, index);
  case LUA_TSTRING: ws_json_add_string(writer->out, text); return true;
  case LUA_TNIL: ws_buffer_add(writer->out, WS_STR("null")); return true;
  case LUA_TBOOLEAN:
    ws_buffer_add(writer->out, lua_toboolean(L, index) ? WS_STR("true") : WS_STR("false"));
    return true;
  default: return fail(writer, "a function, coroutine or userdata has no JSON form");
  }
}

const char *ws_json_encode(ws_buffer *out, lua_State *L, int index, size_t limit) {
  if (!lua_checkstack(L, SPARE_SLOTS)) return "out of memory";
  int top = lua_gettop(L);
  lua_pushvalue(L, index);
  lua_pushnil(L);
  json_writer writer = {
      .L = L, .out = out, .start = out->len, .limit = limit, .remembered = top + 2};
  if (!write_value(&writer, top + 1) || !has_room(&writer, 0)) out->len = writer.start;
  lua_settop(L, top);
  return writer.problem;
}
