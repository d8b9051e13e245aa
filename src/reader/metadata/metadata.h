/* What a page states about itself in markup that is not shown. */
#ifndef WS_READER_METADATA_H
#define WS_READER_METADATA_H

#include "html/document.h"
#include "reader/metadata/json_ld.h"
#include "text/url.h"

typedef enum {
  WS_META_TITLE,
  WS_META_SITE,
  WS_META_AUTHOR,
  WS_META_PUBLISHED,
  WS_META_LANGUAGE,
  WS_META_TYPE,
  WS_META_URL,
  WS_META_REFRESH,
  WS_META_COUNT,
} ws_meta;

/* The texts live as long as the document, and are not cleaned. */
typedef struct {
  ws_str title;               /* of <title> */
  ws_str base;                /* `data` is NULL without a <base href> */
  ws_str meta[WS_META_COUNT]; /* of the most trusted <meta> for each */
  ws_str site;                /* the host at which the page is published, without "www." */
  ws_str file;                /* the last part of the path that was fetched */
  ws_str logo;                /* the words on the first link to the home page */
  ws_json_ld linked;
  bool is_article;  /* by its type, or by having a date of publication */
  bool is_thread;   /* by its type or its address */
  bool is_at_forum; /* by its address, whatever its type */
} ws_metadata;

void ws_metadata_read(ws_metadata *metadata, ws_html_document *document, const ws_url *url);

bool ws_metadata_links_home(const ws_html_node *link);

/* The host in a link, without "www."; empty for a relative one. */
ws_str ws_metadata_site_of(ws_str link);

#endif
