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

/* Finds the TeX that a page leaves in its text for a script to draw. Set `rest`, and zero the rest.
 */
typedef struct {
  ws_str rest;
  unsigned unclosed; /* the kinds of delimiter that `rest` is known not to close */
} ws_tex_finder;

/* Takes the next formula, with its delimiters, and the text before it. False when there is none. */
bool ws_tex_next(ws_tex_finder *finder, ws_str *before, ws_str *tex);

#endif
