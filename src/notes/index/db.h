/* The index file. Every change is one short transaction, so a process may be killed at any point
 * and others may share the file. No call waits for a lock. The first failure is kept in `status`
 * and makes later calls do nothing, so a caller checks once, at the end. */
#ifndef WS_DB_H
#define WS_DB_H

#include <stdint.h>

#include "base/error.h"
#include "notes/index/tokenizer.h"

enum { WS_DB_MAX_STATEMENTS = 64 };

typedef struct {
  sqlite3 *connection;
  fts5_api *fts;
  ws_tokenizer tokenizer;
  struct {
    const char *sql;
    sqlite3_stmt *prepared;
  } statements[WS_DB_MAX_STATEMENTS];
  int status;
  bool needs_checkpoint;
  bool has_unpublished_changes; /* see changes.h */
  /* As of the last ws_db_begin: */
  int64_t identity;        /* random, and the same until the index is rebuilt */
  int64_t generation;      /* the number of the last change to what the graph is made from */
  int64_t recalls_counted; /* the last recall that the graph takes in; 0 for none */
} ws_db;

typedef enum { WS_DB_READ, WS_DB_WRITE } ws_db_access;

/* Opens or makes the file, whatever it holds. `db` stays in place until it is closed. */
void ws_db_open(ws_db *db, const char *path);

/* Runs statements that take no arguments. */
void ws_db_execute(ws_db *db, const char *sql);

/* `inherited` is for the child of a fork, which must leave the parent's files as they are. Safe on
 * a zeroed db and safe to repeat. */
void ws_db_close(ws_db *db, bool inherited);

bool ws_db_begin(ws_db *db, ws_db_access access);

/* Commits, or rolls back after a failure. */
bool ws_db_end(ws_db *db);

/* Begins a write that can be done without, such as to a cache, if the lock is free and the index is
 * still the one with this identity. ws_db_end_optional forgets any failure but damage. */
bool ws_db_begin_optional(ws_db *db, int64_t identity);
void ws_db_end_optional(ws_db *db);

/* Binds one argument for each letter of `types`: i for int64_t, t and b for a ws_str as text and as
 * a blob, p for a pointer to an SQL function. `sql` is a literal, prepared once. The arguments must
 * stay in place while rows are read. NULL after a failure. */
sqlite3_stmt *ws_db_query(ws_db *db, const char *sql, const char *types, ...);
bool ws_db_next(ws_db *db, sqlite3_stmt *rows);

/* A query taken to its first row; false when it has none. */
#define WS_DB_RUN(db, ...) ws_db_next(db, ws_db_query(db, __VA_ARGS__))

#define WS_DB_POINTER "websearch.notes"

/* Valid until the next row. */
ws_str ws_db_text(sqlite3_stmt *rows, int column);

/* Moves the write-ahead log into the file, which waits for the disk. Left to SQLite, that would
 * happen inside a commit, at the end of a slice that has already used its time. */
void ws_db_checkpoint(ws_db *db);

/* Ends the reading of every query's rows, as a DROP needs. */
void ws_db_reset_statements(ws_db *db);

/* Reads the three numbers above again. */
void ws_db_read_state(ws_db *db);

void ws_db_fail(ws_db *db, int status);

static inline void ws_db_check_memory(ws_db *db, bool failed) {
  if (failed) ws_db_fail(db, SQLITE_NOMEM);
}

bool ws_db_is_busy(const ws_db *db);
bool ws_db_is_damaged(const ws_db *db);

#endif
