/* Navigation that no tag or class declares to be a menu. */
#ifndef WS_READER_CONTENT_NAVIGATION_H
#define WS_READER_CONTENT_NAVIGATION_H

#include "reader/content/survey.h"

/* Whether an element only leads to the previous and the next page, and to others of the kind. */
bool ws_is_pager(const ws_survey *page, const ws_html_node *element);

/* Drops each table of contents that lists only this page's sections, which the outline has too.
 * `file` is the last part of the page's path. */
void ws_contents_drop(const ws_survey *page, ws_str file);

#endif
