#include "provider/hook_result.h"

#include <math.h>

#include "provider/fields.h"
#include "provider/hit.h"
#include "provider/hits.h"
#include "provider/program.h"
#include "sandbox/value.h"
#include "text/redact.h"
#include "text/utf8.h"

enum { MAX_WARNINGS = 32, MAX_LABEL_BYTES = 200, MAX_TOKEN_BYTES = 64 * 1024 };

#define COMMON_FIELDS "next", "warnings", "retry_after", "requests_per_second", NULL

static const char *const metadata_fields[] = {"request_id", NULL};
static const char *const error_fields[] = {"kind", "message", COMMON_FIELDS};
static const char *const *const answer_fields[WS_JOB_KIND_COUNT] = {
    [WS_JOB_SEARCH] =
        (const char *const[]){"results", "news", "fields", "html", "metadata", "more",
                              "empty_if_missing",
                              WS_RESPONSE_FIELDS(WS_FIELD_NAME, WS_FIELD_NOTHING) COMMON_FIELDS},
    [WS_JOB_FETCH] =
        (const char *const[]){WS_PAGE_FIELDS(WS_FIELD_NAME, WS_FIELD_NOTHING) COMMON_FIELDS},
    [WS_JOB_QUOTA] =
        (const char *const[]){"used", "limit", "remaining", "unit", "resets_at", COMMON_FIELDS},
};

ws_str ws_hook_result_redact(ws_attempt *attempt, ws_str text) {
  ws_task *task = attempt->task;
  if (ws_texts_contain(attempt->provider->literals, text)) {
    return ws_arena_copy(&task->arena, ws_answer_line(&attempt->answer, text));
  }
  text = ws_attempt_redact(attempt, text);
  if (task->job.kind != WS_JOB_SEARCH) return text;
  ws_buffer redacted = {0};
  ws_redact_words(&redacted, text, task->job.subject);
  text = ws_arena_copy(&task->arena, ws_buffer_str(&redacted));
  ws_buffer_release(&redacted);
  return text;
}

/* Services put numbers in headers, so they may come as text. */
static double read_amount(lua_State *L, int index, const char *name, double otherwise) {
  int is_number;
  lua_getfield(L, index, name);
  double amount = lua_tonumberx(L, -1, &is_number);
  lua_pop(L, 1);
  return is_number && isfinite(amount) && amount >= 0 ? amount : otherwise;
}

static ws_str read_label(lua_State *L, int index, const char *name, ws_answer *answer) {
  ws_str label =
      ws_answer_line(answer, ws_utf8_clip(ws_field_push_text(L, index, name), MAX_LABEL_BYTES));
  lua_pop(L, 1);
  return label;
}

