/* A search as Lua sees it. Its notes are those of the graph that the index had when it began. */
#include "notes/search/search.h"
#include "notes/binding/common.h"
#include "notes/index/history.h"
#include "text/url.h"

#define SEARCH "websearch.notes.search"

enum { QUERY = 2, OPTIONS = 3 };

static lua_Integer integer_option(lua_State *L, const char *name) {
  lua_getfield(L, OPTIONS, name);
  int is_integer;
  lua_Integer value = lua_tointegerx(L, -1, &is_integer);
  if (!is_integer) luaL_error(L, "%s must be an integer", name);
  lua_pop(L, 1);
  return value;
}

static bool boolean_option(lua_State *L, const char *name) {
  lua_getfield(L, OPTIONS, name);
  bool value = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

/* Moves `time` to `offset` seconds into the day that the option names, if it is set. */
static bool day_option(lua_State *L, const char *name, int offset, int64_t *time, ws_error *error) {
  bool is_set = lua_getfield(L, OPTIONS, name) != LUA_TNIL;
  ws_date day;
  bool is_day = is_set && ws_date_parse(&day, ws_str_of(lua_tostring(L, -1)), 0);
  lua_pop(L, 1);
  if (is_day) *time = day.seconds + offset;
  return is_day || !is_set || ws_error_set(error, WS_ERROR_CONFIG, "%s must be YYYY-MM-DD", name);
}

/* index:search(query, options) -> search; or nil, err */
int ws_notes_search_new(lua_State *L) {
  ws_str query = ws_value_check_text(L, QUERY);
  luaL_checktype(L, OPTIONS, LUA_TTABLE);
  lua_Integer limit = integer_option(L, "max_results");
  luaL_argcheck(L, limit >= 1, OPTIONS, "max_results must be at least 1");
  ws_hits_options options = {
      .limit = limit < WS_HITS_MAX_LIMIT ? (int)limit : WS_HITS_MAX_LIMIT,
      .now = integer_option(L, "now"),
      .earliest = INT64_MIN,
      .latest = INT64_MAX,
      .trace = boolean_option(L, "trace"),
      .full_content = boolean_option(L, "include_full_content"),
  };
  ws_note_search *search = ws_notes_new_object(L, SEARCH, sizeof *search);
  ws_error error = {0};
  bool started = day_option(L, "date_from", 0, &options.earliest, &error) &&
                 day_option(L, "date_to", WS_SECONDS_PER_DAY - 1, &options.latest, &error) &&
                 ws_note_search_start(search, ws_notes_check_updated(L), query, options, &error);
  return started ? 1 : ws_return_error(L, &error);
}

static int release(lua_State *L) {
  ws_note_search_release(luaL_checkudata(L, 1, SEARCH));
  return 0;
}

static ws_note_search *check_search(lua_State *L) {
  ws_note_search *search = luaL_checkudata(L, 1, SEARCH);
  luaL_argcheck(L, search->graph, 1, "the search is closed");
  return search;
}

/* search:step() -> "done", "more", or "stale" when the index needs an update */
static int search_step(lua_State *L) {
  ws_step state = ws_note_search_step(check_search(L), ws_notes_owner(L));
  lua_pushstring(L, state == WS_STEP_DONE ? "done" : state == WS_STEP_MORE ? "more" : "stale");
  return 1;
}

static void push_hit(lua_State *L, const ws_hit *hit) {
  lua_createtable(L, 0, 6);
  ws_field_set_number(L, "note", hit->note + 1);
  ws_notes_set_float(L, "score", hit->score);
}

/* search:hits() -> { { note, score, snippet, anchor, body?, via?, relation? } }, whether
 * corrections were left out */
static int search_hits(lua_State *L) {
  ws_note_search *search = check_search(L);
  lua_createtable(L, search->hits.count, 0);
  for (int i = 0; i < search->hits.count; i++) {
    const ws_hit *hit = &search->hits.items[i];
    push_hit(L, hit);
    ws_notes_set_text(L, "snippet", hit->snippet, &search->scratch);
    ws_buffer_clear(&search->scratch);
    ws_url_add_escaped(&search->scratch, hit->anchor);
    ws_field_set_text(L, "anchor", ws_value_check_buffer(L, &search->scratch));
    if (search->hits.options.full_content) {
      ws_field_set_text(L, "body", ws_value_check_buffer(L, &hit->body));
    }
    if (hit->reason != WS_HIT_MATCHED) ws_field_set_number(L, "via", hit->via + 1);
    if (hit->reason >= 0) {
      ws_str relation = search->graph->relations.items[hit->reason];
      ws_notes_set_text(L, "relation", relation, &search->scratch);
    }
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushboolean(L, search->hits.corrections_left_out);
  return 2;
}

/* search:suggestion() -> the query with its misspelt words corrected, or nil */
static int search_suggestion(lua_State *L) {
  ws_note_search *search = check_search(L);
  ws_buffer_clear(&search->scratch);
  ws_query_add_respelled(&search->scratch, &search->query);
  ws_str suggestion = ws_value_check_buffer(L, &search->scratch);
  if (suggestion.len) ws_value_push_text(L, suggestion);
  return suggestion.len > 0;
}

/* search:stages() -> { { name, duration_ms, input_count, output_count, scores } } */
static int search_stages(lua_State *L) {
  ws_note_search *search = check_search(L);
  lua_createtable(L, search->hits.stage_count, 0);
  for (int i = 0; i < search->hits.stage_count; i++) {
    const ws_hits_stage *stage = &search->hits.stages[i];
    lua_createtable(L, 0, 5);
    ws_notes_set_text(L, "name", ws_str_of(stage->name), &search->scratch);
    ws_notes_set_float(L, "duration_ms", stage->seconds * 1000);
    ws_field_set_number(L, "input_count", stage->input_count);
    ws_field_set_number(L, "output_count", stage->count);
    lua_createtable(L, stage->count, 0);
    for (int j = 0; stage->hits && j < stage->count; j++) {
      push_hit(L, &stage->hits[j]);
      lua_rawseti(L, -2, j + 1);
    }
    lua_setfield(L, -2, "scores");
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void ws_notes_search_define(lua_State *L) {
  static const luaL_Reg methods[] = {{"step", search_step},
                                     {"hits", search_hits},
                                     {"suggestion", search_suggestion},
                                     {"stages", search_stages},
                                     {NULL, NULL}};
  ws_define_type(L, SEARCH, methods, release);
}
