/* The one run of text that makes most of an article's page, and what stands around it. Where a page
 * declares itself an article, less is asked of that run and more is dropped around it. */
#ifndef WS_READER_CONTENT_STORY_H
#define WS_READER_CONTENT_STORY_H

#include "reader/content/survey.h"

/* The smallest element in `scope` that holds that text. NULL for a page without one, such as a
 * listing, and for a thread or a manual, all of whose parts count. */
const ws_html_node *ws_story_find(const ws_survey *page, const ws_html_node *scope);

/* Drops the rest of the page, but for the introduction under the headline and for text in `scope`
 * that goes on from the story's. */
void ws_story_isolate(const ws_survey *page, const ws_html_node *story, const ws_html_node *scope);

/* Whether a node is a notice or an introduction that stands before the headline, in its box. */
bool ws_is_preface(const ws_survey *page, const ws_html_node *node);

/* Whether two elements have the same tag and first class. */
bool ws_is_alike(const ws_html_node *one, const ws_html_node *other);

#endif