static void read_warnings(lua_State *L, int index, ws_attempt *attempt) {
  lua_Unsigned count = ws_field_push_table(L, index, "warnings") ? lua_rawlen(L, -1) : 0;
  for (lua_Unsigned i = 1; i <= count && i <= MAX_WARNINGS; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i);
    ws_answer_warn(&attempt->answer, ws_hook_result_redact(attempt, ws_value_text(L, -1)));
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

/* A table is a token only from a script: the host's state has no JSON of the sandbox's kind. */
static void read_more(lua_State *L, int index, ws_attempt *attempt) {
  ws_pager *pager = &attempt->pager;
  int type = lua_getfield(L, index, "more");
  if (type != LUA_TNIL && pager->paging->by != WS_BY_TOKEN) {
    pager->more = lua_toboolean(L, -1) ? WS_ON : WS_OFF;
  } else if (lua_toboolean(L, -1)) {
    pager->token_is_json = type == LUA_TTABLE && !attempt->provider->runs_in_host;
    if (!pager->token_is_json && !lua_isstring(L, -1)) luaL_error(L, "more must be the next token");
    ws_str token = pager->token_is_json ? ws_program_encode(L, -1) : ws_value_check_text(L, -1);
    if (token.len > MAX_TOKEN_BYTES) luaL_error(L, "more is larger than %d bytes", MAX_TOKEN_BYTES);
    pager->token = ws_arena_copy(&attempt->task->arena, token);
    pager->more = token.len > 0 ? WS_ON : WS_OFF;
  }
  lua_pop(L, 1);
}

static bool read_search(lua_State *L, int index, ws_attempt *attempt) {
  ws_answer *answer = &attempt->answer;
  if (ws_field_push_table(L, index, "metadata") && answer->response.request_id.len == 0) {
    ws_fields_check(L, -1, attempt, "metadata", metadata_fields);
    answer->response.request_id = read_label(L, -1, "request_id", answer);
  }
  lua_pop(L, 1);
  read_more(L, index, attempt);
  ws_record_read(L, index, answer, &answer->response, ws_response_fields);
  return ws_hits_read(L, index, attempt);
}

static bool read_document(lua_State *L, int index, ws_attempt *attempt) {
  ws_answer *answer = &attempt->answer;
  ws_url url;
  if (!ws_url_parse(&url, ws_field_push_text(L, index, "url"), &answer->arena) ||
      url.scheme == WS_URL_FILE) {
    url = attempt->job->url;
  }
  if (!ws_domains_allow(attempt->job->domains, &url)) {
    luaL_error(L, "it was redirected to a page that the domain lists rule out");
  }
  attempt->document = (ws_document){.url = url.text};
  ws_record_read(L, index, answer, &attempt->document, ws_page_fields);
  lua_pop(L, 1);
  return ws_str_trim(attempt->document.markdown).len > 0;
}

static bool read_quota(lua_State *L, int index, ws_attempt *attempt) {
  ws_quota *quota = &attempt->quota;
  quota->used = read_amount(L, index, "used", NAN);
  quota->limit = read_amount(L, index, "limit", NAN);
  quota->remaining = read_amount(L, index, "remaining", quota->limit - quota->used);
  if (quota->remaining < 0) quota->remaining = 0;
  quota->unit = read_label(L, index, "unit", &attempt->answer);
  quota->resets_at = read_label(L, index, "resets_at", &attempt->answer);
  return !isnan(quota->used) || !isnan(quota->limit) || !isnan(quota->remaining);
}

/* False for a table that has neither `kind` nor `message`. */
static bool read_error(ws_hook_result *result, lua_State *L, int index, ws_attempt *attempt) {
  ws_str kind = ws_field_push_text(L, index, "kind");
  ws_str message = ws_field_push_text(L, index, "message");
  result->kind = ws_error_kind_named(kind);
  if (kind.data && (!result->kind || result->kind == WS_ERROR_CANCELLED)) {
    luaL_error(L, "kind must be auth, rate-limit, quota, timeout, network, config, provider or "
                  "other");
  }
  if (message.data) result->message = ws_hook_result_redact(attempt, message);
  lua_pop(L, 2);
  return kind.data || message.data;
}

void ws_hook_result_read(ws_hook_result *result, lua_State *L, int index, ws_attempt *attempt) {
  bool is_error = !lua_toboolean(L, index);
  if (is_error) index++;
  if (is_error && lua_type(L, index) == LUA_TSTRING) {
    result->type = WS_HOOK_ERROR;
    result->message = ws_hook_result_redact(attempt, ws_value_text(L, index));
  }
  if (!lua_istable(L, index)) return;

  result->rest = read_amount(L, index, "retry_after", 0);
  result->rate = read_amount(L, index, "requests_per_second", 0);
  read_warnings(L, index, attempt);
  if (read_error(result, L, index, attempt) || is_error) {
    ws_fields_check(L, index, attempt, "error", error_fields);
    result->type = WS_HOOK_ERROR;
    return;
  }

  ws_job_kind job = attempt->job->kind;
  ws_fields_check(L, index, attempt, "response", answer_fields[job]);
  bool has_answer = job == WS_JOB_SEARCH  ? read_search(L, index, attempt)
                    : job == WS_JOB_FETCH ? read_document(L, index, attempt)
                                          : read_quota(L, index, attempt);
  if (has_answer) result->type = WS_HOOK_ANSWER;
  if (ws_field_push_table(L, index, "next")) result->type = WS_HOOK_NEXT;
}
