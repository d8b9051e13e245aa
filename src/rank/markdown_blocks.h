/* Finds where the blocks of a Markdown text lie, by looking at the start of each line. md4c does
 * not tell where a block is, and takes several times as long. Nesting is not followed: a block in
 * a list or a quotation is its whole lines, with their markers. */
#ifndef WS_RANK_MARKDOWN_BLOCKS_H
#define WS_RANK_MARKDOWN_BLOCKS_H

#include <stdint.h>

#include "base/str.h"

typedef struct {
  uint32_t start, end; /* byte offsets in the Markdown */
} ws_range;

typedef enum {
  WS_MARKDOWN_PARAGRAPH,
  WS_MARKDOWN_HEADING, /* without its underline */
  WS_MARKDOWN_CODE,
  WS_MARKDOWN_TABLE_HEADER, /* with its row of dashes */
  WS_MARKDOWN_TABLE_ROW,
} ws_markdown_block_kind;

typedef struct {
  ws_markdown_block_kind kind;
  int level; /* of a heading */
  ws_range range;
  ws_range opening, closing; /* the fences of code, or empty; a row's opening is its header */
} ws_markdown_block;

typedef struct {
  ws_range range;
  ws_str text;   /* what follows its indent and markers */
  size_t indent; /* in columns, after the last marker */
  size_t quotes; /* how many ">" it starts with */
  char marker;   /* the first character of a list item's marker, or 0 */
} ws_markdown_line;

typedef struct {
  ws_str markdown;
  ws_markdown_line line; /* the next to be taken */
  bool is_in_list;
  ws_range table_header; /* empty outside a table */
} ws_markdown_blocks;

/* The lines of `markdown` end in "\n". Only its first 2 GiB are read. */
ws_markdown_blocks ws_markdown_blocks_in(ws_str markdown);

/* Passes over what shows no text, such as rules and link definitions. False at the end. */
bool ws_markdown_blocks_next(ws_markdown_blocks *blocks, ws_markdown_block *block);

#endif
