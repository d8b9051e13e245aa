#include "notes/base/filename.h"

ws_str ws_filename_base(ws_str path) {
  const char *slash = ws_str_find_last(path, '/');
  return slash ? ws_str_between(slash + 1, path.data + path.len) : path;
}

ws_str ws_filename_folder(ws_str path) {
  size_t len = path.len - ws_filename_base(path).len;
  return (ws_str){path.data, len ? len - 1 : 0};
}

ws_str ws_filename_extension(ws_str path) {
  ws_str base = ws_filename_base(path);
  const char *dot = ws_str_find_last(base, '.');
  return dot ? ws_str_between(dot + 1, base.data + base.len) : WS_STR("");
}

bool ws_filename_is_note(ws_str path) {
  return ws_str_ends_with_fold(path, WS_STR(".md")) ||
         ws_str_ends_with_fold(path, WS_STR(".markdown"));
}

bool ws_filename_is_ignored(ws_str name) {
  return ws_str_starts_with(name, WS_STR(".")) || ws_str_equal(name, WS_STR("node_modules"));
}

ws_str ws_filename_id(ws_str path) {
  if (ws_filename_is_note(path)) path.len -= ws_filename_extension(path).len + 1;
  return path;
}

ws_str ws_filename_name(ws_str path) { return ws_filename_base(ws_filename_id(path)); }

ws_str ws_filename_join(ws_buffer *out, ws_str folder, ws_str name) {
  ws_buffer_set(out, folder);
  if (folder.len) ws_buffer_add_char(out, '/');
  ws_buffer_add(out, name);
  return ws_buffer_str(out);
}

bool ws_filename_resolve(ws_buffer *out, ws_str folder, ws_str reference) {
  out->len = 0;
  if (!ws_str_starts_with(reference, WS_STR("/"))) ws_buffer_add(out, folder);
  while (reference.len) {
    ws_str part = ws_str_split(&reference, '/');
    if (ws_str_equal(part, WS_STR(".."))) {
      if (!out->len) return false;
      out->len = ws_filename_folder(ws_buffer_str(out)).len;
    } else if (part.len && !ws_str_equal(part, WS_STR("."))) {
      if (out->len) ws_buffer_add_char(out, '/');
      ws_buffer_add(out, part);
    }
  }
  return true;
}
