/* Makes the graph from the index in small steps. It starts from the last graph or the snapshot, and
 * finds edges again only for the notes that have been affected since. A zeroed build is ready. */
#ifndef WS_BUILD_H
#define WS_BUILD_H

#include "notes/graph/communities.h"
#include "notes/graph/edges.h"
#include "notes/graph/loader.h"
#include "notes/graph/louvain.h"
#include "notes/graph/snapshot.h"

typedef enum {
  WS_BUILD_LOADING_SNAPSHOT,
  WS_BUILD_COUNTING_NOTES,
  /* The next three are left out when the snapshot is current. */
  WS_BUILD_READING_NOTES,
  WS_BUILD_LEARNING_NAMES,
  WS_BUILD_GATHERING_EDGES,
  WS_BUILD_COUNTING_NEIGHBORS,
  WS_BUILD_RESERVING_NEIGHBORS,
  WS_BUILD_ADDING_INCOMING,
  WS_BUILD_ADDING_OUTGOING,
  /* So are these three. */
  WS_BUILD_FINDING_COMMUNITIES,
  WS_BUILD_NUMBERING_COMMUNITIES,
  WS_BUILD_SAVING_SNAPSHOT,
  WS_BUILD_FINISHED,
} ws_build_phase;

typedef struct {
  ws_graph *graph;
  ws_graph *outdated; /* from a snapshot that turned out to be behind the index */
  ws_build_phase phase;
  int next;               /* note, in this phase */
  bool is_first;          /* the process has no graph to start from */
  bool keeps_communities; /* all edges so far join the same notes as in the earlier graph */
  ws_snapshot snapshot;
  ws_loader loader;
  ws_edges edges;
  ws_louvain *louvain;
  ws_communities communities;
  ws_arena scratch;
} ws_build;

/* Whether a first build has steps left that only turn a current snapshot into the graph. */
static inline bool ws_build_is_loading(const ws_build *build) {
  return !build->outdated && build->phase < WS_BUILD_FINISHED;
}

/* The transaction that the next step needs. */
ws_db_access ws_build_access(const ws_build *build);

/* False when `graph` is finished, or `db` has failed. `last` may be NULL, and stays until then. */
bool ws_build_step(ws_build *build, ws_db *db, ws_graph *last);

/* Safe to repeat. */
void ws_build_release(ws_build *build);

#endif
