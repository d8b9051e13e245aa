#include "notes/index/text.h"

#include "notes/base/lookup.h"

enum { PAGES_PER_MERGE = 8 };

#define TEXTS_OF(part)                                                                             \
  { &(part)->names, &(part)->headings, &(part)->properties, &(part)->text, &(part)->sections }

static int64_t text_row_of(int64_t row, int number) {
  return (int64_t)((uint64_t)row << WS_PART_BITS | (uint64_t)number);
}

static int64_t checksum_of(const ws_note_part *part, int64_t text_row) {
  const ws_str *texts[] = TEXTS_OF(part);
  uint64_t checksum = ws_hash_mix((uint64_t)text_row, part->language);
  for (size_t i = 0; i < WS_COUNT(texts); i++)
    checksum = ws_hash_mix(checksum, ws_hash_text(*texts[i]));
  return (int64_t)checksum;
}

static bool read_row(ws_db *db, int64_t text_row, ws_note_part *part) {
  sqlite3_stmt *found = ws_db_query(db, "SELECT * FROM text WHERE rowid = ?", "i", text_row);
  if (!ws_db_next(db, found)) return false;
  ws_str *texts[] = TEXTS_OF(part);
  int column = 0;
  for (; column < (int)WS_COUNT(texts); column++) *texts[column] = ws_db_text(found, column);
  part->language = (ws_language)((unsigned)sqlite3_column_int(found, column) % WS_LANGUAGE_COUNT);
  if (sqlite3_column_int64(found, column + 1) == checksum_of(part, text_row)) return true;
  ws_db_fail(db, SQLITE_CORRUPT);
  return false;
}

bool ws_text_read(ws_db *db, int64_t row, int number, ws_note_part *part) {
  return read_row(db, text_row_of(row, number), part);
}

/* FTS5 finds a row's tokens by cutting its text again, which must be in the same language. */
static void delete_row(ws_db *db, int64_t text_row, ws_language language) {
  db->tokenizer.language = language;
  WS_DB_RUN(db, "DELETE FROM text WHERE rowid = ?", "i", text_row);
}

bool ws_text_write(ws_db *db, int64_t row, int number, const ws_note_part *part) {
  int64_t text_row = text_row_of(row, number), checksum = checksum_of(part, text_row);
  ws_note_part old;
  if (read_row(db, text_row, &old)) {
    if (checksum_of(&old, text_row) == checksum) return false;
    delete_row(db, text_row, old.language);
  }
  db->tokenizer.language = part->language;
  WS_DB_RUN(
      db,
      "INSERT INTO text(rowid, names, headings, properties, body, sections, language, checksum)"
      " VALUES(?, ?, ?, ?, ?, ?, ?, ?)",
      "itttttii", text_row, part->names, part->headings, part->properties, part->text,
      part->sections, (int64_t)part->language, checksum);
  return true;
}

bool ws_text_shorten(ws_db *db, int64_t row, int count) {
  sqlite3_stmt *last = ws_db_query(db, "SELECT max(id) FROM text_content WHERE id >= ? AND id < ?",
                                   "ii", text_row_of(row, count), text_row_of(row + 1, 0));
  int64_t text_row = ws_db_next(db, last) ? sqlite3_column_int64(last, 0) : 0;
  ws_note_part old;
  if (!text_row || !read_row(db, text_row, &old)) return false;
  delete_row(db, text_row, old.language);
  return true;
}

bool ws_text_merge(ws_db *db) {
  int before = sqlite3_total_changes(db->connection);
  WS_DB_RUN(db, "INSERT INTO text(text, rank) VALUES('merge', ?)", "i", (int64_t)PAGES_PER_MERGE);
  return sqlite3_total_changes(db->connection) - before >= 2;
}
