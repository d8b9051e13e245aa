#include "notes/index/schema.h"

#include "rank/fold.h"

/* Raise it with any change to the tables, to the arrays of a graph, to what reading a note gives,
 * or to how src/rank cuts, folds and stems words. */
#define VERSION 4
#define QUOTE(number) #number
#define SET_VERSION(number) "PRAGMA user_version = " QUOTE(number) ";"

static const char tables[] =
    "CREATE TABLE state(identity, generation, recalls_counted);"
    "INSERT INTO state VALUES(random() | 1, 1, 0);"
    "CREATE TABLE changes(generation INTEGER PRIMARY KEY, note);"
    "INSERT INTO changes VALUES(1, 0);"
    /* `stamp` is NULL while a note is being written, and `facts` until its first write ends. */
    "CREATE TABLE notes(id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB UNIQUE, stamp, digest,"
    "  modified, facts);"
    "CREATE TABLE links(note INTEGER PRIMARY KEY, records);"
    "CREATE VIRTUAL TABLE text USING fts5(names, headings, properties, body, sections UNINDEXED,"
    "  language UNINDEXED, checksum UNINDEXED, tokenize = notes, columnsize = 0);"
    /* Each slice of indexing writes a segment. They are merged in steps of our own choosing. */
    "INSERT INTO text(text, rank) VALUES('automerge', 0), ('usermerge', 16), ('crisismerge', 256);"
    "CREATE VIRTUAL TABLE vocabulary USING fts5vocab(text, row);"
    "CREATE TABLE tombstones(name PRIMARY KEY) WITHOUT ROWID;"
    "CREATE TABLE features(note INTEGER PRIMARY KEY, features);"
    "CREATE TABLE snapshot(page INTEGER PRIMARY KEY, notes);"
    "CREATE TABLE relatedness(note INTEGER PRIMARY KEY, graph, peers);"
    "CREATE TABLE insights(kind INTEGER PRIMARY KEY, graph, findings);"
    "CREATE TABLE recalls(id INTEGER PRIMARY KEY AUTOINCREMENT, event, day, note,"
    "  UNIQUE(event, note));"
    "CREATE INDEX recalls_by_note ON recalls(note, event);" SET_VERSION(VERSION);

/* The text is nearly all of the file, so it is set aside and erased a little at a time. */
static const char version_1_removal[] =
    "ALTER TABLE text RENAME TO old_text;"
    "DROP TABLE state; DROP TABLE notes; DROP TABLE tombstones; DROP TABLE traits;"
    "DROP TABLE snapshot; DROP TABLE relatedness; DROP TABLE insights; DROP TABLE recalls;";

/* Paths are kept too, so that a note deleted since the last update leaves a tombstone. */
static const char room_for_history[] = "DROP TABLE IF EXISTS temp.kept_paths;"
                                       "DROP TABLE IF EXISTS temp.kept_tombstones;"
                                       "DROP TABLE IF EXISTS temp.kept_recalls;"
                                       "CREATE TEMP TABLE kept_paths(path);"
                                       "CREATE TEMP TABLE kept_tombstones(name);"
                                       "CREATE TEMP TABLE kept_recalls(event, day, path);";

static const char *const history_copies[] = {
    "INSERT INTO kept_paths SELECT CAST(path AS BLOB) FROM notes ORDER BY id",
    "INSERT INTO kept_tombstones SELECT name FROM tombstones",
    ("INSERT INTO kept_recalls SELECT event, day, CAST(path AS BLOB)"
     " FROM recalls JOIN notes ON notes.id = note ORDER BY recalls.id"),
};

static const char history_return[] =
    "INSERT OR IGNORE INTO notes(path) SELECT path FROM kept_paths WHERE length(path) > 0;"
    "INSERT OR IGNORE INTO tombstones SELECT fold(name) FROM kept_tombstones;"
    "INSERT OR IGNORE INTO recalls(event, day, note)"
    " SELECT event, day, id FROM kept_recalls JOIN notes USING(path) ORDER BY kept_recalls.rowid;";

