#include "notes/search/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"
#include "notes/base/record.h"
#include "notes/index/history.h"
#include "notes/index/location.h"
#include "notes/index/schema.h"
#include "notes/search/postings.h"

enum { MAX_REPAIRS = 4, LONGEST_LOCK_SECONDS = 30 };

/* Follows the path that the user gave. When it leads to another folder than before, that has its
 * own index. */
static bool find_root(ws_folder *self, ws_error *error) {
  const char *given = ws_buffer_str(&self->given).data;
  char *root = realpath(given, NULL);
  if (!root) {
    return ws_error_set(error, WS_ERROR_CONFIG, "cannot read the notes folder %s: %s", given,
                        strerror(errno));
  }
  bool is_same = self->tree.root && strcmp(root, self->tree.root) == 0;
  free(is_same ? root : self->tree.root);
  if (is_same) return true;
  self->tree.root = root;
  self->damaged = self->scanned_identity = 0;
  ws_db_close(&self->db, false);
  ws_graph_release(self->graph);
  self->graph = NULL;
  ws_watch_stop(&self->tree.watch);
  self->path.len = 0;
  ws_location_add_path(&self->path, ws_buffer_str(&self->cache_dir), ws_str_of(root));
  return !self->path.failed || ws_error_no_memory(error);
}

bool ws_folder_open(ws_folder *self, ws_folder_settings settings, ws_error *error) {
  self->watching = settings.watch;
  self->has_history = settings.history;
  self->process = getpid();
  char working[PATH_MAX];
  if (settings.folder[0] != '/' && getcwd(working, sizeof working)) {
    ws_buffer_format(&self->given, "%s/", working);
  }
  ws_buffer_add(&self->given, ws_str_of(settings.folder));
  ws_buffer_add(&self->cache_dir, ws_str_of(settings.cache_dir));
  ws_buffer_add(&self->tree.ignore.setting, settings.ignore);
  if (self->given.failed || self->cache_dir.failed) return ws_error_no_memory(error);
  if (!find_root(self, error)) return false;
  struct stat status;
  return (stat(self->tree.root, &status) == 0 && S_ISDIR(status.st_mode)) ||
         ws_error_set(error, WS_ERROR_CONFIG, "the notes path %s is not a folder", settings.folder);
}

static void release_pass(ws_folder *self) {
  ws_scan_release(&self->scan);
  ws_update_release(&self->update);
  ws_build_release(&self->build);
  self->stage = WS_PASS_IDLE;
}

/* What the pass has committed stays, and the next one scans to find the rest. */
static void abandon_pass(ws_folder *self) {
  if (self->stage != WS_PASS_IDLE && self->kind > self->wanted) self->wanted = self->kind;
  release_pass(self);
  self->scanned_identity = 0;
}

/* A child must share neither the parent's connection nor its watch, whose events it would eat. */
static void detach_after_fork(ws_folder *self) {
  if (self->process == getpid()) return;
  self->process = getpid();
  abandon_pass(self);
  ws_watch_stop(&self->tree.watch);
  ws_db_close(&self->db, true);
}

void ws_folder_close(ws_folder *self) {
  detach_after_fork(self);
  release_pass(self);
  ws_watch_stop(&self->tree.watch);
  ws_db_close(&self->db, false);
  ws_graph_release(self->graph);
  ws_buffer_release(&self->scan_problems);
  ws_buffer_release(&self->path);
  ws_buffer_release(&self->given);
  ws_buffer_release(&self->cache_dir);
  ws_ignore_release(&self->tree.ignore);
  free(self->tree.root);
  *self = (ws_folder){0};
}

uint64_t ws_folder_request(ws_folder *self, ws_update_kind kind) {
  if (kind > self->wanted) self->wanted = kind;
  return self->passes_started + 1;
}

bool ws_folder_serves(ws_folder *self, const ws_graph *graph) {
  detach_after_fork(self);
  return self->db.connection && self->db.status == SQLITE_OK &&
         self->db.identity == graph->identity;
}

