/* The lines of a PDF, from the words and boxes that `pdftotext -raw -bbox` lists. */
#ifndef WS_READER_PDF_LINES_H
#define WS_READER_PDF_LINES_H

#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"

/* Lengths are in points, from the top left of the page. */
typedef struct {
  ws_str text; /* clean, with " | " at each gap as wide as one between a table's cells */
  float left, right, bottom;
  float size;             /* the height of its widest word */
  float first_word_width; /* tells whether the line above ended early */
  float pitch;            /* the width of every character, in a fixed-width font; else 0 */
  float last_cell;        /* where the text after the last " | " starts */
  uint32_t page;          /* from 1 */
  bool has_cells;
} ws_pdf_line;

/* Zeroed, it is ready. */
typedef struct {
  ws_pdf_line *lines; /* in the order in which they were drawn */
  size_t count;
  uint32_t pages;
  ws_str title, author, created;
  ws_arena arena; /* holds all of it; the caller checks and releases it */
} ws_pdf;

void ws_pdf_read_lines(ws_pdf *pdf, ws_str listing);

#endif
