#include "provider/job_table.h"

#include <math.h>

#include "base/clock.h"
#include "engine/route.h"
#include "provider/program.h"
#include "sandbox/value.h"

static void set_day(lua_State *L, const char *name, int64_t seconds) {
  ws_date date;
  if (ws_date_from_seconds(&date, seconds)) {
    ws_field_set_text(L, name, (ws_str){date.iso, strlen("YYYY-MM-DD")});
  }
}

static void set_hosts(lua_State *L, const char *name, ws_domain_list list, ws_str suffix_prefix) {
  lua_createtable(L, (int)list.count, 0);
  for (size_t i = 0; i < list.count; i++) {
    if (ws_domains_repeats_host(list, i)) continue;
    bool is_suffix = ws_domain_is_suffix(list.items[i]);
    if (is_suffix) ws_value_push_text(L, suffix_prefix);
    ws_value_push_text(L, list.items[i].host);
    if (is_suffix) lua_concat(L, 2);
    ws_value_append(L);
  }
  lua_setfield(L, -2, name);
}

static void set_position(lua_State *L, const ws_pager *pager) {
  if (pager->paging->by != WS_BY_TOKEN) {
    const char *name = pager->paging->by == WS_BY_PAGE ? "page" : "offset";
    ws_field_set_number(L, name, (double)ws_pager_number(pager));
  } else if (!pager->token_is_json) {
    ws_field_set_text(L, "token", pager->token);
  } else if (!ws_program_push_json(L, pager->token, NULL)) {
    lua_setfield(L, -2, "token");
  }
}

static void set_search(lua_State *L, const ws_attempt *attempt) {
  const ws_job *asked = &attempt->provider_query;
  ws_field_set_text(L, "query", asked->subject);
  ws_field_set_number(L, "max_results", (double)attempt->pager.count);
  ws_field_set_text_if_any(L, "category", asked->category);
  if (attempt->pager.reply > 0) set_position(L, &attempt->pager);
  for (int place = 0; place < WS_PROVIDER_OPTION_COUNT; place++) {
    const ws_option *option = &ws_options[place];
    const char *name = option->name;
    if (!ws_job_has(asked, option)) continue;
    switch (option->type) {
    case WS_AS_TEXT: ws_field_set_text(L, name, WS_OPTION_OF(asked, option, TEXT)); break;
    case WS_AS_COUNT:
      ws_field_set_number(L, name, (double)WS_OPTION_OF(asked, option, COUNT));
      break;
    case WS_AS_NUMBER: ws_field_set_number(L, name, WS_OPTION_OF(asked, option, NUMBER)); break;
    case WS_AS_FLAG: ws_field_set_boolean(L, name, true); break;
    case WS_AS_SWITCH:
      ws_field_set_boolean(L, name, WS_OPTION_OF(asked, option, SWITCH) == WS_ON);
      break;
    case WS_AS_DOMAINS:
      set_hosts(L, name, WS_OPTION_OF(asked, option, DOMAINS),
                attempt->provider->can.suffix_prefix);
      break;
    }
  }
  if (asked->date_range.len > 0) {
    set_day(L, "date_from", asked->earliest);
    set_day(L, "date_to", asked->latest);
  }
}

void ws_job_table_push(lua_State *L, const ws_attempt *attempt) {
  const ws_job *job = attempt->job;
  lua_createtable(L, 0, 8);
  ws_field_set_number(L, "now", (double)job->now);
  double left = fmin(attempt->route->deadline - ws_clock_now(), job->timeout_seconds);
  ws_field_set_number(L, "timeout_seconds", fmax(round(left * 10) / 10, 0.1));
  if (job->kind == WS_JOB_SEARCH) set_search(L, attempt);
  if (job->kind == WS_JOB_FETCH) ws_field_set_text(L, "url", job->url.text);
}
