/* Tables of data: telling them from layout, and placing their cells in columns. */
#ifndef WS_READER_RENDER_GRID_H
#define WS_READER_RENDER_GRID_H

#include "reader/content/content.h"

enum { WS_GRID_MAX_COLUMNS = 128 };

/* Set `content` and `table`, and zero the rest. */
typedef struct {
  const ws_content *content;
  const ws_html_node *table;
  const ws_html_node *row;
  const ws_html_node *cells[WS_GRID_MAX_COLUMNS]; /* of `row`; NULL where another cell spans */
  size_t width;                                   /* of `row`, up to the start of its last cell */
  bool overflowed;
  uint16_t spanned_rows[WS_GRID_MAX_COLUMNS];
} ws_grid;

/* Moves to the next row that has cells. False after the last. */
bool ws_grid_next_row(ws_grid *grid);

bool ws_grid_row_is_header(const ws_grid *grid);

/* Whether the first row starts a function's signature, whose parameters the table lines up. */
bool ws_grid_row_opens_signature(const ws_grid *grid);

/* The number of columns; 0 for a table that lays out a page, or that Markdown's cannot hold. */
size_t ws_grid_columns(const ws_content *content, const ws_html_node *table);

#endif
