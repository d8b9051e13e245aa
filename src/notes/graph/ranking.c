#include "notes/graph/ranking.h"

#include <math.h>

static const struct {
  const char *load, *save;
} caches[] = {
    [WS_CACHE_RELATEDNESS] = {"SELECT graph, peers FROM relatedness WHERE note = ?",
                              "REPLACE INTO relatedness VALUES(?, ?, ?)"},
    [WS_CACHE_INSIGHTS] = {"SELECT graph, findings FROM insights WHERE kind = ?",
                           "REPLACE INTO insights VALUES(?, ?, ?)"},
};

int ws_ranked_compare(const void *a, const void *b) {
  const ws_ranked *first = a, *second = b;
  if (first->score != second->score) return first->score > second->score ? -1 : 1;
  return first->note != second->note ? first->note - second->note : first->other - second->other;
}

void ws_best_add(ws_best *best, ws_ranked item) {
  int position = best->count;
  if (position == best->capacity) {
    if (ws_ranked_compare(&item, &best->items[--position]) >= 0) return;
  } else {
    best->count++;
  }
  for (; position > 0 && ws_ranked_compare(&item, &best->items[position - 1]) < 0; position--) {
    best->items[position] = best->items[position - 1];
  }
  best->items[position] = item;
}

/* It differs for a list of another graph, and for a damaged one. The identity counts because
 * generations start from 1 again after a rebuild. */
static int64_t checksum_of(const ws_graph *graph, int64_t key, ws_str list) {
  uint64_t version = ws_hash_mix((uint64_t)graph->identity, (uint64_t)graph->generation);
  return (int64_t)ws_hash_mix(ws_hash_mix(version, (uint64_t)key), ws_hash_text(list));
}

static bool fits(const ws_graph *graph, const ws_buffer *list) {
  const ws_ranked *items = WS_ARRAY_ITEMS(*list, ws_ranked);
  for (int i = 0; i < WS_ARRAY_COUNT(*list, ws_ranked); i++) {
    if (items[i].note < 0 || items[i].note >= graph->count || items[i].other < 0 ||
        items[i].other >= graph->count || !isfinite(items[i].score) || items[i].score < 0) {
      return false;
    }
  }
  return !list->failed;
}

bool ws_ranking_load(ws_db *db, const ws_graph *graph, ws_cache cache, int64_t key,
                     ws_buffer *out) {
  if (!db->connection) return false;
  sqlite3_stmt *row = ws_db_query(db, caches[cache].load, "i", key);
  bool found = ws_db_next(db, row) &&
               sqlite3_column_int64(row, 0) == checksum_of(graph, key, ws_db_text(row, 1));
  if (found) ws_buffer_add(out, ws_db_text(row, 1));
  sqlite3_reset(row);
  if (found && fits(graph, out)) return true;
  ws_buffer_clear(out);
  return false;
}

void ws_ranking_save(ws_db *db, const ws_graph *graph, ws_cache cache, int64_t key,
                     const ws_buffer *list) {
  if (!db->connection || !graph->generation || list->failed) return;
  if (!ws_db_begin_optional(db, graph->identity)) return;
  ws_str bytes = ws_buffer_str(list);
  WS_DB_RUN(db, caches[cache].save, "iib", key, checksum_of(graph, key, bytes), bytes);
  ws_db_end_optional(db);
}
