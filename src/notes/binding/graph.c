/* A graph as Lua sees it. It stays as it is while the index moves on. */
#include <limits.h>

#include "notes/base/record.h"
#include "notes/binding/common.h"
#include "notes/graph/communities.h"
#include "notes/graph/insights.h"
#include "notes/graph/related.h"
#include "notes/graph/shortest_path.h"
#include "notes/graph/ties.h"
#include "text/percent.h"
#include "text/plain.h"

#define GRAPH "websearch.notes.graph"

typedef struct {
  ws_graph *graph;
  ws_buffer root_url, scan_problems;
  ws_buffer list, scratch;
} view;

static void add_url_path(ws_buffer *out, ws_str path) {
  for (size_t i = 0; i < path.len; i++) ws_percent_add_unless(out, path.data[i], "/-._~");
}

int ws_notes_graph_new(lua_State *L) {
  view *self = ws_notes_new_object(L, GRAPH, sizeof *self);
  const ws_folder *index = ws_notes_check_updated(L);
  self->graph = ws_graph_retain(index->graph);
  ws_buffer_add(&self->root_url, WS_STR("file://"));
  add_url_path(&self->root_url, ws_str_of(index->tree.root));
  if (index->tree.root[1]) ws_buffer_add_char(&self->root_url, '/');
  ws_buffer_add(&self->scan_problems, ws_buffer_str(&index->scan_problems));
  ws_value_check_memory(L, self->root_url.failed || self->scan_problems.failed);
  return 1;
}

static int release(lua_State *L) {
  view *self = luaL_checkudata(L, 1, GRAPH);
  ws_graph_release(self->graph);
  self->graph = NULL;
  ws_buffer_release(&self->root_url);
  ws_buffer_release(&self->scan_problems);
  ws_buffer_release(&self->list);
  ws_buffer_release(&self->scratch);
  return 0;
}

static view *check_view(lua_State *L) {
  view *self = luaL_checkudata(L, 1, GRAPH);
  luaL_argcheck(L, self->graph, 1, "the graph is closed");
  ws_buffer_clear(&self->list);
  return self;
}

/* The argument, which Lua counts from 1, counted from 0. */
static int check_number(lua_State *L, int position, int count) {
  lua_Integer number = luaL_checkinteger(L, position);
  luaL_argcheck(L, number >= 1 && number <= count, position, "out of range");
  return (int)number - 1;
}

/* A limit on the length of a list, cut down to `most`. */
static int check_limit(lua_State *L, int position, int most) {
  lua_Integer limit = luaL_checkinteger(L, position);
  luaL_argcheck(L, limit >= 0, position, "negative");
  return limit < most ? (int)limit : most;
}

/* graph:size() -> notes, communities */
static int graph_size(lua_State *L) {
  const ws_graph *graph = check_view(L)->graph;
  lua_pushinteger(L, graph->count);
  lua_pushinteger(L, graph->community_count);
  return 2;
}

/* The note whose id or title is shown as `text`. Showing cleans both, so an id with
 * two spaces in a row is not the name that the caller has. */
static int find_as_shown(view *self, ws_str text, bool by_title) {
  int found = WS_LOOKUP_ABSENT;
  for (int note = 0; note < self->graph->count; note++) {
    ws_str name =
        by_title ? ws_graph_facts(self->graph, note).title : ws_graph_id(self->graph, note);
    ws_str shown = ws_plain_line(name, &self->scratch);
    if (!ws_str_equal_fold(shown, text)) continue;
    if (found >= 0) return WS_LOOKUP_AMBIGUOUS;
    found = note;
  }
  return found;
}

/* graph:find(name) -> note; or nil, whether several fit */
static int graph_find(lua_State *L) {
  view *self = check_view(L);
  ws_graph *graph = self->graph;
  ws_note_link link = {.target = ws_value_check_text(L, 2)};
  while (graph->named < graph->count) ws_graph_learn_name(graph, graph->named++);
  ws_value_check_memory(L, ws_graph_failed(graph));
  int note = ws_graph_resolve(graph, WS_STR(""), &link).note;
  if (note == WS_LOOKUP_ABSENT) note = find_as_shown(self, link.target, false);
  if (note == WS_LOOKUP_ABSENT) note = find_as_shown(self, link.target, true);
  if (note >= 0) {
    lua_pushinteger(L, note + 1);
    return 1;
  }
  lua_pushnil(L);
  lua_pushboolean(L, note == WS_LOOKUP_AMBIGUOUS);
  return 2;
}

