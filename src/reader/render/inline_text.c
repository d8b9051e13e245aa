#include "reader/render/inline_text.h"

enum { LARGEST_ICON = 24 /* nodes */, LONGEST_ICON_NAME = 60 /* bytes */, DEEPEST_TEXT = 4 };

static bool is_one_term(ws_str text) {
  for (size_t i = 1; i < text.len; i++) {
    if (strchr("+-*/= ", text.data[i]) || ws_str_starts_with(ws_str_skip(text, i), WS_STR("−")))
      return false;
  }
  return true;
}

static ws_str text_after(const ws_html_node *element) {
  const ws_html_node *next = element->end;
  return next < element->parent->end && next->tag == WS_HTML_TEXT_NODE ? next->text : WS_STR("");
}

/* As in <sup>1</sup>/<sub>2</sub>. */
static bool is_numerator(const ws_html_node *element) {
  if (!element || element->tag != GUMBO_TAG_SUP) return false;
  const ws_html_node *next = ws_html_next_element(element);
  return next && next->tag == GUMBO_TAG_SUB && ws_str_is_listed(text_after(element), "/ ⁄");
}

static bool links_within_page(const ws_html_node *element) {
  return element->tag == GUMBO_TAG_A &&
         ws_str_starts_with(ws_html_attribute_of(element, WS_STR("href")), WS_STR("#"));
}

/* Without a sign, "10<sup>6</sup>" would read as 106, and so would a footnote after "10".
 * "4<sup>th</sup>" and "CO<sub>2</sub>" need none. */
ws_enclosure ws_inline_script_marks(const ws_html_node *element, ws_str text, char last) {
  static const ws_enclosure NONE = {"", ""};
  if (text.len >= WS_LONGEST_SCRIPT) return NONE;
  text = ws_str_trim(text);
  if (!text.len || *text.data == '[') return NONE;
  bool is_raised = element->tag == GUMBO_TAG_SUP, is_sum = *text.data != '(' && !is_one_term(text);
  if (is_numerator(element) || (!is_raised && is_numerator(element->previous))) {
    if (is_sum) return (ws_enclosure){"(", ")"};
    return (ws_enclosure){is_raised && ws_is_digit(last) ? " " : "", ""};
  }
  if (is_raised && (links_within_page(element + 1) || links_within_page(element->parent)))
    return (ws_enclosure){"[", "]"};

  ws_str after = text_after(element);
  char next = after.len ? *after.data : ' ';
  bool is_count = ws_is_digit(*text.data) && !ws_is_digit(last) && !ws_is_digit(next);
  if (is_raised ? ws_str_is_listed(text, "st nd rd th ® ™ © * †") : last == ' ' || is_count)
    return NONE;
  if (is_sum || (ws_is_alnum(next) && *text.data != '('))
    return (ws_enclosure){is_raised ? "^(" : "_(", ")"};
  return (ws_enclosure){is_raised ? "^" : "_", ""};
}

static char first_byte(const ws_html_node *element) {
  for (const ws_html_node *node = element; node < element->end && node - element <= DEEPEST_TEXT;
       node++) {
    if (node->tag == WS_HTML_TEXT_NODE && node->text.len) return *node->text.data;
  }
  return ' ';
}

bool ws_inline_stands_apart(const ws_html_node *element, char last) {
  const ws_html_node *before = element->previous;
  /* In a paragraph, editors start new elements in the middle of words. */
  if (!ws_is_alnum(last) || !before || before->end != element ||
      element->parent->tag == GUMBO_TAG_P)
    return false;
  if (element->tag == GUMBO_TAG_LABEL || element->tag == GUMBO_TAG_TIME) return true;
  if (element->tag != GUMBO_TAG_SPAN && element->tag != GUMBO_TAG_A) return false;
  char first = first_byte(element);
  if (first >= 'A' && first <= 'Z') return last < 'A' || last > 'Z';
  return ws_is_digit(first) && !ws_str_equal(ws_html_attribute_of(element, WS_STR("class")),
                                             ws_html_attribute_of(before, WS_STR("class")));
}

static ws_str own_name(const ws_html_node *node) {
  if (node->tag == WS_HTML_TEXT_NODE) {
    bool is_spoken = ws_html_has_class(node->parent, "sr-only visually-hidden screen-reader-text");
    return is_spoken ? node->text : WS_STR("");
  }
  ws_str name = ws_html_attribute_of(node, WS_STR("aria-label"));
  if (!name.len) name = ws_html_attribute_of(node, WS_STR("alt"));
  return name.len ? name : ws_html_attribute_of(node, WS_STR("title"));
}

ws_str ws_inline_icon_name(const ws_html_node *cell) {
  for (const ws_html_node *node = cell + 1; node < cell->end && node - cell <= LARGEST_ICON;
       node++) {
    if (node->tag == GUMBO_TAG_BUTTON || node->tag == GUMBO_TAG_INPUT) break;
    ws_str name = ws_str_trim(own_name(node));
    if (name.len && name.len <= LONGEST_ICON_NAME) return name;
  }
  return WS_STR("");
}

ws_str ws_inline_checkbox(const ws_html_node *input) {
  if (!ws_str_is_listed(ws_html_attribute_of(input, WS_STR("type")), "checkbox") ||
      !ws_html_attribute_of(input, WS_STR("disabled")).data)
    return WS_STR("");
  return ws_html_attribute_of(input, WS_STR("checked")).data ? WS_STR("☑ ") : WS_STR("☐ ");
}
