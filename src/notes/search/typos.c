#include "notes/search/typos.h"

#include <utf8proc.h>

#include "notes/index/text.h"
#include "rank/spelling.h"
#include "text/utf8.h"

enum { WORDS_PER_STEP = 256, MOST_EDITS = 2 };

bool ws_typos_may_correct(const ws_term *term) {
  return !term->word.is_compound && !term->is_quoted && !term->is_minor && !term->small_in &&
         !term->respelling.len && ws_spelling_allowance(&term->word) > 0;
}

static void consider(ws_typos *self, ws_str word, sqlite3_stmt *row) {
  ws_str token = ws_db_text(row, 0);
  int distance = ws_spelling_distance(word, token, self->best_distance);
  int64_t count = sqlite3_column_int64(row, 1);
  if (distance > self->best_distance ||
      (distance == self->best_distance && count <= self->best_count) ||
      !ws_spelling_is_likely(word, token, distance))
    return;
  ws_buffer_set(&self->best, token);
  self->best_distance = distance;
  self->best_count = count;
}

static ws_str join(ws_typos *self, ws_str start, ws_str middle, ws_str end) {
  ws_buffer_set(&self->scratch, start);
  ws_buffer_add(&self->scratch, middle);
  ws_buffer_add(&self->scratch, end);
  return ws_buffer_str(&self->scratch);
}

static sqlite3_stmt *words_from_last(ws_typos *self, ws_db *db) {
  return ws_db_query(db, "SELECT term, doc FROM vocabulary WHERE term >= ?", "t",
                     ws_buffer_str(&self->last));
}

static ws_str letter_at(ws_str word, size_t position) {
  return ws_utf8_first(ws_str_skip(word, ws_utf8_first(word, position).len), 1);
}

static ws_str letters_from(ws_str word, size_t position) {
  return ws_str_skip(word, ws_utf8_first(word, position).len);
}

/* False when no word with the round's opening is left. */
static bool read_words(ws_typos *self, ws_db *db, ws_str word) {
  bool is_swapped = self->round == WS_TYPOS_SWAPPED;
  ws_str opening =
      join(self, letter_at(word, is_swapped), letter_at(word, !is_swapped), WS_STR(""));
  if (!self->last.len) ws_buffer_set(&self->last, opening);
  sqlite3_stmt *rows = words_from_last(self, db);
  for (int i = 0; ws_db_next(db, rows); i++) {
    ws_str token = ws_db_text(rows, 0);
    if (!ws_str_starts_with(token, opening)) break;
    if (i == WORDS_PER_STEP) {
      ws_buffer_set(&self->last, token);
      return true;
    }
    consider(self, word, rows);
  }
  return false;
}

static void try_word(ws_typos *self, ws_db *db, ws_str word, ws_str opening, ws_str ending) {
  sqlite3_stmt *row = ws_db_query(db, "SELECT term, doc FROM vocabulary WHERE term = ?", "t",
                                  join(self, opening, ending, WS_STR("")));
  if (ws_db_next(db, row)) consider(self, word, row);
  sqlite3_reset(row);
}

/* Reading a word costs as much as the notes that have it, so those that share only the first letter
 * are too many. This takes the next second letter in the index, and looks up the words that one
 * edit makes with it. False when none is left. */
static bool try_second_letter(ws_typos *self, ws_db *db, ws_str word) {
  ws_str first = letter_at(word, 0);
  if (!self->last.len) ws_buffer_set(&self->last, join(self, first, WS_STR("\x01"), WS_STR("")));
  sqlite3_stmt *rows = words_from_last(self, db);
  if (!ws_db_next(db, rows) || !ws_str_starts_with(ws_db_text(rows, 0), first)) return false;
  ws_buffer_set(&self->last, ws_utf8_first(ws_db_text(rows, 0), 2));
  sqlite3_reset(rows);

  ws_str opening = ws_buffer_str(&self->last);
  try_word(self, db, word, opening, letters_from(word, 1)); /* it was left out */
  try_word(self, db, word, opening, letters_from(word, 2)); /* or mistyped */
  if (ws_str_equal(letter_at(opening, 1), letter_at(word, 2))) {
    try_word(self, db, word, opening, letters_from(word, 3)); /* or follows a stray one */
    ws_buffer_add(&self->last, letter_at(word, 1));
    try_word(self, db, word, ws_buffer_str(&self->last),
             letters_from(word, 3)); /* or was swapped */
    self->last.len -= letter_at(word, 1).len;
  }
  ws_buffer_add_char(&self->last, '\xFF'); /* sorts after every word with this opening */
  return true;
}

static void set_lower_case(ws_buffer *out, ws_str text) {
  for (out->len = 0; text.len;)
    ws_utf8_add(out, (uint32_t)utf8proc_tolower((utf8proc_int32_t)ws_utf8_next(&text)));
}

/* A token is folded and may be a stem, so the word itself is taken from a note that has it. */
static void respell(ws_typos *self, ws_db *db, ws_query *query, ws_term *term) {
  ws_str token = ws_buffer_str(&self->best);
  self->scratch.len = 0;
  ws_tokenizer_add_phrase(&self->scratch, token);
  sqlite3_stmt *rows = ws_db_query(db, "SELECT rowid FROM text WHERE text MATCH ?", "t",
                                   ws_buffer_str(&self->scratch));
  int64_t text_row = ws_db_next(db, rows) ? sqlite3_column_int64(rows, 0) : 0;
  sqlite3_reset(rows);
  ws_note_part part;
  if (!ws_text_read(db, ws_text_note_of(text_row), ws_text_part_of(text_row), &part)) return;

  ws_stemmer *stemmer = &db->tokenizer.stemmer;
  ws_str texts[] = {part.text, part.names, part.properties};
  for (int by_stem = 0; by_stem <= 1; by_stem++) {
    for (size_t i = 0; i < WS_COUNT(texts); i++) {
      ws_words words = ws_words_in(texts[i]);
      for (ws_word word; ws_words_next(&words, &word);) {
        if (!ws_str_equal(by_stem ? ws_stem(stemmer, &word, part.language) : word.text, token))
          continue;
        /* A stem may be near the term while its word is far from it. */
        if (ws_spelling_distance(term->word.text, word.text, MOST_EDITS) > MOST_EDITS) continue;
        set_lower_case(&self->scratch, (ws_str){texts[i].data + word.start, word.end - word.start});
        ws_query_respell(query, stemmer, term, word.text, ws_buffer_str(&self->scratch));
        return;
      }
    }
  }
}

bool ws_typos_step(ws_typos *self, ws_db *db, ws_query *query, ws_term *term) {
  if (!self->is_under_way) {
    self->round = WS_TYPOS_TWO_LETTERS;
    self->best.len = 0;
    self->best_count = 0;
    self->best_distance = ws_spelling_allowance(&term->word);
  }
  bool is_last = self->round == WS_TYPOS_SECOND_LETTER;
  if (!(is_last ? try_second_letter : read_words)(self, db, term->word.text)) {
    bool is_near = self->best.len && self->best_distance <= 1;
    self->round = self->round == WS_TYPOS_SWAPPED && is_near ? WS_TYPOS_DONE : self->round + 1;
    self->last.len = 0;
  }
  self->is_under_way = self->round != WS_TYPOS_DONE;
  if (!self->is_under_way && self->best.len) respell(self, db, query, term);
  ws_db_check_memory(db, self->last.failed || self->best.failed || self->scratch.failed);
  return self->is_under_way;
}

void ws_typos_release(ws_typos *self) {
  ws_buffer_release(&self->last);
  ws_buffer_release(&self->best);
  ws_buffer_release(&self->scratch);
}
