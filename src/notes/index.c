#include "notes/index.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "notes/history.h"
#include "notes/match.h"
#include "notes/place.h"
#include "notes/record.h"

enum { MAX_REPAIRS = 4, LONGEST_LOCK_SECONDS = 30, NO_TRANSACTION = -1 };

bool ws_index_open(ws_index *index, const char *folder, ws_str cache_dir, bool watching,
                   ws_error *error) {
  struct stat status;
  index->root = realpath(folder, NULL);
  if (!index->root || stat(index->root, &status) != 0) {
    return ws_error_set(error, WS_ERROR_CONFIG, "cannot read the notes folder %s: %s", folder,
                        strerror(errno));
  }
  if (!S_ISDIR(status.st_mode)) {
    return ws_error_set(error, WS_ERROR_CONFIG, "the notes path %s is not a folder", folder);
  }
  index->watching = watching;
  index->process = getpid();
  ws_place_add_path(&index->path, cache_dir, ws_str_of(index->root));
  return !index->path.failed || ws_error_no_memory(error);
}

static void release_pass(ws_index *index) {
  ws_scan_release(&index->scan);
  ws_update_release(&index->update);
  ws_build_release(&index->build);
  index->stage = WS_PASS_IDLE;
}

/* What the pass has committed stays, and the next one scans to find the rest. */
static void abandon_pass(ws_index *index) {
  if (index->stage != WS_PASS_IDLE && index->kind > index->wanted) index->wanted = index->kind;
  release_pass(index);
  index->scanned_identity = 0;
}

/* A child must share neither the parent's connection nor its watch, whose events it would eat. */
static void leave_parent(ws_index *index) {
  if (index->process == getpid()) return;
  index->process = getpid();
  abandon_pass(index);
  ws_watch_stop(&index->watch);
  ws_db_close(&index->db, true);
}

void ws_index_close(ws_index *index) {
  leave_parent(index);
  release_pass(index);
  ws_watch_stop(&index->watch);
  ws_db_close(&index->db, false);
  ws_graph_release(index->graph);
  ws_buffer_release(&index->scan_problems);
  ws_buffer_release(&index->path);
  free(index->root);
  *index = (ws_index){0};
}

uint64_t ws_index_request(ws_index *index, ws_update_kind kind) {
  if (kind > index->wanted) index->wanted = kind;
  return index->passes_started + 1;
}

bool ws_index_serves(ws_index *index, const ws_graph *graph) {
  leave_parent(index);
  return index->db.connection && index->db.status == SQLITE_OK &&
         index->db.identity == graph->identity;
}

static void start_pass(ws_index *index) {
  index->passes_started++;
  index->kind = index->wanted;
  index->wanted = WS_UPDATE_CHANGES;
  index->report = (ws_pass_report){0};
  index->identity = 0;
  index->stage = WS_PASS_CHECKING_FOLDER;
}

static void finish_pass(ws_index *index) {
  release_pass(index);
  index->passes_finished = index->passes_started;
}

/* Only a scan takes back what the last one said of a path, such as that it was a link. */
static bool has_scan_problem(const ws_index *index, const ws_scan *touched) {
  for (ws_str records = ws_buffer_str(&index->scan_problems); records.len;) {
    ws_str record = ws_record_next(&records);
    ws_lookup_key path = ws_lookup_text(ws_record_text(&record));
    if (ws_lookup_get(&touched->by_path, path) != WS_LOOKUP_ABSENT) return true;
  }
  return false;
}

/* Sets the next stage from what the watch says, unless that leaves a doubt. */
static bool follow_watch(ws_index *index) {
  ws_str touched;
  if (!ws_watch_read(&index->watch, &touched)) return false;
  if (ws_scan_only(&index->scan, index->root, &index->watch, touched) &&
      !(touched.len && has_scan_problem(index, &index->scan)) &&
      ws_update_take_known(&index->update, &index->db, &index->scan)) {
    index->stage = touched.len ? WS_PASS_WRITING : WS_PASS_CHECKING_GRAPH;
    return true;
  }
  ws_scan_release(&index->scan);
  return false;
}

