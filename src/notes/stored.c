#include "notes/stored.h"

#include "notes/filename.h"
#include "notes/record.h"

enum { ROWS_PER_STEP = 128 };

static const char notes_after[] =
    "SELECT id, path, time, date, title, aliases, problem, category, length, sources, links,"
    "  sketch, mentions, ifnull(community, -1), edges, unresolved"
    " FROM notes LEFT JOIN traits ON traits.note = id LEFT JOIN snapshot ON snapshot.note = id"
    " WHERE path > ? ORDER BY path";

enum {
  ROW,
  PATH,
  TIME,
  DATE,
  TITLE,
  ALIASES,
  PROBLEM,
  CATEGORY,
  LENGTH,
  SOURCES,
  LINKS,
  SKETCH,
  MENTIONS,
  COMMUNITY,
  EDGES,
  UNRESOLVED,
};

static ws_str keep(ws_arena *arena, sqlite3_stmt *row, int column) {
  return ws_arena_copy(arena, ws_db_text(row, column));
}

/* Whether an earlier note has this id, as "a.markdown" has for "a.md". Its path would start with
 * the id, and paths are in order, so it would be among the last. */
static bool is_taken(const ws_graph *graph, ws_str id) {
  for (int note = graph->count - 1; note >= 0; note--) {
    const ws_node *earlier = ws_graph_node(graph, note);
    if (!ws_str_starts_with(earlier->path, id)) break;
    if (ws_str_equal(earlier->id, id)) return true;
  }
  return false;
}

static ws_node read_node(ws_graph *graph, sqlite3_stmt *row) {
  ws_node node = {
      .row = sqlite3_column_int64(row, ROW),
      .path = keep(&graph->arena, row, PATH),
      .time = sqlite3_column_int64(row, TIME),
      .date = keep(&graph->arena, row, DATE),
      .title = keep(&graph->arena, row, TITLE),
      .aliases = keep(&graph->arena, row, ALIASES),
      .problem = keep(&graph->arena, row, PROBLEM),
      .unresolved = keep(&graph->arena, row, UNRESOLVED),
      .community = sqlite3_column_int(row, COMMUNITY),
  };
  ws_str id = ws_filename_id(node.path), folder = ws_filename_folder(node.path);
  node.id = is_taken(graph, id) ? node.path : id;
  if (!node.title.len) node.title = ws_filename_base(id);
  node.category =
      ws_graph_symbol(graph, &graph->categories, folder.len ? folder : ws_db_text(row, CATEGORY));
  return node;
}

static void add_stored(ws_stored *stored, ws_db *db, ws_graph *graph, sqlite3_stmt *row,
                       const ws_node *node) {
  ws_str bins = ws_db_text(row, SKETCH);
  ws_stored_note note = {
      .is_settled =
          stored->edited &&
          ws_lookup_get(stored->edited, ws_lookup_number((uint64_t)node->row)) == WS_LOOKUP_ABSENT,
      .has_traits = bins.len == sizeof(ws_sketch),
      .community = node->community,
      .edges = keep(&stored->arena, row, EDGES),
  };
  if (!note.is_settled) {
    note.links = keep(&stored->arena, row, LINKS);
    note.mentions = keep(&stored->arena, row, MENTIONS);
  } else if (!note.has_traits || note.community < 0) {
    ws_db_fail(db, SQLITE_CORRUPT);
  }
  ws_sketch sketch = {0};
  if (note.has_traits) memcpy(&sketch, bins.data, sizeof sketch);
  WS_ARRAY_ADD(graph->sketches, sketch);
  WS_ARRAY_ADD(stored->notes, note);
  ws_db_check_memory(db, stored->notes.failed || stored->arena.failed);
}

static void add_note(ws_stored *stored, ws_db *db, ws_graph *graph, sqlite3_stmt *row) {
  int note = graph->count;
  ws_node node = read_node(graph, row);
  float length = (float)(uint32_t)sqlite3_column_int(row, LENGTH);
  /* Paths are unique, so only a damaged index gives a row twice. */
  if (ws_graph_note_in(graph, node.row) != WS_LOOKUP_ABSENT) ws_db_fail(db, SQLITE_CORRUPT);

  WS_ARRAY_ADD(graph->nodes, node);
  WS_ARRAY_ADD(graph->lengths, length);
  if (node.problem.len) WS_ARRAY_ADD(graph->troubled, note);
  ws_lookup_add(&graph->by_row, ws_lookup_number((uint64_t)node.row), note);
  add_stored(stored, db, graph, row, &node);
  ws_db_check_memory(db, ws_graph_failed(graph));
  if (db->status != SQLITE_OK) return;
  graph->count++;
  graph->total_length += length;
  for (ws_str sources = ws_db_text(row, SOURCES); sources.len;) {
    ws_str source = ws_filename_id(ws_record_next(&sources));
    ws_graph_cite(graph, note, ws_names_fold(&graph->names, &db->words, source));
  }
}

bool ws_stored_read(ws_stored *stored, ws_db *db, ws_graph *graph) {
  ws_str after = graph->count ? ws_graph_node(graph, graph->count - 1)->path : WS_STR("");
  sqlite3_stmt *rows = ws_db_query(db, notes_after, "b", after);
  for (int i = 0; i < ROWS_PER_STEP; i++) {
    if (!ws_db_next(db, rows)) return false;
    add_note(stored, db, graph, rows);
  }
  return true;
}

void ws_stored_release(ws_stored *stored) {
  ws_buffer_release(&stored->notes);
  ws_arena_release(&stored->arena);
}
