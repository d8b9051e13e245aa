#include "notes/index/glob.h"

#include <fnmatch.h>

#include "notes/base/filename.h"

enum { NAME_SIZE = 1024 };

bool ws_glob_parse(ws_glob *glob, ws_str line) {
  line = ws_str_trim(line);
  if (ws_str_starts_with(line, WS_STR("#"))) return false;
  glob->is_negated = ws_str_take(&line, WS_STR("!"));
  glob->is_for_folders = line.len && line.data[line.len - 1] == '/';
  if (glob->is_for_folders) line.len--;
  glob->is_anchored = ws_str_contains(line, WS_STR("/"));
  if (!ws_str_take(&line, WS_STR("./"))) ws_str_take(&line, WS_STR("/"));
  glob->pattern = line;
  return line.len > 0;
}

static bool matches_name(ws_str pattern, ws_str name) {
  char pattern_copy[NAME_SIZE], name_copy[NAME_SIZE];
  if (pattern.len >= NAME_SIZE || name.len >= NAME_SIZE) return false;
  memcpy(pattern_copy, pattern.data, pattern.len);
  memcpy(name_copy, name.data, name.len);
  pattern_copy[pattern.len] = name_copy[name.len] = '\0';
  return fnmatch(pattern_copy, name_copy, 0) == 0;
}

/* "**" stands for any number of names. After a mismatch, only the last one needs to take more. */
static bool matches_path(ws_str pattern, ws_str path) {
  ws_str retry_pattern = {0}, retry_path = {0};
  while (path.len) {
    ws_str part = ws_str_split(&pattern, '/');
    if (ws_str_equal(part, WS_STR("**"))) {
      if (!pattern.len) return true;
      retry_pattern = pattern;
      retry_path = path;
    } else if (!part.len || !matches_name(part, ws_str_split(&path, '/'))) {
      if (!retry_pattern.len) return false;
      ws_str_split(&retry_path, '/');
      pattern = retry_pattern;
      path = retry_path;
    }
  }
  return !pattern.len;
}

bool ws_glob_matches(const ws_glob *glob, ws_str path, bool is_folder) {
  if (glob->is_for_folders && !is_folder) return false;
  return glob->is_anchored ? matches_path(glob->pattern, path)
                           : matches_name(glob->pattern, ws_filename_base(path));
}
