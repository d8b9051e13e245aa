/* The core's text, URL and JSON functions, so that the Lua modules need none of their own. */
#include <stdint.h>

#include "binding/functions.h"
#include "rank/passages.h"
#include "sandbox/value.h"
#include "text/plain.h"
#include "text/redact.h"
#include "json/decode.h"
#include "json/encode.h"
#include "json/skip.h"

#define SCRATCH_TYPE "websearch.core.scratch"

/* C memory for one call, owned by a to-be-closed userdata so that a raise cannot leak it. */
typedef struct {
  ws_buffer buffer;
  ws_arena arena;
  ws_json_prepared json;
} scratch;

static int release_scratch(lua_State *L) {
  scratch *self = lua_touserdata(L, 1);
  ws_buffer_release(&self->buffer);
  ws_json_release(&self->json);
  ws_arena_release(&self->arena);
  return 0;
}

static scratch *push_scratch(lua_State *L, int argument_count) {
  lua_settop(L, argument_count);
  scratch *self = ws_push_object(L, SCRATCH_TYPE, sizeof *self);
  lua_toclose(L, -1);
  return self;
}

/* `text` may be in the scratch buffer. */
static int give(lua_State *L, const scratch *self, ws_str text) {
  ws_value_check_memory(L, self->buffer.failed || self->arena.failed);
  return ws_return_text(L, text);
}

static int plain_line(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  scratch *self = push_scratch(L, 1);
  return give(L, self, ws_plain_line(text, &self->buffer));
}

static int trim(lua_State *L) { return ws_return_text(L, ws_str_trim(ws_value_check_text(L, 1))); }

static int redact(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  scratch *self = push_scratch(L, 2);
  ws_texts secrets = ws_value_copy_list(L, 2, &self->arena);
  ws_redact(&self->buffer, text, secrets.items, secrets.count, SIZE_MAX / 2);
  return give(L, self, ws_buffer_str(&self->buffer));
}

static int digest(lua_State *L) {
  char hex[65];
  ws_digest sum = ws_digest_of(ws_value_check_text(L, 1));
  ws_digest_hex(&sum, hex);
  lua_pushstring(L, hex);
  return 1;
}

static int unescape(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  scratch *self = push_scratch(L, 1);
  ws_url_add_unescaped(&self->buffer, text);
  return give(L, self, ws_buffer_str(&self->buffer));
}

static int parse_url(lua_State *L) {
  static const char *const schemes[] = {"http", "https", "file"};
  ws_str text = ws_value_check_text(L, 1);
  scratch *self = push_scratch(L, 1);
  ws_url url;
  if (!ws_url_parse(&url, text, &self->arena)) return ws_return_nil(L);
  lua_createtable(L, 0, 8);
  ws_field_set_text(L, "text", url.text);
  ws_field_set_text(L, "scheme", ws_str_of(schemes[url.scheme]));
  ws_field_set_text(L, "host", url.host);
  ws_field_set_number(L, "port", url.port);
  ws_field_set_text(L, "path", url.path);
  ws_field_set_text(L, "query", url.query);
  return 1;
}

static int url_identity(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  scratch *self = push_scratch(L, 1);
  ws_url url;
  if (!ws_url_parse(&url, text, &self->arena)) return give(L, self, text);
  ws_url_add_identity(&self->buffer, &url);
  return give(L, self, ws_buffer_str(&self->buffer));
}

static int passages(lua_State *L) {
  ws_str markdown = ws_value_check_text(L, 1), query = ws_value_check_text(L, 2);
  lua_Integer max_chars = luaL_checkinteger(L, 3);
  luaL_argcheck(L, max_chars > 0, 3, "must be above 0");
  scratch *self = push_scratch(L, 3);
  ws_passages found;
  markdown = ws_plain_document(markdown, &self->buffer);
  self->arena.failed |= !ws_passages_find(&found, markdown, query, (size_t)max_chars, &self->arena);
  give(L, self, found.markdown);
  lua_pushboolean(L, found.is_opening);
  return 2;
}

static int date_span(lua_State *L) {
  ws_job job = {.date_range = ws_value_check_text(L, 1), .now = luaL_optinteger(L, 2, 0)};
  if (!ws_job_find_dates(&job)) return 0;
  lua_pushinteger(L, job.earliest);
  lua_pushinteger(L, job.latest);
  return 2;
}

static int collect_domains(lua_State *L) {
  ws_domains **domains = lua_touserdata(L, 1);
  ws_domains_release(*domains);
  *domains = NULL;
  return 0;
}

static int new_domains(lua_State *L) {
  ws_domains **outer = lua_isnoneornil(L, 1) ? NULL : luaL_checkudata(L, 1, WS_DOMAINS_TYPE);
  scratch *self = push_scratch(L, 3);
  ws_texts include = ws_value_copy_list(L, 2, &self->arena);
  ws_texts exclude = ws_value_copy_list(L, 3, &self->arena);
  ws_value_check_memory(L, self->arena.failed);
  ws_domains **domains = ws_push_object(L, WS_DOMAINS_TYPE, sizeof(ws_domains *));
  ws_error error = {0};
  *domains = ws_domains_new(outer ? *outer : NULL, include, exclude, &error);
  return *domains ? 1 : ws_return_error(L, &error);
}

static int json_encode(lua_State *L) {
  luaL_checkany(L, 1);
  scratch *self = push_scratch(L, 1);
  const char *problem = ws_json_encode(&self->buffer, L, 1, SIZE_MAX / 2);
  if (problem) return luaL_error(L, "cannot write JSON: %s", problem);
  return give(L, self, ws_buffer_str(&self->buffer));
}

static int json_decode(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  scratch *self = push_scratch(L, 1);
  const char *problem = ws_json_prepare(&self->json, text, NULL);
  if (!problem) problem = ws_json_push(L, &self->json);
  return problem ? ws_return_problem(L, problem) : 1;
}

static int json_value_end(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  size_t start = (size_t)luaL_checkinteger(L, 2) - 1;
  luaL_argcheck(L, start < text.len, 2, "outside the text");
  lua_pushinteger(L, (lua_Integer)ws_json_skip(text, start));
  return 1;
}

void ws_bind_text(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"plain_line", plain_line},
      {"trim", trim},
      {"redact", redact},
      {"digest", digest},
      {"unescape", unescape},
      {"parse_url", parse_url},
      {"url_identity", url_identity},
      {"passages", passages},
      {"date_span", date_span},
      {"domains", new_domains},
      {NULL, NULL},
  };
  static const luaL_Reg json[] = {{"encode", json_encode},
                                  {"decode", json_decode},
                                  {"value_end", json_value_end},
                                  {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
  ws_define_type(L, WS_DOMAINS_TYPE, NULL, collect_domains);
  ws_define_type(L, SCRATCH_TYPE, NULL, release_scratch);

  ws_json_open(L, ws_cjson_new(L));
  luaL_newlib(L, json);
  ws_json_add_markers(L);
  lua_setfield(L, -2, "json");
}
