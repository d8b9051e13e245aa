/* Finds the notes in a folder and below it, and their stamps. It follows no symbolic link, so it
 * cannot loop or be led to files outside the folder. It first lists every folder, then looks at
 * each file, and last sorts out what is no note. */
#ifndef WS_SCAN_H
#define WS_SCAN_H

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/error.h"
#include "notes/base/array.h"
#include "notes/base/lookup.h"
#include "notes/index/ignore.h"
#include "notes/index/watch.h"

typedef struct {
  ws_str path;   /* below the root; NUL-terminated */
  int64_t stamp; /* see ws_file_stamp */
  int failure;   /* an errno value, from looking at it */
  enum { WS_SCANNED_NOTE, WS_SCANNED_LINK, WS_SCANNED_IGNORED, WS_SCANNED_OTHER } kind;
  bool has_other_links; /* hard ones */
  bool indexed;         /* for the caller's use */
} ws_scanned_file;

/* A folder of notes, and what is known of it from one scan to the next. */
typedef struct {
  char *root; /* its real path */
  ws_watch watch;
  ws_ignore ignore;
} ws_tree;

typedef struct {
  ws_tree *tree;
  ws_buffer files;    /* of ws_scanned_file; only notes, once the scan has finished */
  ws_buffer problems; /* records of a path and what is wrong with it */
  uint64_t digest;    /* the sum of ws_scan_digest_of each note, once the scan has finished */
  bool has_ignored;

  /* For listing: */
  pthread_mutex_t lock;
  ws_buffer pending; /* of ws_str: folders still to list */
  ws_str folder;
  DIR *listing;
  bool has_list; /* an ignore list is in `folder` */

  DIR *root;              /* NULL until it has been listed */
  atomic_int next_file;   /* to look at */
  int sorted, note_count; /* the files that have been sorted out, and the notes among them */
  ws_buffer scratch;
  ws_arena arena;
} ws_scan;

static inline uint64_t ws_scan_digest_of(ws_str path, int64_t stamp) {
  return ws_hash_mix(ws_hash_text(path), (uint64_t)stamp);
}

/* `tree` is borrowed. Its ignore lists are read anew. */
void ws_scan_start(ws_scan *scan, ws_tree *tree);

/* Makes a finished scan of only these paths, as ws_watch_read gives them. A file that is gone is
 * listed too. False when only a full scan can tell what they mean, as for a path that is among the
 * last full scan's `problems`. */
bool ws_scan_only(ws_scan *scan, ws_tree *tree, ws_str paths, ws_str problems);

/* Lists folders and looks at files until the deadline. Two threads may call this at once, with the
 * same `error`. False when neither has any of that left to start, or the scan has failed. */
bool ws_scan_read(ws_scan *scan, double deadline, ws_error *error);

/* Call after that, until it returns false: the scan has then finished, or failed with `error`. */
bool ws_scan_sort_out(ws_scan *scan, ws_error *error);

/* Safe on a zeroed scan and safe to repeat. */
void ws_scan_release(ws_scan *scan);

/* The whole path of one below the root, written over `scratch`. */
const char *ws_scan_locate(const ws_scan *scan, ws_str path, ws_buffer *scratch);

#endif
