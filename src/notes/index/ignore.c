#include "notes/index/ignore.h"

#include <errno.h>
#include <fcntl.h>
#include <regex.h>

#include "notes/base/array.h"
#include "notes/base/filename.h"
#include "notes/base/record.h"
#include "notes/index/glob.h"
#include "text/plain.h"
#include "json/cursor.h"

#define OBSIDIAN_SETTINGS WS_STR(".obsidian/app.json")

/* A later one outranks an earlier. */
static const char *const list_names[] = {".gitignore", ".ignore"};

typedef struct {
  ws_str folder;
  int first_glob, end_glob;
} list;

bool ws_ignore_is_list(ws_str name) {
  for (size_t i = 0; i < WS_COUNT(list_names); i++) {
    if (ws_str_equal(name, ws_str_of(list_names[i]))) return true;
  }
  return false;
}

static void add_problem(ws_buffer *problems, ws_str path, const char *problem, ws_str detail) {
  ws_record_add_text(problems, path);
  ws_buffer_add(problems, ws_str_of(problem));
  ws_record_add_text(problems, detail);
  ws_record_end(problems);
}

/* The clean text of a list, which lasts until the next start. `shown` is its path for the user. */
static ws_str read_list(ws_ignore *self, int folder, const char *path, ws_str shown,
                        ws_buffer *problems) {
  ws_file_open(&self->file, folder, path);
  while (ws_file_step(&self->file)) continue;
  int failure = self->file.failure;
  if (ws_file_is_passing_failure(failure)) {
    self->passing_failure = failure;
  } else if (failure && failure != ENOENT && failure != ENOTDIR) {
    add_problem(problems, shown,
                "excludes nothing, since it cannot be read: ", ws_str_of(strerror(failure)));
  }
  if (!self->file.bytes.len) return WS_STR("");
  return ws_arena_copy(&self->arena,
                       ws_plain_document(ws_buffer_str(&self->file.bytes), &self->scratch));
}

/* Returns the number of all globs. */
static int add_globs(ws_ignore *self, ws_str lines) {
  for (ws_glob glob; lines.len;) {
    if (ws_glob_parse(&glob, ws_str_split(&lines, '\n'))) WS_ARRAY_ADD(self->globs, glob);
  }
  return WS_ARRAY_COUNT(self->globs, ws_glob);
}

void ws_ignore_read_folder(ws_ignore *self, int descriptor, ws_str folder, ws_buffer *problems) {
  list added = {.first_glob = WS_ARRAY_COUNT(self->globs, ws_glob)};
  for (size_t i = 0; i < WS_COUNT(list_names); i++) {
    ws_str path = ws_filename_join(&self->scratch, folder, ws_str_of(list_names[i]));
    added.end_glob = add_globs(self, read_list(self, descriptor, list_names[i], path, problems));
  }
  if (added.end_glob == added.first_glob) return;
  added.folder = ws_arena_copy(&self->arena, folder);
  WS_ARRAY_ADD(self->lists, added);
}

/* Obsidian's expressions are JavaScript's. The common ones differ from POSIX's in these ways. */
static const char *as_posix(ws_str source, ws_buffer *out) {
  static const char *const spellings[][2] = {
      {"\\\\", "\\\\"}, {"\\/", "/"}, {"\\d", "[0-9]"}, {"(?:", "("}};
  for (out->len = 0; source.len;) {
    size_t i = 0;
    while (i < WS_COUNT(spellings) && !ws_str_starts_with(source, ws_str_of(spellings[i][0]))) i++;
    bool differs = i < WS_COUNT(spellings);
    ws_buffer_add(out, differs ? ws_str_of(spellings[i][1]) : (ws_str){source.data, 1});
    source = ws_str_skip(source, differs ? strlen(spellings[i][0]) : 1);
  }
  return ws_buffer_str(out).data;
}

static void add_filter(ws_ignore *self, ws_str filter, ws_buffer *problems) {
  if (filter.len <= 2 || filter.data[0] != '/' || filter.data[filter.len - 1] != '/') {
    if (filter.len)
      ws_texts_add(&self->prefixes, &self->arena, ws_arena_copy(&self->arena, filter));
    return;
  }
  regex_t *expression = ws_arena_alloc(&self->arena, sizeof *expression);
  if (!expression || !ws_buffer_reserve(&self->expressions, sizeof(void *))) return;
  const char *source = as_posix((ws_str){filter.data + 1, filter.len - 2}, &self->scratch);
  if (regcomp(expression, source, REG_EXTENDED | REG_ICASE | REG_NOSUB) == 0) {
    void *item = expression;
    WS_ARRAY_ADD(self->expressions, item);
  } else {
    add_problem(problems, OBSIDIAN_SETTINGS, "has a filter that cannot be used here: ", filter);
  }
}

