#include "reader/content/clutter.h"

#include "reader/content/navigation.h"
#include "reader/content/story.h"

/* In bytes of text. */
enum {
  EDGE_SIZE = 500,       /* the start and the end of a text, where clutter gathers */
  LARGEST_BOX = 600,     /* of a form, or of a byline with a biography */
  SHORTEST_HEADLINE = 20 /* of a link to another story */
};

enum { LARGEST_FORM = 16 };  /* in lines of text */
enum { LARGEST_LINE = 200 }; /* in nodes: of a line, or of a short list */

static void drop_before_headline(const ws_survey *page) {
  const ws_html_node *headline = page->content->headline;
  if (!headline) return;
  uint32_t before = 0;
  WS_CONTENT_EACH(node, page->content, page->content->nodes) {
    if (node->end > headline) continue;
    before += ws_survey_of(page, node)->prose;
    node = node->end - 1;
  }
  if (!page->measures->prose || before > page->measures->prose / 5) return;
  WS_CONTENT_EACH(node, page->content, page->content->nodes) {
    if (node->end > headline) continue;
    if (!ws_is_preface(page, node)) ws_survey_drop(page, node);
    node = node->end - 1;
  }
}

static bool is_box(const ws_html_node *element) {
  return ws_html_tag_is(element->tag, WS_TAG_BOX) || element->tag == GUMBO_TAG_ASIDE ||
         element->tag == GUMBO_TAG_ARTICLE;
}

static bool is_form(const ws_survey *page, const ws_html_node *element, const ws_measure *own) {
  /* A short page may share a box with its search field. */
  if (own->prose > page->measures->prose / 2 || ws_node_holds(element, page->content->headline))
    return false;
  return (own->holds & WS_HOLDS_FIELD) && is_box(element) && own->prose < WS_PARAGRAPH_SIZE &&
         own->text < LARGEST_BOX && own->blocks <= LARGEST_FORM;
}

static bool is_link_box(const ws_survey *page, const ws_html_node *element, const ws_measure *own) {
  bool is_paragraph = own->blocks <= 1 && own->prose;
  return is_box(element) &&
         own->links >= (page->is_article || own->blocks > 1 ? 1 : WS_MENU_LINKS) && !is_paragraph &&
         own->linked >= own->text * 0.4 && own->prose / own->links < WS_SENTENCE_SIZE &&
         !ws_is_subsection(element);
}

static bool leaves_site(const ws_html_node *link, ws_str site) {
  ws_str host = ws_metadata_site_of(ws_html_attribute_of(link, WS_STR("href")));
  return host.len && !ws_str_equal_fold(host, site);
}

/* Links that lead elsewhere are more likely the text's sources. */
static bool links_within_site(const ws_html_node *element, ws_str site) {
  for (const ws_html_node *node = element; node < element->end; node++) {
    if (node->tag == GUMBO_TAG_A && leaves_site(node, site)) return false;
  }
  return true;
}

/* Whether a box lists the text's sources: one link, or several titles, all on other sites. */
static bool lists_sources(const ws_html_node *element, const ws_measure *own, ws_str site) {
  if ((own->holds & WS_HOLDS_IMAGE) ||
      (own->links > 1 && own->linked / own->links < SHORTEST_HEADLINE))
    return false;
  for (const ws_html_node *node = element; node < element->end; node++) {
    if (node->tag == GUMBO_TAG_A && !leaves_site(node, site)) return false;
  }
  return true;
}

/* A line such as "Read more: Ferry sinks in storm", or a list of such headlines. */
static bool is_headline_link(const ws_html_node *element, const ws_measure *own) {
  GumboTag tag = element->tag;
  return (tag == GUMBO_TAG_P || tag == GUMBO_TAG_UL || tag == GUMBO_TAG_BLOCKQUOTE) &&
         !own->prose && own->links && own->linked >= own->text * 0.7 &&
         own->linked / own->links >= SHORTEST_HEADLINE;
}

static bool is_sentence(const ws_html_node *element) {
  return ws_str_ends_with_fold(ws_str_trim(element->end[-1].text), WS_STR("."));
}

/* A short line that asks readers to subscribe, follow or share. */
static bool is_prompt(const ws_survey *page, const ws_html_node *element, const ws_measure *own) {
  static const char *const WORDS[] = {"newsletter", "subscribe ", "sign up", "follow us",
                                      "share this", "share it",   "abonn",   "suscr"};
  if (own->blocks != 1 || own->text > WS_PARAGRAPH_SIZE ||
      (!own->links && (own->prose || is_sentence(element))) ||
      element->end - element > LARGEST_LINE || !(is_box(element) || element->tag == GUMBO_TAG_P))
    return false;
  ws_buffer text = {0};
  ws_content_add_text(&text, page->content, element, LARGEST_BOX);
  bool asks = false;
  for (size_t i = 0; i < WS_COUNT(WORDS); i++)
    asks |= strcasestr(ws_buffer_str(&text).data, WORDS[i]) != NULL;
  ws_buffer_release(&text);
  return asks;
}

/* Where an element stands in the text. */
typedef struct {
  bool is_at_edge;
  bool is_trailing; /* after the last prose */
} place;

