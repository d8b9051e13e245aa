#include "reader/content/boilerplate.h"

#include "reader/content/thread.h"

enum { PARAGRAPH_DISTANCE = 4 }; /* in elements */

/* Follows the heaviest child down from the top. An element on that path holds the content, whatever
 * it is called, if even its discounted weight is half that of the rest of the page. */
static void keep_wrappers_of_content(const ws_survey *page) {
  ws_content *content = page->content;
  float rest = 0;
  for (const ws_html_node *node = content->nodes;;) {
    const ws_html_node *heaviest = NULL;
    float most = 0;
    WS_CONTENT_EACH_CHILD(child, content, node) {
      float weight = ws_survey_weight(page, child);
      if (weight <= most) continue;
      heaviest = child;
      most = weight;
    }
    if (!heaviest) return;
    rest += ws_survey_of(page, node)->weight - most;
    node = heaviest;
    if (ws_content_purpose(content, node) < WS_PURPOSE_MARGIN) continue;
    if (most <= rest / 2 || ws_survey_of(page, node)->prose < WS_PARAGRAPH_SIZE) return;
    content->purposes[node - content->nodes] = WS_PURPOSE_UNKNOWN;
  }
}

static bool is_paragraph(const ws_survey *page, const ws_html_node *node) {
  return node && node->tag == GUMBO_TAG_P && ws_survey_of(page, node)->prose;
}

/* Whether paragraphs stand close before and after an element. */
static bool is_amid_paragraphs(const ws_survey *page, const ws_html_node *element) {
  const ws_html_node *before = element, *after = element;
  for (int i = 0; i < PARAGRAPH_DISTANCE; i++) {
    if (before && !is_paragraph(page, before)) before = before->previous;
    if (after && !is_paragraph(page, after)) after = ws_html_next_element(after);
  }
  return is_paragraph(page, before) && is_paragraph(page, after);
}

static bool is_section_of_manual(const ws_survey *page, const ws_html_node *element) {
  return (ws_is_subsection(element) ||
          (element->tag == GUMBO_TAG_SECTION && page->content->headline &&
           page->content->headline->parent == element)) &&
         ws_survey_is_manual(page, page->content->nodes);
}

/* Where the element that is being judged stands. */
typedef struct {
  const ws_html_node *main_end, *article_end;
  uint32_t main_size;
} place;

/* Whether an element that is named like boilerplate reads like a part of the text. */
static bool is_part_of_text(const ws_survey *page, const ws_html_node *element, place around) {
  const ws_measure *own = ws_survey_of(page, element);
  const ws_html_node *headline = page->content->headline;
  ws_purpose purpose = ws_content_purpose(page->content, element);
  bool is_header = element->tag == GUMBO_TAG_HEADER && purpose == WS_PURPOSE_MARGIN;
  /* The title of an item in a listing is a link. */
  if (is_header && element < around.article_end && own->links < WS_MENU_LINKS) return true;
  /* A manual sets a section's references and examples aside, and they are mostly links. */
  if (element->tag == GUMBO_TAG_ASIDE && purpose == WS_PURPOSE_MARGIN && element->previous &&
      is_section_of_manual(page, element->parent))
    return true;
  if (purpose > WS_PURPOSE_COMMENTS || own->linked > own->text / 4 || (own->holds & WS_HOLDS_FIELD))
    return false;
  if (purpose != WS_PURPOSE_COMMENTS && (own->holds & WS_HOLDS_CODE)) return true;
  if (element->tag == GUMBO_TAG_P) {
    return own->prose &&
           (is_paragraph(page, element->previous) ||
            is_paragraph(page, ws_html_next_element(element)) || element < around.article_end);
  }
  /* Such as "related-work" in a paper, or "social-embed" around a quoted post. */
  bool has_substance =
      (own->holds & (WS_HOLDS_QUOTE | WS_HOLDS_DATA)) ||
      (!own->links && (own->prose >= WS_PARAGRAPH_SIZE || (own->holds & WS_HOLDS_ENTRIES) ||
                       (own->prose && (own->holds & WS_HOLDS_HEADING))));
  if (has_substance && is_amid_paragraphs(page, element)) return true;
  if (purpose != WS_PURPOSE_MARGIN) return false;
  /* A book's sidebars are boxes of text inside its sections. */
  if (own->prose && (is_paragraph(page, element->previous) || ws_is_subsection(element->parent)))
    return true;
  if (element->tag == GUMBO_TAG_ASIDE) return own->prose && element < around.article_end;
  if (is_header && (element < around.article_end || element < around.main_end)) return true;
  return own->prose >= WS_PARAGRAPH_SIZE && own->linked <= own->text / 10 &&
         (element < around.main_end || (headline && element > headline));
}

static bool is_boilerplate(const ws_survey *page, const ws_html_node *element, place around) {
  const ws_measure *own = ws_survey_of(page, element);
  ws_purpose purpose = ws_content_purpose(page->content, element);
  const ws_html_node *headline = page->content->headline;
  if (purpose < WS_PURPOSE_MARGIN || (own->holds & WS_HOLDS_MAIN)) return false;
  if (purpose == WS_PURPOSE_COMMENTS && page->is_thread)
    return !own->prose && own->linked >= own->text / 4 * 3;
  if (element < around.main_end && ws_survey_is_remark(page, element)) return false;
  bool is_menu =
      !own->prose && own->links >= WS_MENU_LINKS && own->text - own->linked < WS_PARAGRAPH_SIZE;
  if (purpose < WS_PURPOSE_FALLBACK && ws_node_holds(element, headline) && !is_menu) return false;
  /* A page of offers may call them promotions, and an index its entries navigation. */
  bool is_index = element->tag == GUMBO_TAG_NAV && purpose == WS_PURPOSE_NAVIGATION && headline &&
                  element > headline;
  if ((purpose <= WS_PURPOSE_EXTRA || is_index) && !page->is_article && element < around.main_end &&
      own->text > around.main_size / 2)
    return false;
  return !is_part_of_text(page, element, around);
}

void ws_boilerplate_drop(ws_survey *page) {
  const ws_content *content = page->content;
  keep_wrappers_of_content(page);
  page->is_thread = page->is_thread || ws_looks_like_thread(page);
  place around = {content->nodes, content->nodes, 0};
  WS_CONTENT_EACH(node, content, content->nodes) {
    ws_purpose purpose = ws_content_purpose(content, node);
    if (is_boilerplate(page, node, around)) {
      if (purpose == WS_PURPOSE_COMMENTS)
        page->content->comments += ws_survey_of(page, node)->prose;
      ws_survey_drop(page, node);
      node = node->end - 1;
    } else if (purpose == WS_PURPOSE_MAIN && node >= around.main_end) {
      around.main_end = node->end;
      around.main_size = ws_survey_of(page, node)->text;
    } else if ((purpose == WS_PURPOSE_ARTICLE || node->tag == GUMBO_TAG_SECTION) &&
               node >= around.article_end) {
      around.article_end = node->end;
    }
  }
}
