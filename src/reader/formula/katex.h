/* Reads a formula back from KaTeX's drawing of it, for pages that leave out its MathML. */
#ifndef WS_READER_FORMULA_KATEX_H
#define WS_READER_FORMULA_KATEX_H

#include "html/document.h"

/* Adds the TeX for an element of the drawing, without delimiters. */
void ws_katex_add_tex(ws_buffer *out, const ws_html_node *element);

#endif
