/* Tells a word that was broken at a line's end ("inter-face") from a compound ("well-known"), by
 * how the rest of the document spells it. */
#ifndef WS_READER_PDF_HYPHENS_H
#define WS_READER_PDF_HYPHENS_H

#include "reader/pdf/lines.h"

/* A Bloom filter of the document's words. */
typedef struct {
  uint8_t *bits;
  size_t size;
} ws_pdf_words;

/* Uses the PDF's arena. */
ws_pdf_words ws_pdf_words_of(ws_pdf *pdf);

/* Adds a line to a paragraph: after a space, after its hyphen, or in place of the hyphen. */
void ws_pdf_join_line(ws_buffer *paragraph, ws_str line, ws_pdf_words words);

#endif
