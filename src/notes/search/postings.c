#include "notes/search/postings.h"

enum { POSITION_BITS = WS_PLACE_BITS - 2 };

typedef struct {
  ws_postings *out;
  const ws_graph *graph;
  unsigned languages;
} collector;

static int add_posting(const Fts5ExtensionApi *api, Fts5Context *row, void *context) {
  const collector *self = context;
  int64_t text_row = api->xRowid(row);
  ws_posting found = {ws_graph_note_in(self->graph, ws_text_note_of(text_row)),
                      ws_text_part_of(text_row), 0, 0};
  if (found.note < 0) return SQLITE_OK; /* another process indexed it a moment ago */
  if (!(ws_graph_measures(self->graph, found.note).languages & self->languages)) return SQLITE_OK;

  Fts5PhraseIter places;
  int column, position;
  int status = api->xPhraseFirst(row, 0, &places, &column, &position);
  for (; status == SQLITE_OK && column >= 0; api->xPhraseNext(row, &places, &column, &position)) {
    if (column > WS_TEXT_BODY) return SQLITE_CORRUPT;
    found.count++;
    found.columns |= 1U << column;
    uint64_t place = (uint64_t)text_row << WS_PLACE_BITS | (unsigned)column << POSITION_BITS |
                     (unsigned)position;
    if (self->out->places.len < WS_MOST_PLACES * sizeof place)
      WS_ARRAY_ADD(self->out->places, place);
  }
  WS_ARRAY_ADD(self->out->postings, found);
  return status;
}

/* Called for the first matching row, it walks all of them without a trip through SQL for each. */
static void collect(const Fts5ExtensionApi *api, Fts5Context *row, sqlite3_context *result,
                    int count, sqlite3_value **arguments) {
  collector *self = count ? sqlite3_value_pointer(arguments[0], WS_DB_POINTER) : NULL;
  int status = self ? api->xQueryPhrase(row, 0, self, add_posting) : SQLITE_MISUSE;
  if (status != SQLITE_OK) sqlite3_result_error_code(result, status);
}

int ws_postings_register(fts5_api *api) {
  return api->xCreateFunction(api, "collect", NULL, collect, NULL);
}

void ws_postings_clear(ws_postings *self) { self->postings.len = self->places.len = 0; }

void ws_postings_add(ws_postings *self, ws_db *db, const ws_graph *graph, ws_str tokens,
                     bool is_prefix, unsigned languages) {
  collector context = {self, graph, languages};
  self->phrase.len = 0;
  ws_tokenizer_add_phrase(&self->phrase, tokens);
  if (is_prefix) ws_buffer_add_char(&self->phrase, '*');
  ws_db_check_memory(db, self->phrase.failed);
  WS_DB_RUN(db, "SELECT collect(text, ?) FROM text WHERE text MATCH ?", "pt", &context,
            ws_buffer_str(&self->phrase));
  ws_db_check_memory(db, self->postings.failed || self->places.failed);
}

void ws_postings_release(ws_postings *self) {
  ws_buffer_release(&self->postings);
  ws_buffer_release(&self->places);
  ws_buffer_release(&self->phrase);
}
