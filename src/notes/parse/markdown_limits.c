#include "notes/parse/markdown_limits.h"

enum { DEEPEST_COLUMN = 200, TAB_COLUMNS = 4, BUDGET_PER_BYTE = 16, SPARE_BUDGET = 1 << 20 };

/* Whether a list's marker stands past DEEPEST_COLUMN, after only indents and other markers. */
static bool has_deep_marker(ws_str line) {
  size_t column = 0;
  for (size_t at = 0; at + 1 < line.len; at++) {
    char c = line.data[at];
    column += c == '\t' ? TAB_COLUMNS : 1;
    if (c == ' ' || c == '\t' || c == '>' || ws_is_digit(c)) continue;
    if (!strchr("-+*.)", c) || !ws_is_space(line.data[at + 1])) return false;
    if (column > DEEPEST_COLUMN) return true;
  }
  return false;
}

bool ws_markdown_is_too_deep(ws_str markdown) {
  while (markdown.len) {
    /* md4c ends a line at a carriage return too. */
    for (ws_str line = ws_str_split(&markdown, '\n'); line.len > DEEPEST_COLUMN / TAB_COLUMNS;) {
      if (has_deep_marker(ws_str_split(&line, '\r'))) return true;
    }
  }
  return false;
}

size_t ws_markdown_budget_for(ws_str markdown) {
  return SPARE_BUDGET + BUDGET_PER_BYTE * markdown.len;
}

static int charge(size_t *budget, size_t bytes) {
  *budget -= bytes < *budget ? bytes : *budget;
  return *budget ? 0 : -1;
}

int ws_markdown_charge_span(size_t *budget, MD_SPANTYPE type, const void *detail) {
  const MD_SPAN_A_DETAIL *link = detail;
  const MD_SPAN_IMG_DETAIL *image = detail;
  if (type == MD_SPAN_A) return charge(budget, (size_t)link->href.size + link->title.size);
  if (type == MD_SPAN_IMG) return charge(budget, (size_t)image->src.size + image->title.size);
  return 0;
}
