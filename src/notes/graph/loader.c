#include "notes/graph/loader.h"

#include <limits.h>
#include <stdlib.h>

#include "notes/base/filename.h"
#include "notes/base/record.h"
#include "notes/index/changes.h"

enum { NOTES_PER_STEP = 256, NAMES_WORTH_FILTERING = 64, ROOM_TO_GROW = 16 * 1024 };

/* A row of the table of notes. */
typedef struct {
  int64_t row, modified;
  ws_str facts; /* empty for a note that was removed */
  ws_str path;
} stored_note;

/* `found` stands at a note's id, time and facts. The texts last until it moves on. */
static stored_note read_row(ws_db *db, sqlite3_stmt *found) {
  stored_note note = {.row = sqlite3_column_int64(found, 0),
                      .modified = sqlite3_column_int64(found, 1),
                      .facts = ws_packed_check(db, ws_db_text(found, 2))};
  note.path = ws_note_facts_path(note.facts);
  /* Names hold rows as ints. A rebuild numbers the rows from 1 again. */
  if (note.row < 1 || note.row > INT_MAX) ws_db_fail(db, SQLITE_CORRUPT);
  return note;
}

static int compare_notes(const void *a, const void *b) {
  return ws_str_compare(((const stored_note *)a)->path, ((const stored_note *)b)->path);
}

static void add_name(ws_loader *self, ws_graph *graph, ws_str name) {
  uint64_t hash = ws_names_filter_hash(&graph->names, name);
  WS_ARRAY_ADD(self->name_hashes, hash);
  ws_mention mention;
  if (!ws_mention_of(&mention, name)) return;
  WS_ARRAY_ADD(self->name_hashes, mention.phrase);
  if (mention.joined) WS_ARRAY_ADD(self->name_hashes, mention.joined);
}

static void add_names(ws_loader *self, ws_graph *graph, ws_note_facts facts) {
  add_name(self, graph, ws_filename_name(facts.path));
  while (facts.aliases.len) add_name(self, graph, ws_record_next(&facts.aliases));
}

static void read_change(ws_loader *self, ws_db *db, ws_graph *graph, int64_t row) {
  sqlite3_stmt *found = ws_db_query(
      db, "SELECT id, modified, facts FROM notes WHERE id = ? AND facts NOT NULL", "i", row);
  bool exists = ws_db_next(db, found);
  stored_note stored = exists ? read_row(db, found) : (stored_note){.row = row};
  stored.facts = ws_arena_copy(&self->arena, stored.facts);
  ws_note_facts facts = ws_note_facts_unpack(stored.facts);
  int note = ws_graph_note_in(self->earlier, row);
  if (note < 0 && !exists) {
    /* The row is WS_EVERY_NOTE, or a note was added and deleted again. Its name is then unknown,
     * and any dangling link may have become a tombstone. */
    self->is_all_stale = true;
  } else if (note < 0) {
    add_names(self, graph, facts);
    self->keeps_names &= !ws_names_has_id_like(&self->earlier->names, facts.path);
    stored.path = facts.path;
    WS_ARRAY_ADD(self->added, stored);
  } else {
    ws_note_facts old = ws_graph_facts(self->earlier, note);
    if (!exists || !ws_str_equal(old.aliases, facts.aliases)) {
      add_names(self, graph, old);
      if (exists) add_names(self, graph, facts);
      self->keeps_names = false;
    }
    /* Its recalls went with it, which changes the companions of other notes. */
    self->is_all_stale |= !exists && graph->recalls_counted;
    self->lost_edges |= !exists && ws_graph_node(self->earlier, note)->edges.count;
    stored.path = old.path;
    WS_ARRAY_ADD(self->changed, stored);
  }
}

static void sort_notes(ws_buffer *list) {
  if (list->len)
    qsort(list->data, list->len / sizeof(stored_note), sizeof(stored_note), compare_notes);
}

static void check_memory(const ws_loader *self, ws_db *db) {
  ws_db_check_memory(db, self->notes.failed || self->added.failed || self->changed.failed ||
                             self->name_hashes.failed || self->arena.failed);
}

void ws_loader_start(ws_loader *self, ws_db *db, ws_graph *graph, ws_graph *earlier) {
  sqlite3_stmt *changes = earlier ? ws_changes_since(db, earlier->generation) : NULL;
  if (!changes) return;
  self->earlier = earlier;
  self->keeps_names = earlier->named == earlier->count && !ws_names_failed(&earlier->names);
  self->new_numbers = ws_arena_alloc(&self->arena, (size_t)earlier->count * sizeof(int));
  while (ws_db_next(db, changes)) read_change(self, db, graph, sqlite3_column_int64(changes, 0));
  self->is_all_stale |= WS_ARRAY_COUNT(self->name_hashes, uint64_t) > NAMES_WORTH_FILTERING;
  sort_notes(&self->added);
  sort_notes(&self->changed);
  check_memory(self, db);

  graph->saved_generation = earlier->saved_generation;
  ws_buffer_add(&graph->relation_records, ws_buffer_str(&earlier->relation_records));
  ws_graph_number_relations(graph);
  ws_buffer_reserve(&graph->nodes, earlier->nodes.len + ROOM_TO_GROW);
  ws_buffer_reserve(&graph->sketches, earlier->sketches.len + ROOM_TO_GROW);
  ws_buffer_reserve(&graph->name_filters, earlier->name_filters.len + ROOM_TO_GROW);
  ws_buffer_reserve(&graph->edges, earlier->edges.len + ROOM_TO_GROW);
  ws_buffer_reserve(&graph->texts, earlier->texts.len + ROOM_TO_GROW);
  if (self->keeps_names) {
    ws_db_check_memory(db, ws_names_failed(&graph->names));
    ws_names_release(&graph->names);
    graph->names = earlier->names;
    earlier->names = (ws_names){0};
    earlier->named = 0;
  }
}