/* Whether an element in a story leads readers away from it. */
static bool leads_away(const ws_survey *page, const ws_html_node *element, place at, ws_str site) {
  const ws_measure *own = ws_survey_of(page, element);
  if (is_link_box(page, element, own))
    return page->is_article || own->text <= page->measures->text / 8;
  if (!page->is_article) return false;
  if (at.is_at_edge && is_prompt(page, element, own)) return true;
  /* An article about code ends with what else to see, and that is part of it. */
  if (page->measures->holds & WS_HOLDS_CODE) return false;
  bool is_line =
      ws_html_tag_is(element->tag, WS_TAG_BLOCK) && element->end - element <= LARGEST_LINE;
  bool is_teaser = at.is_trailing ? own->linked > own->text / 3 : is_headline_link(element, own);
  return is_line && is_teaser && links_within_site(element, site);
}

/* What looks like a byline under a manual's heading says such things as "Added in 2.1". */
static bool describes_section(const ws_survey *page, const ws_html_node *byline) {
  const ws_html_node *before = byline->previous;
  const ws_measure *own = ws_survey_of(page, byline);
  return before && ws_html_tag_is(before->tag, WS_TAG_HEADING) &&
         (before != page->content->headline || (!own->links && own->blocks == 1)) &&
         ws_survey_is_manual(page, page->content->nodes);
}

static bool is_clutter(const ws_survey *page, const ws_html_node *element, place at, bool has_story,
                       ws_str site) {
  const ws_measure *own = ws_survey_of(page, element), *whole = page->measures;
  if (own->text > whole->text / 3 || (own->holds & (WS_HOLDS_DATA | WS_HOLDS_CODE))) return false;
  if (is_form(page, element, own)) return true;
  /* In a thread the bylines tell who speaks, but a list of short terms is a member's record. */
  if (page->is_thread)
    return element->tag == GUMBO_TAG_DL && !(own->holds & WS_HOLDS_HEADING) && !own->prose;
  /* A listing is made of dates and links, and other pages have them between their paragraphs. */
  if (whole->prose < whole->text * 0.6 || !(at.is_at_edge || at.is_trailing || page->is_article))
    return false;
  if (ws_content_purpose(page->content, element) == WS_PURPOSE_BYLINE && own->prose < LARGEST_BOX)
    return !describes_section(page, element);
  return has_story && leads_away(page, element, at, site);
}

static const ws_html_node *end_of_prose(const ws_survey *page, const ws_html_node *element) {
  const ws_html_node *last = NULL;
  uint32_t inner_prose = 0;
  WS_CONTENT_EACH_CHILD(child, page->content, element) {
    inner_prose += ws_survey_of(page, child)->prose;
    if (ws_survey_of(page, child)->prose) last = child;
  }
  return last && inner_prose == ws_survey_of(page, element)->prose ? end_of_prose(page, last)
                                                                   : element->end;
}

static void drop_boxes(const ws_survey *page, bool has_story, ws_str site) {
  const ws_html_node *prose_end = end_of_prose(page, page->content->nodes);
  uint32_t passed = 0, all = page->measures->text;
  WS_CONTENT_EACH(node, page->content, page->content->nodes) {
    const ws_measure *own = ws_survey_of(page, node);
    place at = {passed < EDGE_SIZE || passed + own->text + EDGE_SIZE > all, node >= prose_end};
    bool stays_whole = !own->text || node->tag == WS_HTML_TEXT_NODE || node->tag == GUMBO_TAG_PRE ||
                       ws_content_purpose(page->content, node) == WS_PURPOSE_CODE ||
                       (node->tag == GUMBO_TAG_TABLE && own->text <= all / 3);
    if (at.is_at_edge && own->text < all / 2 && ws_is_pager(page, node)) {
      ws_survey_drop(page, node);
    } else if (!stays_whole) {
      if (!is_clutter(page, node, at, has_story, site)) continue;
      if (!is_link_box(page, node, own) || !lists_sources(node, own, site))
        ws_survey_drop(page, node);
    }
    passed += own->text;
    node = node->end - 1;
  }
}

/* A heading, or a short line that ends in a colon. One with a link is an item of a listing. */
static bool is_label(const ws_html_node *element, const ws_measure *own) {
  if (own->links) return false;
  return ws_html_tag_is(element->tag, WS_TAG_HEADING) ||
         (element->tag == GUMBO_TAG_P && own->text < WS_SENTENCE_SIZE &&
          ws_str_ends_with_fold(ws_str_trim(element->end[-1].text), WS_STR(":")));
}

static bool ends_section_of(const ws_html_node *label, const ws_html_node *next) {
  return next->tag != GUMBO_TAG_P && (label->tag == GUMBO_TAG_P || next->tag <= label->tag);
}

/* Drops each label that introduced only what has been dropped. */
static void drop_orphaned_labels(const ws_survey *page) {
  const ws_content *content = page->content;
  const ws_html_node *label = NULL;
  bool has_lost_text = false;
  for (const ws_html_node *node = content->nodes; node < content->nodes->end; node++) {
    const ws_measure *own = ws_survey_of(page, node);
    if (!ws_content_keeps(content, node)) {
      has_lost_text |= own->text > 0;
      node = node->end - 1;
    } else if (own->text && is_label(node, own)) {
      if (label && has_lost_text && ends_section_of(label, node)) ws_survey_drop(page, label);
      label = node;
      has_lost_text = false;
      node = node->end - 1;
    } else if (own->text && node->tag == WS_HTML_TEXT_NODE) {
      label = NULL;
    }
  }
  if (label && has_lost_text && page->measures->prose) ws_survey_drop(page, label);
}

void ws_clutter_drop(const ws_survey *page, bool has_story, const ws_metadata *metadata) {
  drop_before_headline(page);
  ws_contents_drop(page, metadata->file);
  ws_survey_measure(page);
  drop_boxes(page, has_story, metadata->site);
  drop_orphaned_labels(page);
}
