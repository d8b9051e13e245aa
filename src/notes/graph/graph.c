#include "notes/graph/graph.h"

#include <stdlib.h>

#include "notes/base/filename.h"
#include "notes/base/record.h"

#define BUFFERS_OF(graph)                                                                          \
  {                                                                                                \
    &(graph)->nodes, &(graph)->measures, &(graph)->sketches, &(graph)->name_filters,               \
        &(graph)->edges, &(graph)->texts, &(graph)->relation_records, &(graph)->with_problems,     \
        &(graph)->citations, &(graph)->sources                                                     \
  }
#define LOOKUPS_OF(graph)                                                                          \
  {                                                                                                \
    &(graph)->by_row, &(graph)->relation_numbers, &(graph)->first_citations,                       \
        &(graph)->source_numbers                                                                   \
  }

static int number_relation(ws_graph *graph, ws_str text) {
  int number = (int)graph->relations.count;
  text = ws_arena_copy(&graph->arena, text);
  ws_texts_add(&graph->relations, &graph->arena, text);
  ws_lookup_add(&graph->relation_numbers, ws_lookup_text(text), number);
  return number;
}

ws_graph *ws_graph_new(void) {
  static const char *const known[] = {"link",       "mention",       "co_recalled",
                                      "supersedes", "superseded_by", "contradicts"};
  ws_graph *graph = calloc(1, sizeof *graph);
  if (!graph) return NULL;
  for (size_t i = 0; i < WS_COUNT(known); i++) number_relation(graph, ws_str_of(known[i]));
  return ws_graph_retain(graph);
}

ws_graph *ws_graph_retain(ws_graph *graph) {
  graph->references++;
  return graph;
}

void ws_graph_release(ws_graph *graph) {
  if (!graph || --graph->references) return;
  ws_buffer *buffers[] = BUFFERS_OF(graph);
  for (size_t i = 0; i < WS_COUNT(buffers); i++) ws_buffer_release(buffers[i]);
  ws_lookup *lookups[] = LOOKUPS_OF(graph);
  for (size_t i = 0; i < WS_COUNT(lookups); i++) ws_lookup_release(lookups[i]);
  ws_names_release(&graph->names);
  ws_arena_release(&graph->arena);
  free(graph);
}

bool ws_graph_failed(const ws_graph *graph) {
  bool failed = ws_names_failed(&graph->names) || graph->arena.failed;
  const ws_buffer *buffers[] = BUFFERS_OF(graph);
  for (size_t i = 0; i < WS_COUNT(buffers); i++) failed |= buffers[i]->failed;
  const ws_lookup *lookups[] = LOOKUPS_OF(graph);
  for (size_t i = 0; i < WS_COUNT(lookups); i++) failed |= lookups[i]->failed;
  return failed;
}

static ws_note_facts facts_as_shown(ws_str packed) {
  ws_note_facts facts = ws_note_facts_unpack(packed);
  ws_str folder = ws_filename_folder(facts.path);
  if (folder.len) facts.category = folder;
  if (!facts.title.len) facts.title = ws_filename_name(facts.path);
  return facts;
}

ws_note_facts ws_graph_facts(const ws_graph *graph, int note) {
  return facts_as_shown(ws_graph_text(graph, ws_graph_node(graph, note)->facts));
}

ws_str ws_graph_path(const ws_graph *graph, int note) {
  return ws_note_facts_path(ws_graph_text(graph, ws_graph_node(graph, note)->facts));
}

/* A note keeps its extension if an earlier one has the same id, as "a.markdown" has for "a.md".
 * That one's path starts with the id, and paths are in order, so it is among the last. */
ws_str ws_graph_id(const ws_graph *graph, int note) {
  ws_str path = ws_graph_path(graph, note), id = ws_filename_id(path);
  while (note-- > 0) {
    ws_str earlier = ws_graph_path(graph, note);
    if (!ws_str_starts_with(earlier, id)) break;
    if (ws_str_equal(ws_filename_id(earlier), id)) return path;
    if (ws_str_equal(earlier, id) && ws_str_equal(ws_graph_id(graph, note), id)) return path;
  }
  return id;
}

ws_resolution ws_graph_resolve(ws_graph *graph, ws_str folder, const ws_note_link *link) {
  ws_resolution found = ws_names_resolve(&graph->names, folder, link);
  if (found.note >= 0) found.note = ws_graph_note_in(graph, found.note);
  return found;
}

void ws_graph_learn_name(ws_graph *graph, int note) {
  const ws_node *node = ws_graph_node(graph, note);
  ws_note_facts facts = ws_note_facts_unpack(ws_graph_text(graph, node->facts));
  ws_names_add(&graph->names, (int)node->row, facts.path, ws_graph_id(graph, note), facts.aliases);
}

