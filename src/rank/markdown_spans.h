/* Finds where the links, code and emphasis of one block of Markdown lie. */
#ifndef WS_RANK_MARKDOWN_SPANS_H
#define WS_RANK_MARKDOWN_SPANS_H

#include "base/arena.h"
#include "rank/markdown_blocks.h"

/* In page order, in an arena. A zeroed list is empty and ready. */
typedef struct {
  ws_range *items;
  size_t count, allocated;
} ws_ranges;

/* Sets `spans` to the block's outermost spans. Adds each link's or image's "](url)" to `targets`.
 */
void ws_markdown_find_spans(ws_str markdown, ws_range block, ws_ranges *spans, ws_ranges *targets,
                            ws_arena *arena);

#endif
