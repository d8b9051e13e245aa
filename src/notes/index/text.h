/* The full-text table, with a row for each part of each note. */
#ifndef WS_NOTES_TEXT_H
#define WS_NOTES_TEXT_H

#include "notes/index/db.h"
#include "notes/parse/parts.h"

typedef enum { WS_TEXT_NAMES, WS_TEXT_HEADINGS, WS_TEXT_PROPERTIES, WS_TEXT_BODY } ws_text_column;

/* A part's row is its note's row, followed by this many bits for the part's number. */
enum { WS_PART_BITS = 13 };

static inline int64_t ws_text_note_of(int64_t text_row) { return text_row >> WS_PART_BITS; }
static inline int ws_text_part_of(int64_t text_row) {
  return (int)(text_row & ((1 << WS_PART_BITS) - 1));
}

/* `part` is valid until the next call of this module. False when there is no such part, or when it
 * is damaged, which also fails `db`. */
bool ws_text_read(ws_db *db, int64_t row, int number, ws_note_part *part);

/* False when the table held that already. */
bool ws_text_write(ws_db *db, int64_t row, int number, const ws_note_part *part);

/* Deletes the note's last part, if it has more than `count`. False when it has no more. */
bool ws_text_shorten(ws_db *db, int64_t row, int count);

/* Merges a few pages of FTS5's segments. False when none are worth merging. */
bool ws_text_merge(ws_db *db);

#endif
