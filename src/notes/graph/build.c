#include "notes/graph/build.h"

#include "notes/graph/ties.h"

enum { NOTES_PER_STEP = 128 };
/* A process that keeps its graph saves it only once the snapshot is this many changes behind. */
enum { CHANGES_PER_SNAPSHOT = 200 };

ws_db_access ws_build_access(const ws_build *build) {
  bool finds_edges = build->phase == WS_BUILD_GATHERING_EDGES && build->loader.has_stale;
  return finds_edges || build->phase == WS_BUILD_SAVING_SNAPSHOT ? WS_DB_WRITE : WS_DB_READ;
}

static void copy_edges(ws_build *build, ws_db *db, int note) {
  ws_graph *graph = build->graph;
  const ws_graph *earlier = build->loader.earlier;
  const ws_node *old = ws_graph_node(earlier, ws_loader_note(&build->loader, note).earlier);
  ws_node *node = ws_graph_node(graph, note);
  node->unresolved = ws_graph_add_text(graph, ws_graph_text(earlier, old->unresolved));
  node->edges = (ws_range){(uint32_t)WS_ARRAY_COUNT(graph->edges, ws_edge), old->edges.count};
  for (uint32_t i = 0; i < old->edges.count; i++) {
    ws_edge edge = *ws_graph_edge(earlier, old, i);
    edge.target = build->loader.new_numbers[edge.target];
    if (edge.target < 0) ws_db_fail(db, SQLITE_CORRUPT);
    WS_ARRAY_ADD(graph->edges, edge);
  }
}

static bool has_same_targets(const ws_build *build, int note) {
  const ws_node *node = ws_graph_node(build->graph, note);
  int earlier = ws_loader_note(&build->loader, note).earlier;
  if (earlier < 0) return node->edges.count == 0;
  const ws_node *old = ws_graph_node(build->loader.earlier, earlier);
  if (old->edges.count != node->edges.count) return false;
  for (uint32_t i = 0; i < old->edges.count; i++) {
    int target = build->loader.new_numbers[ws_graph_edge(build->loader.earlier, old, i)->target];
    if (target != ws_graph_edge(build->graph, node, i)->target) return false;
  }
  return true;
}

static bool gather_edges(ws_build *build, ws_db *db) {
  ws_graph *graph = build->graph;
  for (int i = 0; i < NOTES_PER_STEP && build->next < graph->count; i++) {
    if (!ws_loader_note(&build->loader, build->next).is_stale) {
      copy_edges(build, db, build->next++);
      continue;
    }
    /* A stale note may need its text read, so the step ends with it. */
    if (ws_edges_step(&build->edges, db, graph, build->next) || ws_graph_failed(graph)) break;
    build->keeps_communities &= has_same_targets(build, build->next++);
    break;
  }
  return build->next < graph->count;
}

static bool count_notes(ws_graph *graph) {
  int total = graph->saved_generation ? WS_ARRAY_COUNT(graph->nodes, ws_node) : 0;
  for (int i = 0; i < NOTES_PER_STEP && graph->count < total; i++) {
    int community = ws_graph_node(graph, graph->count)->community;
    if (community >= graph->community_count) graph->community_count = community + 1;
    ws_graph_count_note(graph);
  }
  return graph->count < total;
}

static bool learn_names(ws_graph *graph) {
  for (int i = 0; i < NOTES_PER_STEP && graph->named < graph->count; i++) {
    ws_graph_learn_name(graph, graph->named++);
  }
  return graph->named < graph->count;
}

static bool visit_notes(ws_build *build, void (*visit)(ws_graph *graph, int note)) {
  for (int i = 0; i < NOTES_PER_STEP && build->next < build->graph->count; i++) {
    visit(build->graph, build->next++);
  }
  return build->next < build->graph->count;
}

static bool find_communities(ws_build *build) {
  for (int i = 0; i < NOTES_PER_STEP; i++) {
    if (!ws_louvain_step(build->louvain)) return false;
  }
  return true;
}

static bool number_communities(ws_build *build) {
  for (int i = 0; i < NOTES_PER_STEP && build->next < build->graph->count; i++) {
    ws_communities_add(&build->communities, build->graph, build->next++);
  }
  return build->next < build->graph->count;
}

