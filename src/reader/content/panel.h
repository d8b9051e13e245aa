/* Tabs, accordions and slides: text that is hidden only until a click opens it. */
#ifndef WS_READER_CONTENT_PANEL_H
#define WS_READER_CONTENT_PANEL_H

#include "html/document.h"
#include "reader/content/class_names.h"

/* Whether a click would open a hidden element. `named` has the WS_NAMED_ flags of its classes. */
bool ws_is_panel(const ws_html_node *element, unsigned named, ws_vocabulary *vocabulary);

/* Whether a button is the question above a folded answer, or the name of a tab. */
bool ws_is_title_of_panel(const ws_html_node *button);

/* Whether a short element has a text that ends in a question mark. */
bool ws_is_question(const ws_html_node *element);

#endif
