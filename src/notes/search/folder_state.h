/* All that an open folder of notes holds. folder.c and pass.c both work on it. */
#ifndef WS_FOLDER_STATE_H
#define WS_FOLDER_STATE_H

#include <sys/types.h>

#include "notes/graph/build.h"
#include "notes/index/update.h"

typedef enum {
  WS_UPDATE_CHANGES,  /* what a search needs */
  WS_UPDATE_THOROUGH, /* scans whatever the watch says, and takes in the latest recalls */
  WS_UPDATE_REBUILD,
} ws_update_kind;

typedef enum {
  WS_PASS_IDLE,
  WS_PASS_CHECKING_FOLDER,
  WS_PASS_SCANNING,
  WS_PASS_SORTING_OUT,
  WS_PASS_COMPARING,
  WS_PASS_WRITING,
  WS_PASS_CHECKING_GRAPH,
  WS_PASS_COUNTING_RECALLS,
  WS_PASS_BUILDING,
} ws_pass_stage;

typedef struct {
  ws_update_counts counts;
  double text_seconds, graph_seconds;
} ws_pass_report;

typedef struct {
  ws_tree tree;    /* its root is NULL once closed */
  ws_buffer given; /* the folder's absolute path, which may lead through symbolic links */
  ws_buffer cache_dir;
  ws_buffer path; /* of the index file */
  bool watching, has_history;
  pid_t process;
  ws_db db;
  ws_graph *graph;         /* from the last finished pass */
  ws_buffer scan_problems; /* as in ws_scan */
  ws_pass_report report;   /* of the pass under way, else of the last */

  int64_t scanned_identity; /* of the index that the last complete scan went into */
  ino_t scanned_inode;
  uint64_t passes_started, passes_finished;
  ws_update_kind wanted, kind; /* for the next pass, and for this one */
  ws_pass_stage stage;
  int64_t identity;          /* of the index that this pass works on */
  int64_t damaged;           /* the identity of an index to erase, -1 if it has none, or 0 */
  int repairs;               /* since the last finished update */
  double locked_since;       /* 0 unless it waits for a lock */
  int64_t locked_generation; /* moves while the lock's holder gets work done */
  bool is_loading;           /* the snapshot, while it scans */
  ws_scan scan;
  ws_update update;
  ws_build build;
} ws_folder;

#endif
