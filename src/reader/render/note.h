/* Boxes that stand in the text as notes, tips and warnings. */
#ifndef WS_READER_RENDER_NOTE_H
#define WS_READER_RENDER_NOTE_H

#include "reader/content/content.h"

/* Whether a heading opens such a box and is its only one, so it heads nothing after the box. */
bool ws_note_is_title(const ws_content *content, const ws_html_node *heading);

/* Whether a table only puts the icon of such a box beside its text. */
bool ws_note_is_frame(const ws_html_node *table);

#endif