static void start_pass(ws_folder *self) {
  self->passes_started++;
  self->kind = self->wanted;
  self->wanted = WS_UPDATE_CHANGES;
  self->report = (ws_pass_report){0};
  self->identity = 0;
  self->stage = WS_PASS_CHECKING_FOLDER;
}

static void finish_pass(ws_folder *self) {
  release_pass(self);
  self->passes_finished = self->passes_started;
}

/* Sets the next stage from the watch's events. False when a full scan is needed instead. */
static bool follow_watch(ws_folder *self) {
  ws_str touched;
  if (!ws_watch_read(&self->tree.watch, &touched)) return false;
  if (ws_scan_only(&self->scan, &self->tree, touched, ws_buffer_str(&self->scan_problems))) {
    ws_update_take_all(&self->update, &self->scan);
    self->stage = touched.len ? WS_PASS_WRITING : WS_PASS_CHECKING_GRAPH;
    return true;
  }
  ws_scan_release(&self->scan);
  return false;
}

static bool has_current_graph(const ws_folder *self) {
  return self->graph && self->graph->identity == self->db.identity &&
         self->graph->generation == self->db.generation;
}

static void check_folder(ws_folder *self) {
  ws_update_start(&self->update, &self->db);
  /* No event tells of a folder above the root being moved. */
  struct stat root = {0};
  bool in_place = stat(self->tree.root, &root) == 0 && root.st_ino == self->scanned_inode;
  /* Another process may have written what it saw in the middle of a save, such as no file. */
  bool is_own_work = self->scanned_identity == self->identity && has_current_graph(self);
  bool may_follow =
      in_place && is_own_work && ws_ignore_is_current(&self->tree.ignore, self->tree.root);
  if (self->kind == WS_UPDATE_CHANGES && may_follow && follow_watch(self)) return;
  self->scanned_inode = root.st_ino;
  /* Closing a watch takes the kernel many milliseconds, so one search alone starts none. */
  if (self->watching && self->graph) ws_watch_start(&self->tree.watch);
  ws_scan_start(&self->scan, &self->tree);
  /* Most runs of the command find no change, and need the graph as it was saved. */
  self->is_loading = !self->graph;
  self->stage = WS_PASS_SCANNING;
}

typedef struct {
  ws_scan *scan;
  double deadline;
  ws_error *error;
} scan_slice;

static void *scan_until_deadline(void *argument) {
  const scan_slice *slice = argument;
  ws_scan_read(slice->scan, slice->deadline, slice->error);
  return NULL;
}

/* Takes a step in what can be read from the index before the scan is over. False if none is left.
 */
static bool read_ahead(ws_folder *self) {
  /* One search alone reads each page once, and new memory for the cache costs more than a read. */
  if (!self->graph) sqlite3_db_release_memory(self->db.connection);
  if (!self->is_loading) return ws_update_digest(&self->update, &self->db);
  self->is_loading =
      ws_build_step(&self->build, &self->db, NULL) && ws_build_is_loading(&self->build);
  return true;
}

/* A second thread scans, and this one joins in once it has read the index. The thread ends with the
 * slice, so that a close or a fork between two steps finds none. */
static void scan_folder(ws_folder *self, double deadline, ws_error *error) {
  scan_slice slice = {&self->scan, deadline, error};
  pthread_t thread;
  bool has_thread = ws_thread_start(&thread, scan_until_deadline, &slice) == 0;
  bool has_more = read_ahead(self);
  while (has_more && ws_clock_now() < deadline) has_more = read_ahead(self);
  if (!has_more) has_more = ws_scan_read(&self->scan, deadline, error);
  if (has_thread) pthread_join(thread, NULL);
  if (!has_more) self->stage = WS_PASS_SORTING_OUT;
}

static void sort_out_files(ws_folder *self, ws_error *error) {
  if (ws_scan_sort_out(&self->scan, error) || error->kind) return;
  ws_buffer_release(&self->scan_problems);
  self->scan_problems = self->scan.problems;
  self->scan.problems = (ws_buffer){0};
  self->stage = WS_PASS_COMPARING;
}

