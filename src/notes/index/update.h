/* Brings the index's rows in line with a finished scan. Each step needs an open transaction, does
 * a little work, and returns false when none is left. A zeroed update is ready. */
#ifndef WS_UPDATE_H
#define WS_UPDATE_H

#include "notes/index/scan.h"
#include "notes/index/writer.h"

typedef struct {
  int indexed, unchanged, pruned;
  int done, total; /* of the files that have to be read */
} ws_update_counts;

typedef struct {
  ws_update_counts counts;
  bool has_erased;    /* what a migration left */
  bool merged;        /* nothing has been written since the text table was last tidied */
  int64_t generation; /* differs from the index's once another process has changed that */
  uint64_t digest;    /* as in ws_scan, of the index's rows up to `last_digested` */
  int64_t last_digested, last_row;
  ws_lookup by_path; /* to positions among the scan's files, for the first `looked_up` */
  int looked_up;
  int next_missing, next_file;
  ws_buffer missing; /* of int64_t: rows whose file the scan did not see */
  ws_buffer scratch;
  ws_writer writer;
} ws_update;

/* Call before the scan. */
static inline void ws_update_start(ws_update *update, const ws_db *db) {
  update->generation = db->generation;
}

/* Sums up the index's rows. It does not need the scan, and only reads. */
bool ws_update_digest(ws_update *update, ws_db *db);

/* Call after that. Finds what differs from the scan, and only reads. */
bool ws_update_compare(ws_update *update, ws_db *db, ws_scan *scan);

/* For a scan of only some files, all of which are to be read. */
static inline void ws_update_skip_comparing(ws_update *update, const ws_scan *scan) {
  update->counts.total = scan->note_count;
}

static inline bool ws_update_has_work(const ws_update *update) {
  return update->next_missing < WS_ARRAY_COUNT(update->missing, int64_t) ||
         update->counts.done < update->counts.total;
}

/* Removes or stores a part of a note. */
bool ws_update_write(ws_update *update, ws_db *db, ws_scan *scan, ws_error *error);

/* Call before each commit. */
void ws_update_prepare_commit(ws_update *update, ws_db *db);

/* Safe to repeat. */
void ws_update_release(ws_update *update);

#endif
