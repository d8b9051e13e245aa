/* Formulas, in the forms that pages give them, as TeX. */
#ifndef WS_READER_FORMULA_H
#define WS_READER_FORMULA_H

#include "html/document.h"

/* Whether an element that is not shown is the readable form of a formula that is. */
bool ws_formula_is_source(const ws_html_node *element);

bool ws_formula_is_katex(const ws_html_node *element);

/* Whether an element is the drawing of a formula whose source stands beside it. */
bool ws_formula_is_rendering(const ws_html_node *element);

/* Adds a <math>, a script of TeX, KaTeX's drawing or a picture of a formula as clean TeX between
 * dollar signs. False, adding nothing, for any other element and for an empty formula. */
bool ws_formula_add_tex(ws_buffer *out, const ws_html_node *element);

#endif
