/* Puts one file into the index, a part at a time. Each step needs a write transaction, and other
 * processes may write between two. Those with the same bytes write the same parts, so they share
 * the work; one that meets another's bytes reads the file again. A zeroed writer is idle. */
#ifndef WS_NOTES_WRITER_H
#define WS_NOTES_WRITER_H

#include "notes/index/file.h"
#include "notes/index/text.h"
#include "notes/parse/read.h"

typedef enum {
  WS_WRITER_MORE,
  WS_WRITER_STORED,
  WS_WRITER_UNCHANGED,
  WS_WRITER_GONE,   /* there is no such file; `row` may still be its note's */
  WS_WRITER_FAILED, /* for a reason that will pass, in `file.failure` */
} ws_writer_outcome;

typedef struct {
  enum { WS_WRITER_IDLE, WS_WRITER_READING, WS_WRITER_PARSING, WS_WRITER_WRITING } stage;
  int64_t row;         /* 0 while it has none */
  int64_t seen_digest; /* the row's, when this writer last looked or wrote */
  int new_names;
  ws_file file;
  ws_note_reader reader;
  ws_parts parts;
  ws_buffer packed, scratch;
} ws_writer;

/* `path` is below the root and `whole_path` is not. `stamp` is the scan's. Give the same file until
 * the outcome is not WS_WRITER_MORE. */
ws_writer_outcome ws_writer_step(ws_writer *self, ws_db *db, ws_str path, const char *whole_path,
                                 int64_t stamp);

/* Safe to repeat. */
void ws_writer_release(ws_writer *self);

#endif
