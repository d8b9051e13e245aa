#include "reader/formula/mathml.h"

#include "html/xml.h"
#include "text/utf8.h"

/* In a pattern, a digit stands for that child, and "@" for all of them. */
static const struct {
  const char *name, *pattern;
} LAYOUTS[] = {
    {"mfrac", "\\frac{1}{2}"},
    {"msqrt", "\\sqrt{@}"},
    {"mroot", "\\sqrt[2]{1}"},
    {"msup", "1^{2}"},
    {"msub", "1_{2}"},
    {"msubsup", "1_{2}^{3}"},
    {"munderover", "1_{2}^{3}"},
    {"munder", "\\underset{2}{1}"},
    {"mover", "\\overset{2}{1}"},
    {"mtext", "\\text{@}"},
    {"mtable", "\\begin{matrix}@\\end{matrix}"},
    {"menclose", "\\boxed{@}"},
    {"semantics", "1"},
    {"maction", "1"},
    {"mphantom", ""},
    {"annotation", ""},
    {"annotation-xml", ""},
    {"mspace", "\\ @"},
};

/* XHTML may give a name a prefix, as in "mml:mfrac". */
static bool is_named(const ws_html_node *element, const char *names) {
  return ws_str_is_listed(ws_xml_local_name(element), names);
}

void ws_mathml_add_symbols(ws_buffer *out, ws_str text) {
  while (text.len) {
    uint32_t c = ws_utf8_next(&text);
    if (c >= 0x2061 && c <= 0x2064) continue; /* the invisible operators */
    if (c && c < 0x80 && strchr("{}%#&$_", (int)c)) ws_buffer_add_char(out, '\\');
    if (c == '\\')
      ws_buffer_add(out, WS_STR("\\backslash "));
    else
      ws_utf8_add(out, c == 0x2212 ? '-' : c);
  }
}

static void add_children(ws_buffer *out, const ws_html_node *element, ws_str separator) {
  bool keeps_spaces = is_named(element, "mtext");
  WS_HTML_EACH_CHILD(child, element) {
    if (child->tag == WS_HTML_TEXT_NODE) {
      ws_mathml_add_symbols(out, keeps_spaces ? child->text : ws_str_trim(child->text));
      continue;
    }
    if (child->position > 1) ws_buffer_add(out, separator);
    ws_mathml_add_tex(out, child);
  }
}

static const ws_html_node *child_at(const ws_html_node *element, uint32_t position) {
  WS_HTML_EACH_CHILD(child, element) {
    if (child->tag != WS_HTML_TEXT_NODE && child->position == position) return child;
  }
  return NULL;
}

static void add_layout(ws_buffer *out, const ws_html_node *element, const char *pattern) {
  for (const char *c = pattern; *c; c++) {
    const ws_html_node *child = ws_is_digit(*c) ? child_at(element, (uint32_t)(*c - '0')) : NULL;
    /* A script applies to the whole of its base. */
    bool is_grouped = child && (c[1] == '^' || c[1] == '_') && !is_named(child, "mi mn mo");
    if (is_grouped) ws_buffer_add_char(out, '{');
    if (child)
      ws_mathml_add_tex(out, child);
    else if (*c == '@')
      add_children(out, element, is_named(element, "mtable") ? WS_STR(" \\\\ ") : WS_STR(""));
    else if (!ws_is_digit(*c))
      ws_buffer_add_char(out, *c);
    if (is_grouped) ws_buffer_add_char(out, '}');
  }
}

static void add_fenced(ws_buffer *out, const ws_html_node *element) {
  ws_str open = ws_html_attribute_of(element, WS_STR("open"));
  ws_str close = ws_html_attribute_of(element, WS_STR("close"));
  ws_str separators = ws_html_attribute_of(element, WS_STR("separators"));
  ws_mathml_add_symbols(out, open.data ? open : WS_STR("("));
  add_children(out, element,
               separators.data ? ws_utf8_first(ws_utf8_clip(ws_str_trim(separators), 4), 1)
                               : WS_STR(","));
  ws_mathml_add_symbols(out, close.data ? close : WS_STR(")"));
}

/* Pairs of a subscript and a superscript follow the base; those after <mprescripts> stand before
 * it. */
static void add_multiscripts(ws_buffer *out, const ws_html_node *element) {
  const ws_html_node *base = child_at(element, 1), *marker = base;
  while (marker && !is_named(marker, "mprescripts")) marker = ws_html_next_element(marker);
  const ws_html_node *starts[] = {marker, base};
  for (size_t side = 0; side < WS_COUNT(starts); side++) {
    if (!starts[side]) continue;
    ws_buffer_add_char(out, '{');
    if (starts[side] != marker) ws_mathml_add_tex(out, base);
    ws_buffer_add_char(out, '}');
    bool is_lower = true;
    for (const ws_html_node *script = starts[side];
         (script = ws_html_next_element(script)) && script != marker &&
         (side == 0 || base != marker);
         is_lower = !is_lower) {
      if (is_named(script, "none")) continue;
      ws_buffer_add(out, is_lower ? WS_STR("_{") : WS_STR("^{"));
      ws_mathml_add_tex(out, script);
      ws_buffer_add_char(out, '}');
    }
  }
}

static const char *pattern_of(const ws_html_node *element) {
  /* A fraction without its line is a binomial coefficient. */
  if (ws_str_is_listed(ws_html_attribute_of(element, WS_STR("linethickness")), "0 0px 0pt 0em"))
    return "{1 \\atop 2}";
  /* ℝ is not R, and a bold letter is a vector. */
  ws_str variant = ws_html_attribute_of(element, WS_STR("mathvariant"));
  if (variant.len && is_named(element, "mi")) {
    if (ws_str_is_listed(variant, "double-struck")) return "\\mathbb{@}";
    if (ws_str_is_listed(variant, "bold bold-italic")) return "\\mathbf{@}";
    if (ws_str_is_listed(variant, "script")) return "\\mathcal{@}";
  }
  if (ws_str_is_listed(ws_html_attribute_of(element, WS_STR("notation")), "radical"))
    return "\\sqrt{@}";
  /* Names such as "sin" must not run into their argument. */
  if (is_named(element, "mi") && element->end == element + 2 &&
      ws_utf8_length(ws_str_trim(element[1].text)) > 1)
    return "\\mathrm{@}";
  for (size_t i = 0; i < WS_COUNT(LAYOUTS); i++) {
    if (ws_str_equal(ws_xml_local_name(element), ws_str_of(LAYOUTS[i].name)))
      return LAYOUTS[i].pattern;
  }
  return "@";
}

void ws_mathml_add_tex(ws_buffer *out, const ws_html_node *element) {
  if (ws_html_tag_is(element->tag, WS_TAG_UNSEEN)) return;
  if (is_named(element, "mfenced"))
    add_fenced(out, element);
  else if (is_named(element, "mmultiscripts"))
    add_multiscripts(out, element);
  else if (is_named(element, "mtr mlabeledtr"))
    add_children(out, element, WS_STR(" & "));
  else
    add_layout(out, element, pattern_of(element));
}