static bool take_mark(ws_json_cursor *cursor, char mark) {
  ws_json_skip_space(cursor);
  bool is_there = ws_json_take(cursor, mark);
  ws_json_skip_space(cursor);
  return is_there;
}

static void read_filters(ws_ignore *self, ws_str json, ws_buffer *problems) {
  const ws_str key = WS_STR("\"userIgnoreFilters\"");
  const char *found = memmem(json.data, json.len, key.data, key.len);
  if (!found) return;
  ws_buffer rewritten = {0};
  ws_json_cursor cursor = {
      .text = json, .at = (size_t)(found - json.data) + key.len, .rewritten = &rewritten};
  bool has_more = ws_buffer_reserve(&rewritten, json.len + 1) && take_mark(&cursor, ':') &&
                  take_mark(&cursor, '[');
  for (ws_str filter;
       has_more && ws_json_peek(&cursor) == '"' && ws_json_take_string(&cursor, &filter);) {
    add_filter(self, ws_str_trim(filter), problems);
    has_more = take_mark(&cursor, ',');
  }
  self->scratch.failed |= rewritten.failed;
  ws_buffer_release(&rewritten);
}

static const char *obsidian_path(ws_ignore *self, const char *root) {
  return ws_filename_join(&self->scratch, ws_str_of(root), OBSIDIAN_SETTINGS).data;
}

bool ws_ignore_is_current(ws_ignore *self, const char *root) {
  struct stat status;
  if (lstat(obsidian_path(self, root), &status) != 0)
    return self->obsidian_stamp == WS_STAMP_OF_NO_FILE;
  return ws_file_stamp(&status) == self->obsidian_stamp;
}

void ws_ignore_start(ws_ignore *self, const char *root, ws_buffer *problems) {
  ws_buffer setting = self->setting;
  self->setting = (ws_buffer){0};
  ws_ignore_release(self);
  self->setting = setting;
  self->setting_count = add_globs(self, ws_buffer_str(&self->setting));
  read_filters(self,
               read_list(self, AT_FDCWD, obsidian_path(self, root), OBSIDIAN_SETTINGS, problems),
               problems);
  self->obsidian_stamp = self->file.failure ? WS_STAMP_OF_NO_FILE : self->file.stamp;
}

/* The last of these globs that matches, or NULL. */
static const ws_glob *find_glob(const ws_ignore *self, list globs, ws_str path, bool is_folder) {
  if (globs.folder.len) {
    if (!ws_str_starts_with(path, globs.folder) || path.data[globs.folder.len] != '/') return NULL;
    path = ws_str_skip(path, globs.folder.len + 1);
  }
  for (int i = globs.end_glob - 1; i >= globs.first_glob; i--) {
    const ws_glob *glob = &WS_ARRAY_ITEMS(self->globs, ws_glob)[i];
    if (ws_glob_matches(glob, path, is_folder)) return glob;
  }
  return NULL;
}

static bool obsidian_excludes(const ws_ignore *self, ws_str path) {
  for (size_t i = 0; i < self->prefixes.count; i++) {
    if (ws_str_starts_with_fold(path, self->prefixes.items[i])) return true;
  }
  for (int i = 0; i < WS_ARRAY_COUNT(self->expressions, void *); i++) {
    if (regexec(WS_ARRAY_ITEMS(self->expressions, void *)[i], path.data, 0, NULL, 0) == 0)
      return true;
  }
  return false;
}

bool ws_ignore_excludes(const ws_ignore *self, ws_str path, bool is_folder) {
  const ws_glob *glob = find_glob(self, (list){.end_glob = self->setting_count}, path, is_folder);
  for (int i = WS_ARRAY_COUNT(self->lists, list) - 1; !glob && i >= 0; i--) {
    glob = find_glob(self, WS_ARRAY_ITEMS(self->lists, list)[i], path, is_folder);
  }
  return glob ? !glob->is_negated : !is_folder && obsidian_excludes(self, path);
}

bool ws_ignore_failed(const ws_ignore *self) {
  return self->setting.failed || self->lists.failed || self->globs.failed ||
         self->expressions.failed || self->scratch.failed || self->arena.failed;
}

void ws_ignore_release(ws_ignore *self) {
  for (int i = 0; i < WS_ARRAY_COUNT(self->expressions, void *); i++) {
    regfree(WS_ARRAY_ITEMS(self->expressions, void *)[i]);
  }
  ws_buffer *buffers[] = {&self->setting, &self->lists, &self->globs, &self->expressions,
                          &self->scratch};
  for (size_t i = 0; i < WS_COUNT(buffers); i++) ws_buffer_release(buffers[i]);
  ws_file_release(&self->file);
  ws_arena_release(&self->arena);
  *self = (ws_ignore){0};
}
