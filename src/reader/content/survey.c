#include "reader/content/survey.h"

enum { FEWEST_ENTRIES = 3 };

void ws_survey_begin(const ws_survey *page) {
  ws_vocabulary vocabulary;
  ws_vocabulary_init(&vocabulary);
  const ws_html_node *root = page->content->nodes, *code_end = root;
  for (const ws_html_node *node = root; node < root->end; node++) {
    if (node->tag == WS_HTML_TEXT_NODE) {
      if (!node->is_blank) ws_survey_of(page, node)->text = (uint32_t)ws_str_trim(node->text).len;
      continue;
    }
    ws_purpose purpose = ws_purpose_of(node, &vocabulary, node < code_end);
    page->content->purposes[node - root] = (uint8_t)purpose;
    if (purpose >= WS_PURPOSE_NONE) {
      ws_survey_drop(page, node);
      node = node->end - 1;
    } else if (node >= code_end && (node->tag == GUMBO_TAG_PRE || node->tag == GUMBO_TAG_CODE ||
                                    purpose == WS_PURPOSE_CODE)) {
      code_end = node->end;
    }
  }
}

float ws_survey_weight(const ws_survey *page, const ws_html_node *element) {
  /* The lower, the more an element must hold to be taken for the content after all. */
  static const float TRUST[WS_PURPOSE_NONE] = {
      [WS_PURPOSE_MARGIN] = 0.5F,     [WS_PURPOSE_EXTRA] = 0.25F,    [WS_PURPOSE_COMMENTS] = 0.05F,
      [WS_PURPOSE_NAVIGATION] = 0.1F, [WS_PURPOSE_FALLBACK] = 0.15F, [WS_PURPOSE_HIDDEN] = 0.15F,
  };
  const ws_measure *own = ws_survey_of(page, element);
  ws_purpose purpose = ws_content_purpose(page->content, element);
  if (purpose < WS_PURPOSE_MARGIN || (own->holds & WS_HOLDS_MAIN)) return own->weight;
  bool holds_article = own->prose && ws_node_holds(element, page->content->headline);
  return holds_article && purpose < WS_PURPOSE_FALLBACK ? own->weight
                                                        : own->weight * TRUST[purpose];
}

static uint32_t own_flags(const ws_html_node *element, ws_purpose purpose) {
  if (purpose == WS_PURPOSE_MAIN) return WS_HOLDS_MAIN;
  if (purpose == WS_PURPOSE_BODY) return WS_HOLDS_BODY;
  if (purpose == WS_PURPOSE_CODE || purpose == WS_PURPOSE_FORMULA) return WS_HOLDS_DATA;
  switch (element->tag) {
  case GUMBO_TAG_BLOCKQUOTE: return WS_HOLDS_QUOTE;
  case GUMBO_TAG_PRE:
  case GUMBO_TAG_MATH:
  case GUMBO_TAG_TH: return WS_HOLDS_DATA;
  case GUMBO_TAG_TT:
  case GUMBO_TAG_CODE: return WS_HOLDS_CODE;
  case GUMBO_TAG_SPAN:
    return ws_str_equal(ws_html_attribute_of(element, WS_STR("class")), WS_STR("code"))
               ? WS_HOLDS_CODE
               : 0;
  case GUMBO_TAG_IMG: return WS_HOLDS_IMAGE;
  case GUMBO_TAG_INPUT:
    return ws_str_is_listed(ws_html_attribute_of(element, WS_STR("type")),
                            "text email search password")
               ? WS_HOLDS_FIELD
               : 0;
  default: return ws_html_tag_is(element->tag, WS_TAG_HEADING) ? WS_HOLDS_HEADING : 0;
  }
}

/* The text that an inline element gives to the block around it. */
typedef struct {
  uint32_t all, unlinked;
} inline_text;

static inline_text measure(const ws_survey *page, const ws_html_node *element, bool in_link) {
  bool is_link = element->tag == GUMBO_TAG_A && ws_html_attribute_of(element, WS_STR("href")).data;
  in_link |= is_link;
  ws_purpose purpose = ws_content_purpose(page->content, element);
  ws_measure own = {.links = is_link, .holds = own_flags(element, purpose)};
  if (purpose == WS_PURPOSE_BYLINE || element->tag == GUMBO_TAG_TIME) own.holds |= WS_HOLDS_BYLINE;
  inline_text loose = {0};
  WS_CONTENT_EACH_CHILD(child, page->content, element) {
    const ws_measure *part = ws_survey_of(page, child);
    if (child->tag == WS_HTML_TEXT_NODE) {
      own.text += part->text;
      loose.all += part->text;
      if (!in_link) loose.unlinked += part->text;
      continue;
    }
    inline_text inner = measure(page, child, in_link);
    loose.all += inner.all;
    loose.unlinked += inner.unlinked;
    own.text += part->text;
    own.linked += part->linked;
    own.prose += part->prose;
    own.links += part->links;
    own.blocks += part->blocks;
    own.holds |= part->holds;
    own.weight += ws_survey_weight(page, child);
  }
  /* A list or a table of short entries, such as ingredients, is as good as a paragraph. */
  bool has_entries = element->tag == GUMBO_TAG_UL || element->tag == GUMBO_TAG_OL ||
                     element->tag == GUMBO_TAG_TABLE;
  if (has_entries && !in_link && own.linked <= own.text / 8 && own.text >= WS_SENTENCE_SIZE)
    own.prose = own.text - own.linked - loose.unlinked;
  if ((has_entries || element->tag == GUMBO_TAG_DL) && !in_link && !own.links &&
      own.blocks >= FEWEST_ENTRIES)
    own.holds |= WS_HOLDS_ENTRIES;
  if (is_link) own.linked = own.text;
  if (ws_html_tag_is(element->tag, WS_TAG_BLOCK) || purpose >= WS_PURPOSE_MARGIN) {
    bool is_prose = loose.unlinked >= WS_SENTENCE_SIZE;
    if (is_prose) own.prose += loose.unlinked;
    own.weight += is_prose ? (float)loose.unlinked : (float)loose.all / 4;
    own.blocks += loose.all > 0;
    loose = (inline_text){0};
  }
  *ws_survey_of(page, element) = own;
  return loose;
}

void ws_survey_measure(const ws_survey *page) { measure(page, page->content->nodes, false); }