static void check_folder(ws_index *index) {
  ws_update_start(&index->update, &index->db);
  /* No event tells of a folder above the root being moved. */
  struct stat root = {0};
  bool in_place = stat(index->root, &root) == 0 && root.st_ino == index->scanned_inode;
  /* Another process may have written what it saw in the middle of a save, such as no file. */
  bool is_own_work = index->scanned_identity == index->identity && index->graph &&
                     index->graph->generation == index->db.generation;
  if (index->kind == WS_UPDATE_CHANGES && in_place && is_own_work && follow_watch(index)) return;
  index->scanned_inode = root.st_ino;
  /* Closing a watch takes the kernel many milliseconds, so one search alone starts none. */
  if (index->watching && index->graph) ws_watch_start(&index->watch);
  ws_scan_start(&index->scan, index->root, &index->watch);
  index->stage = WS_PASS_SCANNING;
}

static void scan_folder(ws_index *index, ws_error *error) {
  if (ws_scan_step(&index->scan, error) || error->kind) return;
  ws_buffer_release(&index->scan_problems);
  index->scan_problems = index->scan.problems;
  index->scan.problems = (ws_buffer){0};
  index->stage = WS_PASS_COMPARING;
}

static void finish_text(ws_index *index) {
  index->scanned_identity = index->identity;
  index->stage = WS_PASS_CHECKING_GRAPH;
}

static void check_graph(ws_index *index) {
  int64_t before = index->kind == WS_UPDATE_CHANGES ? time(NULL) : INT64_MAX;
  if (ws_history_has_uncounted(&index->db, before)) {
    index->stage = WS_PASS_COUNTING_RECALLS;
  } else if (index->graph && index->graph->generation == index->db.generation) {
    finish_pass(index);
  } else {
    index->stage = WS_PASS_BUILDING;
  }
}

static void build_graph(ws_index *index) {
  ws_edits edits = {ws_update_edited(&index->update, &index->db), NULL};
  if (edits.rows && index->graph && index->graph->generation == index->update.snapshot) {
    edits.graph = index->graph;
  }
  if (ws_build_step(&index->build, &index->db, edits) || index->db.status != SQLITE_OK) return;
  ws_graph_release(index->graph);
  index->graph = ws_graph_retain(index->build.graph);
  finish_pass(index);
}

static void work(ws_index *index, ws_error *error) {
  ws_db *db = &index->db;
  switch (index->stage) {
  case WS_PASS_CHECKING_FOLDER: check_folder(index); break;
  case WS_PASS_SCANNING: scan_folder(index, error); break;
  case WS_PASS_COMPARING:
    if (ws_update_compare(&index->update, db, &index->scan)) break;
    index->report.counts = index->update.counts;
    index->stage = WS_PASS_WRITING;
    if (!ws_update_has_work(&index->update)) finish_text(index);
    break;
  case WS_PASS_WRITING:
    if (!ws_update_write(&index->update, db, &index->scan, error)) finish_text(index);
    index->report.counts = index->update.counts;
    break;
  case WS_PASS_CHECKING_GRAPH: check_graph(index); break;
  case WS_PASS_COUNTING_RECALLS:
    ws_history_count_all(db);
    index->stage = WS_PASS_BUILDING;
    break;
  case WS_PASS_BUILDING: build_graph(index); break;
  case WS_PASS_IDLE: break;
  }
}

static int access_needed(const ws_index *index) {
  switch (index->stage) {
  case WS_PASS_IDLE:
  case WS_PASS_SCANNING: return NO_TRANSACTION;
  case WS_PASS_WRITING:
  case WS_PASS_COUNTING_RECALLS: return WS_DB_WRITE;
  case WS_PASS_BUILDING: return (int)ws_build_access(&index->build);
  default: return WS_DB_READ;
  }
}

/* Works in one transaction, until the slice is over or another kind is needed. False when the lock
 * was taken and nothing was done. */
