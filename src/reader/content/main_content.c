#include "reader/content/main_content.h"

#include "reader/content/boilerplate.h"
#include "reader/content/clutter.h"
#include "reader/content/headline.h"
#include "reader/content/story.h"

static uint32_t unlinked(const ws_measure *own) { return own->text - own->linked; }

/* The largest <main>, unless the page's prose is elsewhere; else the whole page. */
static const ws_html_node *declared_main(const ws_survey *page) {
  const ws_html_node *top = page->content->nodes, *best = NULL;
  WS_CONTENT_EACH(node, page->content, top) {
    if (ws_content_purpose(page->content, node) == WS_PURPOSE_MAIN &&
        (!best || unlinked(ws_survey_of(page, node)) > unlinked(ws_survey_of(page, best))))
      best = node;
  }
  const ws_measure *own = best ? ws_survey_of(page, best) : NULL;
  return own && own->text && own->prose >= page->measures->prose / 4 ? best : top;
}

/* Whether any text but the headline is kept, on a measured page. */
static bool has_body(const ws_survey *page) {
  const ws_html_node *headline = page->content->headline, *above = headline;
  while (above && ws_content_keeps(page->content, above)) above = above->parent;
  return page->measures->text > (headline && !above ? ws_survey_of(page, headline)->text : 0);
}

static void keep_all_that_shows(const ws_survey *page) {
  ws_content *content = page->content;
  for (size_t i = 0; content->nodes + i < content->nodes->end; i++)
    content->dropped[i] = content->purposes[i] >= WS_PURPOSE_FALLBACK;
  ws_survey_measure(page);
}

static bool begin(ws_survey *page, ws_content *content, ws_html_document *document,
                  const ws_metadata *metadata) {
  size_t count = (size_t)(document->root->end - document->root);
  *content = (ws_content){.nodes = document->root};
  content->dropped = ws_arena_calloc(&document->arena, count, sizeof *content->dropped);
  content->purposes = ws_arena_calloc(&document->arena, count, sizeof *content->purposes);
  *page = (ws_survey){content, ws_arena_calloc(&document->arena, count, sizeof *page->measures),
                      metadata->is_article, metadata->is_thread, metadata->is_at_forum};
  if (document->arena.failed) return false;
  ws_survey_begin(page);
  return true;
}

bool ws_content_of_all(ws_content *content, ws_html_document *document) {
  ws_survey page;
  if (!begin(&page, content, document, &(ws_metadata){0})) return false;
  keep_all_that_shows(&page);
  return true;
}

bool ws_content_find(ws_content *content, ws_html_document *document, const ws_metadata *metadata) {
  ws_survey page;
  if (!begin(&page, content, document, metadata)) return false;
  content->headline = ws_headline_find(content, metadata);
  ws_survey_measure(&page);
  content->page_prose = page.measures->prose;
  ws_boilerplate_drop(&page);
  ws_survey_measure(&page);
  const ws_html_node *scope = declared_main(&page);
  const ws_html_node *story = ws_story_find(&page, scope);
  ws_story_isolate(&page, story ? story : scope, scope);
  ws_survey_measure(&page);
  ws_clutter_drop(&page, story != NULL, metadata);
  ws_survey_measure(&page);
  /* A page of nothing but menus is an index, and one of nothing but a headline says that. */
  if (!has_body(&page)) keep_all_that_shows(&page);
  if (content->headline && has_body(&page)) ws_survey_drop(&page, content->headline);
  const ws_html_node *repeat = ws_headline_repeat(content);
  if (repeat && page.measures->prose) ws_survey_drop(&page, repeat);
  content->size = page.measures->text;
  content->prose = page.measures->prose;
  return true;
}
