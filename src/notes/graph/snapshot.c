#include "notes/graph/snapshot.h"

#include "notes/index/packed.h"

enum { PAGE_BYTES = 64 * 1024, ARRAY_COUNT = 7 };

static ws_buffer *current_array(const ws_snapshot *self, ws_graph *graph) {
  ws_buffer *arrays[ARRAY_COUNT] = {&graph->nodes,           &graph->measures, &graph->sketches,
                                    &graph->name_filters,    &graph->edges,    &graph->texts,
                                    &graph->relation_records};
  return arrays[self->array];
}

/* Moves past a page with `len` bytes of an array of `size`. False if that was the last page. */
static bool turn_page(ws_snapshot *self, size_t len, size_t size) {
  self->page++;
  self->offset += len;
  if (self->offset < size) return true;
  self->offset = 0;
  return ++self->array < ARRAY_COUNT;
}

bool ws_snapshot_load(ws_snapshot *self, ws_db *db, ws_graph *graph) {
  sqlite3_stmt *row = ws_db_query(db, "SELECT notes FROM snapshot WHERE page = ?", "i", self->page);
  if (!ws_db_next(db, row)) return false;
  ws_str packed = ws_packed_check(db, ws_db_text(row, 0));
  uint64_t tag = ws_packed_take_number(&packed), page = ws_packed_take_number(&packed);
  int64_t generation = (int64_t)ws_packed_take_number(&packed);
  size_t size = (size_t)ws_packed_take_number(&packed);
  if (self->page == 0) self->tag = tag;
  if (tag != self->tag || page != (uint64_t)self->page) return false;

  ws_buffer *array = current_array(self, graph);
  if (self->offset == 0) ws_buffer_reserve(array, size);
  ws_buffer_add(array, packed);
  if (turn_page(self, packed.len, size)) return true;
  ws_graph_number_relations(graph);
  graph->saved_generation = generation;
  return false;
}

bool ws_snapshot_save(ws_snapshot *self, ws_db *db, ws_graph *graph) {
  if (self->page == 0) sqlite3_randomness(sizeof self->tag, &self->tag);
  ws_str array = ws_buffer_str(current_array(self, graph));
  ws_str bytes = ws_str_skip(array, self->offset);
  if (bytes.len > PAGE_BYTES) bytes.len = PAGE_BYTES;

  ws_buffer packed = {0};
  ws_packed_add_number(&packed, self->tag);
  ws_packed_add_number(&packed, (uint64_t)self->page);
  ws_packed_add_number(&packed, (uint64_t)graph->generation);
  ws_packed_add_number(&packed, array.len);
  ws_buffer_add(&packed, bytes);
  WS_DB_RUN(db, "REPLACE INTO snapshot VALUES(?, ?)", "ib", self->page, ws_packed_finish(&packed));
  ws_db_check_memory(db, packed.failed);
  ws_buffer_release(&packed);

  if (turn_page(self, bytes.len, array.len)) return true;
  WS_DB_RUN(db, "DELETE FROM snapshot WHERE page >= ?", "i", self->page);
  graph->saved_generation = graph->generation;
  return false;
}
