#include "reader/render/note.h"

enum { DEEPEST_TITLE = 5, TITLE_DISTANCE = 24 /* nodes */, LONGEST_CLASS_LIST = 256 };

/* Only whole names count: a "release-note" is a section. */
static bool is_note(const ws_html_node *element) {
  if (ws_html_attribute_of(element, WS_STR("class")).len > LONGEST_CLASS_LIST) return false;
  return element->tag == GUMBO_TAG_ASIDE ||
         ws_str_is_listed(ws_html_attribute_of(element, WS_STR("role")), "note alert") ||
         ws_html_has_class(element, "note tip hint important warning caution danger admonition "
                                    "callout alert notice sidebar");
}

static bool opens(const ws_content *content, const ws_html_node *heading, const ws_html_node *box) {
  WS_CONTENT_EACH(node, content, box) {
    if (node == heading) return true;
    if (node->tag == WS_HTML_TEXT_NODE && !node->is_blank) break;
  }
  return false;
}

static bool has_later_heading(const ws_html_node *heading, const ws_html_node *box) {
  for (const ws_html_node *node = heading->end; node < box->end; node++) {
    if (ws_html_tag_is(node->tag, WS_TAG_HEADING)) return true;
  }
  return false;
}

/* As does a member's name beside a post, which heads that post. */
static bool leads_away(const ws_html_node *heading) {
  const ws_html_node *link = ws_html_find(heading, GUMBO_TAG_A);
  ws_str target = link ? ws_html_attribute_of(link, WS_STR("href")) : WS_STR("");
  return target.len && *target.data != '#';
}

bool ws_note_is_title(const ws_content *content, const ws_html_node *heading) {
  const ws_html_node *box = heading->parent;
  for (int depth = 0; depth < DEEPEST_TITLE && box->tag != GUMBO_TAG_BODY; depth++) {
    if (heading - box > TITLE_DISTANCE || !opens(content, heading, box) || !box->parent) break;
    if (is_note(box)) return !has_later_heading(heading, box) && !leads_away(heading);
    box = box->parent;
  }
  return false;
}

bool ws_note_is_frame(const ws_html_node *table) {
  const ws_html_node *cell = table;
  while (cell < table->end && cell - table < TITLE_DISTANCE && cell->tag != GUMBO_TAG_TD) cell++;
  if (cell == table->end || ws_html_number_of(cell, WS_STR("rowspan"), UINT16_MAX, 1) != 2 ||
      cell->end - cell > TITLE_DISTANCE)
    return false;
  return ws_html_find(cell, GUMBO_TAG_IMG) && is_note(table->parent);
}
