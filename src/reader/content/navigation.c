#include "reader/content/navigation.h"

enum { LARGEST_PAGER = 100 /* nodes */, LONGEST_PAGER = 400, LONGEST_LABEL = 24 /* bytes */ };
enum { LEADS_BACK = 1 << 0, LEADS_ON = 1 << 1, LEADS_EITHER_WAY = LEADS_BACK | LEADS_ON };

static bool is_declared_step(const ws_html_node *link) {
  return ws_str_is_listed(ws_html_attribute_of(link, WS_STR("rel")), "prev previous next") ||
         ws_str_is_listed(ws_html_attribute_of(link, WS_STR("accesskey")), "p n");
}

/* By a label such as "« Previous page", or a class such as "next_page". */
static unsigned direction_of(ws_str label) {
  if (label.len > LONGEST_LABEL) return 0;
  while (label.len && !ws_is_alpha(*label.data)) label = ws_str_skip(label, 1);
  ws_str word = {label.data, 0};
  while (word.len < label.len && ws_is_alpha(label.data[word.len])) word.len++;
  if (word.len < label.len && label.data[word.len] == '(') return 0;
  if (ws_str_is_listed(word, "prev previous")) return LEADS_BACK;
  return ws_str_is_listed(word, "next") ? LEADS_ON : 0;
}

/* One such word may be a title, so it takes both, or a link that declares itself. */
static bool has_steps(const ws_html_node *element) {
  unsigned directions = 0;
  const ws_html_node *link_end = element;
  for (const ws_html_node *node = element; node < element->end; node++) {
    if (node->tag == GUMBO_TAG_A) {
      if (is_declared_step(node)) return true;
      link_end = node->end;
    } else if (node < link_end) {
      directions |=
          direction_of(node->tag == WS_HTML_TEXT_NODE ? ws_str_trim(node->text)
                                                      : ws_html_attribute_of(node, WS_STR("alt")));
    }
  }
  return directions == LEADS_EITHER_WAY;
}

/* Whether all of an element's lines are links, so that no short text is lost with them. */
static bool has_link_on_each_line(const ws_survey *page, const ws_html_node *element) {
  WS_CONTENT_EACH(node, page->content, element) {
    const ws_measure *own = ws_survey_of(page, node);
    if (own->blocks && !own->links && node->tag != GUMBO_TAG_TD) return false;
  }
  return true;
}

/* Whether a link stands between blocks, and its class and its label name the same direction. */
static bool is_loose_step(const ws_survey *page, const ws_html_node *link) {
  if (link->end != link + 2 || ws_survey_of(page, link->parent)->blocks <= 1) return false;
  unsigned direction = direction_of(ws_html_attribute_of(link, WS_STR("class")));
  return direction && direction == direction_of(ws_str_trim(link[1].text));
}

bool ws_is_pager(const ws_survey *page, const ws_html_node *element) {
  if (element->tag == GUMBO_TAG_A) return is_loose_step(page, element);
  const ws_measure *own = ws_survey_of(page, element);
  return own->links && !own->prose && own->text <= LONGEST_PAGER && own->linked >= own->text / 2 &&
         !(own->holds & (WS_HOLDS_HEADING | WS_HOLDS_CODE)) &&
         ws_html_tag_is(element->tag, WS_TAG_BLOCK) && element->end - element <= LARGEST_PAGER &&
         has_steps(element) && has_link_on_each_line(page, element);
}

static bool stays_on_page(const ws_html_node *element, ws_str file) {
  for (const ws_html_node *node = element; node < element->end; node++) {
    if (node->tag != GUMBO_TAG_A) continue;
    ws_str target = ws_html_attribute_of(node, WS_STR("href"));
    ws_str path = ws_str_split(&target, '#');
    bool is_route = target.len && (*target.data == '/' || *target.data == '!');
    if (is_route || (path.len && !ws_str_equal(path, file))) return false;
  }
  return true;
}

void ws_contents_drop(const ws_survey *page, ws_str file) {
  WS_CONTENT_EACH(node, page->content, page->content->nodes) {
    const ws_measure *own = ws_survey_of(page, node);
    if (own->links < WS_MENU_LINKS) {
      node = node->end - 1;
    } else if (ws_content_purpose(page->content, node) == WS_PURPOSE_CONTENTS && !own->prose) {
      if (own->linked >= own->text / 4 * 3 && own->text < page->measures->text / 2 &&
          stays_on_page(node, file))
        ws_survey_drop(page, node);
      node = node->end - 1;
    }
  }
}
