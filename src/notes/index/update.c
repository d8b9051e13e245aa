#include "notes/index/update.h"

#include <unistd.h>

#include "notes/base/filename.h"
#include "notes/index/changes.h"
#include "notes/index/schema.h"

enum { ROWS_PER_STEP = 256 };

static sqlite3_stmt *rows_after(ws_db *db, int64_t row) {
  return ws_db_query(db, "SELECT id, path, stamp FROM notes WHERE id > ? ORDER BY id", "i", row);
}

/* Also moves `last` to the row. */
static bool next_row(ws_db *db, sqlite3_stmt *rows, int64_t *last) {
  if (!ws_db_next(db, rows)) return false;
  int64_t row = sqlite3_column_int64(rows, 0);
  if (row <= *last) ws_db_fail(db, SQLITE_CORRUPT);
  *last = row;
  return true;
}

bool ws_update_digest(ws_update *update, ws_db *db) {
  sqlite3_stmt *rows = rows_after(db, update->last_digested);
  for (int i = 0; i < ROWS_PER_STEP; i++) {
    if (!next_row(db, rows, &update->last_digested)) return false;
    update->digest += ws_scan_digest_of(ws_db_text(rows, 1), sqlite3_column_int64(rows, 2));
  }
  return true;
}

static void add_paths(ws_update *update, const ws_scanned_file *files, int count) {
  for (int i = 0; i < ROWS_PER_STEP && update->looked_up < count; i++, update->looked_up++) {
    ws_lookup_key key = ws_lookup_text(files[update->looked_up].path);
    /* A file that is replaced while its folder is listed may be seen twice. */
    if (ws_lookup_get(&update->by_path, key) != WS_LOOKUP_ABSENT) continue;
    ws_lookup_add(&update->by_path, key, update->looked_up);
  }
}

bool ws_update_compare(ws_update *update, ws_db *db, ws_scan *scan) {
  ws_scanned_file *files = WS_ARRAY_ITEMS(scan->files, ws_scanned_file);
  if (update->digest == scan->digest) {
    update->counts.unchanged = scan->note_count;
    return false;
  }
  if (update->looked_up < scan->note_count) {
    add_paths(update, files, scan->note_count);
    ws_db_check_memory(db, update->by_path.failed);
    return true;
  }
  sqlite3_stmt *rows = rows_after(db, update->last_row);
  for (int i = 0; i < ROWS_PER_STEP; i++) {
    if (!next_row(db, rows, &update->last_row)) {
      update->counts.total = scan->note_count - update->counts.unchanged;
      ws_db_check_memory(db, update->missing.failed);
      return false;
    }
    int found = ws_lookup_get(&update->by_path, ws_lookup_text(ws_db_text(rows, 1)));
    if (found < 0) {
      WS_ARRAY_ADD(update->missing, update->last_row);
    } else if (!files[found].indexed && files[found].stamp == sqlite3_column_int64(rows, 2)) {
      files[found].indexed = true;
      update->counts.unchanged++;
    }
  }
  return true;
}

/* Whether the scan has left out the note at `path`, or a folder above it. */
static bool is_ignored(ws_update *update, const ws_scan *scan, ws_str path) {
  for (bool is_folder = false; path.len; path = ws_filename_folder(path), is_folder = true) {
    ws_buffer_set(&update->scratch, path);
    if (ws_ignore_excludes(&scan->tree->ignore, ws_buffer_str(&update->scratch), is_folder))
      return true;
  }
  return false;
}

static void add_tombstone(ws_update *update, ws_db *db, ws_str path) {
  update->scratch.len = 0;
  ws_fold_add(&update->scratch, ws_str_trim(ws_filename_name(path)));
  WS_DB_RUN(db, "INSERT OR IGNORE INTO tombstones VALUES(?)", "t", ws_buffer_str(&update->scratch));
}

