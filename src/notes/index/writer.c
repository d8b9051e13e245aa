#include "notes/index/writer.h"

#include <errno.h>
#include <fcntl.h>

#include "notes/base/filename.h"
#include "notes/base/record.h"
#include "notes/index/changes.h"
#include "notes/index/facts.h"
#include "notes/parse/features.h"

/* Past this many new names, reading every note again is cheaper than asking for each name. */
enum { MOST_NAME_QUERIES = 200 };

typedef struct {
  int64_t row, stamp, digest, modified;
  bool is_whole;
} stored_file;

static stored_file look_up(ws_db *db, ws_str path) {
  sqlite3_stmt *found = ws_db_query(
      db, "SELECT id, stamp, digest, modified, stamp NOT NULL FROM notes WHERE path = ?", "b",
      path);
  if (!ws_db_next(db, found)) return (stored_file){0};
  stored_file stored = {sqlite3_column_int64(found, 0), sqlite3_column_int64(found, 1),
                        sqlite3_column_int64(found, 2), sqlite3_column_int64(found, 3),
                        sqlite3_column_int(found, 4)};
  sqlite3_reset(found);
  return stored;
}

/* The notes that hold a new name must be searched for mentions again. */
static void forget_mentions(ws_writer *self, ws_db *db, ws_str name) {
  ws_mention mention;
  if (!ws_mention_of(&mention, name) || !WS_DB_RUN(db, "SELECT 1 FROM features", "")) return;
  if (++self->new_names > MOST_NAME_QUERIES) {
    WS_DB_RUN(db, "DELETE FROM features", "");
    ws_changes_add(db, WS_EVERY_NOTE);
    return;
  }
  ws_buffer *tokens = &self->packed, *phrases = &self->scratch;
  tokens->len = phrases->len = 0;
  ws_tokenizer_add_words(tokens, name);
  ws_tokenizer_add_phrase(phrases, ws_buffer_str(tokens));
  if (mention.joined) {
    tokens->len = 0;
    ws_fold_add(tokens, name);
    ws_buffer_add(phrases, WS_STR(" OR "));
    ws_tokenizer_add_phrase(phrases, ws_buffer_str(tokens));
  }
  sqlite3_stmt *rows =
      ws_db_query(db, "SELECT rowid FROM text WHERE text MATCH ?", "t", ws_buffer_str(phrases));
  for (int64_t last = 0; ws_db_next(db, rows);) {
    int64_t row = ws_text_note_of(sqlite3_column_int64(rows, 0));
    if (row == last) continue;
    WS_DB_RUN(db, "DELETE FROM features WHERE note = ?", "i", row);
    ws_changes_add(db, row);
    last = row;
  }
}

static void forget_mentions_of_new_names(ws_writer *self, ws_db *db, const ws_note_facts *facts) {
  sqlite3_stmt *old =
      ws_db_query(db, "SELECT facts FROM notes WHERE id = ? AND facts NOT NULL", "i", self->row);
  bool is_new = !ws_db_next(db, old);
  if (!is_new && ws_str_equal(ws_note_facts_unpack(ws_db_text(old, 0)).aliases, facts->aliases))
    return;
  if (is_new) forget_mentions(self, db, ws_filename_name(facts->path));
  for (ws_str rest = facts->aliases; rest.len;) forget_mentions(self, db, ws_record_next(&rest));
}

static void store_facts(ws_writer *self, ws_db *db, ws_str path) {
  const ws_note *note = &self->reader.note;
  const ws_date *date = note->updated.iso[0] ? &note->updated : &note->created;
  ws_note_facts facts = {
      .path = path,
      .title = ws_buffer_str(&note->title),
      .category = ws_buffer_str(&note->category),
      .problem = ws_buffer_str(&note->problem),
      .aliases = ws_buffer_str(&note->aliases),
      .sources = ws_buffer_str(&note->sources),
      .date = ws_str_of(date->iso),
      .time = date->seconds,
      .length = (uint32_t)self->parts.length,
      .languages = (uint16_t)self->parts.languages,
      .part_count = (uint16_t)self->parts.count,
  };
  forget_mentions_of_new_names(self, db, &facts);
  self->packed.len = 0;
  ws_note_facts_pack(&self->packed, &facts);
  WS_DB_RUN(db, "UPDATE notes SET stamp = ?, digest = ?, modified = ?, facts = ? WHERE id = ?",
            "iiibi", self->file.stamp, self->file.digest, self->file.modified,
            ws_packed_finish(&self->packed), self->row);
  ws_buffer_set(&self->packed, ws_buffer_str(&note->links));
  WS_DB_RUN(db, "REPLACE INTO links VALUES(?, ?)", "ib", self->row,
            ws_packed_finish(&self->packed));
  WS_DB_RUN(db, "DELETE FROM features WHERE note = ?", "i", self->row);
  ws_changes_add(db, self->row);
}

