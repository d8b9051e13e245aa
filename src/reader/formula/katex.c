#include "reader/formula/katex.h"

#include "reader/formula/mathml.h"

enum { MOST_COLUMNS = 64, DEEPEST_STACK = 4, LONGEST_LENGTH = 8 };

/* KaTeX draws whatever stands above or below something else as a "vlist": a stack of rows, listed
 * from the bottom up. In a pattern, "1" stands for the bottom row and "2" for the top one. */
static const struct {
  const char *name, *pattern;
} LAYOUTS[] = {
    {"mfrac", "\\frac{2}{1}"}, {"accent", "\\overset{2}{1}"},  {"overline", "\\overline{1}"},
    {"root", "[1]"},           {"munder", "\\underset{1}{2}"}, {"mover", "\\overset{2}{1}"},
};

static const ws_html_node *first_element(const ws_html_node *parent) {
  WS_HTML_EACH_CHILD(child, parent) {
    if (child->tag != WS_HTML_TEXT_NODE) return child;
  }
  return NULL;
}

/* The bottom row of the stack that `element` starts with, or NULL. */
static const ws_html_node *bottom_row(const ws_html_node *element) {
  for (int depth = 0; element && depth < DEEPEST_STACK; depth++) {
    if (ws_html_has_class(element, "vlist")) return first_element(element);
    element = first_element(element);
  }
  return NULL;
}

static const ws_html_node *top_row(const ws_html_node *row) {
  for (const ws_html_node *next; (next = ws_html_next_element(row));) row = next;
  return row;
}

/* The size of the first length in a style such as "top:-2.45em", without its sign. */
static double length_in(const ws_html_node *element) {
  ws_str style = ws_html_attribute_of(element, WS_STR("style"));
  ws_str_split(&style, ':');
  double value = 0, scale = 0;
  for (size_t i = 0; i < style.len && i < LONGEST_LENGTH && style.data[i] != 'e'; i++) {
    if (style.data[i] == '.') scale = 1;
    if (!ws_is_digit(style.data[i])) continue;
    value = value * 10 + (style.data[i] - '0');
    scale *= 10;
  }
  return scale > 0 ? value / scale : value;
}

/* A row is moved up by the height of the strut that it starts with, and then to its own place. */
static bool is_raised(const ws_html_node *row) {
  const ws_html_node *strut = first_element(row);
  return strut && length_in(row) > length_in(strut);
}

static void add_between(ws_buffer *out, const char *open, const ws_html_node *element) {
  ws_buffer_add(out, ws_str_of(open));
  ws_katex_add_tex(out, element);
  ws_buffer_add_char(out, '}');
}

/* Limits are set in a smaller size than the operator that they belong to. */
static bool is_limit(const ws_html_node *row) {
  const ws_html_node *strut = first_element(row);
  const ws_html_node *inner = strut ? ws_html_next_element(strut) : NULL;
  return inner && ws_html_has_class(inner, "sizing");
}

static void add_scripts(ws_buffer *out, const ws_html_node *bottom, bool has_base) {
  for (const ws_html_node *row = bottom; has_base && row; row = ws_html_next_element(row)) {
    if (!is_limit(row)) ws_katex_add_tex(out, row);
  }
  for (const ws_html_node *row = bottom; row; row = ws_html_next_element(row)) {
    if (!has_base || is_limit(row)) add_between(out, is_raised(row) ? "^{" : "_{", row);
  }
}

static void add_pattern(ws_buffer *out, const char *pattern, const ws_html_node *bottom) {
  const ws_html_node *top = top_row(bottom);
  for (const char *c = pattern; *c; c++) {
    if (!ws_is_digit(*c))
      ws_buffer_add_char(out, *c);
    else if (*c == '1' || top != bottom)
      ws_katex_add_tex(out, *c == '1' ? bottom : top);
  }
}

