#include "provider/hit.h"

#include "base/clock.h"
#include "engine/route.h"
#include "provider/fields.h"
#include "provider/json_path.h"
#include "sandbox/value.h"
#include "json/decode.h"

enum { MAX_ALTERNATIVES = 8, BYTES_BETWEEN_CLOCK_READS = 256 * 1024 };
/* What looking at a node or a member of `extra` costs, as if in bytes. */
enum { MEMBER_COST = 64 };

static const char *const field_names[] = {WS_RESULT_FIELDS(WS_FIELD_NAME, WS_FIELD_NOTHING) NULL};

static void push_mapped_keys(lua_State *L, int fields, const char *name) {
  int type = lua_getfield(L, fields, name);
  if (type == LUA_TTABLE) {
    int list = lua_gettop(L);
    lua_Unsigned count = lua_rawlen(L, list);
    if (count > MAX_ALTERNATIVES) luaL_error(L, "fields.%s lists too many names", name);
    for (lua_Unsigned i = 1; i <= count; i++) lua_rawgeti(L, list, (lua_Integer)i);
    lua_remove(L, list);
  } else if (type == LUA_TNIL) {
    lua_pop(L, 1);
  }
}

static void push_keys(ws_hit_reader *self, int response) {
  lua_State *L = self->L;
  /* For the keys, and for what one hit has under them. */
  luaL_checkstack(L, 2 * WS_RESULT_FIELD_COUNT * MAX_ALTERNATIVES + WS_MAX_MEMBERS + LUA_MINSTACK,
                  NULL);
  self->is_mapped = ws_field_push_table(L, response, "fields");
  int fields = lua_gettop(L);
  if (self->is_mapped) ws_fields_check(L, fields, self->attempt, "result", field_names);
  if (self->is_mapped && ws_field_push_table(L, fields, "extra") && lua_rawlen(L, -1) == 0) {
    self->extra_names = lua_gettop(L);
  }
  for (int field = 0; field < WS_RESULT_FIELD_COUNT; field++) {
    self->keys[field] = lua_gettop(L) + 1;
    if (!ws_result_fields[field].is_given) continue;
    if (self->is_mapped) {
      push_mapped_keys(L, fields, ws_result_fields[field].name);
    } else {
      lua_pushstring(L, ws_result_fields[field].name);
    }
  }
  self->keys[WS_RESULT_FIELD_COUNT] = lua_gettop(L) + 1;
  self->has_paths = self->extra_names != 0;
  for (int key = self->keys[0]; self->is_mapped && key < self->keys[WS_RESULT_FIELD_COUNT]; key++) {
    self->has_paths |= ws_json_path_is_dotted(ws_value_text(L, key));
  }
}

/* `html` is true for every field that may be HTML, or lists them. */
static void read_html(ws_hit_reader *self, int response) {
  lua_State *L = self->L;
  bool is_list = ws_field_push_table(L, response, "html");
  for (int i = 0; !is_list && lua_toboolean(L, -1) && i < WS_RESULT_FIELD_COUNT; i++) {
    self->is_html[i] = ws_result_fields[i].may_be_html;
  }
  for (int item = 1; is_list && item <= WS_RESULT_FIELD_COUNT && lua_rawgeti(L, -1, item); item++) {
    const ws_field *field = ws_result_fields;
    while (field->name && !ws_str_equal(ws_value_text(L, -1), ws_str_of(field->name))) field++;
    if (!field->may_be_html) luaL_error(L, "html may list only title, snippet and excerpts");
    self->is_html[field - ws_result_fields] = true;
    lua_pop(L, 1);
  }
}

/* Reads the value on top, which must stay there, into a cleared `given`. Returns its bytes. */
static size_t read_value(lua_State *L, int type, const ws_field *field, ws_given *given) {
  /* A title such as 1984 may come as a number. */
  if (type == LUA_TSTRING || (type == LUA_TNUMBER && field->type < WS_FIELD_DATE)) {
    given->text.data = lua_tolstring(L, -1, &given->text.len);
  } else if (type == LUA_TNUMBER) {
    given->number = lua_tonumber(L, -1);
  }
  if (field->type == WS_FIELD_FLAG) given->number = lua_toboolean(L, -1);
  size_t bytes = given->text.len;
  if (field->type != WS_FIELD_LINES) return bytes;
  if (type == LUA_TSTRING) given->lines[given->count++] = given->text;
  lua_Unsigned count = type == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
  while (given->count < count && given->count < WS_MAX_LINES) {
    lua_rawgeti(L, -1, (lua_Integer)given->count + 1);
    bytes += (given->lines[given->count++] = ws_value_text(L, -1)).len;
    lua_pop(L, 1);
  }
  return bytes;
}