/* Writes the next part, or deletes one that the note no longer has. After the last, stores the
 * rest. */
static ws_writer_outcome write_part(ws_writer *self, ws_db *db, ws_str path) {
  if (!self->row) {
    WS_DB_RUN(db, "INSERT INTO notes(path) VALUES(?)", "b", path);
    self->row = sqlite3_last_insert_rowid(db->connection);
  }
  bool has_written = false;
  if (ws_parts_has_next(&self->parts)) {
    ws_note_part part = ws_parts_next(&self->parts, &self->reader.note);
    has_written = ws_text_write(db, self->row, self->parts.count - 1, &part);
  }
  if (!ws_parts_has_next(&self->parts)) {
    if (!ws_text_shorten(db, self->row, self->parts.count)) {
      store_facts(self, db, path);
      return WS_WRITER_STORED;
    }
    has_written = true;
  }
  if (has_written) {
    self->seen_digest = self->file.digest;
    WS_DB_RUN(db, "UPDATE notes SET stamp = NULL, digest = ? WHERE id = ?", "ii", self->file.digest,
              self->row);
  }
  return WS_WRITER_MORE;
}

static void parse_some(ws_writer *self, ws_str path) {
  if (ws_note_reader_step(&self->reader)) return;
  ws_note *note = &self->reader.note;
  if (self->file.failure == EFBIG) {
    ws_note_set_problem(note, "is larger than 8 MiB, so its text is left out");
  } else if (self->file.failure) {
    ws_buffer_format(&note->problem, "cannot be read: %s", strerror(self->file.failure));
  }
  ws_parts_start(&self->parts, note, path);
  self->stage = WS_WRITER_WRITING;
}

/* Call once the file has been read. Starts again if another process has written other bytes. */
static ws_writer_outcome continue_with_file(ws_writer *self, ws_db *db, ws_str path) {
  stored_file stored = look_up(db, path);
  const ws_file *file = &self->file;
  if (stored.is_whole && stored.digest == file->digest) {
    WS_DB_RUN(db, "UPDATE notes SET stamp = ?, modified = ? WHERE id = ?", "iii", file->stamp,
              file->modified, stored.row);
    if (stored.modified != file->modified) ws_changes_add(db, stored.row);
    return WS_WRITER_UNCHANGED;
  }
  bool has_other_writer = stored.digest != self->seen_digest && stored.digest != file->digest;
  if (has_other_writer || stored.row != self->row) {
    self->stage = WS_WRITER_IDLE;
  } else if (self->stage == WS_WRITER_READING) {
    ws_note_reader_start(&self->reader, ws_buffer_str(&file->bytes));
    self->stage = WS_WRITER_PARSING;
  } else {
    return write_part(self, db, path);
  }
  return WS_WRITER_MORE;
}

static ws_writer_outcome work(ws_writer *self, ws_db *db, ws_str path, const char *whole_path,
                              int64_t stamp) {
  if (self->stage == WS_WRITER_IDLE) {
    stored_file stored = look_up(db, path);
    if (stored.stamp == stamp) return WS_WRITER_UNCHANGED;
    self->row = stored.row;
    self->seen_digest = stored.digest;
    ws_file_open(&self->file, AT_FDCWD, whole_path);
    self->stage = WS_WRITER_READING;
  }
  if (self->stage == WS_WRITER_PARSING) {
    parse_some(self, path);
    return WS_WRITER_MORE;
  }
  if (ws_file_step(&self->file)) return WS_WRITER_MORE;
  if (self->file.failure == ENOENT) return WS_WRITER_GONE;
  return ws_file_is_passing_failure(self->file.failure) ? WS_WRITER_FAILED
                                                        : continue_with_file(self, db, path);
}

ws_writer_outcome ws_writer_step(ws_writer *self, ws_db *db, ws_str path, const char *whole_path,
                                 int64_t stamp) {
  ws_writer_outcome outcome = work(self, db, path, whole_path, stamp);
  if (outcome != WS_WRITER_MORE) self->stage = WS_WRITER_IDLE;
  ws_db_check_memory(db, ws_note_failed(&self->reader.note) || ws_parts_failed(&self->parts) ||
                             self->packed.failed || self->scratch.failed);
  return outcome;
}

void ws_writer_release(ws_writer *self) {
  ws_file_release(&self->file);
  ws_note_reader_release(&self->reader);
  ws_parts_release(&self->parts);
  ws_buffer_release(&self->packed);
  ws_buffer_release(&self->scratch);
}