/* Version 1 folded names less: it kept "ß" and "ł", for example. */
static void fold(sqlite3_context *result, int count, sqlite3_value **arguments) {
  (void)count;
  const char *name = sqlite3_value_blob(arguments[0]);
  ws_buffer folded = {0};
  ws_fold_add(&folded, (ws_str){name, (size_t)sqlite3_value_bytes(arguments[0])});
  sqlite3_result_text(result, ws_buffer_str(&folded).data, (int)folded.len, SQLITE_TRANSIENT);
  if (folded.failed) sqlite3_result_error_nomem(result);
  ws_buffer_release(&folded);
}

static void return_history(ws_db *db) {
  ws_db_fail(
      db, sqlite3_create_function(db->connection, "fold", 1, SQLITE_UTF8, NULL, fold, NULL, NULL));
  ws_db_execute(db, history_return);
}

static int read_version(ws_db *db) {
  sqlite3_stmt *row = ws_db_query(db, "PRAGMA user_version", "");
  int version = ws_db_next(db, row) ? sqlite3_column_int(row, 0) : -1;
  sqlite3_reset(row);
  return version;
}

static void migrate_version_1(ws_db *db) {
  ws_db_execute(db, room_for_history);
  for (size_t i = 0; i < WS_COUNT(history_copies); i++) ws_db_execute(db, history_copies[i]);
  ws_db_execute(db, version_1_removal);
  ws_db_execute(db, tables);
  return_history(db);
}

bool ws_schema_erase_old_text(ws_db *db) {
  if (!WS_DB_RUN(db, "SELECT 1 FROM sqlite_schema WHERE name = 'old_text'", "")) return false;
  int before = sqlite3_total_changes(db->connection);
  /* FTS5 needs the first ten rows of its data even to drop the table. */
  ws_db_execute(
      db, "DELETE FROM old_text_content WHERE id IN (SELECT id FROM old_text_content LIMIT 32);"
          "DELETE FROM old_text_data WHERE id IN"
          " (SELECT id FROM old_text_data WHERE id > 10 LIMIT 32)");
  if (sqlite3_total_changes(db->connection) > before) return true;
  ws_db_reset_statements(db);
  ws_db_execute(db, "DROP TABLE old_text");
  return false;
}

static void configure(ws_db *db) {
  ws_db_execute(db,
                "PRAGMA page_size = 8192; PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL;"
                "PRAGMA cache_size = -8000; PRAGMA secure_delete = ON");
}

/* Leaves a write transaction open. */
static void lay_out(ws_db *db) {
  ws_db_execute(db, "BEGIN IMMEDIATE");
  int version = read_version(db);
  if (version == 0) ws_db_execute(db, tables);
  if (version == 1) migrate_version_1(db);
  /* These differ only in how the snapshot is packed. */
  if (version == 2 || version == 3) ws_db_execute(db, "DELETE FROM snapshot;" SET_VERSION(VERSION));
  if (version < 0 || version > VERSION) ws_db_fail(db, SQLITE_SCHEMA);
}

void ws_schema_prepare(ws_db *db) {
  ws_db_execute(db, "PRAGMA temp_store = MEMORY");
  configure(db);
  if (read_version(db) == VERSION) return;
  lay_out(db);
  ws_db_end(db);
}

void ws_schema_rebuild(ws_db *db) {
  db->status = SQLITE_OK;
  /* Whatever the damage has spared is copied. */
  bool has_room = sqlite3_exec(db->connection, room_for_history, NULL, NULL, NULL) == SQLITE_OK;
  for (size_t i = 0; has_room && i < WS_COUNT(history_copies); i++) {
    sqlite3_exec(db->connection, history_copies[i], NULL, NULL, NULL);
  }
  sqlite3_db_config(db->connection, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
  ws_db_execute(db, "VACUUM");
  sqlite3_db_config(db->connection, SQLITE_DBCONFIG_RESET_DATABASE, 0, NULL);
  configure(db);
  lay_out(db);
  if (has_room) return_history(db);
  ws_db_end(db);
}
