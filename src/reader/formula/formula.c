#include "reader/formula/formula.h"

#include "reader/formula/katex.h"
#include "reader/formula/mathml.h"
#include "text/plain.h"

enum { LONGEST_RENDERING = 2 }; /* elements: a preview and a drawing */
enum { LARGEST_BOX = 16 };      /* nodes around the picture of a formula and its number */

bool ws_formula_is_source(const ws_html_node *element) {
  if (element->tag == GUMBO_TAG_SCRIPT) return ws_html_is_tex_script(element);
  const ws_html_node *inner = element + 1;
  if (inner < element->end && inner->tag == WS_HTML_TEXT_NODE && inner + 1 < element->end &&
      inner[1].tag == GUMBO_TAG_MATH && !ws_str_trim(inner->text).len)
    inner++;
  /* A hidden formula that nothing beside it draws is hidden text like any other. */
  return inner < element->end && inner->tag == GUMBO_TAG_MATH && element->end - inner->end <= 1 &&
         !ws_html_tag_is(element->tag, WS_TAG_BLOCK) &&
         (element->previous || ws_html_next_element(element));
}

bool ws_formula_is_katex(const ws_html_node *element) {
  return element->tag == GUMBO_TAG_SPAN && ws_html_has_class(element, "katex-html");
}

bool ws_formula_is_rendering(const ws_html_node *element) {
  const ws_html_node *next = element, *before = element->previous;
  if (element->tag == GUMBO_TAG_IMG || ws_formula_is_katex(element))
    return before && before->tag != GUMBO_TAG_SCRIPT && ws_formula_is_source(before);
  for (int i = 0; i < LONGEST_RENDERING; i++) {
    next = next->end;
    if (next >= element->parent->end || next->tag == WS_HTML_TEXT_NODE) return false;
    if (ws_html_is_tex_script(next)) return true;
  }
  return false;
}

/* By its class or its box's, by the service that draws it, or by dollar signs around its text. */
static bool is_picture_of_formula(const ws_html_node *image, ws_str text) {
  if (text.len > 2 && *text.data == '$' && text.data[text.len - 1] == '$') return true;
  if (ws_html_has_class(image, "math latex tex equation formulaInl formulaDsp "
                               "mwe-math-fallback-image-inline mwe-math-fallback-image-display"))
    return true;
  const ws_html_node *box =
      image->parent->tag == GUMBO_TAG_P ? image->parent->parent : image->parent;
  return (box->end - box <= LARGEST_BOX && ws_html_has_class(box, "math")) ||
         ws_str_contains(ws_html_attribute_of(image, WS_STR("src")), WS_STR("latex?"));
}

/* The TeX that a formula was made from, where the page gives it. */
static ws_str source_of(const ws_html_node *element) {
  if (element->tag == GUMBO_TAG_SCRIPT)
    return element + 1 < element->end ? element[1].text : WS_STR("");
  if (element->tag == GUMBO_TAG_IMG) {
    ws_str text = ws_html_attribute_of(element, WS_STR("alt"));
    return text.len && is_picture_of_formula(element, text) ? text : WS_STR("");
  }
  for (const ws_html_node *node = element + 1; node + 1 < element->end; node++) {
    if (node->tag == WS_HTML_TEXT_NODE || !ws_str_equal(node->text, WS_STR("annotation")) ||
        node[1].parent != node || node[1].tag != WS_HTML_TEXT_NODE)
      continue;
    ws_str encoding = ws_html_attribute_of(node, WS_STR("encoding"));
    if (!encoding.len || ws_str_ends_with_fold(encoding, WS_STR("tex"))) return node[1].text;
  }
  /* Some publishers put a spoken description here, or a mere "math". */
  ws_str text = ws_html_attribute_of(element, WS_STR("alttext"));
  bool is_tex = element + 1 == element->end || ws_str_contains(text, WS_STR("\\"));
  return is_tex ? text : WS_STR("");
}

bool ws_formula_add_tex(ws_buffer *out, const ws_html_node *element) {
  ws_str source = ws_str_trim(source_of(element));
  bool is_katex = ws_formula_is_katex(element);
  if (!source.len && element->tag != GUMBO_TAG_MATH && !is_katex) return false;
  bool is_display =
      ws_str_is_listed(ws_html_attribute_of(element, WS_STR("display")), "block") ||
      ws_str_ends_with_fold(ws_html_attribute_of(element, WS_STR("type")), WS_STR("display"));
  ws_buffer tex = {0}, cleaned = {0};
  if (!source.len) (is_katex ? ws_katex_add_tex : ws_mathml_add_tex)(&tex, element);
  if (source.len > 4 && ws_str_ends_with_fold(source, WS_STR("\\]")) &&
      ws_str_take(&source, WS_STR("\\["))) {
    source.len -= 2;
    is_display = true;
  }
  while (source.len > 2 && *source.data == '$' && source.data[source.len - 1] == '$')
    source = (ws_str){source.data + 1, source.len - 2};
  /* On one line, a comment would swallow the rest of the formula. */
  while (source.len) {
    ws_str line = ws_str_split(&source, '\n');
    for (size_t i = 0; i < line.len; i += line.data[i] == '\\' ? 2 : 1) {
      if (line.data[i] == '%' && source.len) line.len = i;
    }
    ws_buffer_add(&tex, line);
    ws_buffer_add_char(&tex, ' ');
  }
  ws_str line = ws_plain_line(ws_buffer_str(&tex), &cleaned);
  bool has_text = line.len > 0;
  if (has_text)
    ws_buffer_format(out, "%s%.*s%s", is_display ? "$$" : "$", WS_STR_ARGS(line),
                     is_display ? "$$" : "$");
  out->failed |= tex.failed || cleaned.failed;
  ws_buffer_release(&tex);
  ws_buffer_release(&cleaned);
  return has_text;
}
