#include "reader/content/story.h"

enum { SHORTEST_STORY = 300 /* bytes of prose */, LONGEST_CLASS = 64 };

/* The share of links in running text, and in text that is surely no teaser. */
static const double SOME_LINKS = 0.15, FEW_LINKS = 0.08;

/* What a wrapper must add to a story's prose to become part of it. */
static const double LEAST_GAIN = 0.15;

static bool is_text_block(const ws_survey *page, const ws_html_node *node) {
  const ws_measure *own = ws_survey_of(page, node);
  switch (node->tag) {
  case GUMBO_TAG_UL:
  case GUMBO_TAG_OL:
  case GUMBO_TAG_DL: return own->linked <= own->text / 4 && !(own->holds & WS_HOLDS_HEADING);
  case GUMBO_TAG_BLOCKQUOTE:
  case GUMBO_TAG_PRE:
  case GUMBO_TAG_P: return true;
  default: return own->blocks <= 1;
  }
}

/* The prose that stands directly in an element, as its paragraphs and lists. */
static uint32_t running_prose(const ws_survey *page, const ws_html_node *element) {
  uint32_t prose = ws_survey_of(page, element)->prose;
  WS_CONTENT_EACH_CHILD(child, page->content, element) {
    if (!is_text_block(page, child)) prose -= ws_survey_of(page, child)->prose;
  }
  return prose;
}

static const ws_html_node *longest_run(const ws_survey *page, const ws_html_node *scope) {
  const ws_html_node *longest = scope, *headline = page->content->headline;
  uint32_t most = running_prose(page, scope);
  WS_CONTENT_EACH(node, page->content, scope) {
    if (ws_survey_of(page, node)->prose <= most) {
      node = node->end - 1;
      continue;
    }
    uint32_t prose = running_prose(page, node);
    if (headline && node->end <= headline) prose /= page->is_article ? 4 : 2;
    if (prose <= most) continue;
    longest = node;
    most = prose;
  }
  return longest;
}

/* A template writes each part of a text with the same tag and first class. */
typedef struct {
  GumboTag tag;
  ws_str name;
} kind;

static kind kind_of(const ws_html_node *element) {
  ws_str classes = ws_html_attribute_of(element, WS_STR("class"));
  if (classes.len > LONGEST_CLASS) classes.len = LONGEST_CLASS;
  return (kind){element->tag, ws_html_next_word(&classes)};
}

static bool is_of_kind(const ws_html_node *element, kind wanted) {
  return element->tag == wanted.tag && ws_str_equal(kind_of(element).name, wanted.name);
}

bool ws_is_alike(const ws_html_node *one, const ws_html_node *other) {
  return is_of_kind(other, kind_of(one));
}

/* A box's other tabs and a list's other columns may have many links. */
static bool is_tab_or_column(const ws_html_node *element, const ws_measure *own) {
  return element->tag == GUMBO_TAG_TD
             ? own->linked <= own->text / 2
             : ws_str_is_listed(ws_html_attribute_of(element, WS_STR("role")), "tabpanel");
}

/* Whether `other` is more of the same text as a sibling of the kind `part`. */
static bool continues(const ws_survey *page, kind part, const ws_html_node *other) {
  const ws_measure *own = ws_survey_of(page, other);
  if (!own->text) return false;
  if (ws_is_subsection(other)) return true;
  if (own->holds & WS_HOLDS_CODE) return own->linked <= own->text / 2;
  bool is_alike = is_of_kind(other, part);
  bool has_heading = own->holds & WS_HOLDS_HEADING;
  if (!page->is_article && is_alike && part.name.len && is_tab_or_column(other, own)) return true;
  if (own->linked > own->text * SOME_LINKS) return false;
  if (has_heading && (own->holds & WS_HOLDS_ENTRIES) && !own->links) return true;
  /* Dialogue and verse have only short paragraphs. */
  if (is_alike && !own->links && own->blocks > 1 && ws_html_find(other, GUMBO_TAG_P)) return true;
  if (own->holds & (WS_HOLDS_DATA | WS_HOLDS_BODY)) return true;
  return own->prose && (is_alike || other->tag == GUMBO_TAG_P);
}

/* Takes in each wrapper whose other children add enough to the text. */
static const ws_html_node *widen(const ws_survey *page, const ws_html_node *story,
                                 const ws_html_node *scope) {
  for (const ws_html_node *part = story; part != scope; part = part->parent) {
    kind like = kind_of(part);
    /* What lies beside an article and its headline must be of the same kind to count. */
    bool is_whole = page->is_article && ws_node_holds(part, page->content->headline);
    uint32_t gain = 0;
    WS_CONTENT_EACH_CHILD(other, page->content, part->parent) {
      const ws_measure *own = ws_survey_of(page, other);
      if (other == part || !own->prose) continue;
      if (continues(page, like, other))
        gain += own->prose;
      else if (own->linked <= own->text * FEW_LINKS && !is_whole)
        gain += own->prose / 2;
    }
    if (ws_content_purpose(page->content, part->parent) == WS_PURPOSE_BODY ||
        (gain >= WS_PARAGRAPH_SIZE && gain >= ws_survey_of(page, story)->prose * LEAST_GAIN))
      story = part->parent;
  }
  return story;
}

