#include "notes/index/history.h"

#include "base/digest.h"
#include "notes/index/changes.h"

enum { KEPT_RECALLS = 10000 };

int64_t ws_history_event(const ws_db *db, ws_str words, int64_t now) {
  struct {
    int64_t identity, day;
    ws_digest words;
  } parts = {db->identity, now / WS_SECONDS_PER_DAY, ws_digest_of(words)};
  ws_digest digest = ws_digest_of((ws_str){(const char *)&parts, sizeof parts});
  int64_t event;
  memcpy(&event, digest.bytes, sizeof event);
  return event;
}

int ws_history_count(ws_db *db, int64_t row, int64_t event, int most) {
  sqlite3_stmt *rows =
      ws_db_query(db, "SELECT 1 FROM recalls WHERE note = ? AND event <> ?", "ii", row, event);
  int count = 0;
  while (count < most && ws_db_next(db, rows)) count++;
  return count;
}

void ws_history_add(ws_db *db, int64_t row, int64_t event, int64_t now) {
  if (WS_DB_RUN(db, "SELECT 1 FROM recalls WHERE event = ? AND note = ?", "ii", event, row)) return;
  WS_DB_RUN(db, "INSERT INTO recalls(event, day, note) VALUES(?, ?, ?)", "iii", event,
            now / WS_SECONDS_PER_DAY, row);
}

void ws_history_forget_oldest(ws_db *db) {
  WS_DB_RUN(db, "DELETE FROM recalls WHERE id <= (SELECT max(id) FROM recalls) - ?", "i",
            (int64_t)KEPT_RECALLS);
}

bool ws_history_has_uncounted(ws_db *db, int64_t before) {
  sqlite3_stmt *oldest = ws_db_query(
      db, "SELECT day FROM recalls WHERE id > (SELECT recalls_counted FROM state) ORDER BY id", "");
  return ws_db_next(db, oldest) && sqlite3_column_int64(oldest, 0) < before / WS_SECONDS_PER_DAY;
}

void ws_history_set_counted(ws_db *db, bool counts_all) {
  WS_DB_RUN(db, "UPDATE state SET recalls_counted = ? * (SELECT ifnull(max(id), 0) FROM recalls)",
            "i", (int64_t)counts_all);
  ws_changes_add(db, WS_EVERY_NOTE);
  ws_changes_publish(db);
}

sqlite3_stmt *ws_history_companions(ws_db *db, int64_t row, int64_t last) {
  /* Most notes have never been recalled, and the query below is costly to set up. */
  if (!last || ws_history_count(db, row, 0, 2) < 2) return NULL;
  return ws_db_query(db,
                     "SELECT other.note, count(*) AS times"
                     " FROM recalls AS own JOIN recalls AS other USING(event)"
                     " WHERE own.note = ?1 AND other.note <> ?1"
                     "   AND max(own.id, other.id) <= ?2"
                     " GROUP BY other.note HAVING times >= 2"
                     " ORDER BY times DESC, other.note LIMIT 10",
                     "ii", row, last);
}
