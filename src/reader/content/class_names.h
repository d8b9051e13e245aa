/* What the words in a class or an id suggest about an element. */
#ifndef WS_READER_CONTENT_CLASS_NAMES_H
#define WS_READER_CONTENT_CLASS_NAMES_H

#include <stdint.h>

#include "base/str.h"

enum {
  WS_NAMED_MARGIN = 1 << 0,   /* a menu, a sidebar, a footer */
  WS_NAMED_EXTRA = 1 << 1,    /* promotions, notices, related stories */
  WS_NAMED_COMMENTS = 1 << 2, /* what readers wrote */
  WS_NAMED_BYLINE = 1 << 3,   /* who wrote the text, when, and where it is filed */
  WS_NAMED_CAPTION = 1 << 4,
  WS_NAMED_PANEL = 1 << 5,   /* a tab, a slide or a folding section, which a click opens */
  WS_NAMED_BODY = 1 << 6,    /* the text of an article */
  WS_NAMED_HIDDEN = 1 << 7,  /* hidden by a style sheet, perhaps until a script has run */
  WS_NAMED_UNSEEN = 1 << 8,  /* never shown, or never part of the text */
  WS_NAMED_NUMBERS = 1 << 9, /* the line numbers beside code */
  WS_NAMED_FORMULA = 1 << 10,
  WS_NAMED_SPOKEN = 1 << 11, /* for screen readers alone */
  WS_NAMED_NOTE = 1 << 12,   /* a footnote or a warning */
  WS_NAMED_STRUCK = 1 << 13,
  WS_NAMED_MORE = 1 << 14,     /* the rest of a text, which "Read more" shows */
  WS_NAMED_CODE = 1 << 15,     /* a block of code that is no <pre> */
  WS_NAMED_CONTENTS = 1 << 16, /* a table of contents */
};

enum { WS_VOCABULARY_SLOTS = 1024, WS_VOCABULARY_MEMOS = 512 };

/* The known words, by their hashes. */
typedef struct {
  uint64_t hashes[WS_VOCABULARY_SLOTS];
  uint32_t meanings[WS_VOCABULARY_SLOTS];
  /* Recent answers, since a page uses the same classes again and again. */
  struct ws_vocabulary_memo {
    ws_str names;
    unsigned named;
  } memos[WS_VOCABULARY_MEMOS];
} ws_vocabulary;

void ws_vocabulary_init(ws_vocabulary *vocabulary);

/* Gives WS_NAMED_ flags for a list of classes or an id, which must outlive the vocabulary. */
unsigned ws_named_by(ws_vocabulary *vocabulary, ws_str names);

#endif
