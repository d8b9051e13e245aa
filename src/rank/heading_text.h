/* The words of a Markdown heading, without their markup. */
#ifndef WS_RANK_HEADING_TEXT_H
#define WS_RANK_HEADING_TEXT_H

#include "base/buffer.h"

/* Replaces the contents of `out`, and returns them trimmed. `source` is the heading without any
 * underline. */
ws_str ws_heading_text(ws_str source, ws_buffer *out);

#endif
