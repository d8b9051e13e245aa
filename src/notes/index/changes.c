#include "notes/index/changes.h"

enum { KEPT_CHANGES = 1000 };

void ws_changes_add(ws_db *db, int64_t row) {
  WS_DB_RUN(db, "INSERT INTO changes(note) VALUES(?)", "i", row);
  db->has_unpublished_changes = true;
}

void ws_changes_publish(ws_db *db) {
  if (!db->has_unpublished_changes) return;
  db->has_unpublished_changes = false;
  WS_DB_RUN(db, "UPDATE state SET generation = (SELECT max(generation) FROM changes)", "");
  ws_db_read_state(db);
  WS_DB_RUN(db, "DELETE FROM changes WHERE generation <= ? - ?", "ii", db->generation,
            (int64_t)KEPT_CHANGES);
}

sqlite3_stmt *ws_changes_since(ws_db *db, int64_t generation) {
  if (generation < 1 || generation > db->generation || db->generation - generation > KEPT_CHANGES) {
    return NULL;
  }
  return ws_db_query(db, "SELECT DISTINCT note FROM changes WHERE generation > ?", "i", generation);
}
