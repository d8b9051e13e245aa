/* Whatever is prepared, lua-cjson decodes; the cut keeps the values that a full reading gives; and
 * what the writer makes of them is safe to show and reads back the same. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

#include "text_checks.h"
#include "json/decode.h"
#include "json/encode.h"

/* Returns a function of (whole, part, whether members were cut), and the names that a cut keeps. */
static const char comparison[] =
    "local names, kept = { 'a', 'url', '\"', '' }, {}\n"
    "for _, name in ipairs(names) do kept[name] = true end\n"
    "local function same(whole, part, cut)\n"
    "  if type(whole) ~= 'table' or type(part) ~= 'table' then return whole == part end\n"
    "  if (next(whole) == nil) ~= (next(part) == nil) then return false end\n"
    "  if cut then part['(cut)'] = nil end\n"
    "  for key in pairs(part) do if whole[key] == nil then return false end end\n"
    "  for key, value in pairs(whole) do\n"
    "    if cut and type(key) == 'string' and not kept[key] then value = nil end\n"
    "    if not same(value, part[key], cut) then return false end\n"
    "  end\n"
    "  return true\n"
    "end\n"
    "return same, names, require('cjson').new";

enum { SAME = 1, NAMES, WHOLE };

static lua_State *open_state(void) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  assert(luaL_dostring(L, comparison) == LUA_OK);
  ws_json_open(L, lua_tocfunction(L, -1));
  return L;
}

static bool decode(lua_State *L, ws_str text, const ws_json_names *keep) {
  ws_json_prepared prepared = {0};
  char *terminated = calloc(text.len + 1, 1);
  memcpy(terminated, text.data, text.len);
  bool valid = !ws_json_prepare(&prepared, (ws_str){terminated, text.len}, keep);
  if (valid) assert(!ws_json_push(L, &prepared));
  ws_json_release(&prepared);
  free(terminated);
  return valid;
}

static void check_reads_as_whole(lua_State *L, ws_str text, const ws_json_names *keep) {
  lua_pushvalue(L, SAME);
  lua_pushvalue(L, WHOLE);
  assert(decode(L, text, keep));
  lua_pushboolean(L, keep != NULL);
  lua_call(L, 3, 1);
  assert(lua_toboolean(L, -1));
}

static void check_valid(lua_State *L, ws_str text, const ws_json_names *keep) {
  check_reads_as_whole(L, text, keep);
  if (lua_istable(L, WHOLE)) {
    assert(!decode(L, (ws_str){text.data, ws_str_trim(text).len / 2}, keep));
  }

  ws_buffer written = {0}, repaired = {0};
  ws_utf8_add_repaired(&repaired, text);
  const char *problem = ws_json_encode(&written, L, WHOLE, SIZE_MAX);
  assert(!problem || strstr(problem, "infinity"));
  assert(is_showable(ws_buffer_str(&written), ""));
  if (!problem && ws_str_equal(text, ws_buffer_str(&repaired))) {
    check_reads_as_whole(L, ws_buffer_str(&written), NULL);
  }
  ws_buffer_release(&written);
  ws_buffer_release(&repaired);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static lua_State *L;
  if (!L) L = open_state();
  lua_settop(L, NAMES);

  ws_str text = {(const char *)data, size};
  ws_arena arena = {0};
  const ws_json_names *keep = ws_json_names_read(&arena, L);
  if (decode(L, text, NULL)) {
    check_valid(L, text, keep);
  } else {
    decode(L, text, keep);
  }
  ws_arena_release(&arena);
  return 0;
}