/* graph:note(note) -> { id, title, url, category, community, degree }, date or nil */
static int graph_note(lua_State *L) {
  view *self = check_view(L);
  const ws_graph *graph = self->graph;
  int note = check_number(L, 2, graph->count);
  ws_note_facts facts = ws_graph_facts(graph, note);
  ws_buffer_add(&self->list, ws_buffer_str(&self->root_url));
  add_url_path(&self->list, facts.path);
  lua_createtable(L, 0, 8);
  ws_notes_set_text(L, "id", ws_graph_id(graph, note), &self->scratch);
  ws_notes_set_text(L, "title", facts.title, &self->scratch);
  ws_field_set_text(L, "url", ws_value_check_buffer(L, &self->list));
  ws_notes_set_text(L, "category", facts.category, &self->scratch);
  ws_field_set_number(L, "community", ws_graph_node(graph, note)->community + 1);
  ws_field_set_number(L, "degree", graph->neighbors[note].count);
  if (facts.date.len) ws_value_push_text(L, facts.date);
  return facts.date.len ? 2 : 1;
}

static void set_edge(lua_State *L, view *self, const char *name, ws_edge_label edge) {
  if (edge.origin == WS_ORIGIN_NONE) return;
  lua_createtable(L, 0, 2);
  ws_notes_set_text(L, "relation", self->graph->relations.items[edge.relation], &self->scratch);
  ws_notes_set_float(L, "confidence", (double)edge.confidence / WS_CERTAIN);
  lua_setfield(L, -2, name);
}

