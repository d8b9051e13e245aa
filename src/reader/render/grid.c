#include "reader/render/grid.h"

enum { LONGEST_CELL_WITHOUT_HEADERS = 1000 };

static void place_cells(ws_grid *grid) {
  size_t column = 0;
  grid->width = 0;
  WS_HTML_EACH_CHILD(cell, grid->row) {
    if ((cell->tag != GUMBO_TAG_TD && cell->tag != GUMBO_TAG_TH) ||
        !ws_content_keeps(grid->content, cell))
      continue;
    while (column < WS_GRID_MAX_COLUMNS && grid->spanned_rows[column]) column++;
    if (column == WS_GRID_MAX_COLUMNS) {
      grid->overflowed = true;
      return;
    }
    while (grid->width < column) grid->cells[grid->width++] = NULL;
    grid->cells[grid->width++] = cell;
    unsigned columns = ws_html_number_of(cell, WS_STR("colspan"), WS_GRID_MAX_COLUMNS, 1);
    unsigned rows = ws_html_number_of(cell, WS_STR("rowspan"), UINT16_MAX, 1);
    for (size_t end = column + (columns ? columns : 1);
         column < end && column < WS_GRID_MAX_COLUMNS;)
      grid->spanned_rows[column++] = (uint16_t)(rows ? rows : UINT16_MAX);
  }
}

bool ws_grid_next_row(ws_grid *grid) {
  const ws_html_node *end = grid->table->end, *node = grid->row ? grid->row->end : grid->table + 1;
  for (; (node = ws_content_from(grid->content, node, end)) < end; node++) {
    if (node->tag != GUMBO_TAG_TR) continue;
    /* No cell reaches from a table's head into its body. */
    if (grid->row && grid->row->parent != node->parent)
      memset(grid->spanned_rows, 0, sizeof grid->spanned_rows);
    for (size_t i = 0; i < WS_GRID_MAX_COLUMNS; i++)
      grid->spanned_rows[i] -= grid->spanned_rows[i] > 0;
    grid->row = node;
    place_cells(grid);
    if (grid->width) return true;
  }
  return false;
}

bool ws_grid_row_is_header(const ws_grid *grid) {
  /* The corner above a column of headings is often an ordinary cell. */
  for (size_t i = grid->width > 1; i < grid->width; i++) {
    if (grid->cells[i] && grid->cells[i]->tag != GUMBO_TAG_TH)
      return grid->row->parent->tag == GUMBO_TAG_THEAD;
  }
  return true;
}

static bool says(const ws_html_node *cell, ws_str text) {
  return cell && cell->end == cell + 2 && ws_str_equal(ws_str_trim(cell[1].text), text);
}

/* A table of characters has a bracket in a cell too, but no name and comma after it. */
bool ws_grid_row_opens_signature(const ws_grid *grid) {
  if (grid->width < 3 || !says(grid->cells[1], WS_STR("("))) return false;
  const ws_html_node *last = grid->cells[grid->width - 1]->end - 1;
  return last->tag == WS_HTML_TEXT_NODE && last->parent->end > last->parent + 2 &&
         ws_str_ends_with_fold(ws_str_trim(last->text), WS_STR(","));
}

static bool holds_layout(const ws_content *content, const ws_html_node *table) {
  bool has_headers = false, has_document = false;
  size_t cell_size = 0;
  WS_CONTENT_EACH(node, content, table) {
    if (node->tag == GUMBO_TAG_TABLE) return true;
    if (node->tag == GUMBO_TAG_TD) cell_size = 0;
    if (node->tag == WS_HTML_TEXT_NODE) cell_size += node->text.len;
    has_headers |= node->tag == GUMBO_TAG_TH;
    has_document |= cell_size > LONGEST_CELL_WITHOUT_HEADERS || node->tag == GUMBO_TAG_PRE ||
                    ws_html_tag_is(node->tag, WS_TAG_HEADING);
  }
  return has_document && !has_headers;
}

size_t ws_grid_columns(const ws_content *content, const ws_html_node *table) {
  if (ws_str_equal_fold(ws_html_attribute_of(table, WS_STR("role")), WS_STR("presentation")) ||
      holds_layout(content, table))
    return 0;
  ws_grid grid = {.content = content, .table = table};
  size_t rows = 0, columns = 0;
  for (; ws_grid_next_row(&grid); rows++) {
    if (grid.width > columns) columns = grid.width;
  }
  return rows > 1 && columns > 1 && !grid.overflowed ? columns : 0;
}
