#include "reader/content/panel.h"

enum {
  LARGEST_TITLE = 24,       /* in nodes */
  LONGEST_LABEL = 60,       /* in bytes: longer text is no label of a control */
  LONGEST_CLASS_LIST = 256, /* of a parent, which is read again for each hidden child */
};

bool ws_is_question(const ws_html_node *element) {
  if (element->end - element > LARGEST_TITLE) return false;
  for (const ws_html_node *node = element; node < element->end; node++) {
    ws_str text = node->tag == WS_HTML_TEXT_NODE ? ws_str_trim(node->text) : WS_STR("");
    if (ws_str_ends_with_fold(text, WS_STR("?")) || ws_str_ends_with_fold(text, WS_STR("？")))
      return true;
  }
  return false;
}

static bool controls_panel(const ws_html_node *element) {
  return !ws_html_attribute_of(element, WS_STR("aria-haspopup")).data &&
         (ws_html_attribute_of(element, WS_STR("aria-controls")).data ||
          ws_html_attribute_of(element, WS_STR("aria-expanded")).data);
}

bool ws_is_title_of_panel(const ws_html_node *button) {
  if (ws_html_tag_is(button->parent->tag, WS_TAG_HEADING) && button->position == 1) return true;
  if (ws_str_is_listed(ws_html_attribute_of(button, WS_STR("role")), "tab")) return true;
  const ws_html_node *next = ws_html_next_element(button);
  return controls_panel(button) || (next && ws_is_question(button));
}

/* Whether a short element is a question, or has a control that unfolds something. */
static bool opens_panel(const ws_html_node *title) {
  if (title->end - title > LARGEST_TITLE) return false;
  for (const ws_html_node *node = title; node < title->end; node++) {
    if (controls_panel(node)) return true;
  }
  return ws_is_question(title);
}

static bool has_long_text(const ws_html_node *element) {
  for (const ws_html_node *node = element; node < element->end && node - element < LARGEST_TITLE;
       node++) {
    if (node->tag == WS_HTML_TEXT_NODE && ws_str_trim(node->text).len > LONGEST_LABEL) return true;
  }
  return false;
}

static bool starts_with_code(const ws_html_node *element) {
  for (const ws_html_node *node = element; node < element->end && node - element < LARGEST_TITLE;
       node++) {
    if (node->tag == GUMBO_TAG_PRE) return true;
  }
  return false;
}

bool ws_is_panel(const ws_html_node *element, unsigned named, ws_vocabulary *vocabulary) {
  ws_str id = ws_html_attribute_of(element, WS_STR("id"));
  bool is_rest = (named | ws_named_by(vocabulary, id)) & WS_NAMED_MORE;
  if (is_rest && has_long_text(element)) return true;
  if (!ws_html_tag_is(element->tag, WS_TAG_BLOCK)) return false;
  if ((named & WS_NAMED_PANEL) || ws_html_attribute_of(element, WS_STR("aria-labelledby")).data ||
      element->tag == GUMBO_TAG_DD ||
      ws_str_is_listed(ws_html_attribute_of(element, WS_STR("role")), "tabpanel region"))
    return true;
  if (!element->previous) return false;
  if (opens_panel(element->previous)) return true;
  if (element->previous->tag == GUMBO_TAG_BUTTON && has_long_text(element)) return true;
  /* The same example for another language or system. */
  if (starts_with_code(element) && starts_with_code(element->previous)) return true;
  ws_str around = ws_html_attribute_of(element->parent, WS_STR("class"));
  return around.len <= LONGEST_CLASS_LIST && (ws_named_by(vocabulary, around) & WS_NAMED_PANEL);
}
