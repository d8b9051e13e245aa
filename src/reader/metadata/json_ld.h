/* What a page says of itself in schema.org's terms, in <script type="application/ld+json">. */
#ifndef WS_READER_METADATA_JSON_LD_H
#define WS_READER_METADATA_JSON_LD_H

#include "base/arena.h"

/* The texts are not cleaned, and may hold character references or tags. */
typedef struct {
  ws_str headline, author, published, body;
  ws_str person; /* the first one's name, since an author may be a mere reference to it */
  bool has_author, is_article, is_thread;
} ws_json_ld;

/* Fills in what `found` still lacks, unless `script` is malformed. The texts live in `arena`. */
void ws_json_ld_read(ws_json_ld *found, ws_str script, ws_arena *arena);

#endif