static void finish_text(ws_folder *self) {
  self->scanned_identity = self->identity;
  self->stage = WS_PASS_CHECKING_GRAPH;
}

/* What was loaded during the scan is dropped if the index has changed since. */
static void start_building(ws_folder *self) {
  const ws_graph *loaded = self->build.graph;
  if (loaded && loaded->generation != self->db.generation) ws_build_release(&self->build);
  self->stage = WS_PASS_BUILDING;
}

static void check_graph(ws_folder *self) {
  int64_t before = self->kind == WS_UPDATE_CHANGES ? time(NULL) : INT64_MAX;
  if (self->has_history ? ws_history_has_uncounted(&self->db, before) : self->db.recalls_counted) {
    self->stage = WS_PASS_COUNTING_RECALLS;
  } else if (has_current_graph(self)) {
    finish_pass(self);
  } else {
    start_building(self);
  }
}

static void build_graph(ws_folder *self) {
  if (ws_build_step(&self->build, &self->db, self->graph) || self->db.status != SQLITE_OK) return;
  if (!self->has_history && self->build.graph->recalls_counted) {
    /* A process with history counted them again just before the build began. */
    ws_build_release(&self->build);
    self->stage = WS_PASS_COUNTING_RECALLS;
    return;
  }
  ws_graph_release(self->graph);
  self->graph = ws_graph_retain(self->build.graph);
  finish_pass(self);
}

static void work(ws_folder *self, double deadline, ws_error *error) {
  ws_db *db = &self->db;
  switch (self->stage) {
  case WS_PASS_CHECKING_FOLDER: check_folder(self); break;
  case WS_PASS_SCANNING: scan_folder(self, deadline, error); break;
  case WS_PASS_SORTING_OUT: sort_out_files(self, error); break;
  case WS_PASS_COMPARING:
    if (ws_update_compare(&self->update, db, &self->scan)) break;
    self->report.counts = self->update.counts;
    self->stage = WS_PASS_WRITING;
    if (!ws_update_has_work(&self->update)) finish_text(self);
    break;
  case WS_PASS_WRITING:
    if (!ws_update_write(&self->update, db, &self->scan, error)) finish_text(self);
    self->report.counts = self->update.counts;
    break;
  case WS_PASS_CHECKING_GRAPH: check_graph(self); break;
  case WS_PASS_COUNTING_RECALLS:
    (self->has_history ? ws_history_count_all : ws_history_count_none)(db);
    start_building(self);
    break;
  case WS_PASS_BUILDING: build_graph(self); break;
  case WS_PASS_IDLE: break;
  }
}

static ws_db_access access_needed(const ws_folder *self) {
  switch (self->stage) {
  case WS_PASS_WRITING:
  case WS_PASS_COUNTING_RECALLS: return WS_DB_WRITE;
  case WS_PASS_BUILDING: return ws_build_access(&self->build);
  default: return WS_DB_READ;
  }
}

/* Works in one transaction, until the slice is over or another kind is needed. False when the lock
 * was taken and nothing was done. */
static bool run_transaction(ws_folder *self, double deadline, ws_error *error) {
  ws_db *db = &self->db;
  ws_db_access access = access_needed(self);
  if (!ws_db_begin(db, access)) {
    if (!ws_db_is_busy(db)) return true;
    db->status = SQLITE_OK;
    return false;
  }
  if (!self->identity) self->identity = db->identity;
  if (self->identity != db->identity) abandon_pass(self);
  if (self->kind == WS_UPDATE_REBUILD && self->stage != WS_PASS_IDLE) {
    self->kind = WS_UPDATE_THOROUGH;
    ws_db_fail(db, SQLITE_SCHEMA);
  }
  while (self->stage != WS_PASS_IDLE && access_needed(self) == access && db->status == SQLITE_OK) {
    work(self, deadline, error);
    if (error->kind || ws_clock_now() >= deadline) break;
  }
  ws_update_prepare_commit(&self->update, db);
  ws_db_end(db);
  return true;
}

