#include "provider/helpers.h"

#include <math.h>

#include "engine/provider_query.h"
#include "html/text.h"
#include "provider/bytes.h"
#include "provider/diagnostics.h"
#include "provider/elements.h"
#include "provider/hook_result.h"
#include "provider/program.h"
#include "provider/relevance.h"
#include "sandbox/value.h"
#include "text/base64.h"
#include "text/plain.h"
#include "json/encode.h"

enum { MAX_WARNING_CALLS = 1000 };

static ws_program *program_of(lua_State *L) { return ws_sandbox_owner(L); }

static ws_attempt *attempt_of(lua_State *L) {
  ws_attempt *attempt = program_of(L)->attempt;
  if (!attempt) luaL_error(L, "this helper works only inside a hook");
  return attempt;
}

/* A reply may have any type in any place, so text helpers return nil for other types. */
static bool take_text(lua_State *L, int index, ws_str *text) {
  text->data = lua_tolstring(L, index, &text->len);
  if (text->data) ws_sandbox_spend(L, text->len);
  return text->data != NULL;
}

static int helper_get(lua_State *L) {
  int last = lua_gettop(L);
  if (last == 0) return ws_return_nil(L);
  lua_pushvalue(L, 1);
  for (int key = 2; key <= last; key++) {
    if (!lua_istable(L, -1)) return ws_return_nil(L);
    ws_sandbox_step(L);
    lua_pushvalue(L, key);
    lua_gettable(L, -2);
    lua_replace(L, -2);
  }
  return 1;
}

static int helper_header(lua_State *L) {
  ws_str name = ws_value_check_text(L, 1);
  const ws_reply *reply = program_of(L)->reply;
  if (!reply) return luaL_error(L, "this helper works only in a hook that is given a reply");
  ws_sandbox_spend(L, reply->headers.len);
  ws_str value = ws_reply_header(reply, name);
  return value.len > 0 ? ws_return_text(L, value) : ws_return_nil(L);
}

static int helper_text(lua_State *L) {
  ws_str html;
  return take_text(L, 1, &html) ? ws_return_text(L, ws_html_text(html, ws_program_scratch(L)))
                                : ws_return_nil(L);
}

static int helper_trim(lua_State *L) {
  ws_str text;
  return take_text(L, 1, &text) ? ws_return_text(L, ws_str_trim(text)) : ws_return_nil(L);
}

static int helper_clip(lua_State *L) {
  lua_Integer size = luaL_optinteger(L, 2, WS_SNIPPET_BYTES);
  luaL_argcheck(L, size > 0, 2, "must be positive");
  ws_str text;
  if (!take_text(L, 1, &text)) return ws_return_nil(L);
  ws_buffer *scratch = ws_program_scratch(L);
  text = ws_plain_clip(text, (size_t)size, scratch);
  ws_value_check_buffer(L, scratch);
  return ws_return_text(L, text);
}

static int return_converted(lua_State *L, void (*add)(ws_buffer *, ws_str)) {
  ws_str text;
  if (!take_text(L, 1, &text)) return ws_return_nil(L);
  ws_buffer *out = ws_program_scratch(L);
  add(out, text);
  return ws_return_text(L, ws_value_check_buffer(L, out));
}

static int helper_escape(lua_State *L) { return return_converted(L, ws_url_add_escaped); }
static int helper_unescape(lua_State *L) { return return_converted(L, ws_url_add_unescaped); }

static int helper_resolve(lua_State *L) {
  ws_arena *arena = &program_of(L)->arena;
  ws_arena_release(arena);
  ws_str base_text, reference;
  ws_url base, url;
  bool is_found = take_text(L, 1, &base_text) && take_text(L, 2, &reference) &&
                  ws_url_parse(&base, base_text, arena) &&
                  ws_url_resolve(&url, &base, reference, arena);
  return is_found ? ws_return_text(L, url.text) : ws_return_nil(L);
}

static int helper_seconds(lua_State *L) {
  ws_str text;
  ws_date date;
  bool is_read =
      (lua_type(L, 1) == LUA_TNUMBER && ws_date_from_number(&date, lua_tonumber(L, 1))) ||
      (take_text(L, 1, &text) && ws_date_parse(&date, text, time(NULL)));
  if (!is_read) return ws_return_nil(L);
  lua_pushinteger(L, date.seconds);
  return 1;
}

static int helper_day(lua_State *L) {
  ws_date date;
  if (!ws_date_from_seconds(&date, luaL_checkinteger(L, 1))) return ws_return_nil(L);
  return ws_return_text(L, (ws_str){date.iso, strlen("YYYY-MM-DD")});
}

static int helper_timestamp(lua_State *L) {
  ws_date date;
  if (!ws_date_from_seconds(&date, luaL_optinteger(L, 1, time(NULL)))) return ws_return_nil(L);
  return ws_return_text(L, ws_str_of(date.iso));
}