void ws_record_read(lua_State *L, int index, ws_answer *answer, void *record,
                    const ws_field *fields) {
  for (const ws_field *field = fields; field->name; field++) {
    if (!field->is_given) continue;
    ws_given given;
    ws_given_clear(&given);
    read_value(L, lua_getfield(L, index, field->name), field, &given);
    ws_answer_fill(answer, record, field, &given);
    lua_pop(L, 1);
  }
}

/* Replaces the nil on top with what a name such as "image.url" leads to in the hit. */
static int follow_path(lua_State *L, int hit, ws_str path) {
  if (!ws_json_path_is_dotted(path)) return LUA_TNIL;
  lua_copy(L, hit, -1);
  while (path.len > 0) {
    if (!lua_istable(L, -1)) return LUA_TNIL;
    ws_value_push_text(L, ws_str_split(&path, '.'));
    lua_rawget(L, -2);
    lua_remove(L, -2);
  }
  return lua_type(L, -1);
}

/* Pushes what the hit has under the key at `key`, and returns its type. */
static inline int push_under_key(ws_hit_reader *self, int key) {
  lua_State *L = self->L;
  if (self->node) {
    ws_json_push_shallow(L, ws_json_path_find(self->node, L, key));
    return lua_type(L, -1);
  }
  lua_pushvalue(L, key);
  int type = lua_rawget(L, self->table);
  if (type != LUA_TNIL || !self->has_paths) return type;
  return follow_path(L, self->table, ws_value_text(L, key));
}

/* Adds the value on top to `extra`, under the name at `name`, if it can hold it. */
static void add_member(ws_hit_reader *self, int name, ws_given *extra) {
  lua_State *L = self->L;
  ws_member member = {.name = ws_value_text(L, name), .text = ws_value_text(L, -1)};
  int type = lua_type(L, -1);
  if (type == LUA_TBOOLEAN) {
    member.type = WS_MEMBER_BOOLEAN;
    member.integer = lua_toboolean(L, -1);
  } else if (lua_isinteger(L, -1)) {
    member.type = WS_MEMBER_INTEGER;
    member.integer = lua_tointeger(L, -1);
  } else if (type == LUA_TNUMBER) {
    member.type = WS_MEMBER_FLOAT;
    member.number = lua_tonumber(L, -1);
  }
  self->unclocked_bytes += MEMBER_COST + member.text.len;
  if ((member.type != WS_MEMBER_TEXT || member.text.data) && ws_member_is_valid(&member)) {
    extra->count = ws_members_insert(extra->members, extra->count, &member);
  } else {
    ws_fields_note(self->attempt, "extra", member.name.data ? member.name : WS_STR("[1]"), NULL);
  }
}

/* The table on top. */
static void read_extra(ws_hit_reader *self, ws_given *extra) {
  lua_State *L = self->L;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) add_member(self, -2, extra);
}

/* The values stay on the stack, which keeps their texts alive. */
static void read_mapped_extra(ws_hit_reader *self, ws_given *extra) {
  lua_State *L = self->L;
  int count = 0;
  for (lua_pushnil(L); lua_next(L, self->extra_names);) {
    if (++count > WS_MAX_MEMBERS)
      luaL_error(L, "fields.extra has more than %d names", WS_MAX_MEMBERS);
    int key = lua_gettop(L);
    if (push_under_key(self, key) != LUA_TNIL) add_member(self, key - 1, extra);
    lua_insert(L, key - 1);
    lua_pop(L, 1);
  }
}

/* As push_under_key and read_value. Returns the type that the value has in Lua. */
static int read_pushed(ws_hit_reader *self, int key, int field, ws_given *given) {
  int type = push_under_key(self, key);
  if (type == LUA_TNIL) return type;
  if (field == WS_RESULT_extra && type == LUA_TTABLE) read_extra(self, given);
  self->unclocked_bytes += read_value(self->L, type, &ws_result_fields[field], given);
  return type;
}

