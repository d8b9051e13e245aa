#include "notes/search/search.h"

#include "base/clock.h"
#include "text/plain.h"

enum { MAX_QUERY = 4096, MOST_RESPELLINGS = 4 };

bool ws_note_search_start(ws_note_search *search, ws_folder *index, ws_str query,
                          ws_hits_options options, ws_error *error) {
  if (query.len > MAX_QUERY) {
    return ws_error_set(error, WS_ERROR_CONFIG, "a query of the notes may have at most %d bytes",
                        MAX_QUERY);
  }
  search->hits.options = options;
  search->hits.has_history = index->has_history;
  /* Writing makes a process wait for the disk four times, so its first search saves nothing. */
  search->hits.may_save = index->passes_finished > 1;
  search->hits.graph = search->match.graph = search->graph = ws_graph_retain(index->graph);
  search->match.scores =
      ws_arena_calloc(&search->arena, (size_t)search->graph->count, sizeof(float));
  ws_query_parse(&search->query, &index->db.tokenizer.stemmer,
                 ws_plain_line(query, &search->scratch), search->graph->languages);
  bool failed = search->arena.failed || ws_query_failed(&search->query) || search->scratch.failed;
  return !failed || ws_error_no_memory(error);
}

static bool has_lookups(const ws_note_search *self) {
  return self->next_term < ws_query_count(&self->query) ||
         self->next_phrase < self->query.phrases.count;
}

/* Scores the next term or phrase, or goes on correcting a term that matched nothing. */
static void look_up(ws_note_search *self, ws_db *db) {
  if (self->next_term == ws_query_count(&self->query)) {
    ws_match_phrase(&self->match, db, self->query.phrases.items[self->next_phrase++]);
    return;
  }
  ws_term *term = ws_query_term(&self->query, self->next_term);
  if (self->is_correcting) {
    self->is_correcting = ws_typos_step(&self->typos, db, &self->query, term);
    if (!self->is_correcting && !term->respelling.len) self->next_term++;
    return;
  }
  ws_match_term(&self->match, db, term);
  if (term->importance > 0 && !term->is_prefix) ws_snippets_add_term(&self->snippets, term);
  self->is_correcting = term->importance == 0 && ws_typos_may_correct(term) &&
                        self->respellings_tried++ < MOST_RESPELLINGS;
  if (!self->is_correcting) self->next_term++;
}

static bool has_snippets_to_find(const ws_note_search *self) {
  return self->shown < self->hits.count;
}

static void find_snippet(ws_note_search *self, ws_db *db) {
  ws_hit *hit = &self->hits.items[self->shown++];
  ws_note_part part;
  int64_t row = ws_graph_node(self->graph, hit->note)->row;
  if (!ws_text_read(db, row, ws_match_best_part(&self->match, hit->note), &part)) return;
  ws_buffer_clear(&self->scratch);
  ws_str anchor = ws_snippets_add(&self->snippets, &db->tokenizer.stemmer, &part, &self->scratch);
  hit->anchor = ws_arena_copy(&self->arena, anchor);
  hit->snippet = ws_arena_copy(&self->arena, ws_buffer_str(&self->scratch));
  ws_db_check_memory(db, self->scratch.failed);
}

static bool has_reading(const ws_note_search *self) {
  return has_lookups(self) || has_snippets_to_find(self);
}

/* Reads terms before the ranking, and the hits' texts after it. */
static void read_until(ws_note_search *self, ws_db *db, double deadline) {
  if (!has_reading(self) || !ws_db_begin(db, WS_DB_READ)) return;
  while (db->identity == self->graph->identity && db->status == SQLITE_OK) {
    (has_lookups(self) ? look_up : find_snippet)(self, db);
    if (!has_reading(self) || ws_clock_now() >= deadline) break;
  }
  ws_db_end(db);
}

static bool has_loading(const ws_note_search *self) {
  return self->hits.options.full_content && self->loaded < self->shown;
}

static void load_body(ws_note_search *self, const char *root) {
  ws_hit *hit = &self->hits.items[self->loaded];
  ws_str path = ws_graph_path(self->graph, hit->note);
  if (!ws_body_loader_step(&self->body, root, path, &hit->body)) self->loaded++;
}

ws_step ws_note_search_step(ws_note_search *search, ws_folder *index) {
  if (!ws_folder_serves(index, search->graph)) return WS_STEP_FAILED;
  ws_db *db = &index->db;
  double started = ws_clock_now(), deadline = started + WS_SLICE_SECONDS;
  read_until(search, db, deadline);
  if (!has_lookups(search) && !search->hits.stage_count) {
    ws_hits_rank(&search->hits, db, search->match.scores, ws_buffer_str(&search->query.words),
                 search->seconds + ws_clock_now() - started);
    read_until(search, db, deadline);
  }
  while (has_loading(search) && ws_clock_now() < deadline) load_body(search, index->tree.root);
  search->seconds += ws_clock_now() - started;
  ws_db_check_memory(db, search->arena.failed || ws_query_failed(&search->query));
  if (!ws_folder_serves(index, search->graph)) return WS_STEP_FAILED;
  return has_reading(search) || has_loading(search) ? WS_STEP_MORE : WS_STEP_DONE;
}

void ws_note_search_release(ws_note_search *search) {
  ws_graph_release(search->graph);
  search->graph = NULL;
  ws_hits_release(&search->hits);
  ws_query_release(&search->query);
  ws_match_release(&search->match);
  ws_typos_release(&search->typos);
  ws_snippets_release(&search->snippets);
  ws_body_loader_release(&search->body);
  ws_buffer_release(&search->scratch);
  ws_arena_release(&search->arena);
}
