/* Finds where tags and text begin and end, as a browser would, without copying anything. */
#ifndef WS_HTML_SCANNER_H
#define WS_HTML_SCANNER_H

#include "html/tags.h"

typedef enum {
  WS_TOKEN_TEXT,     /* its character references are still to be decoded */
  WS_TOKEN_RAW_TEXT, /* what CDATA or an element such as <script> holds; `tag` is its */
  WS_TOKEN_START_TAG,
  WS_TOKEN_END_TAG,
  WS_TOKEN_CUT_TAG, /* the rest of the input, from a tag that is never closed */
} ws_html_token_kind;

typedef struct {
  ws_html_token_kind kind;
  GumboTag tag;
  ws_str text;       /* for a tag, its name as written */
  ws_str attributes; /* for ws_html_next_attribute */
  size_t attribute_count;
  bool is_closed; /* by its own "/>" */
} ws_html_token;

typedef struct {
  ws_str name, value;
} ws_html_attribute;

enum { WS_HTML_KEPT_ATTRIBUTES = 16 };

/* Set `rest`, and zero what you do not set. */
typedef struct {
  ws_str rest;
  bool xml;        /* "/>" closes any element, as in XHTML and SVG */
  ws_str raw_name; /* of the raw text element that has just started */
  ws_html_attribute attributes[WS_HTML_KEPT_ATTRIBUTES]; /* the last tag's, unless it had more */
} ws_html_scanner;

/* False at the end. Comments and declarations are passed over. */
bool ws_html_scan(ws_html_scanner *scanner, ws_html_token *token);

/* Takes the first attribute, as written, off `rest`. False at the end of the tag. */
bool ws_html_next_attribute(ws_str *rest, ws_html_attribute *attribute);

#endif
