/* Keeps text and URLs from being read as Markdown. */
#ifndef WS_READER_MARKDOWN_ESCAPE_H
#define WS_READER_MARKDOWN_ESCAPE_H

#include "base/buffer.h"

typedef struct {
  size_t line_start; /* in the output, after any markers */
  bool in_heading, in_cell, in_code;
} ws_escape_context;

/* Takes the white space, no-break spaces included, off the start of `text`. True if it had any. */
bool ws_escape_skip_spaces(ws_str *text);

/* Adds clean text that starts with no space, folding each run of spaces into one. Returns whether
 * it ended in spaces, which are left out. */
bool ws_escape_text(ws_buffer *out, ws_str text, ws_escape_context context);

/* Adds TeX on one line. A backslash would change it, so what could start a tag, a link or code is
 * broken up with a space, or spelled another way. */
void ws_escape_tex(ws_buffer *out, ws_str tex, ws_escape_context context);

/* Adds a space, and clean text that starts with no space as the title of a link. */
void ws_escape_title(ws_buffer *out, ws_str text, ws_escape_context context);

/* Where a backslash must go so that `line` starts no list, heading or the like; else its length. */
size_t ws_escape_find_block_marker(ws_str line);

/* Adds "](url)". */
void ws_escape_destination(ws_buffer *out, ws_str url);

/* The shortest run of backticks that is longer than any in `code`. */
size_t ws_escape_fence_length(ws_str code);

#endif
