#include "provider/reply.h"

#include "provider/elements.h"
#include "provider/fields.h"
#include "provider/program.h"
#include "sandbox/value.h"

static const char *const known_fields[] = {"status", "headers", "body", "json",
                                           "html",   "xml",     "tag",  NULL};

void ws_reply_push_header_name(lua_State *L, ws_str name) {
  ws_buffer *scratch = ws_program_scratch(L);
  ws_buffer_add(scratch, name);
  for (size_t i = 0; i < scratch->len; i++) scratch->data[i] = ws_to_lower(scratch->data[i]);
  ws_value_push_text(L, ws_value_check_buffer(L, scratch));
}

/* Repeated headers are joined with commas, as HTTP allows. */
static void push_headers(lua_State *L, ws_program *program) {
  lua_createtable(L, 0, 16);
  int headers = lua_gettop(L);
  ws_str lines = program->reply->headers, name, value;
  while (ws_headers_next(&lines, &name, &value)) {
    ws_reply_push_header_name(L, name);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, headers) == LUA_TNIL) {
      lua_pop(L, 1);
      ws_value_push_text(L, value);
    } else {
      lua_pushliteral(L, ", ");
      ws_value_push_text(L, value);
      lua_concat(L, 3);
      ws_sandbox_spend(L, lua_rawlen(L, -1));
    }
    lua_rawset(L, headers);
  }
  ws_program_push(L, WS_PROGRAM_HEADERS_METATABLE);
  lua_setmetatable(L, headers);
}

/* People write "Retry-After" as often as "retry-after". */
static int find_header(lua_State *L) {
  ws_str name = ws_value_text(L, 2);
  ws_sandbox_spend(L, name.len);
  ws_reply_push_header_name(L, name);
  lua_rawget(L, 1);
  return 1;
}

static bool push_xml(lua_State *L, ws_program *program) {
  if (program->xml_problem) return false;
  ws_str type = ws_reply_header(program->reply, WS_STR("content-type"));
  ws_error error;
  if (ws_elements_push_xml(L, program->reply->body, type, &error)) return true;
  program->xml_problem =
      ws_arena_copy(&program->attempt->task->arena, ws_str_of(error.message)).data;
  return false;
}

static int make_field(lua_State *L) {
  ws_program *program = ws_sandbox_owner(L);
  const ws_reply *reply = program->reply;
  ws_str name = ws_value_text(L, 2);
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 2);
  if (ws_str_equal(name, WS_STR("tag"))) return 0;
  if (lua_topointer(L, 1) != program->reply_table) {
    return luaL_error(L, "a reply can be read only in the hook that it was given to; keep its "
                         "fields, not the reply");
  }
  if (ws_str_equal(name, WS_STR("json"))) {
    if (program->json_problem) return 0;
    program->json_problem = ws_program_push_json(L, reply->body, program->reads);
    if (program->json_problem) return 0;
  } else if (ws_str_equal(name, WS_STR("headers"))) {
    push_headers(L, program);
  } else if (ws_str_equal(name, WS_STR("body"))) {
    ws_value_push_text(L, reply->body);
  } else if (ws_str_equal(name, WS_STR("html"))) {
    ws_elements_push_html(L, reply->body, ws_reply_header(reply, WS_STR("content-type")));
  } else if (ws_str_equal(name, WS_STR("xml"))) {
    if (!push_xml(L, program)) return 0;
  } else {
    ws_fields_note(program->attempt, "reply", name, known_fields);
    return 0;
  }
  lua_pushvalue(L, 2);
  lua_pushvalue(L, -2);
  lua_rawset(L, 1);
  return 1;
}

static void push_metatable(lua_State *L, lua_CFunction index) {
  lua_createtable(L, 0, 2);
  lua_pushcfunction(L, index);
  lua_setfield(L, -2, "__index");
  ws_field_set_boolean(L, "__metatable", false);
}

void ws_reply_push_metatables(lua_State *L) {
  push_metatable(L, make_field);
  push_metatable(L, find_header);
}

void ws_reply_push(lua_State *L, ws_str tag) {
  ws_program *program = ws_sandbox_owner(L);
  lua_createtable(L, 0, 4);
  program->reply_table = lua_topointer(L, -1);
  ws_field_set_number(L, "status", program->reply->status);
  if (tag.len > 0 && !ws_program_push_json(L, tag, NULL)) lua_setfield(L, -2, "tag");
  ws_program_push(L, WS_PROGRAM_REPLY_METATABLE);
  lua_setmetatable(L, -2);
}
