/* A PDF has Arabic and Hebrew in the order in which they look, from left to right. */
#ifndef WS_READER_PDF_DIRECTION_H
#define WS_READER_PDF_DIRECTION_H

#include "base/str.h"

/* Whether valid UTF-8 has a letter that is read from right to left. */
bool ws_pdf_has_right_to_left(ws_str text);

/* Puts a line of valid UTF-8 into reading order, in place. True when the line as a whole is read
 * from the right. */
bool ws_pdf_reorder(char *line, size_t len);

#endif