/* The same for a node, whose texts need not be copied into Lua. */
static int read_in_place(ws_hit_reader *self, int key, int field, ws_given *given) {
  const ws_json_node *value = ws_json_path_find(self->node, self->L, key);
  if (!value) return LUA_TNIL;
  ws_field_type type = ws_result_fields[field].type;
  if (value->type == WS_JSON_STRING && type != WS_FIELD_LINES && type != WS_FIELD_FLAG) {
    given->text = ws_json_text(value);
    self->unclocked_bytes += given->text.len;
    return LUA_TSTRING;
  }
  if (value->type != WS_JSON_ARRAY || type != WS_FIELD_LINES) {
    return read_pushed(self, key, field, given);
  }
  WS_JSON_EACH_ITEM (item, value) {
    if (given->count == WS_MAX_LINES) break;
    ws_str line = item->type == WS_JSON_STRING ? ws_json_text(item) : (ws_str){0};
    self->unclocked_bytes += line.len;
    given->lines[given->count++] = line;
  }
  return LUA_TTABLE;
}

/* Reads the first of the field's alternatives that is neither nil nor "". */
static void read_field(ws_hit_reader *self, int field, ws_given *given) {
  for (int key = self->keys[field]; key < self->keys[field + 1]; key++) {
    int type = (self->node ? read_in_place : read_pushed)(self, key, field, given);
    if (type == LUA_TNIL) continue;
    given->is_html = self->is_html[field];
    if (type != LUA_TSTRING || given->text.len > 0) return;
    ws_given_clear(given);
  }
}

/* Of a hit that there is no room for, only the URLs count, so the rest is not read. */
static void read_fields(ws_hit_reader *self, ws_section_kind kind, ws_given *hit) {
  read_field(self, WS_RESULT_pinned, &hit[WS_RESULT_pinned]);
  bool is_surplus =
      ws_answer_is_full(&self->attempt->answer, kind, hit[WS_RESULT_pinned].number > 0);
  WS_EACH_RESULT_FIELD (field) {
    bool is_needed = !is_surplus || field == WS_RESULT_url || field == WS_RESULT_image_url;
    if (is_needed && field != WS_RESULT_pinned && self->keys[field] < self->keys[field + 1]) {
      read_field(self, field, &hit[field]);
    }
  }
  if (self->extra_names && !is_surplus) read_mapped_extra(self, &hit[WS_RESULT_extra]);
}

static void read_hit(ws_hit_reader *self, ws_section_kind kind) {
  ws_given hit[WS_RESULT_FIELD_COUNT];
  WS_EACH_RESULT_FIELD (field) ws_given_clear(&hit[field]);
  if (self->table || self->node) read_fields(self, kind, hit);
  if (!ws_answer_add(&self->attempt->answer, kind, hit)) {
    luaL_error(self->L, "the results are larger than %d bytes", WS_MAX_ANSWER_BYTES);
  }
  if (self->unclocked_bytes < BYTES_BETWEEN_CLOCK_READS) return;
  self->unclocked_bytes = 0;
  if (ws_clock_now() > self->attempt->route->deadline) {
    luaL_error(self->L, "the deadline passed while its results were read");
  }
}

void ws_hit_read_value(ws_hit_reader *self, ws_section_kind kind) {
  self->node = NULL;
  self->table = lua_istable(self->L, -1) ? lua_gettop(self->L) : 0;
  if (self->table && !self->is_mapped)
    ws_fields_check(self->L, self->table, self->attempt, "result", field_names);
  read_hit(self, kind);
}

void ws_hit_read_node(ws_hit_reader *self, const ws_json_node *node, ws_section_kind kind) {
  self->node = node;
  self->unclocked_bytes += (size_t)node->size * MEMBER_COST;
  if (!self->is_mapped && self->attempt->task->diagnostics && node->type == WS_JSON_OBJECT) {
    ws_json_push_shallow(self->L, node);
    ws_fields_check(self->L, -1, self->attempt, "result", field_names);
  }
  read_hit(self, kind);
}

ws_hit_reader ws_hit_reader_push(lua_State *L, int index, ws_attempt *attempt) {
  ws_hit_reader self = {.L = L, .attempt = attempt};
  read_html(&self, index);
  push_keys(&self, index);
  return self;
}

void ws_hit_reader_add_names(const ws_hit_reader *self, ws_json_names *names, ws_arena *arena) {
  lua_State *L = self->L;
  for (int key = self->keys[0]; key < self->keys[WS_RESULT_FIELD_COUNT]; key++) {
    ws_json_path_add_names(names, arena, ws_value_text(L, key));
  }
  if (!self->extra_names) return;
  for (lua_pushnil(L); lua_next(L, self->extra_names); lua_pop(L, 1)) {
    ws_json_path_add_names(names, arena, ws_value_text(L, -1));
  }
}