/* graph:ties(note) -> { { note, outgoing?, incoming? } }, each edge { relation, confidence } */
static int graph_ties(lua_State *L) {
  view *self = check_view(L);
  int note = check_number(L, 2, self->graph->count);
  ws_neighbors neighbors = self->graph->neighbors[note];
  lua_createtable(L, neighbors.count, 0);
  for (int i = 0; i < neighbors.count; i++) {
    ws_tie tie = ws_tie_between(self->graph, note, neighbors.notes[i]);
    lua_createtable(L, 0, 3);
    ws_field_set_number(L, "note", neighbors.notes[i] + 1);
    set_edge(L, self, "outgoing", tie.out);
    set_edge(L, self, "incoming", tie.in);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

/* graph:corrections(note) -> backlinks, { { note, relation } } for the relations of correction */
static int graph_corrections(lua_State *L) {
  view *self = check_view(L);
  int note = check_number(L, 2, self->graph->count);
  ws_neighbors neighbors = self->graph->neighbors[note];
  int backlinks = 0, count = 0;
  lua_newtable(L);
  for (int i = 0; i < neighbors.count; i++) {
    ws_tie tie = ws_tie_between(self->graph, note, neighbors.notes[i]);
    backlinks += tie.in.origin >= WS_ORIGIN_LINK;
    for (int relation = WS_RELATION_SUPERSEDES; tie.corrections >> relation; relation++) {
      if (!ws_tie_holds(tie, relation)) continue;
      lua_createtable(L, 0, 2);
      ws_field_set_number(L, "note", neighbors.notes[i] + 1);
      ws_notes_set_text(L, "relation", self->graph->relations.items[relation], &self->scratch);
      lua_rawseti(L, -2, ++count);
    }
  }
  lua_pushinteger(L, backlinks);
  lua_insert(L, -2);
  return 2;
}

/* graph:unresolved(note) -> { { target, state } } */
static int graph_unresolved(lua_State *L) {
  view *self = check_view(L);
  int note = check_number(L, 2, self->graph->count);
  ws_str records = ws_graph_text(self->graph, ws_graph_node(self->graph, note)->unresolved);
  lua_newtable(L);
  for (int i = 1; records.len; i++) {
    ws_str record = ws_record_next(&records);
    lua_createtable(L, 0, 2);
    ws_notes_set_text(L, "target", ws_record_text(&record), &self->scratch);
    lua_pushstring(L, ws_record_number(&record) ? "tombstone" : "dangling");
    lua_setfield(L, -2, "state");
    lua_rawseti(L, -2, i);
  }
  return 1;
}

/* graph:community(number, limit) -> size, cohesion, its first notes */
static int graph_community(lua_State *L) {
  ws_graph *graph = check_view(L)->graph;
  int number = check_number(L, 2, graph->community_count);
  const ws_community *communities = ws_communities_measure(graph);
  if (!communities) return luaL_error(L, "out of memory");
  ws_community community = communities[number];
  int wanted = check_limit(L, 3, community.size);
  lua_pushinteger(L, community.size);
  lua_pushnumber(L, community.cohesion);
  lua_createtable(L, wanted, 0);
  for (int note = community.first_member, count = 0; count < wanted; note++) {
    if (ws_graph_node(graph, note)->community != number) continue;
    lua_pushinteger(L, note + 1);
    lua_rawseti(L, -2, ++count);
  }
  return 3;
}

/* graph:shortest_path(from, to, max_hops) -> its notes or nil, whether only a longer one exists */
static int graph_shortest_path(lua_State *L) {
  view *self = check_view(L);
  int count = self->graph->count;
  ws_path_outcome outcome =
      ws_shortest_path_find(self->graph, check_number(L, 2, count), check_number(L, 3, count),
                            check_limit(L, 4, count), &self->list);
  ws_value_check_memory(L, self->list.failed);
  if (outcome != WS_PATH_FOUND) {
    lua_pushnil(L);
    lua_pushboolean(L, outcome == WS_PATH_TOO_LONG);
    return 2;
  }
  lua_newtable(L);
  for (int i = 0; i < WS_ARRAY_COUNT(self->list, int); i++) {
    lua_pushinteger(L, WS_ARRAY_ITEMS(self->list, int)[i] + 1);
    ws_value_append(L);
  }
  lua_pushboolean(L, false);
  return 2;
}

static void push_ranked(lua_State *L, const ws_ranked *item) {
  lua_createtable(L, 0, 4);
  ws_field_set_number(L, "note", item->note + 1);
  ws_field_set_number(L, "other", item->other + 1);
  ws_notes_set_float(L, "score", item->score);
}

/* graph:related(note, limit) -> { { note, score, signals } } */
static int graph_related(lua_State *L) {
  const ws_graph *graph = check_view(L)->graph;
  int note = check_number(L, 2, graph->count);
  int limit = check_number(L, 3, INT_MAX) + 1;
  size_t capacity = (size_t)(limit < graph->count ? limit : graph->count);
  ws_best best = {lua_newuserdatauv(L, capacity * sizeof(ws_ranked), 0), (int)capacity, 0};
  ws_signals *signals = lua_newuserdatauv(L, capacity * sizeof *signals, 0);
  ws_value_check_memory(L, !ws_related_find(graph, note, &best, signals));
  lua_createtable(L, best.count, 0);
  for (int i = 0; i < best.count; i++) {
    push_ranked(L, &best.items[i]);
    lua_createtable(L, 0, 6);
    ws_notes_set_float(L, "direct_link", signals[i].direct_link);
    ws_notes_set_float(L, "source_overlap", signals[i].source_overlap);
    ws_notes_set_float(L, "adamic_adar", signals[i].adamic_adar);
    ws_notes_set_float(L, "type_affinity", signals[i].type_affinity);
    ws_notes_set_float(L, "co_recall", signals[i].co_recall);
    ws_notes_set_float(L, "near_copy", signals[i].near_copy);
    lua_setfield(L, -2, "signals");
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

/* graph:insights(kind, limit) -> { { note, other, score } }, how many there are in all */
static int graph_insights(lua_State *L) {
  static const char *const kinds[] = {"isolated", "sparse", "bridge", "surprising", NULL};
  view *self = check_view(L);
  ws_insight kind = (ws_insight)luaL_checkoption(L, 2, NULL, kinds);
  ws_insights_find(&ws_notes_owner(L)->db, self->graph, kind, &self->list);
  ws_value_check_memory(L, self->list.failed);
  int total = WS_ARRAY_COUNT(self->list, ws_ranked), count = check_limit(L, 3, total);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    push_ranked(L, &WS_ARRAY_ITEMS(self->list, ws_ranked)[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushinteger(L, total);
  return 2;
}

static void add_problem(lua_State *L, view *self, int position, ws_str path, ws_str message) {
  lua_createtable(L, 0, 2);
  ws_notes_set_text(L, "path", path, &self->scratch);
  ws_notes_set_text(L, "message", message, &self->scratch);
  lua_rawseti(L, -2, position);
}

/* graph:problems(limit) -> { { path, message } }, how many there are in all */
static int graph_problems(lua_State *L) {
  view *self = check_view(L);
  int limit = check_limit(L, 2, INT_MAX), total = WS_ARRAY_COUNT(self->graph->with_problems, int);
  lua_newtable(L);
  for (int i = 0; i < total && i < limit; i++) {
    int note = WS_ARRAY_ITEMS(self->graph->with_problems, int)[i];
    ws_note_facts facts = ws_graph_facts(self->graph, note);
    add_problem(L, self, i + 1, facts.path, facts.problem);
  }
  for (ws_str records = ws_buffer_str(&self->scan_problems); records.len; total++) {
    ws_str record = ws_record_next(&records), path = ws_record_text(&record);
    if (total < limit) add_problem(L, self, total + 1, path, record);
  }
  lua_pushinteger(L, total);
  return 2;
}

void ws_notes_graph_define(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"size", graph_size},
      {"find", graph_find},
      {"note", graph_note},
      {"ties", graph_ties},
      {"corrections", graph_corrections},
      {"unresolved", graph_unresolved},
      {"community", graph_community},
      {"shortest_path", graph_shortest_path},
      {"related", graph_related},
      {"insights", graph_insights},
      {"problems", graph_problems},
      {NULL, NULL},
  };
  ws_define_type(L, GRAPH, methods, release);
}
