/* Pages that stand in the place of the one that was asked for. Each check looks at the Markdown
 * that has been written, and fails with an error that names what it found. */
#ifndef WS_READER_HTML_OBSTACLE_H
#define WS_READER_HTML_OBSTACLE_H

#include "reader/content/content.h"
#include "reader/metadata/metadata.h"
#include "reader/page.h"

/* A test of whether the visitor is a person with a browser. */
bool ws_obstacle_check_for_bot_test(const ws_page *page, const ws_content *content,
                                    const ws_metadata *metadata, ws_error *error);

/* A frame that a script would fill. Where the page may be one, it sets the warning instead. */
bool ws_obstacle_check_for_shell(ws_page *page, const ws_content *content, ws_error *error);

#endif
