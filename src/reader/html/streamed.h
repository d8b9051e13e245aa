/* Pages that React sends in pieces. It first writes a placeholder, such as "Loading…", and later
 * the real content, hidden, with a script that moves it into that place. */
#ifndef WS_READER_HTML_STREAMED_H
#define WS_READER_HTML_STREAMED_H

#include "base/buffer.h"

/* The page with each piece in its place. Returns `html` itself when it has no pieces; otherwise
 * fills `assembled`, which the caller checks for failure. */
ws_str ws_streamed_assemble(ws_str html, ws_buffer *assembled);

#endif
