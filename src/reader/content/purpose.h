/* What an element is for, judged by its own tag and attributes. */
#ifndef WS_READER_CONTENT_PURPOSE_H
#define WS_READER_CONTENT_PURPOSE_H

#include "html/document.h"
#include "reader/content/class_names.h"

typedef enum {
  WS_PURPOSE_UNKNOWN,
  WS_PURPOSE_STRUCK,  /* crossed out by its style */
  WS_PURPOSE_CODE,    /* a block of code that is no <pre> */
  WS_PURPOSE_FORMULA, /* a drawing that is the only form of its formula */
  WS_PURPOSE_MAIN,
  WS_PURPOSE_ARTICLE,
  WS_PURPOSE_BODY, /* declared or named as an article's text */
  WS_PURPOSE_CAPTION,
  WS_PURPOSE_BYLINE,
  WS_PURPOSE_CONTENTS, /* named as a table of contents */
  /* From here on, an element is left out unless it proves to hold the content. */
  WS_PURPOSE_MARGIN,     /* a header, an aside, or named like a menu or a sidebar */
  WS_PURPOSE_EXTRA,      /* named like promotions or notices */
  WS_PURPOSE_COMMENTS,   /* named like readers' comments */
  WS_PURPOSE_NAVIGATION, /* declared as a menu, a footer or a dialog */
  WS_PURPOSE_FALLBACK,   /* for browsers without scripts */
  WS_PURPOSE_HIDDEN,     /* not shown, though a script might show it */
  /* These are always left out. */
  WS_PURPOSE_NONE,    /* a script, a control, or text for screen readers */
  WS_PURPOSE_NUMBERS, /* the line numbers beside code */
} ws_purpose;

/* In code, names such as "comment" say nothing of the page. */
ws_purpose ws_purpose_of(const ws_html_node *element, ws_vocabulary *vocabulary, bool in_code);

/* Whether an element has text of its parent on both sides. */
bool ws_is_within_sentence(const ws_html_node *element);

/* Whether an element is a section, as the generators of manuals write one. */
bool ws_is_subsection(const ws_html_node *element);

#endif
