/* What a line of text shows by layout or by icons, and plain text must spell out. */
#ifndef WS_READER_RENDER_INLINE_TEXT_H
#define WS_READER_RENDER_INLINE_TEXT_H

#include "html/document.h"

enum { WS_LONGEST_SCRIPT = 64 }; /* in bytes: a longer <sup> or <sub> is only small print */

typedef struct {
  const char *before, *after;
} ws_enclosure;

/* In these, `last` is the byte of text just before the element, or a space. */

/* What goes around the `text` of a <sup> or a <sub>. */
ws_enclosure ws_inline_script_marks(const ws_html_node *element, ws_str text, char last);

/* Whether only a style sheet parts the element from the one before it, as it does a label from its
 * value. */
bool ws_inline_stands_apart(const ws_html_node *element, char last);

/* The name of the icon in a cell that shows no text; not cleaned, and empty if there is none. */
ws_str ws_inline_icon_name(const ws_html_node *cell);

/* A ticked or an empty box, for an <input> that only shows a state; else empty. */
ws_str ws_inline_checkbox(const ws_html_node *input);

#endif
