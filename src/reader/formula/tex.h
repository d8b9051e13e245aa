/* Finds the TeX that a page leaves in its text for a script to draw. */
#ifndef WS_READER_FORMULA_TEX_H
#define WS_READER_FORMULA_TEX_H

#include "base/str.h"

/* Set `rest`, and zero the other field. */
typedef struct {
  ws_str rest;
  unsigned unclosed; /* the kinds of delimiter that `rest` is known not to close */
} ws_tex_finder;

/* Takes the next formula, with its delimiters, and the text before it. False when there is none. */
bool ws_tex_next(ws_tex_finder *finder, ws_str *before, ws_str *tex);

#endif