static bool run_transaction(ws_index *index, double deadline, ws_error *error) {
  ws_db *db = &index->db;
  int access = access_needed(index);
  if (access != NO_TRANSACTION && !ws_db_begin(db, (ws_db_access)access)) {
    if (!ws_db_is_busy(db)) return true;
    db->status = SQLITE_OK;
    return false;
  }
  if (!index->identity) index->identity = db->identity;
  if (index->identity != db->identity) abandon_pass(index);
  if (index->kind == WS_UPDATE_REBUILD && index->stage != WS_PASS_IDLE) {
    index->kind = WS_UPDATE_THOROUGH;
    ws_db_fail(db, SQLITE_SCHEMA);
  }
  while (index->stage != WS_PASS_IDLE && access_needed(index) == access &&
         db->status == SQLITE_OK) {
    work(index, error);
    if (error->kind || ws_clock_now() >= deadline) break;
  }
  ws_update_prepare_commit(&index->update, db);
  if (access != NO_TRANSACTION) ws_db_end(db);
  return true;
}

/* Opens the file. A damaged one is erased, unless another process has replaced it meanwhile. */
static bool open_database(ws_index *index, ws_error *error) {
  ws_db *db = &index->db;
  const char *path = ws_buffer_str(&index->path).data;
  if (!ws_place_prepare(&index->path, error)) return false;
  ws_db_open(db, path);
  if (index->damaged) {
    if (ws_db_begin(db, WS_DB_READ)) ws_db_end(db);
    bool same = db->status == SQLITE_OK && db->identity == index->damaged;
    if (same || ws_db_is_damaged(db)) ws_db_erase(db, path);
  }
  if (db->status != SQLITE_OK) return true;
  index->damaged = 0;
  ws_db_fail(db, ws_match_register(db->fts));
  return true;
}

/* Waiting is given up only when the lock's holder gets nothing done. */
static ws_step wait_for_lock(ws_index *index, ws_error *error) {
  ws_db *db = &index->db;
  if (db->connection && ws_db_begin(db, WS_DB_READ)) ws_db_end(db);
  if (ws_db_is_busy(db)) db->status = SQLITE_OK;
  double now = ws_clock_now();
  if (!index->locked_since || index->locked_generation != db->generation) index->locked_since = now;
  index->locked_generation = db->generation;
  if (now - index->locked_since < LONGEST_LOCK_SECONDS) return WS_STEP_LOCKED;
  index->locked_since = 0;
  ws_error_set(error, WS_ERROR_TIMEOUT, "another process has kept the index %s locked for %d s",
               index->path.data, LONGEST_LOCK_SECONDS);
  return WS_STEP_FAILED;
}

static ws_step recover(ws_index *index, ws_error *error) {
  ws_db *db = &index->db;
  bool busy = ws_db_is_busy(db), damaged = ws_db_is_damaged(db);
  if (damaged && !index->damaged) index->damaged = db->identity ? db->identity : -1;
  if (!busy && !(damaged && index->repairs++ < MAX_REPAIRS)) {
    ws_error_set(error, WS_ERROR_OTHER, "cannot use the index %s: %s", index->path.data,
                 sqlite3_errstr(db->status));
    index->repairs = 0;
  }
  abandon_pass(index);
  ws_db_close(db, false);
  if (error->kind) return WS_STEP_FAILED;
  return busy ? wait_for_lock(index, error) : WS_STEP_MORE;
}

ws_step ws_index_step(ws_index *index, uint64_t ticket, ws_error *error) {
  leave_parent(index);
  double now = ws_clock_now(), deadline = now + WS_SLICE_SECONDS;
  while (index->passes_finished < ticket || !index->graph ||
         !ws_index_serves(index, index->graph)) {
    if (now >= deadline) return WS_STEP_MORE;
    if (!index->db.connection && !open_database(index, error)) return WS_STEP_FAILED;
    if (index->db.status != SQLITE_OK) return recover(index, error);
    if (index->stage == WS_PASS_IDLE) start_pass(index);

    bool building = index->stage == WS_PASS_BUILDING;
    if (!run_transaction(index, deadline, error)) return wait_for_lock(index, error);
    if (error->kind) {
      abandon_pass(index);
      return WS_STEP_FAILED;
    }
    if (index->db.status != SQLITE_OK) return recover(index, error);
    index->locked_since = 0;
    double started = now;
    now = ws_clock_now();
    *(building ? &index->report.graph_seconds : &index->report.text_seconds) += now - started;
  }
  index->repairs = 0;
  return WS_STEP_DONE;
}
