/* The fragments by which a URL names a note's headings, made as Markdown renderers do. */
#ifndef WS_NOTE_ANCHOR_H
#define WS_NOTE_ANCHOR_H

#include "base/buffer.h"
#include "notes/base/lookup.h"

/* A zeroed set is empty and ready. */
typedef struct {
  ws_lookup seen;    /* from an anchor's hash to its position in `repeats` */
  ws_buffer repeats; /* of int */
} ws_anchors;

/* Adds the anchor of the note's next heading, not yet percent-encoded. */
void ws_anchors_add(ws_anchors *anchors, ws_buffer *out, ws_str heading);

/* Safe to repeat. */
void ws_anchors_release(ws_anchors *anchors);

#endif