static int helper_xml(lua_State *L) {
  ws_str text;
  ws_error error = {.message = "no text"};
  /* A Lua string has been decoded already, whatever its declaration says. */
  if (take_text(L, 1, &text) &&
      ws_elements_push_xml(L, text, WS_STR("text/xml; charset=utf-8"), &error))
    return 1;
  return ws_return_problem(L, error.message);
}

static int helper_basic_auth(lua_State *L) {
  lua_pushfstring(L, "%s:%s", luaL_checkstring(L, 1), luaL_optstring(L, 2, ""));
  ws_str pair = ws_value_text(L, -1);
  luaL_argcheck(L, pair.len <= WS_MAX_TOKEN_BYTES, 1, "too long");
  ws_sandbox_spend(L, pair.len);
  ws_buffer *out = ws_program_scratch(L);
  ws_base64_add(out, pair);
  ws_str encoded = ws_value_check_buffer(L, out);
  ws_program_keep_secret(L, encoded);
  lua_pushfstring(L, "Basic %s", encoded.data);
  return 1;
}

/* A warning takes a little of the task's memory, which the sandbox's cap does not see. */
static ws_attempt *attempt_to_warn(lua_State *L) {
  ws_attempt *attempt = attempt_of(L);
  if (++attempt->warning_calls > MAX_WARNING_CALLS) luaL_error(L, "too many warnings");
  return attempt;
}

static int helper_warn(lua_State *L) {
  ws_str text = ws_value_check_text(L, 1);
  ws_attempt *attempt = attempt_to_warn(L);
  ws_sandbox_spend(L, text.len + attempt->provider->literals.count + attempt->job->subject.len);
  ws_answer_warn(&attempt->answer, ws_hook_result_redact(attempt, text));
  return 0;
}

static int helper_unsupported(lua_State *L) {
  int option = luaL_checkoption(L, 1, NULL, ws_option_names);
  ws_attempt *attempt = attempt_to_warn(L);
  ws_task *task = attempt->task;
  if (ws_provider_query_decline(attempt, option) && task->diagnostics) {
    ws_texts_add(&task->diagnostics->declined, &task->arena, ws_str_of(ws_option_names[option]));
  }
  return ws_return_nil(L);
}

static int helper_filter_dates(lua_State *L) {
  ws_attempt *attempt = attempt_of(L);
  attempt->answer.rules.filters_dates = attempt->job->date_range.len > 0;
  return 0;
}

static int store_get(lua_State *L) {
  ws_str value = ws_tokens_get(&program_of(L)->tokens, ws_value_check_text(L, 1));
  return value.data ? ws_return_text(L, value) : ws_return_nil(L);
}

static int store_set(lua_State *L) {
  ws_str name = ws_value_check_text(L, 1);
  ws_str value = lua_isnoneornil(L, 2) ? (ws_str){0} : ws_value_check_text(L, 2);
  double seconds = luaL_optnumber(L, 3, INFINITY);
  luaL_argcheck(L, name.len + value.len <= WS_MAX_TOKEN_BYTES, 2, "too long for the store");
  luaL_argcheck(L, !isnan(seconds), 3, "not a number");
  ws_sandbox_spend(L, name.len + value.len);
  ws_program_keep_secret(L, value);
  if (!ws_tokens_set(&program_of(L)->tokens, name, value, seconds)) {
    luaL_error(L, "the store is full: it holds %d values", WS_MAX_TOKENS);
  }
  return 0;
}

static int json_decode(lua_State *L) {
  ws_str text;
  const char *problem = take_text(L, 1, &text) ? ws_program_push_json(L, text, NULL) : "no text";
  return problem ? ws_return_problem(L, problem) : 1;
}

static int json_encode(lua_State *L) {
  luaL_checkany(L, 1);
  return ws_return_text(L, ws_program_encode(L, 1));
}

static const luaL_Reg helpers[] = {
    {"get", helper_get},
    {"header", helper_header},
    {"text", helper_text},
    {"trim", helper_trim},
    {"clip", helper_clip},
    {"escape", helper_escape},
    {"unescape", helper_unescape},
    {"resolve", helper_resolve},
    {"seconds", helper_seconds},
    {"day", helper_day},
    {"timestamp", helper_timestamp},
    {"xml", helper_xml},
    {"feed", ws_elements_read_feed},
    {"relevance", ws_relevance_helper},
    {"basic_auth", helper_basic_auth},
    {"warn", helper_warn},
    {"unsupported", helper_unsupported},
    {"filter_dates", helper_filter_dates},
    {NULL, NULL},
};
static const luaL_Reg store[] = {{"get", store_get}, {"set", store_set}, {NULL, NULL}};
static const luaL_Reg json[] = {{"decode", json_decode}, {"encode", json_encode}, {NULL, NULL}};

void ws_helpers_push(lua_State *L) {
  luaL_newlib(L, helpers);
  luaL_setfuncs(L, ws_bytes_helpers, 0);
  luaL_newlib(L, store);
  lua_setfield(L, -2, "store");
  luaL_newlib(L, json);
  ws_json_add_markers(L);
  lua_setfield(L, -2, "json");
}
