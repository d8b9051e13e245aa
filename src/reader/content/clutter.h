/* Clutter within the content, known by its links and its place. */
#ifndef WS_READER_CONTENT_CLUTTER_H
#define WS_READER_CONTENT_CLUTTER_H

#include "reader/content/survey.h"
#include "reader/metadata/metadata.h"

/* Drops what precedes the headline, bylines, forms and navigation; in a story, also boxes of links
 * and pointers to other pages of the site; and then the headings that those leave behind. */
void ws_clutter_drop(const ws_survey *page, bool has_story, const ws_metadata *metadata);

#endif
