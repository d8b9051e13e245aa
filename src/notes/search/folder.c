#include "notes/search/folder.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "notes/index/location.h"
#include "notes/index/schema.h"
#include "notes/search/pass.h"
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

/* A child must share neither the parent's connection nor its watch, whose events it would take. */
static void detach_after_fork(ws_folder *self) {
  if (self->process == getpid()) return;
  self->process = getpid();
  ws_pass_abandon(self);
  ws_watch_stop(&self->tree.watch);
  ws_db_close(&self->db, true);
}

void ws_folder_close(ws_folder *self) {
  detach_after_fork(self);
  ws_pass_release(self);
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
  ws_pass_abandon(self);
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
    if (self->stage == WS_PASS_IDLE) ws_pass_start(self);

    bool building = self->stage == WS_PASS_BUILDING;
    if (!ws_pass_run(self, deadline, error)) return wait_for_lock(self, error);
    if (error->kind) {
      ws_pass_abandon(self);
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