/* False when the phase has no work left. */
static bool work(ws_build *build, ws_db *db) {
  ws_graph *graph = build->graph;
  switch (build->phase) {
  case WS_BUILD_LOADING_SNAPSHOT: return ws_snapshot_load(&build->snapshot, db, graph);
  case WS_BUILD_COUNTING_NOTES: return count_notes(graph);
  case WS_BUILD_READING_NOTES: return ws_loader_step(&build->loader, db, graph);
  case WS_BUILD_LEARNING_NAMES: return build->loader.has_stale && learn_names(graph);
  case WS_BUILD_GATHERING_EDGES: return gather_edges(build, db);
  case WS_BUILD_COUNTING_NEIGHBORS: return visit_notes(build, ws_neighbors_count);
  case WS_BUILD_RESERVING_NEIGHBORS: return visit_notes(build, ws_neighbors_reserve);
  case WS_BUILD_ADDING_INCOMING: return visit_notes(build, ws_neighbors_add_incoming);
  case WS_BUILD_ADDING_OUTGOING: return visit_notes(build, ws_neighbors_add_outgoing);
  case WS_BUILD_FINDING_COMMUNITIES: return !build->keeps_communities && find_communities(build);
  case WS_BUILD_NUMBERING_COMMUNITIES: return number_communities(build);
  case WS_BUILD_SAVING_SNAPSHOT:
    return graph->generation && ws_snapshot_save(&build->snapshot, db, graph);
  case WS_BUILD_FINISHED: break;
  }
  return false;
}

static bool make_graph(ws_build *build, ws_db *db) {
  build->graph = ws_graph_new();
  ws_db_check_memory(db, !build->graph || ws_graph_failed(build->graph));
  if (!build->graph || db->status != SQLITE_OK) return false;
  build->graph->identity = db->identity;
  build->graph->generation = db->generation;
  build->graph->recalls_counted = db->recalls_counted;
  return true;
}

static void start_reading(ws_build *build, ws_db *db, ws_graph *earlier) {
  build->phase = WS_BUILD_READING_NOTES;
  if (!make_graph(build, db)) return;
  ws_loader_start(&build->loader, db, build->graph, earlier);
  build->keeps_communities = build->loader.earlier && !build->loader.lost_edges;
}

static ws_build_phase next_phase(const ws_build *build) {
  const ws_graph *graph = build->graph;
  bool is_from_snapshot = build->is_first && !build->outdated;
  int64_t unsaved = graph->generation - graph->saved_generation;
  switch (build->phase) {
  case WS_BUILD_COUNTING_NOTES:
    return graph->generation && !unsaved ? WS_BUILD_COUNTING_NEIGHBORS : WS_BUILD_READING_NOTES;
  case WS_BUILD_ADDING_OUTGOING:
    return is_from_snapshot ? WS_BUILD_FINISHED : WS_BUILD_FINDING_COMMUNITIES;
  case WS_BUILD_NUMBERING_COMMUNITIES:
    return unsaved > (build->is_first ? 0 : CHANGES_PER_SNAPSHOT) ? WS_BUILD_SAVING_SNAPSHOT
                                                                  : WS_BUILD_FINISHED;
  default: return build->phase + 1;
  }
}

static void start_next_phase(ws_build *build, ws_db *db) {
  ws_graph *graph = build->graph;
  build->phase = next_phase(build);
  build->next = 0;
  switch (build->phase) {
  case WS_BUILD_READING_NOTES:
    graph->generation = graph->saved_generation;
    build->outdated = graph;
    start_reading(build, db, graph);
    break;
  case WS_BUILD_GATHERING_EDGES: ws_edges_start(&build->edges, graph, &build->scratch); break;
  case WS_BUILD_COUNTING_NEIGHBORS:
    graph->neighbors = ws_arena_calloc(&graph->arena, (size_t)graph->count, sizeof(ws_neighbors));
    break;
  case WS_BUILD_FINDING_COMMUNITIES:
    if (!build->keeps_communities) build->louvain = ws_louvain_new(graph, &build->scratch);
    break;
  case WS_BUILD_NUMBERING_COMMUNITIES:
    ws_communities_start(&build->communities, graph, &build->scratch);
    break;
  case WS_BUILD_SAVING_SNAPSHOT: build->snapshot = (ws_snapshot){0}; break;
  default: break;
  }
}

bool ws_build_step(ws_build *build, ws_db *db, ws_graph *last) {
  if (build->phase == WS_BUILD_FINISHED) return false;
  if (!build->graph) {
    build->is_first = !last || !last->generation || last->identity != db->identity;
    if (build->is_first) {
      make_graph(build, db);
    } else {
      start_reading(build, db, last);
    }
  }
  if (!build->graph || db->status != SQLITE_OK) return false;
  /* Another process has changed the index. Starting again could go on for ever, so the graph is
   * finished and used once, but neither saved nor built upon. */
  if (build->graph->generation != db->generation) build->graph->generation = 0;

  if (!work(build, db) && db->status == SQLITE_OK && !ws_graph_failed(build->graph)) {
    start_next_phase(build, db);
  }
  ws_db_check_memory(db, !build->graph || ws_graph_failed(build->graph) || build->scratch.failed);
  return db->status == SQLITE_OK && build->phase != WS_BUILD_FINISHED;
}

void ws_build_release(ws_build *build) {
  ws_graph_release(build->graph);
  ws_graph_release(build->outdated);
  ws_loader_release(&build->loader);
  ws_edges_release(&build->edges);
  ws_arena_release(&build->scratch);
  *build = (ws_build){0};
}
