/* The words of a Markdown heading, without their markup. */
#ifndef WS_RANK_HEADING_TEXT_H
#define WS_RANK_HEADING_TEXT_H

#include "base/arena.h"

/* One line of at most 200 bytes, in `arena`. `source` is the heading without any underline. */
ws_str ws_heading_text(ws_str source, ws_arena *arena);

#endif
