#include "provider/hits.h"

#include "base/clock.h"
#include "engine/route.h"
#include "provider/hit.h"
#include "provider/json_path.h"
#include "provider/program.h"
#include "sandbox/value.h"

enum { MAX_HITS = 100000 };

typedef enum { MISSING, NO_LIST, READ } outcome;

static void check_count(lua_State *L, lua_Integer count) {
  if (count > MAX_HITS) luaL_error(L, "there are more than %d hits", MAX_HITS);
}

static outcome read_list(ws_hit_reader *reader, int list, ws_section_kind kind) {
  lua_State *L = reader->L;
  if (lua_isnil(L, list)) return MISSING;
  int top = lua_gettop(L);
  lua_Integer last = lua_istable(L, list) ? ws_value_last_position(L, list) : -1;
  check_count(L, last);
  for (lua_Integer i = 1; i <= last; i++) {
    if (lua_rawgeti(L, list, i) != LUA_TNIL) ws_hit_read_value(reader, kind);
    lua_settop(L, top);
  }
  return last >= 0 ? READ : NO_LIST;
}

static outcome read_nodes(ws_hit_reader *reader, const ws_json_node *list, ws_section_kind kind) {
  if (!list) return MISSING;
  /* As in Lua, an empty object is an empty list. */
  if (list->type == WS_JSON_OBJECT && list->size == 1) return READ;
  if (list->type != WS_JSON_ARRAY) return NO_LIST;
  int top = lua_gettop(reader->L);
  lua_Integer count = 0;
  WS_JSON_EACH_ITEM (hit, list) count++;
  check_count(reader->L, count);
  WS_JSON_EACH_ITEM (hit, list) {
    ws_hit_read_node(reader, hit, kind);
    lua_settop(reader->L, top);
  }
  return READ;
}

/* `given` is where a list stands, or a path from `root`. */
static outcome read_section(ws_hit_reader *reader, int given, const ws_json_node *root,
                            ws_section_kind kind) {
  ws_str path = ws_value_text(reader->L, given);
  if (!root || !path.data) return read_list(reader, given, kind);
  return read_nodes(reader, path.len > 0 ? ws_json_path_find(root, reader->L, given) : root, kind);
}

/* Cuts the reply as if `reads` also listed the names in `fields` and in the two paths. */
static const ws_json_node *parse_reply(const ws_hit_reader *reader, int results, int news) {
  lua_State *L = reader->L;
  ws_program *program = ws_sandbox_owner(L);
  const ws_json_names *reads = program->reads;
  if (!reads || reads->keeps_all) return ws_program_parse_reply(L, NULL);
  ws_json_names names = {0};
  for (size_t i = 0; i < reads->list.count; i++) {
    ws_json_names_add(&names, &program->arena, reads->list.items[i]);
  }
  ws_hit_reader_add_names(reader, &names, &program->arena);
  ws_json_path_add_names(&names, &program->arena, ws_value_text(L, results));
  ws_json_path_add_names(&names, &program->arena, ws_value_text(L, news));
  if (program->arena.failed) luaL_error(L, "out of memory");
  return ws_program_parse_reply(L, &names);
}

/* A script that means to pass the service's list on may find a text there, such as "none". */
static bool is_from_reply(ws_str text, const ws_json_node *root) {
  for (const ws_json_node *node = root; text.data && node < root + root->size; node++) {
    if (node->type == WS_JSON_STRING && ws_str_equal(ws_json_text(node), text)) return true;
  }
  return false;
}

/* Reads the answer at `index`, and leaves values on the stack. */
static bool read_sections(lua_State *L, int index, ws_attempt *attempt) {
  bool empty_if_missing = lua_getfield(L, index, "empty_if_missing") && lua_toboolean(L, -1);
  ws_hit_reader reader = ws_hit_reader_push(L, index, attempt);
  int results = lua_gettop(L) + 1, news = results + 1;
  bool has_path = lua_getfield(L, index, "results") == LUA_TSTRING;
  has_path |= lua_getfield(L, index, "news") == LUA_TSTRING;
  /* A provider in the host has no reply. */
  has_path &= !attempt->provider->runs_in_host;
  /* No script code runs from here on, so nothing replaces the nodes. */
  const ws_json_node *root = has_path ? parse_reply(&reader, results, news) : NULL;
  if (has_path && !root) return false;

  double started = attempt->job->trace ? ws_clock_now() : 0;
  outcome of_results = read_section(&reader, results, root, WS_WEB);
  outcome of_news = read_section(&reader, news, root, WS_NEWS);
  if (started) attempt->cleaning_seconds += ws_clock_now() - started;
  if (of_results != MISSING) return of_results == READ;
  if (empty_if_missing) return of_news != NO_LIST;
  return of_news == READ && !(root && is_from_reply(ws_value_text(L, results), root));
}

bool ws_hits_read(lua_State *L, int index, ws_attempt *attempt) {
  int top = lua_gettop(L);
  bool is_answer = read_sections(L, index, attempt);
  lua_settop(L, top);
  return is_answer;
}
