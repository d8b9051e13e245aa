/* One pass over an open folder: it scans, writes what differs to the index, and builds the graph.
 */
#ifndef WS_NOTES_PASS_H
#define WS_NOTES_PASS_H

#include "notes/search/folder_state.h"

void ws_pass_start(ws_folder *self);

/* Works in one transaction, until the deadline or until it needs another kind of transaction. False
 * when another process held the lock, so that nothing was done. */
bool ws_pass_run(ws_folder *self, double deadline, ws_error *error);

/* What the pass has committed stays, and the next one scans to find the rest. */
void ws_pass_abandon(ws_folder *self);

/* Safe to repeat. */
void ws_pass_release(ws_folder *self);

#endif
