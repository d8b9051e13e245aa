/* Presentation MathML as TeX. Symbols stay the Unicode characters that they are. */
#ifndef WS_READER_FORMULA_MATHML_H
#define WS_READER_FORMULA_MATHML_H

#include "html/document.h"

void ws_mathml_add_tex(ws_buffer *out, const ws_html_node *element);

/* Adds characters so that TeX takes none of them for a command. */
void ws_mathml_add_symbols(ws_buffer *out, ws_str text);

#endif
