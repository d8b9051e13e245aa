/* An open folder of notes: keeps its index and its graph up to date, a few milliseconds at a time.
 * An update is one pass from scan to graph. Its state is kept here, so several callers can
 * share one update, and it goes on when one of them is cancelled. */
#ifndef WS_FOLDER_H
#define WS_FOLDER_H

#include "notes/search/folder_state.h"

#define WS_SLICE_SECONDS 0.003

typedef enum { WS_STEP_DONE, WS_STEP_MORE, WS_STEP_LOCKED, WS_STEP_FAILED } ws_step;

typedef struct {
  const char *folder, *cache_dir;
  ws_str ignore; /* lines as in a .gitignore */
  bool watch, history;
} ws_folder_settings;

/* Only checks that the folder is one. `self` is zeroed, and stays in place until it is closed. */
bool ws_folder_open(ws_folder *self, ws_folder_settings settings, ws_error *error);

/* A ticket for a pass that starts no earlier than now. */
uint64_t ws_folder_request(ws_folder *self, ws_update_kind kind);

/* Works for one slice. After WS_STEP_LOCKED, wait a moment; after WS_STEP_DONE, `graph` is set. */
ws_step ws_folder_step(ws_folder *self, uint64_t ticket, ws_error *error);

/* Whether the database can be used with `graph`. If not, it is time for another update. */
bool ws_folder_serves(ws_folder *self, const ws_graph *graph);

/* Safe on a zeroed folder and safe to repeat. */
void ws_folder_close(ws_folder *self);

#endif
