/* What the index keeps about a note, apart from its text and links. */
#ifndef WS_NOTE_FACTS_H
#define WS_NOTE_FACTS_H

#include "notes/index/packed.h"

typedef struct {
  ws_str path, title, category, problem;
  ws_str aliases, sources; /* records of one field */
  ws_str date;             /* ISO 8601; empty when the note gives none */
  int64_t time;            /* of `date` */
  uint32_t length;         /* in words */
  uint16_t languages;      /* a bit for each ws_language */
  uint16_t part_count;
} ws_note_facts;

void ws_note_facts_pack(ws_buffer *out, const ws_note_facts *facts);

/* The texts point into `packed`. */
ws_note_facts ws_note_facts_unpack(ws_str packed);

static inline ws_str ws_note_facts_path(ws_str packed) { return ws_packed_take_bytes(&packed); }

#endif