/* Deletes one part of a note, or the note once it has none. False when that is done. */
static bool prune(ws_update *update, ws_db *db, const ws_scan *scan, int64_t row) {
  sqlite3_stmt *found = ws_db_query(db, "SELECT path FROM notes WHERE id = ?", "i", row);
  if (!ws_db_next(db, found)) return false;
  ws_str path = ws_db_text(found, 0);
  bool exists = access(ws_scan_locate(scan, path, &update->scratch), F_OK) == 0;
  bool is_left_out = exists && is_ignored(update, scan, path);
  /* Another process may have indexed a file that is newer than our scan. The next scan decides. */
  if (update->generation != db->generation && exists && !is_left_out) {
    ws_watch_invalidate(&scan->tree->watch);
    return false;
  }
  if (ws_text_shorten(db, row, 1)) {
    WS_DB_RUN(db, "UPDATE notes SET stamp = NULL, digest = NULL WHERE id = ?", "i", row);
    return true;
  }

  ws_text_shorten(db, row, 0);
  if (!is_left_out) add_tombstone(update, db, path);
  static const char *const deletions[] = {
      "DELETE FROM notes WHERE id = ?",      "DELETE FROM links WHERE note = ?",
      "DELETE FROM features WHERE note = ?", "DELETE FROM relatedness WHERE note = ?",
      "DELETE FROM recalls WHERE note = ?",
  };
  for (size_t i = 0; i < WS_COUNT(deletions); i++) WS_DB_RUN(db, deletions[i], "i", row);
  ws_changes_add(db, row);
  update->counts.pruned++;
  return false;
}

static void write_file(ws_update *update, ws_db *db, const ws_scan *scan, ws_error *error) {
  const ws_scanned_file *files = WS_ARRAY_ITEMS(scan->files, ws_scanned_file);
  while (files[update->next_file].indexed) update->next_file++;
  const ws_scanned_file *file = &files[update->next_file];
  const char *whole_path = ws_scan_locate(scan, file->path, &update->scratch);
  switch (ws_writer_step(&update->writer, db, file->path, whole_path, file->stamp)) {
  case WS_WRITER_MORE: return;
  case WS_WRITER_STORED: update->counts.indexed++; break;
  case WS_WRITER_UNCHANGED: update->counts.unchanged++; break;
  case WS_WRITER_GONE: WS_ARRAY_ADD(update->missing, update->writer.row); break;
  case WS_WRITER_FAILED:
    ws_error_set(error, WS_ERROR_OTHER, "cannot read the notes in %s: %s", scan->tree->root,
                 strerror(update->writer.file.failure));
  }
  update->next_file++;
  update->counts.done++;
}

void ws_update_prepare_commit(ws_update *update, ws_db *db) {
  update->merged = false;
  bool is_only_writer = update->generation == db->generation;
  ws_changes_publish(db);
  if (is_only_writer) update->generation = db->generation;
}

bool ws_update_write(ws_update *update, ws_db *db, ws_scan *scan, ws_error *error) {
  const int64_t *missing = WS_ARRAY_ITEMS(update->missing, int64_t);
  if (!update->has_erased) {
    update->has_erased = !ws_schema_erase_old_text(db);
  } else if (!update->merged) {
    update->merged = !ws_text_merge(db);
  } else if (update->next_missing < WS_ARRAY_COUNT(update->missing, int64_t)) {
    if (!prune(update, db, scan, missing[update->next_missing])) update->next_missing++;
  } else if (update->counts.done < update->counts.total) {
    write_file(update, db, scan, error);
  }
  ws_db_check_memory(db, update->scratch.failed || update->missing.failed);
  return ws_update_has_work(update);
}

void ws_update_release(ws_update *update) {
  ws_lookup_release(&update->by_path);
  ws_buffer_release(&update->missing);
  ws_buffer_release(&update->scratch);
  ws_writer_release(&update->writer);
  *update = (ws_update){0};
}
