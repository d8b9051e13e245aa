#include "reader/content/thread.h"

#include "reader/content/panel.h"
#include "reader/content/story.h"

enum { LONGEST_QUESTION = 1000 /* bytes of prose */, FEWEST_LOOSE_REPLIES = 3, FEWEST_POSTS = 3 };

/* What is named like comments. Sizes are in bytes. */
typedef struct {
  uint32_t size, count;
  uint32_t outermost;   /* how many are in no other */
  uint32_t beside_post; /* how many of those have prose, and share a box with the first post */
  uint32_t other_prose; /* outside them and the boilerplate */
} comments;

static comments count_comments(const ws_survey *page) {
  comments found = {.other_prose = page->measures->prose};
  const ws_html_node *comments_end = page->content->nodes, *box = NULL;
  const ws_html_node *main_end = page->content->nodes;
  WS_CONTENT_EACH(node, page->content, page->content->nodes) {
    const ws_measure *own = ws_survey_of(page, node);
    ws_purpose purpose = ws_content_purpose(page->content, node);
    if (purpose == WS_PURPOSE_MAIN && node >= main_end) main_end = node->end;
    if (node < main_end && node >= comments_end && ws_survey_is_remark(page, node)) continue;
    bool is_comment = purpose == WS_PURPOSE_COMMENTS && own->linked < own->text / 2;
    found.count += is_comment;
    if (purpose < WS_PURPOSE_MARGIN || node < comments_end) continue;
    found.other_prose -= own->prose < found.other_prose ? own->prose : found.other_prose;
    if (!is_comment) {
      node = node->end - 1;
      continue;
    }
    found.size += own->text - own->linked;
    found.outermost++;
    comments_end = node->end;
    const ws_html_node *before = node->previous;
    if (before && ws_content_purpose(page->content, before) < WS_PURPOSE_MARGIN &&
        ws_survey_of(page, before)->prose)
      box = node->parent;
    found.beside_post += own->prose && node->parent == box;
  }
  return found;
}

/* Whether a box says who wrote it or when, and is no teaser. */
static bool is_post(const ws_survey *page, const ws_html_node *element) {
  const ws_measure *own = ws_survey_of(page, element);
  return (own->holds & WS_HOLDS_BYLINE) && own->linked < own->text / 2;
}

/* Whether nearly all of `prose` is in a row of posts that are written alike. */
static bool is_row_of_posts(const ws_survey *page, uint32_t prose) {
  WS_CONTENT_EACH(node, page->content, page->content->nodes) {
    bool is_boilerplate = ws_content_purpose(page->content, node) >= WS_PURPOSE_MARGIN;
    if (is_boilerplate || ws_survey_of(page, node)->prose <= prose / 4 * 3) {
      node = node->end - 1;
      continue;
    }
    const ws_html_node *first = NULL;
    uint32_t posts = 0, size = 0;
    WS_CONTENT_EACH_CHILD(child, page->content, node) {
      if (!is_post(page, child)) continue;
      if (!posts || (!size && !ws_is_alike(first, child))) {
        first = child;
        posts = 0;
      }
      if (!ws_is_alike(first, child)) continue;
      posts++;
      size += ws_survey_of(page, child)->prose;
    }
    if (posts >= FEWEST_POSTS && size > prose / 4 * 3) return true;
  }
  return false;
}

bool ws_looks_like_thread(const ws_survey *page) {
  comments found = count_comments(page);
  uint32_t replies = found.size, others = found.other_prose;
  if (replies > others && others < WS_PARAGRAPH_SIZE) return true;
  /* A blog has comments too, so an article needs surer signs. */
  if (page->is_article) {
    return (page->is_at_forum && replies >= WS_SENTENCE_SIZE) ||
           found.beside_post >= FEWEST_LOOSE_REPLIES || is_row_of_posts(page, others);
  }
  if (found.count < 2) return false;
  if (page->content->headline && ws_is_question(page->content->headline)) return true;
  if (found.outermost >= FEWEST_LOOSE_REPLIES)
    return replies > others / 4 || replies >= WS_SENTENCE_SIZE;
  return replies > others / 4 && others < LONGEST_QUESTION;
}
