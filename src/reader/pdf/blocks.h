/* Groups a PDF's lines into paragraphs, headings and code, by their sizes and places. */
#ifndef WS_READER_PDF_BLOCKS_H
#define WS_READER_PDF_BLOCKS_H

#include "reader/pdf/lines.h"

/* What most of the document's text has. */
typedef struct {
  float size;
  float spacing; /* from one line to the next, as a multiple of their size */
} ws_pdf_style;

ws_pdf_style ws_pdf_style_of(const ws_pdf *pdf);

typedef struct {
  const ws_pdf_line *first, *end; /* on one page */
  enum { WS_PDF_PARAGRAPH, WS_PDF_HEADING, WS_PDF_CODE, WS_PDF_ROWS } kind;
  int level;          /* of a heading */
  size_t bullet_size; /* the bytes that a list item's bullet takes of its first line */
} ws_pdf_block;

/* The block that starts at the line `first`. */
ws_pdf_block ws_pdf_block_at(const ws_pdf *pdf, ws_pdf_style style, const ws_pdf_line *first);

#endif
