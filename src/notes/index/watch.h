/* Tells what may have changed in a folder since it was scanned. Where the system cannot say, the
 * answer is always anything. A zeroed watch is stopped. */
#ifndef WS_WATCH_H
#define WS_WATCH_H

#include "base/arena.h"
#include "base/buffer.h"
#include "notes/base/lookup.h"

typedef struct {
  int descriptor;
  bool started;
  bool is_complete; /* every folder is watched, and `touched` has all that has happened in them */
  ws_buffer touched;
  ws_texts folders;    /* their paths below the root */
  ws_lookup positions; /* in `folders`, by the number that their events carry */
  ws_arena arena;
} ws_watch;

/* Call before a scan, which then adds each folder before it lists it. `path` is the whole path of
 * `folder`, which is below the root. */
void ws_watch_start(ws_watch *watch);
void ws_watch_add(ws_watch *watch, const char *path, ws_str folder);

/* For whatever could change without an event; it lasts until the next start. */
static inline void ws_watch_invalidate(ws_watch *watch) { watch->is_complete = false; }

/* Sets `paths` to those of the notes that were touched since the last call or start, each followed
 * by a NUL, and valid until the next call. False when anything may have changed. */
bool ws_watch_read(ws_watch *watch, ws_str *paths);

/* Safe to repeat. */
void ws_watch_stop(ws_watch *watch);

#endif