ws_range ws_graph_add_text(ws_graph *graph, ws_str text) {
  ws_range range = {(uint32_t)graph->texts.len, (uint32_t)text.len};
  ws_buffer_add(&graph->texts, text);
  graph->texts.failed |= graph->texts.len > UINT32_MAX;
  return range;
}

int ws_graph_relation(ws_graph *graph, ws_str text) {
  int number = ws_lookup_get(&graph->relation_numbers, ws_lookup_text(text));
  if (number >= 0) return number;
  ws_record_add_text(&graph->relation_records, text);
  ws_record_end(&graph->relation_records);
  return number_relation(graph, text);
}

void ws_graph_number_relations(ws_graph *graph) {
  for (ws_str records = ws_buffer_str(&graph->relation_records); records.len;) {
    number_relation(graph, ws_record_next(&records));
  }
}

static void cite(ws_graph *graph, int note, ws_str name) {
  ws_lookup_key key = ws_lookup_number(ws_hash_text(ws_names_fold(&graph->names, name)));
  int number = ws_lookup_get(&graph->source_numbers, key);
  if (number < 0) {
    number = WS_ARRAY_COUNT(graph->sources, ws_source);
    ws_source unseen = {.first_citation = -1};
    WS_ARRAY_ADD(graph->sources, unseen);
    ws_lookup_add(&graph->source_numbers, key, number);
  }
  if (ws_graph_failed(graph)) return;

  ws_source *cited = &WS_ARRAY_ITEMS(graph->sources, ws_source)[number];
  const ws_citation *citations = WS_ARRAY_ITEMS(graph->citations, ws_citation);
  if (cited->count && citations[cited->first_citation].note == note) return;
  ws_citation citation = {note, number, cited->first_citation};
  cited->first_citation = WS_ARRAY_COUNT(graph->citations, ws_citation);
  cited->count++;
  WS_ARRAY_ADD(graph->citations, citation);
}

void ws_graph_count_note(ws_graph *graph) {
  int note = graph->count++;
  const ws_node *node = ws_graph_node(graph, note);
  graph->total_length += ws_graph_measures(graph, note).length;
  graph->languages |= ws_graph_measures(graph, note).languages;
  ws_lookup_add(&graph->by_row, ws_lookup_number((uint64_t)node->row), note);
  if (node->flags & WS_NODE_HAS_PROBLEM) WS_ARRAY_ADD(graph->with_problems, note);
  if (!(node->flags & WS_NODE_HAS_SOURCES)) return;

  ws_lookup_add(&graph->first_citations, ws_lookup_number((uint64_t)note),
                WS_ARRAY_COUNT(graph->citations, ws_citation));
  for (ws_str sources = ws_graph_facts(graph, note).sources; sources.len;) {
    cite(graph, note, ws_filename_id(ws_record_next(&sources)));
  }
}

static void add_node(ws_graph *graph, ws_node node, ws_str facts, ws_note_measures measures,
                     const ws_sketch *sketch, const ws_name_filter *filter) {
  node.facts = ws_graph_add_text(graph, facts);
  node.unresolved = node.edges = (ws_range){0};
  WS_ARRAY_ADD(graph->nodes, node);
  WS_ARRAY_ADD(graph->measures, measures);
  WS_ARRAY_ADD(graph->sketches, *sketch);
  WS_ARRAY_ADD(graph->name_filters, *filter);
  if (!graph->texts.failed && !graph->nodes.failed && !graph->measures.failed)
    ws_graph_count_note(graph);
}

void ws_graph_add_note(ws_graph *graph, int64_t row, int64_t modified, ws_str facts) {
  ws_note_facts shown = facts_as_shown(facts);
  ws_node node = {
      .row = row,
      .time = shown.date.len ? shown.time : modified,
      .category = ws_hash_text(shown.category),
      .flags = (shown.date.len ? WS_NODE_HAS_DATE : 0) |
               (shown.problem.len ? WS_NODE_HAS_PROBLEM : 0) |
               (shown.sources.len ? WS_NODE_HAS_SOURCES : 0),
  };
  ws_note_measures measures = {shown.length, shown.languages, shown.part_count};
  add_node(graph, node, facts, measures, &(ws_sketch){0}, &(ws_name_filter){0});
}

void ws_graph_copy_note(ws_graph *graph, const ws_graph *from, int note) {
  const ws_node *node = ws_graph_node(from, note);
  add_node(graph, *node, ws_graph_text(from, node->facts), ws_graph_measures(from, note),
           ws_graph_sketch(from, note), ws_graph_name_filter(from, note));
}
