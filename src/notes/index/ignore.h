/* What is left out of a folder of notes. The first of these with a line for a path decides: the
 * `ignore` setting, the .ignore and .gitignore files from the path's folder upwards, and Obsidian's
 * excluded files. A zeroed one leaves nothing out. */
#ifndef WS_NOTES_IGNORE_H
#define WS_NOTES_IGNORE_H

#include "base/arena.h"
#include "notes/index/file.h"

typedef struct {
  ws_buffer setting; /* lines as in a .gitignore; the owner fills it */
  ws_buffer lists;   /* of the files that have been read, a folder's before its subfolders' */
  ws_buffer globs;   /* of ws_glob: the setting's, then those of `lists` */
  int setting_count;
  ws_texts prefixes;     /* Obsidian's plain filters */
  ws_buffer expressions; /* of pointers to regex_t: its regular expressions */
  int64_t obsidian_stamp;
  int passing_failure; /* an errno value: a list was not read for want of resources */
  ws_file file;
  ws_buffer scratch;
  ws_arena arena;
} ws_ignore;

/* Forgets every list, and reads Obsidian's. A list that cannot be used adds a record of its path
 * and the cause to `problems`. */
void ws_ignore_start(ws_ignore *self, const char *root, ws_buffer *problems);

/* Reads the lists in `folder`, which is below the root and open as `descriptor`. */
void ws_ignore_read_folder(ws_ignore *self, int descriptor, ws_str folder, ws_buffer *problems);

/* `path` is NUL-terminated. The folders above it are not tested. */
bool ws_ignore_excludes(const ws_ignore *self, ws_str path, bool is_folder);

/* Whether a file of this name is a list. */
bool ws_ignore_is_list(ws_str name);

/* Whether Obsidian's settings are as they were at the start. Their folder is hidden, so no watch
 * covers it. */
bool ws_ignore_is_current(ws_ignore *self, const char *root);

bool ws_ignore_failed(const ws_ignore *self);

/* Safe to repeat. */
void ws_ignore_release(ws_ignore *self);

#endif
