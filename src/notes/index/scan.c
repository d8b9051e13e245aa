#include "notes/index/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

#include "base/clock.h"
#include "notes/base/filename.h"
#include "notes/base/record.h"
#include "notes/index/file.h"

enum { FILES_PER_STEP = 32 };

void ws_scan_start(ws_scan *scan, ws_tree *tree) {
  *scan = (ws_scan){.tree = tree, .lock = PTHREAD_MUTEX_INITIALIZER};
  ws_ignore_start(&tree->ignore, tree->root, &scan->problems);
  ws_str top = WS_STR("");
  WS_ARRAY_ADD(scan->pending, top);
}

static ws_str path_of(ws_scan *scan, ws_str name) {
  return ws_arena_copy(&scan->arena, ws_filename_join(&scan->scratch, scan->folder, name));
}

const char *ws_scan_locate(const ws_scan *scan, ws_str path, ws_buffer *scratch) {
  return ws_filename_join(scratch, ws_str_of(scan->tree->root), path).data;
}

static void add_problem(ws_scan *scan, ws_str path, const char *problem, const char *cause) {
  ws_record_add_text(&scan->problems, path);
  ws_buffer_format(&scan->problems, "%s%s\n", problem, cause);
}

static void fail_to_read(ws_scan *scan, ws_str path, int cause, ws_error *error) {
  if (!path.len || ws_file_is_passing_failure(cause)) {
    ws_error_set(error, ws_file_is_passing_failure(cause) ? WS_ERROR_OTHER : WS_ERROR_CONFIG,
                 "cannot read the notes folder %s: %s", scan->tree->root, strerror(cause));
  } else if (cause != ENOENT) {
    add_problem(scan, path, "cannot be read: ", strerror(cause));
  }
}

static bool has_failed(const ws_scan *scan) {
  return scan->files.failed || scan->problems.failed || scan->pending.failed ||
         scan->scratch.failed || scan->arena.failed || ws_ignore_failed(&scan->tree->ignore);
}

static void open_next_folder(ws_scan *scan, ws_error *error) {
  scan->pending.len -= sizeof(ws_str);
  scan->folder = WS_ARRAY_ITEMS(scan->pending, ws_str)[WS_ARRAY_COUNT(scan->pending, ws_str)];
  if (scan->folder.len && ws_ignore_excludes(&scan->tree->ignore, scan->folder, true)) {
    scan->has_ignored = true;
    return;
  }
  const char *path = ws_scan_locate(scan, scan->folder, &scan->scratch);
  scan->listing = opendir(path);
  scan->has_list = false;
  if (scan->listing) {
    ws_watch_add(&scan->tree->watch, path, scan->folder);
  } else {
    fail_to_read(scan, scan->folder, errno, error);
  }
}

static void close_folder(ws_scan *scan) {
  if (scan->has_list) {
    ws_ignore_read_folder(&scan->tree->ignore, dirfd(scan->listing), scan->folder, &scan->problems);
  }
  if (scan->root) {
    closedir(scan->listing);
  } else {
    scan->root = scan->listing;
  }
  scan->listing = NULL;
}

