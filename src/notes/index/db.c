#include "notes/index/db.h"

#include <stdarg.h>
#include <sys/stat.h>

enum { PAGES_PER_CHECKPOINT = 256 };

void ws_db_fail(ws_db *db, int status) {
  if (db->status == SQLITE_OK) db->status = status & 0xFF;
}

bool ws_db_is_busy(const ws_db *db) {
  return db->status == SQLITE_BUSY || db->status == SQLITE_PROTOCOL;
}

/* Our statements are fixed, so a missing table or a broken constraint is damage too. We own the
 * file, so it is read-only only if its header is damaged. */
bool ws_db_is_damaged(const ws_db *db) {
  return db->status == SQLITE_CORRUPT || db->status == SQLITE_NOTADB ||
         db->status == SQLITE_ERROR || db->status == SQLITE_CONSTRAINT ||
         db->status == SQLITE_MISMATCH || db->status == SQLITE_READONLY ||
         db->status == SQLITE_SCHEMA;
}

void ws_db_execute(ws_db *db, const char *sql) {
  if (db->status == SQLITE_OK) ws_db_fail(db, sqlite3_exec(db->connection, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(ws_db *db, const char *sql) {
  for (size_t i = 0; i < WS_DB_MAX_STATEMENTS; i++) {
    sqlite3_stmt **prepared = &db->statements[i].prepared;
    if (!*prepared) {
      db->statements[i].sql = sql;
      ws_db_fail(db, sqlite3_prepare_v3(db->connection, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                        prepared, NULL));
      return *prepared;
    }
    if (db->statements[i].sql == sql) {
      sqlite3_reset(*prepared);
      return *prepared;
    }
  }
  ws_db_fail(db, SQLITE_INTERNAL);
  return NULL;
}

static int bind(sqlite3_stmt *rows, int position, char type, va_list *arguments) {
  if (type == 'i') return sqlite3_bind_int64(rows, position, va_arg(*arguments, int64_t));
  if (type == 'p') {
    return sqlite3_bind_pointer(rows, position, va_arg(*arguments, void *), WS_DB_POINTER, NULL);
  }
  ws_str bytes = va_arg(*arguments, ws_str);
  const char *data = bytes.len ? bytes.data : "";
  if (type == 'b') return sqlite3_bind_blob64(rows, position, data, bytes.len, SQLITE_STATIC);
  return sqlite3_bind_text64(rows, position, data, bytes.len, SQLITE_STATIC, SQLITE_UTF8);
}

sqlite3_stmt *ws_db_query(ws_db *db, const char *sql, const char *types, ...) {
  sqlite3_stmt *rows = db->status == SQLITE_OK ? prepare(db, sql) : NULL;
  va_list arguments;
  va_start(arguments, types);
  for (int i = 0; rows && types[i]; i++) ws_db_fail(db, bind(rows, i + 1, types[i], &arguments));
  va_end(arguments);
  return rows;
}

bool ws_db_next(ws_db *db, sqlite3_stmt *rows) {
  if (!rows || db->status != SQLITE_OK) return false;
  int status = sqlite3_step(rows);
  if (status != SQLITE_ROW && status != SQLITE_DONE) ws_db_fail(db, status);
  return status == SQLITE_ROW;
}

ws_str ws_db_text(sqlite3_stmt *rows, int column) {
  const char *data = sqlite3_column_blob(rows, column);
  return data ? (ws_str){data, (size_t)sqlite3_column_bytes(rows, column)} : WS_STR("");
}

void ws_db_reset_statements(ws_db *db) {
  for (size_t i = 0; i < WS_DB_MAX_STATEMENTS; i++) {
    sqlite3_stmt *prepared = db->statements[i].prepared;
    if (sqlite3_stmt_busy(prepared)) sqlite3_reset(prepared);
  }
}

void ws_db_read_state(ws_db *db) {
  sqlite3_stmt *row =
      ws_db_query(db, "SELECT identity, generation, recalls_counted FROM state", "");
  if (!ws_db_next(db, row) || !sqlite3_column_int64(row, 0) || !sqlite3_column_int64(row, 1)) {
    ws_db_fail(db, SQLITE_CORRUPT);
    return;
  }
  db->identity = sqlite3_column_int64(row, 0);
  db->generation = sqlite3_column_int64(row, 1);
  db->recalls_counted = sqlite3_column_int64(row, 2);
}

bool ws_db_begin(ws_db *db, ws_db_access access) {
  WS_DB_RUN(db, access == WS_DB_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", "");
  ws_db_read_state(db);
  return db->status == SQLITE_OK || ws_db_end(db);
}

bool ws_db_end(ws_db *db) {
  ws_db_reset_statements(db);
  WS_DB_RUN(db, "COMMIT", "");
  if (db->status == SQLITE_OK) return true;
  ws_db_reset_statements(db);
  if (db->connection && !sqlite3_get_autocommit(db->connection)) {
    sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
  }
  return false;
}

bool ws_db_begin_optional(ws_db *db, int64_t identity) {
  if (db->status != SQLITE_OK) return false;
  if (ws_db_begin(db, WS_DB_WRITE) && db->identity == identity) return true;
  ws_db_end_optional(db);
  return false;
}

void ws_db_end_optional(ws_db *db) {
  if (!ws_db_end(db) && !ws_db_is_damaged(db)) db->status = SQLITE_OK;
}

static void find_fts(ws_db *db) {
  sqlite3_stmt *row = NULL;
  if (sqlite3_prepare_v2(db->connection, "SELECT fts5(?)", -1, &row, NULL) == SQLITE_OK) {
    sqlite3_bind_pointer(row, 1, &db->fts, "fts5_api_ptr", NULL);
    sqlite3_step(row);
  }
  sqlite3_finalize(row);
  ws_db_fail(db, db->fts ? ws_tokenizer_register(&db->tokenizer, db->fts)
                         : sqlite3_errcode(db->connection));
  if (!db->fts) ws_db_fail(db, SQLITE_NOMEM);
}

static int on_commit(void *context, sqlite3 *connection, const char *name, int pages) {
  (void)connection;
  (void)name;
  ((ws_db *)context)->needs_checkpoint = pages >= PAGES_PER_CHECKPOINT;
  return SQLITE_OK;
}

void ws_db_checkpoint(ws_db *db) {
  /* One that fails is tried again after the next commit. */
  sqlite3_wal_checkpoint(db->connection, NULL);
  db->needs_checkpoint = false;
}

void ws_db_open(ws_db *db, const char *path) {
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  ws_db_fail(db, sqlite3_open_v2(path, &db->connection, flags, NULL));
  /* SQLite gives the same mode to the files that it makes beside this one. */
  if (db->status == SQLITE_OK && chmod(path, 0600) != 0) ws_db_fail(db, SQLITE_PERM);
  if (db->status != SQLITE_OK) return;
  sqlite3_wal_hook(db->connection, on_commit, db);
  find_fts(db);
}

void ws_db_close(ws_db *db, bool inherited) {
  if (db->connection && inherited) {
    sqlite3_db_config(db->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  }
  for (size_t i = 0; i < WS_DB_MAX_STATEMENTS; i++) sqlite3_finalize(db->statements[i].prepared);
  sqlite3_close(db->connection);
  ws_stemmer_release(&db->tokenizer.stemmer);
  *db = (ws_db){0};
}
