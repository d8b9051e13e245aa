/* Any bytes as a note: its text comes out clean, its links resolve, and each part has a snippet.
 * Any stretch of that text, as a query, finds the part in an index. */
#include <stdlib.h>

#include "notes/graph/names.h"
#include "notes/index/glob.h"
#include "notes/index/schema.h"
#include "notes/index/text.h"
#include "notes/parse/features.h"
#include "notes/parse/read.h"
#include "notes/search/snippet.h"
#include "text/utf8.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { QUERY_SIZE = 64 };

static void require(bool condition) {
  if (!condition) abort();
}

static void require_utf8(ws_str text) {
  while (text.len) require(ws_utf8_next_checked(&text) != WS_UTF8_INVALID);
}

static void open_once(ws_db *db, ws_names *names) {
  if (db->connection) return;
  require(sqlite3_open(":memory:", &db->connection) == SQLITE_OK);
  sqlite3_stmt *row = ws_db_query(db, "SELECT fts5(?)", "");
  sqlite3_bind_pointer(row, 1, &db->fts, "fts5_api_ptr", NULL);
  require(ws_db_next(db, row) && ws_tokenizer_register(&db->tokenizer, db->fts) == SQLITE_OK);
  sqlite3_reset(row);
  ws_schema_prepare(db);
  ws_names_add(names, 0, WS_STR("x/a.md"), WS_STR("x/a"), WS_STR("Alias\n"));
  ws_names_add(names, 1, WS_STR("b.md"), WS_STR("b"), WS_STR(""));
}

static void check_links(const ws_note *note, ws_names *names) {
  for (ws_str records = ws_buffer_str(&note->links); records.len;) {
    ws_note_link link = ws_note_link_next(&records);
    require(link.target.len && link.relation.len && link.origin >= WS_ORIGIN_LINK);
    require(ws_names_resolve(names, WS_STR("x"), &link).note <= 1);
  }
}

static void check_found(ws_db *db, const ws_note_part *part, const ws_query *query) {
  ws_buffer phrase = {0};
  WS_DB_RUN(db, "BEGIN", "");
  require(ws_text_write(db, 1, 0, part));
  for (int i = 0; i < ws_query_count(query); i++) {
    ws_str token = ws_query_term(query, i)->stems[0].token;
    phrase.len = 0;
    ws_tokenizer_add_phrase(&phrase, token);
    if (ws_query_term(query, i)->is_prefix) ws_buffer_add_char(&phrase, '*');
    sqlite3_stmt *row =
        ws_db_query(db, "SELECT 1 FROM text WHERE text MATCH ?", "t", ws_buffer_str(&phrase));
    require(ws_db_next(db, row) || memchr(token.data, ' ', token.len));
    sqlite3_reset(row);
  }
  WS_DB_RUN(db, "ROLLBACK", "");
  require(db->status == SQLITE_OK);
  ws_buffer_release(&phrase);
}

static void check_part(ws_db *db, ws_note_part part) {
  ws_query query = {0};
  part.names = ws_utf8_clip(ws_str_skip(part.text, ws_utf8_clip(part.text, part.text.len / 2).len),
                            QUERY_SIZE);
  ws_query_parse(&query, &db->tokenizer.stemmer, part.names, 1U << part.language);
  check_found(db, &part, &query);

  ws_snippets snippets = {0};
  for (int i = 0; i < ws_query_count(&query); i++) {
    ws_query_term(&query, i)->importance = 1;
    ws_snippets_add_term(&snippets, ws_query_term(&query, i));
  }
  ws_buffer snippet = {0};
  require_utf8(ws_snippets_add(&snippets, &db->tokenizer.stemmer, &part, &snippet));
  require_utf8(ws_buffer_str(&snippet));
  require(!strchr(ws_buffer_str(&snippet).data, '\n'));

  ws_phrases names = {0};
  ws_features_reader features;
  ws_features_add_name(&names, part.names, 0);
  ws_features_start(&features);
  ws_features_read(&features, &names, part.text);
  ws_glob glob;
  if (ws_glob_parse(&glob, part.names)) ws_glob_matches(&glob, WS_STR("x/y/a.md"), false);

  ws_phrases_release(&names);
  ws_buffer_release(&snippet);
  ws_snippets_release(&snippets);
  ws_query_release(&query);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static ws_db db;
  static ws_names names;
  open_once(&db, &names);

  ws_note_reader reader = {0};
  ws_note *note = &reader.note;
  ws_note_reader_start(&reader, (ws_str){(const char *)data, size});
  while (ws_note_reader_step(&reader)) continue;
  require(!ws_note_failed(note));
  require_utf8(note->body);
  require_utf8(ws_buffer_str(&note->text));
  require_utf8(ws_buffer_str(&note->title));
  require_utf8(ws_buffer_str(&note->aliases));
  require_utf8(ws_buffer_str(&note->properties));
  check_links(note, &names);

  ws_parts parts = {0};
  ws_parts_start(&parts, note, WS_STR("x/a.md"));
  while (ws_parts_has_next(&parts)) check_part(&db, ws_parts_next(&parts, note));
  ws_parts_release(&parts);
  ws_note_reader_release(&reader);
  return 0;
}
