/* How much text, prose and linking each part of a page holds. */
#ifndef WS_READER_CONTENT_SURVEY_H
#define WS_READER_CONTENT_SURVEY_H

#include "reader/content/content.h"

enum {
  WS_SENTENCE_SIZE = 60,   /* bytes outside links that make a block prose */
  WS_PARAGRAPH_SIZE = 200, /* bytes of prose that show a page to have content */
  WS_MENU_LINKS = 3,       /* the fewest that make a menu */
};

enum {
  WS_HOLDS_MAIN = 1 << 0,
  WS_HOLDS_BODY = 1 << 1,
  WS_HOLDS_HEADING = 1 << 2,
  WS_HOLDS_DATA = 1 << 3, /* a <pre>, a formula, or a table with headings */
  WS_HOLDS_IMAGE = 1 << 4,
  WS_HOLDS_FIELD = 1 << 5,   /* something to type in */
  WS_HOLDS_CODE = 1 << 6,    /* a <code> */
  WS_HOLDS_ENTRIES = 1 << 7, /* a list or a table without links */
  WS_HOLDS_QUOTE = 1 << 8,
  WS_HOLDS_BYLINE = 1 << 9, /* or a <time> */
};

/* Of what is kept in a node; sizes are in bytes. */
typedef struct {
  uint32_t text, linked;
  uint32_t prose; /* text outside links, in blocks that have a sentence's worth of it */
  uint32_t links;
  uint32_t blocks; /* those with text of their own */
  uint32_t holds;  /* WS_HOLDS_ flags */
  float weight;    /* prose and a part of other text, discounted where it may be boilerplate */
} ws_measure;

typedef struct {
  ws_content *content;
  ws_measure *measures; /* one for each node, zeroed at first */
  bool is_article;      /* as the page declares */
  bool is_thread;       /* its comments are content */
  bool is_at_forum;     /* by its address */
} ws_survey;

static inline ws_measure *ws_survey_of(const ws_survey *page, const ws_html_node *node) {
  return &page->measures[node - page->content->nodes];
}

static inline void ws_survey_drop(const ws_survey *page, const ws_html_node *node) {
  page->content->dropped[node - page->content->nodes] = true;
}

/* A page that shows code, and does not declare itself an article, is taken for a manual. */
static inline bool ws_survey_is_manual(const ws_survey *page, const ws_html_node *scope) {
  return !page->is_article && (ws_survey_of(page, scope)->holds & WS_HOLDS_CODE);
}

/* In a manual, a one-line "comment" is its author's remark, such as why a call is deprecated. */
static inline bool ws_survey_is_remark(const ws_survey *page, const ws_html_node *element) {
  return ws_content_purpose(page->content, element) == WS_PURPOSE_COMMENTS &&
         ws_survey_of(page, element)->blocks == 1 &&
         ws_survey_is_manual(page, page->content->nodes);
}

static inline bool ws_node_holds(const ws_html_node *node, const ws_html_node *inner) {
  return inner && node <= inner && inner < node->end;
}

/* Finds each element's purpose and the size of each text, and drops what is never text. */
void ws_survey_begin(const ws_survey *page);

/* Brings the sums up to date with what has been dropped. */
void ws_survey_measure(const ws_survey *page);

/* What an element adds to its parent's weight. */
float ws_survey_weight(const ws_survey *page, const ws_html_node *element);

#endif
