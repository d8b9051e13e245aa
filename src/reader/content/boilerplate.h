/* Menus, notices, comments and hidden text, known by their tags and names. A name is only evidence:
 * it never drops the element that holds the page's text. */
#ifndef WS_READER_CONTENT_BOILERPLATE_H
#define WS_READER_CONTENT_BOILERPLATE_H

#include "reader/content/survey.h"

/* Needs a measured page. Also sets `is_thread` where the comments prove to be the point of it. */
void ws_boilerplate_drop(ws_survey *page);

#endif
