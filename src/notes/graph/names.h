/* Which note a name or a link means. Of several that fit equally well, a link means the one in its
 * own folder, or none. Notes are known here by their rows, so that the table can pass from one
 * graph to the next. A zeroed table is empty and ready. */
#ifndef WS_NAMES_H
#define WS_NAMES_H

#include "base/arena.h"
#include "notes/parse/link.h"
#include "notes/parse/phrases.h"

typedef struct {
  ws_lookup ids, file_names, aliases;
  ws_lookup folded_ids;
  ws_lookup folded_names; /* file names, aliases, and the last parts of ids: "b/c" for "a/b/c" */
  ws_phrases mentions;    /* the file names and aliases that a text can mention */
  ws_buffer path, folded;
  ws_arena arena;
} ws_names;

typedef struct {
  int note; /* or WS_LOOKUP_ABSENT, or WS_LOOKUP_AMBIGUOUS */
  int confidence;
} ws_resolution;

/* `id` is the start of `path`, and `aliases` are records. */
void ws_names_add(ws_names *names, int note, ws_str path, ws_str id, ws_str aliases);

/* Whether a new note at `path` could take the id of one that is here already. */
bool ws_names_has_id_like(const ws_names *names, ws_str path);

/* What `link` means in a note in `folder`. */
ws_resolution ws_names_resolve(ws_names *names, ws_str folder, const ws_note_link *link);

/* Valid until the next call. */
ws_str ws_names_fold(ws_names *names, ws_str name);

/* Each note has a Bloom filter of the names that its edges depend on, so that a name which comes or
 * goes sends only a few notes to find their edges again. A name sets one bit in each word. */
typedef struct {
  uint64_t words[4];
} ws_name_filter;

void ws_name_filter_add(ws_name_filter *filter, uint64_t hash);
bool ws_name_filter_may_have(const ws_name_filter *filter, uint64_t hash);

/* The hash of a path, an alias or a link's target. A filter that has a link's hash has that of
 * every name that the link may mean. */
uint64_t ws_names_filter_hash(ws_names *names, ws_str name);

bool ws_names_failed(const ws_names *names);
void ws_names_release(ws_names *names);

#endif
