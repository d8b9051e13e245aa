#include "notes/graph/edges.h"

#include <stdlib.h>

#include "notes/base/filename.h"
#include "notes/base/record.h"
#include "notes/index/history.h"
#include "notes/index/packed.h"
#include "notes/index/text.h"

enum { MENTION_CONFIDENCE = 350, MENTIONS_PER_NOTE = 5, LINKS_PER_STEP = 200 };

void ws_edges_start(ws_edges *edges, const ws_graph *graph, ws_arena *scratch) {
  edges->linked_from = ws_arena_calloc(scratch, (size_t)graph->count, sizeof(int));
}

static void add_edge(ws_graph *graph, int note, int target, ws_edge_label label) {
  if (target == note) return;
  ws_edge edge = {target, label};
  WS_ARRAY_ADD(graph->edges, edge);
}

/* Whether a link that fits no note was meant for one, and not for a picture or a folder. */
static bool is_meant_for_note(const ws_note_link *link) {
  static const char attachments[] =
      "avif base bmp canvas csv docx excalidraw flac gif heic jpeg jpg m4a "
      "mkv mov mp3 mp4 ogg pdf png pptx svg txt wav webm webp xlsx zip";
  if (link->relative) return ws_filename_is_note(link->target);
  return !ws_str_is_listed(ws_filename_extension(link->target), attachments);
}

static void add_unresolved(ws_edges *edges, ws_db *db, ws_graph *graph, ws_str target, int found) {
  ws_str name = ws_names_fold(&graph->names, ws_filename_name(target));
  bool deleted = found == WS_LOOKUP_ABSENT &&
                 WS_DB_RUN(db, "SELECT 1 FROM tombstones WHERE name = ?", "t", name);
  ws_record_add_text(&edges->unresolved, target);
  ws_record_add_number(&edges->unresolved, deleted);
  ws_record_end(&edges->unresolved);
}

static void add_links(ws_edges *edges, ws_db *db, ws_graph *graph, int note) {
  ws_name_filter *filter = ws_graph_name_filter(graph, note);
  ws_str folder = ws_filename_folder(ws_graph_path(graph, note));
  for (int i = 0; i < LINKS_PER_STEP && edges->unread_links.len; i++) {
    ws_note_link link = ws_note_link_next(&edges->unread_links);
    ws_name_filter_add(filter, ws_names_filter_hash(&graph->names, link.target));
    ws_resolution found = ws_graph_resolve(graph, folder, &link);
    if (found.note < 0) {
      if (is_meant_for_note(&link)) add_unresolved(edges, db, graph, link.target, found.note);
      continue;
    }
    int confidence = link.origin == WS_ORIGIN_LINK ? found.confidence : link.confidence;
    ws_edge_label label = {ws_graph_relation(graph, link.relation), (uint16_t)confidence,
                           (uint16_t)link.origin};
    add_edge(graph, note, found.note, label);
    edges->linked_from[found.note] = note + 1;
  }
}

/* Loads the note's links, and its features if the index has them. */
static void start_note(ws_edges *edges, ws_db *db, const ws_graph *graph, int note) {
  ws_node *node = ws_graph_node(graph, note);
  sqlite3_stmt *row = ws_db_query(
      db, "SELECT records, features FROM links LEFT JOIN features USING(note) WHERE note = ?", "i",
      node->row);
  bool found = ws_db_next(db, row); /* unless another process has just removed the note */
  edges->links.len = edges->unresolved.len = 0;
  if (found) ws_buffer_add(&edges->links, ws_packed_check(db, ws_db_text(row, 0)));
  edges->unread_links = ws_buffer_str(&edges->links);
  *ws_graph_name_filter(graph, note) = (ws_name_filter){0};
  node->edges.start = (uint32_t)WS_ARRAY_COUNT(graph->edges, ws_edge);

  ws_features_start(&edges->reader);
  ws_features *features = &edges->reader.features;
  ws_str stored = found ? ws_db_text(row, 1) : WS_STR("");
  edges->has_features =
      stored.len >= sizeof features->sketch && stored.len <= offsetof(ws_features, mention_count);
  if (edges->has_features) {
    memcpy(features, stored.data, stored.len);
    features->mention_count =
        (int)((stored.len - sizeof features->sketch) / sizeof *features->mentions);
  }
  edges->next_part = 0;
  edges->is_under_way = true;
}