/* Opens the file. A damaged one is erased, unless another process has replaced it meanwhile. */
static bool open_database(ws_folder *self, ws_error *error) {
  ws_db *db = &self->db;
  const char *path = ws_buffer_str(&self->path).data;
  if (!ws_location_prepare(&self->path, error)) return false;
  ws_db_open(db, path);
  ws_schema_prepare(db);
  if (self->damaged) {
    if (ws_db_begin(db, WS_DB_READ)) ws_db_end(db);
    bool same = db->status == SQLITE_OK && db->identity == self->damaged;
    if (same || ws_db_is_damaged(db)) ws_schema_rebuild(db);
  }
  if (db->status != SQLITE_OK) return true;
  self->damaged = 0;
  ws_db_fail(db, ws_postings_register(db->fts));
  return true;
}

/* The wait times out only while the process that holds the lock commits nothing. */
static ws_step wait_for_lock(ws_folder *self, ws_error *error) {
  ws_db *db = &self->db;
  if (db->connection && ws_db_begin(db, WS_DB_READ)) ws_db_end(db);
  if (ws_db_is_busy(db)) db->status = SQLITE_OK;
  double now = ws_clock_now();
  if (!self->locked_since || self->locked_generation != db->generation) self->locked_since = now;
  self->locked_generation = db->generation;
  if (now - self->locked_since < LONGEST_LOCK_SECONDS) return WS_STEP_LOCKED;
  self->locked_since = 0;
  ws_error_set(error, WS_ERROR_TIMEOUT, "another process has kept the index %s locked for %d s",
               self->path.data, LONGEST_LOCK_SECONDS);
  return WS_STEP_FAILED;
}

static ws_step recover(ws_folder *self, ws_error *error) {
  ws_db *db = &self->db;
  bool busy = ws_db_is_busy(db), damaged = ws_db_is_damaged(db);
  if (damaged && !self->damaged) self->damaged = db->identity ? db->identity : -1;
  if (!busy && !(damaged && self->repairs++ < MAX_REPAIRS)) {
    ws_error_set(error, WS_ERROR_OTHER, "cannot use the index %s: %s", self->path.data,
                 sqlite3_errstr(db->status));
    self->repairs = 0;
  }
  abandon_pass(self);
  ws_db_close(db, false);
  if (error->kind) return WS_STEP_FAILED;
  return busy ? wait_for_lock(self, error) : WS_STEP_MORE;
}

ws_step ws_folder_step(ws_folder *self, uint64_t ticket, ws_error *error) {
  detach_after_fork(self);
  if (self->db.needs_checkpoint) {
    ws_db_checkpoint(&self->db);
    return WS_STEP_MORE;
  }
  double now = ws_clock_now(), deadline = now + WS_SLICE_SECONDS;
  while (self->passes_finished < ticket || !self->graph || !ws_folder_serves(self, self->graph)) {
    if (now >= deadline || self->db.needs_checkpoint) return WS_STEP_MORE;
    if (self->stage == WS_PASS_IDLE && !find_root(self, error)) return WS_STEP_FAILED;
    if (!self->db.connection && !open_database(self, error)) return WS_STEP_FAILED;
    if (self->db.status != SQLITE_OK) return recover(self, error);
    if (self->stage == WS_PASS_IDLE) start_pass(self);

    bool building = self->stage == WS_PASS_BUILDING;
    if (!run_transaction(self, deadline, error)) return wait_for_lock(self, error);
    if (error->kind) {
      abandon_pass(self);
      return WS_STEP_FAILED;
    }
    if (self->db.status != SQLITE_OK) return recover(self, error);
    self->locked_since = 0;
    double started = now;
    now = ws_clock_now();
    *(building ? &self->report.graph_seconds : &self->report.text_seconds) += now - started;
  }
  self->repairs = 0;
  return WS_STEP_DONE;
}
