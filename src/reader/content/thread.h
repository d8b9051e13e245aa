/* Tells a forum's thread, whose replies are content, from a text with comments under it. */
#ifndef WS_READER_CONTENT_THREAD_H
#define WS_READER_CONTENT_THREAD_H

#include "reader/content/survey.h"

/* For a measured page that does not say that it is a thread, and may say that it is an article. */
bool ws_looks_like_thread(const ws_survey *page);

#endif