static void add_loaded(ws_loader *self, int earlier, bool is_stale) {
  ws_loaded_note loaded = {earlier, is_stale};
  WS_ARRAY_ADD(self->notes, loaded);
  self->has_stale |= is_stale;
}

static bool uses_changed_name(const ws_loader *self, int note) {
  const ws_name_filter *filter = ws_graph_name_filter(self->earlier, note);
  const uint64_t *hashes = WS_ARRAY_ITEMS(self->name_hashes, uint64_t);
  for (int i = 0; i < WS_ARRAY_COUNT(self->name_hashes, uint64_t); i++) {
    if (ws_name_filter_may_have(filter, hashes[i])) return true;
  }
  return false;
}

/* NULL past the end of the list. */
static const stored_note *note_at(const ws_buffer *list, int position) {
  bool is_there = position < WS_ARRAY_COUNT(*list, stored_note);
  return is_there ? &WS_ARRAY_ITEMS(*list, stored_note)[position] : NULL;
}

static void take_earlier(ws_loader *self, ws_graph *graph, int note) {
  const ws_node *old = ws_graph_node(self->earlier, note);
  const stored_note *changed = note_at(&self->changed, self->next_changed);
  int number = self->new_numbers[note] = graph->count;
  if (!changed || changed->row != old->row) {
    ws_graph_copy_note(graph, self->earlier, note);
    add_loaded(self, note, self->is_all_stale || uses_changed_name(self, note));
    return;
  }
  self->next_changed++;
  if (!changed->facts.len) {
    self->new_numbers[note] = -1;
    return;
  }
  ws_graph_add_note(graph, changed->row, changed->modified, changed->facts);
  if (!ws_graph_failed(graph)) ws_graph_node(graph, number)->community = old->community;
  add_loaded(self, note, true);
}

static bool merge_some(ws_loader *self, ws_graph *graph) {
  for (int i = 0; i < NOTES_PER_STEP; i++) {
    bool has_earlier = self->next_earlier < self->earlier->count;
    const stored_note *added = note_at(&self->added, self->next_added);
    if (has_earlier && (!added || ws_str_compare(ws_graph_path(self->earlier, self->next_earlier),
                                                 added->path) <= 0)) {
      take_earlier(self, graph, self->next_earlier++);
    } else if (added) {
      ws_graph_add_note(graph, added->row, added->modified, added->facts);
      add_loaded(self, -1, true);
      if (self->keeps_names && !ws_graph_failed(graph))
        ws_graph_learn_name(graph, graph->count - 1);
      self->next_added++;
    } else {
      if (self->keeps_names) graph->named = graph->count;
      return false;
    }
  }
  return true;
}

static ws_str last_path(const ws_graph *graph) {
  return graph->count ? ws_graph_path(graph, graph->count - 1) : WS_STR("");
}

static bool read_some(ws_loader *self, ws_db *db, ws_graph *graph) {
  sqlite3_stmt *rows = ws_db_query(
      db, "SELECT id, modified, facts FROM notes WHERE path > ? AND facts NOT NULL ORDER BY path",
      "b", ws_arena_copy(&self->arena, last_path(graph)));
  for (int i = 0; i < NOTES_PER_STEP; i++) {
    if (!ws_db_next(db, rows)) return false;
    stored_note note = read_row(db, rows);
    /* Only a damaged index gives paths out of order, or a row twice. */
    if (ws_str_compare(last_path(graph), note.path) >= 0 ||
        ws_graph_note_in(graph, note.row) != WS_LOOKUP_ABSENT) {
      ws_db_fail(db, SQLITE_CORRUPT);
    }
    ws_graph_add_note(graph, note.row, note.modified, note.facts);
    add_loaded(self, -1, true);
  }
  return true;
}

bool ws_loader_step(ws_loader *self, ws_db *db, ws_graph *graph) {
  bool has_more = self->earlier ? merge_some(self, graph) : read_some(self, db, graph);
  check_memory(self, db);
  return has_more;
}

void ws_loader_release(ws_loader *self) {
  ws_buffer_release(&self->notes);
  ws_buffer_release(&self->added);
  ws_buffer_release(&self->changed);
  ws_buffer_release(&self->name_hashes);
  ws_arena_release(&self->arena);
}