static void read_part(ws_edges *edges, ws_db *db, const ws_graph *graph, int note) {
  const ws_node *node = ws_graph_node(graph, note);
  ws_note_part part;
  if (ws_text_read(db, node->row, edges->next_part++, &part)) {
    ws_features_read(&edges->reader, &graph->names.mentions, part.text);
  }
  edges->has_features = edges->next_part >= ws_graph_measures(graph, note).part_count;
  /* Once the index has moved on, our names may lack some that the note mentions. */
  if (!edges->has_features || !graph->generation) return;
  const ws_features *features = &edges->reader.features;
  ws_str filled = ws_str_between((const char *)features,
                                 (const char *)(features->mentions + features->mention_count));
  WS_DB_RUN(db, "REPLACE INTO features VALUES(?, ?)", "ib", node->row, filled);
}

static void add_mentions(ws_edges *edges, ws_graph *graph, int note, const ws_features *features) {
  ws_edge_label label = {WS_RELATION_MENTION, MENTION_CONFIDENCE, WS_ORIGIN_MENTION};
  for (int i = 0, added = 0; i < features->mention_count && added < MENTIONS_PER_NOTE; i++) {
    int target =
        ws_graph_note_in(graph, ws_phrases_value(&graph->names.mentions, features->mentions[i]));
    if (target < 0 || target == note || edges->linked_from[target] == note + 1) continue;
    add_edge(graph, note, target, label);
    edges->linked_from[target] = note + 1;
    added++;
  }
}

static void add_co_recalls(ws_db *db, ws_graph *graph, int note) {
  sqlite3_stmt *rows =
      ws_history_companions(db, ws_graph_node(graph, note)->row, graph->recalls_counted);
  while (ws_db_next(db, rows)) {
    int target = ws_graph_note_in(graph, sqlite3_column_int64(rows, 0));
    int64_t times = sqlite3_column_int64(rows, 1);
    ws_edge_label label = {WS_RELATION_CO_RECALLED, (uint16_t)(WS_CERTAIN * times / (times + 2)),
                           WS_ORIGIN_CO_RECALL};
    if (target >= 0) add_edge(graph, note, target, label);
  }
}

static int compare_targets(const void *a, const void *b) {
  return ((const ws_edge *)a)->target - ((const ws_edge *)b)->target;
}

static void sort_edges(const ws_graph *graph, ws_node *node) {
  node->edges.count = (uint32_t)WS_ARRAY_COUNT(graph->edges, ws_edge) - node->edges.start;
  if (!node->edges.count) return;
  qsort(ws_graph_edge(graph, node, 0), node->edges.count, sizeof(ws_edge), compare_targets);
}

bool ws_edges_step(ws_edges *edges, ws_db *db, ws_graph *graph, int note) {
  ws_node *node = ws_graph_node(graph, note);
  if (!edges->is_under_way) start_note(edges, db, graph, note);
  if (!edges->has_features) read_part(edges, db, graph, note);
  add_links(edges, db, graph, note);
  ws_db_check_memory(db, edges->links.failed || edges->unresolved.failed);
  if (!edges->has_features || edges->unread_links.len) return true;

  const ws_features *features = &edges->reader.features;
  for (int i = 0; i < features->mention_count; i++) {
    ws_name_filter_add(ws_graph_name_filter(graph, note), features->mentions[i]);
  }
  *ws_graph_sketch(graph, note) = features->sketch;
  node->unresolved = ws_graph_add_text(graph, ws_buffer_str(&edges->unresolved));
  add_mentions(edges, graph, note, features);
  add_co_recalls(db, graph, note);
  sort_edges(graph, node);
  edges->is_under_way = false;
  return false;
}

void ws_edges_release(ws_edges *edges) {
  ws_buffer_release(&edges->links);
  ws_buffer_release(&edges->unresolved);
}