/* Not every file system says what an entry is. */
static bool is_folder(const ws_scan *scan, const struct dirent *entry) {
  if (entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
  struct stat status;
  return fstatat(dirfd(scan->listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISDIR(status.st_mode);
}

static void add_entry(ws_scan *scan, const struct dirent *entry) {
  ws_str name = ws_str_of(entry->d_name);
  if (ws_filename_is_ignored(name)) {
    scan->has_list |= ws_ignore_is_list(name);
  } else if (is_folder(scan, entry)) {
    ws_str path = path_of(scan, name);
    WS_ARRAY_ADD(scan->pending, path);
  } else if (entry->d_type != DT_REG || ws_filename_is_note(name)) {
    ws_scanned_file file = {.path = path_of(scan, name)};
    WS_ARRAY_ADD(scan->files, file);
  }
}

static bool is_listed(const ws_scan *scan) { return !scan->listing && !scan->pending.len; }

static void list_some(ws_scan *scan, ws_error *error) {
  if (!scan->listing) open_next_folder(scan, error);
  for (int i = 0; scan->listing && i < FILES_PER_STEP; i++) {
    errno = 0;
    const struct dirent *entry = readdir(scan->listing);
    if (entry) {
      add_entry(scan, entry);
    } else {
      if (errno) fail_to_read(scan, scan->folder, errno, error);
      close_folder(scan);
    }
  }
  /* Going on without an ignore list would show the notes that it excludes. */
  int failure = scan->tree->ignore.passing_failure;
  if (failure) fail_to_read(scan, scan->folder, failure, error);
  if (has_failed(scan)) ws_error_no_memory(error);
}

/* `folder` and `path` are as for fstatat. Changes nothing but `file`, so threads need no lock. */
static void look_at(const ws_scan *scan, ws_scanned_file *file, int folder, const char *path) {
  struct stat status;
  if (ws_ignore_excludes(&scan->tree->ignore, file->path, false)) {
    file->kind = WS_SCANNED_IGNORED;
  } else if (fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) != 0) {
    file->failure = errno;
    file->stamp = WS_STAMP_OF_NO_FILE;
  } else if (S_ISREG(status.st_mode) && ws_filename_is_note(file->path)) {
    file->stamp = ws_file_stamp(&status);
    file->has_other_links = status.st_nlink > 1;
  } else {
    file->kind = S_ISLNK(status.st_mode) ? WS_SCANNED_LINK : WS_SCANNED_OTHER;
  }
}

/* False when no file was left. */
static bool look_at_some(ws_scan *scan) {
  ws_scanned_file *files = WS_ARRAY_ITEMS(scan->files, ws_scanned_file);
  int count = WS_ARRAY_COUNT(scan->files, ws_scanned_file);
  int first = atomic_fetch_add(&scan->next_file, FILES_PER_STEP);
  for (int i = first; i < count && i < first + FILES_PER_STEP; i++) {
    look_at(scan, &files[i], dirfd(scan->root), files[i].path.data);
  }
  return first < count;
}

bool ws_scan_read(ws_scan *scan, double deadline, ws_error *error) {
  bool has_time = true;
  pthread_mutex_lock(&scan->lock);
  for (; has_time && !error->kind && !is_listed(scan); has_time = ws_clock_now() < deadline) {
    list_some(scan, error);
  }
  bool has_more = !error->kind;
  pthread_mutex_unlock(&scan->lock);
  for (; has_time && has_more; has_time = ws_clock_now() < deadline) has_more = look_at_some(scan);
  return has_more;
}

/* A link to a place inside the folder loses nothing; one that leads out to notes is reported. */
static void check_link(ws_scan *scan, ws_str path) {
  ws_str root = ws_str_of(scan->tree->root);
  char real[PATH_MAX];
  struct stat target;
  if (!realpath(ws_scan_locate(scan, path, &scan->scratch), real) || stat(real, &target) != 0)
    return;
  if (ws_str_starts_with(ws_str_of(real), root) && (!real[root.len] || real[root.len] == '/'))
    return;
  if (S_ISDIR(target.st_mode) || ws_filename_is_note(path)) {
    add_problem(scan, path, "is a symbolic link out of the folder, and is not followed", "");
  }
}

static void keep_note(ws_scan *scan, ws_scanned_file file) {
  WS_ARRAY_ITEMS(scan->files, ws_scanned_file)[scan->note_count++] = file;
  scan->digest += ws_scan_digest_of(file.path, file.stamp);
  /* An edit through another hard link raises no event here. */
  if (file.has_other_links) ws_watch_invalidate(&scan->tree->watch);
}

bool ws_scan_sort_out(ws_scan *scan, ws_error *error) {
  int count = WS_ARRAY_COUNT(scan->files, ws_scanned_file);
  for (int i = 0; i < FILES_PER_STEP && scan->sorted < count; i++) {
    ws_scanned_file file = WS_ARRAY_ITEMS(scan->files, ws_scanned_file)[scan->sorted++];
    if (file.failure) {
      fail_to_read(scan, file.path, file.failure, error);
    } else if (file.kind == WS_SCANNED_NOTE) {
      keep_note(scan, file);
    } else if (file.kind == WS_SCANNED_LINK) {
      check_link(scan, file.path);
    }
    scan->has_ignored |= file.kind == WS_SCANNED_IGNORED;
  }
  if (scan->sorted < count) return !error->kind;

  scan->files.len = (size_t)scan->note_count * sizeof(ws_scanned_file);
  if (scan->has_ignored && !scan->note_count) {
    add_problem(scan, WS_STR("the folder"), "has no notes but those that ignore lists exclude", "");
  }
  if (has_failed(scan)) ws_error_no_memory(error);
  return false;
}

/* Where the file system ignores letter case, an event may give a name in another case than the
 * listing does. To find out, this flips the last letter of the note's whole path in `scratch`. */
static bool has_other_spellings(ws_scan *scan) {
  struct stat status;
  scan->scratch.data[scan->scratch.len - 1] ^= 'a' - 'A';
  return lstat(scan->scratch.data, &status) == 0;
}

static bool has_file(const ws_scan *scan, ws_str path) {
  for (int i = 0; i < scan->note_count; i++) {
    if (ws_str_equal(WS_ARRAY_ITEMS(scan->files, ws_scanned_file)[i].path, path)) return true;
  }
  return false;
}

bool ws_scan_only(ws_scan *scan, ws_tree *tree, ws_str paths, ws_str problems) {
  *scan = (ws_scan){.tree = tree};
  while (paths.len) {
    ws_scanned_file file = {.path = path_of(scan, ws_str_split(&paths, '\0'))};
    if (has_file(scan, file.path)) continue;
    look_at(scan, &file, AT_FDCWD, ws_scan_locate(scan, file.path, &scan->scratch));
    if (file.kind == WS_SCANNED_IGNORED) continue;
    WS_ARRAY_ADD(scan->files, file);
    if (has_failed(scan) || file.kind != WS_SCANNED_NOTE) return false;
    if (file.failure ? file.failure != ENOENT : has_other_spellings(scan)) return false;
    keep_note(scan, file);
  }
  while (scan->note_count && problems.len) {
    ws_str record = ws_record_next(&problems);
    if (has_file(scan, ws_record_text(&record))) return false;
  }
  return !has_failed(scan);
}

void ws_scan_release(ws_scan *scan) {
  if (scan->listing) closedir(scan->listing);
  if (scan->root) closedir(scan->root);
  ws_buffer_release(&scan->files);
  ws_buffer_release(&scan->problems);
  ws_buffer_release(&scan->pending);
  ws_buffer_release(&scan->scratch);
  ws_arena_release(&scan->arena);
  *scan = (ws_scan){0};
}
