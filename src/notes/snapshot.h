/* The graph as the index keeps it, a row for each note, so that another process need not resolve
 * links or find communities again. */
#ifndef WS_SNAPSHOT_H
#define WS_SNAPSHOT_H

#include "notes/stored.h"
#include "notes/ties.h"

/* Call each for one note after another. Saving takes the note's edges from `*next_edge` on, and
 * writes only what differs from `stored`. */
void ws_snapshot_load(ws_db *db, ws_graph *graph, ws_ties *ties, int note,
                      const ws_stored_note *stored);
void ws_snapshot_save(ws_db *db, const ws_graph *graph, const ws_ties *ties, int note,
                      const ws_stored_note *stored, int *next_edge);

/* Declares the saved rows complete. */
void ws_snapshot_seal(ws_db *db);

#endif