/* The text that stands between the headline and the story. */
static uint32_t introduction_size(const ws_survey *page, const ws_html_node *story) {
  const ws_html_node *headline = page->content->headline;
  uint32_t size = 0;
  WS_CONTENT_EACH(node, page->content, page->content->nodes) {
    if (!headline || node >= story) break;
    if (node > headline && node->tag == WS_HTML_TEXT_NODE) size += ws_survey_of(page, node)->text;
  }
  return size;
}

const ws_html_node *ws_story_find(const ws_survey *page, const ws_html_node *scope) {
  if (page->is_thread || ws_survey_is_manual(page, scope)) return NULL;
  const ws_html_node *story = widen(page, longest_run(page, scope), scope);
  const ws_measure *own = ws_survey_of(page, story), *whole = ws_survey_of(page, scope);
  bool is_part_of_index = story->tag == GUMBO_TAG_DL || story->tag == GUMBO_TAG_DD ||
                          (!page->is_article && own->linked > own->text / 3);
  if (own->prose < SHORTEST_STORY || is_part_of_index) return NULL;
  /* A shop puts its goods under the headline, and an essay on them last. */
  uint32_t introduction = introduction_size(page, story);
  if (page->is_article)
    return own->prose >= whole->prose / 3 && introduction <= own->text ? story : NULL;
  bool is_most = own->prose >= whole->prose * 0.6 && own->text >= whole->text * 0.3;
  return is_most && introduction <= own->text / 5 ? story : NULL;
}

bool ws_is_preface(const ws_survey *page, const ws_html_node *node) {
  const ws_measure *own = ws_survey_of(page, node);
  const ws_html_node *headline = page->content->headline;
  return node->parent == headline->parent && own->prose && own->linked <= own->text / 4 &&
         !(own->holds & WS_HOLDS_IMAGE);
}

/* Of what stands between the headline and the story, keeps the sentences and the pictures. An
 * article's short lines there are its byline, but a manual's are its summary. */
static void trim_introduction(const ws_survey *page, const ws_html_node *node) {
  const ws_measure *own = ws_survey_of(page, node);
  ws_purpose purpose = ws_content_purpose(page->content, node);
  bool is_caption = purpose == WS_PURPOSE_CAPTION;
  bool is_list = (own->holds & WS_HOLDS_ENTRIES) && (own->holds & WS_HOLDS_HEADING) &&
                 !own->links && node > page->content->headline;
  if (!own->text || (own->holds & WS_HOLDS_DATA) || is_list || ws_is_preface(page, node) ||
      (is_caption && (ws_survey_of(page, node->parent)->holds & WS_HOLDS_IMAGE)))
    return;
  bool is_scrap = !own->prose && node->tag != GUMBO_TAG_FIGURE &&
                  (page->is_article || own->linked > own->text / 3 * 2);
  if (is_scrap || is_caption || (purpose == WS_PURPOSE_BYLINE && own->prose < WS_PARAGRAPH_SIZE) ||
      node->end <= page->content->headline) {
    ws_survey_drop(page, node);
  } else if (!is_text_block(page, node)) {
    WS_CONTENT_EACH_CHILD(child, page->content, node) {
      if (ws_html_tag_is(child->tag, WS_TAG_BLOCK)) trim_introduction(page, child);
    }
  }
}

/* Where the text ends among the later siblings of `part`. What lies before that is part of it. */
static const ws_html_node *end_of_text(const ws_survey *page, const ws_html_node *part) {
  const ws_html_node *end = part->end, *headline = page->content->headline;
  /* In a manual, all that shares a box with the headline belongs to it. */
  bool is_under_headline =
      !page->is_article && ws_node_holds(part->parent, headline) && !ws_node_holds(part, headline);
  kind like = kind_of(part);
  WS_CONTENT_EACH_CHILD(other, page->content, part->parent) {
    const ws_measure *own = ws_survey_of(page, other);
    bool is_text = other->tag == GUMBO_TAG_TABLE
                       ? own->linked < own->text / 2
                       : (own->prose || (own->holds & WS_HOLDS_HEADING)) &&
                             own->linked <= own->text * SOME_LINKS;
    bool is_plain = !page->is_article && own->prose >= WS_PARAGRAPH_SIZE && !own->links;
    if (other > part &&
        ((is_under_headline && is_text) || is_plain || continues(page, like, other)))
      end = other->end;
  }
  return end;
}

void ws_story_isolate(const ws_survey *page, const ws_html_node *story, const ws_html_node *scope) {
  const ws_html_node *headline = page->content->headline;
  for (const ws_html_node *part = story; part->parent; part = part->parent) {
    bool is_in_scope = part > scope;
    const ws_html_node *end = is_in_scope ? end_of_text(page, part) : part->end;
    kind like = kind_of(part);
    WS_CONTENT_EACH_CHILD(other, page->content, part->parent) {
      if (other >= part) {
        if (other >= end) ws_survey_drop(page, other);
      } else if (headline && headline < other->end) {
        trim_introduction(page, other);
      } else if (headline ? !ws_is_preface(page, other)
                          : !is_in_scope || !continues(page, like, other)) {
        ws_survey_drop(page, other);
      }
    }
  }
}
