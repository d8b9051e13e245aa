/* Clutter within the content, known by its links and its place. */
#ifndef WS_READER_CONTENT_CLUTTER_H
#define WS_READER_CONTENT_CLUTTER_H

#include "reader/content/survey.h"

/* Drops what precedes the headline, bylines and forms; in a story, also boxes of links and pointers
 * to other pages of `site`; and then the headings that those leave behind. */
void ws_clutter_drop(const ws_survey *page, bool has_story, ws_str site);

#endif
