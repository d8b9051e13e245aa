/* Makes any bytes safe to show: valid UTF-8, with no control characters and no bidirectional
 * overrides. Each function returns `text` itself, or a part of it, when that is already clean;
 * otherwise it clears `scratch` and returns its contents. `text` must not point into `scratch`. */
#ifndef WS_PLAIN_H
#define WS_PLAIN_H

#include <stdint.h>

#include "base/buffer.h"

/* One trimmed line: each run of tabs, line ends and spaces becomes one space. */
ws_str ws_plain_line(ws_str text, ws_buffer *scratch);

/* A document: keeps spaces, tabs and line ends, and turns CRLF and CR into LF. */
ws_str ws_plain_document(ws_str text, ws_buffer *scratch);

enum { WS_SNIPPET_BYTES = 500 };

/* The trimmed text, or else its first `size` bytes and an ellipsis. It is cut after a word where
 * one ends nearby, and is not cleaned. */
ws_str ws_plain_clip(ws_str text, size_t size, ws_buffer *scratch);

/* Whether a character must never be shown raw: a control, a line separator, a bidirectional
 * override or a BOM. */
static inline bool ws_plain_is_control(uint32_t character) {
  if (character < 0x2028) return character < ' ' || (character >= 0x7F && character <= 0x9F);
  return character <= 0x202E || (character >= 0x2066 && character <= 0x2069) || character == 0xFEFF;
}

#endif
