#include "notes/search/pass.h"

#include "base/clock.h"
#include "base/thread.h"
#include "notes/index/history.h"

void ws_pass_release(ws_folder *self) {
  ws_scan_release(&self->scan);
  ws_update_release(&self->update);
  ws_build_release(&self->build);
  self->stage = WS_PASS_IDLE;
}

void ws_pass_abandon(ws_folder *self) {
  if (self->stage != WS_PASS_IDLE && self->kind > self->wanted) self->wanted = self->kind;
  ws_pass_release(self);
  self->scanned_identity = 0;
}

void ws_pass_start(ws_folder *self) {
  self->passes_started++;
  self->kind = self->wanted;
  self->wanted = WS_UPDATE_CHANGES;
  self->report = (ws_pass_report){0};
  self->identity = 0;
  self->stage = WS_PASS_CHECKING_FOLDER;
}

static void finish_pass(ws_folder *self) {
  ws_pass_release(self);
  self->passes_finished = self->passes_started;
}

/* Sets the next stage from the watch's events. False when a full scan is needed instead. */
static bool follow_watch(ws_folder *self) {
  ws_str touched;
  if (!ws_watch_read(&self->tree.watch, &touched)) return false;
  if (ws_scan_only(&self->scan, &self->tree, touched, ws_buffer_str(&self->scan_problems))) {
    ws_update_skip_comparing(&self->update, &self->scan);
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
  /* Moving a folder above the root raises no event. */
  struct stat root = {0};
  bool in_place = stat(self->tree.root, &root) == 0 && root.st_ino == self->scanned_inode;
  /* Another process may have indexed a file in the middle of its save, while it was missing. */
  bool is_own_work = self->scanned_identity == self->identity && has_current_graph(self);
  bool may_follow =
      in_place && is_own_work && ws_ignore_is_current(&self->tree.ignore, self->tree.root);
  if (self->kind == WS_UPDATE_CHANGES && may_follow && follow_watch(self)) return;
  self->scanned_inode = root.st_ino;
  /* Closing a watch takes the kernel many milliseconds, so the first search starts none. */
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

/* Reads some of what is needed from the index whatever the scan finds. False when that is done. */
static bool read_ahead(ws_folder *self) {
  /* A run of the command reads each page once, so growing SQLite's cache would only cost time. */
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
    ws_history_set_counted(db, self->has_history);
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

bool ws_pass_run(ws_folder *self, double deadline, ws_error *error) {
  ws_db *db = &self->db;
  ws_db_access access = access_needed(self);
  if (!ws_db_begin(db, access)) {
    if (!ws_db_is_busy(db)) return true;
    db->status = SQLITE_OK;
    return false;
  }
  if (!self->identity) self->identity = db->identity;
  if (self->identity != db->identity) ws_pass_abandon(self);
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
