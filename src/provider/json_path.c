#include "provider/json_path.h"

#include "sandbox/value.h"

const ws_json_node *ws_json_path_find(const ws_json_node *node, lua_State *L, int key) {
  ws_str path = ws_value_text(L, key);
  if (!path.data) return ws_json_element(node, lua_tointeger(L, key));
  const ws_json_node *found = ws_json_member(node, path);
  if (found || !ws_json_path_is_dotted(path)) return found;
  while (node && path.len > 0) node = ws_json_member(node, ws_str_split(&path, '.'));
  return node;
}

void ws_json_path_add_names(ws_json_names *names, ws_arena *arena, ws_str path) {
  if (path.data) ws_json_names_add(names, arena, path);
  if (!ws_json_path_is_dotted(path)) return;
  while (path.len > 0 && !names->keeps_all) {
    ws_json_names_add(names, arena, ws_str_split(&path, '.'));
  }
}