static void add_root(ws_buffer *out, const ws_html_node *element) {
  ws_buffer_add(out, WS_STR("\\sqrt"));
  WS_HTML_EACH_CHILD(child, element) {
    const ws_html_node *row = bottom_row(child);
    if (ws_html_has_class(child, "root"))
      ws_katex_add_tex(out, child);
    else if (row)
      add_between(out, "{", row);
  }
}

/* Each column is a stack, and these alone are listed from the top down. */
static void add_matrix(ws_buffer *out, const ws_html_node *table) {
  const ws_html_node *cells[MOST_COLUMNS];
  size_t columns = 0;
  WS_HTML_EACH_CHILD(child, table) {
    const ws_html_node *row = bottom_row(child);
    if (row && columns < MOST_COLUMNS) cells[columns++] = row;
  }
  ws_buffer_add(out, WS_STR("\\begin{matrix}"));
  for (bool has_more = columns > 0; has_more;) {
    has_more = false;
    for (size_t i = 0; i < columns; i++) {
      if (i) ws_buffer_add(out, WS_STR(" & "));
      if (!cells[i]) continue;
      ws_katex_add_tex(out, cells[i]);
      cells[i] = ws_html_next_element(cells[i]);
      has_more |= cells[i] != NULL;
    }
    if (has_more) ws_buffer_add(out, WS_STR(" \\\\ "));
  }
  ws_buffer_add(out, WS_STR("\\end{matrix}"));
}

static const char *pattern_of(const ws_html_node *element, const ws_html_node *bottom) {
  /* The line of a fraction is a row, and a binomial coefficient has none. */
  if (ws_html_has_class(element, "mfrac") && top_row(bottom)->position == 2) return "{2 \\atop 1}";
  for (size_t i = 0; i < WS_COUNT(LAYOUTS); i++) {
    if (ws_html_has_class(element, LAYOUTS[i].name)) return LAYOUTS[i].pattern;
  }
  return NULL;
}

static void add_children(ws_buffer *out, const ws_html_node *element) {
  bool has_letters = element + 1 < element->end && element[1].tag == WS_HTML_TEXT_NODE &&
                     element[1].text.len && ws_is_alpha(*element[1].text.data);
  const char *font = !has_letters                            ? NULL
                     : ws_html_has_class(element, "mop")     ? "\\mathrm{"
                     : ws_html_has_class(element, "mathbb")  ? "\\mathbb{"
                     : ws_html_has_class(element, "mathbf")  ? "\\mathbf{"
                     : ws_html_has_class(element, "mathcal") ? "\\mathcal{"
                                                             : NULL;
  if (font) ws_buffer_add(out, ws_str_of(font));
  WS_HTML_EACH_CHILD(child, element) ws_katex_add_tex(out, child);
  if (font) ws_buffer_add_char(out, '}');
}

void ws_katex_add_tex(ws_buffer *out, const ws_html_node *element) {
  if (element->tag == WS_HTML_TEXT_NODE) {
    /* KaTeX's fonts have the stroke of "≠" at a private code. */
    if (ws_str_equal(element->text, WS_STR("\ue020")))
      ws_buffer_add(out, WS_STR("\\not "));
    else
      ws_mathml_add_symbols(out, element->text);
    return;
  }
  if (element->tag != GUMBO_TAG_SPAN || ws_html_has_class(element, "vlist-s")) return;
  const ws_html_node *bottom = bottom_row(element);
  const char *pattern = bottom ? pattern_of(element, bottom) : NULL;
  if (ws_html_has_class(element, "sqrt"))
    add_root(out, element);
  else if (ws_html_has_class(element, "mtable"))
    add_matrix(out, element);
  else if (bottom && ws_html_has_class(element, "msupsub op-limits"))
    add_scripts(out, bottom, ws_html_has_class(element, "op-limits"));
  else if (pattern)
    add_pattern(out, pattern, bottom);
  else
    add_children(out, element);
}
