/* The notes and the edges between them, in memory. A finished graph never changes, so a search may
 * keep one while the index moves on. Notes are numbered from 0 in the order of their paths. */
#ifndef WS_GRAPH_H
#define WS_GRAPH_H

#include "base/arena.h"
#include "notes/base/array.h"
#include "notes/graph/names.h"
#include "notes/index/facts.h"
#include "notes/parse/features.h"
#include "notes/parse/link.h"

/* The first relation numbers; those that notes make up follow. */
enum {
  WS_RELATION_LINK,
  WS_RELATION_MENTION,
  WS_RELATION_CO_RECALLED,
  WS_RELATION_SUPERSEDES,
  WS_RELATION_SUPERSEDED_BY,
  WS_RELATION_CONTRADICTS,
};

typedef struct {
  int relation;
  uint16_t confidence;
  uint16_t origin; /* a ws_origin; WS_ORIGIN_NONE where there is no edge */
} ws_edge_label;

typedef struct {
  int target;
  ws_edge_label label;
} ws_edge;

/* A stretch of one of the graph's arrays. */
typedef struct {
  uint32_t start, count;
} ws_range;

enum { WS_NODE_HAS_DATE = 1, WS_NODE_HAS_PROBLEM = 2, WS_NODE_HAS_SOURCES = 4 };

/* What a search needs of a note. ws_graph_facts gives the rest. */
typedef struct {
  int64_t row;
  int64_t time;        /* of the note's date, else of the file's last change */
  uint64_t category;   /* a hash */
  ws_range facts;      /* in `texts`: a packed ws_note_facts */
  ws_range unresolved; /* in `texts`: records of a link's target, and 1 for a tombstone */
  ws_range edges;      /* those that start here, in the order of their targets */
  int community;
  uint32_t flags;
} ws_node;

/* What scoring needs of each note that matches, kept small so that it stays in the cache. */
typedef struct {
  uint32_t length; /* in words */
  uint16_t languages, part_count;
} ws_note_measures;

/* The notes that an edge in either direction joins to one note, in order. */
typedef struct {
  int *notes;
  int count;
} ws_neighbors;

/* A note's mention of a source under `source_notes`. */
typedef struct {
  int note, source;
  int next; /* the same source's next citation, or -1 */
} ws_citation;

typedef struct {
  int first_citation, count;
} ws_source;

typedef struct {
  int first_member, size;
  double cohesion;
} ws_community;

typedef struct {
  size_t references;
  int64_t identity;
  int64_t generation;       /* 0 if the index changed while it was read */
  int64_t saved_generation; /* of the last snapshot that it stems from or went into */
  int64_t recalls_counted;

  /* These hold no pointers, so the snapshot keeps them byte for byte. */
  ws_buffer nodes;        /* of ws_node */
  ws_buffer measures;     /* of ws_note_measures, for each note */
  ws_buffer sketches;     /* of ws_sketch, likewise */
  ws_buffer name_filters; /* of ws_name_filter, likewise */
  ws_buffer edges;        /* of ws_edge; none joins a note to itself */
  ws_buffer texts;
  ws_buffer relation_records; /* one for each made-up relation, in the order of their numbers */

  /* These are made from the arrays above. */
  int count, community_count;
  double total_length;
  unsigned languages; /* a bit for each that a note is in */
  ws_lookup by_row;
  ws_neighbors *neighbors; /* for each note */
  ws_buffer with_problems; /* of int: the notes with a problem */
  ws_texts relations;
  ws_lookup relation_numbers;
  ws_buffer citations;       /* of ws_citation, those of a note together */
  ws_lookup first_citations; /* by note */
  ws_buffer sources;         /* of ws_source */
  ws_lookup source_numbers;  /* by the hash of the folded name */

  /* A search needs neither of these, so they are made on first use. */
  ws_community *communities;
  ws_names names; /* of the first `named` notes */
  int named;

  ws_arena arena;
} ws_graph;

/* The caller owns one reference. NULL when memory has run out. */
ws_graph *ws_graph_new(void);
ws_graph *ws_graph_retain(ws_graph *graph);
void ws_graph_release(ws_graph *graph); /* takes NULL */

/* Whether memory ran out while it was built. */
bool ws_graph_failed(const ws_graph *graph);

static inline ws_node *ws_graph_node(const ws_graph *graph, int note) {
  return &WS_ARRAY_ITEMS(graph->nodes, ws_node)[note];
}

static inline ws_note_measures ws_graph_measures(const ws_graph *graph, int note) {
  return WS_ARRAY_ITEMS(graph->measures, ws_note_measures)[note];
}

static inline ws_sketch *ws_graph_sketch(const ws_graph *graph, int note) {
  return &WS_ARRAY_ITEMS(graph->sketches, ws_sketch)[note];
}

static inline ws_name_filter *ws_graph_name_filter(const ws_graph *graph, int note) {
  return &WS_ARRAY_ITEMS(graph->name_filters, ws_name_filter)[note];
}

static inline ws_edge *ws_graph_edge(const ws_graph *graph, const ws_node *node, uint32_t number) {
  return &WS_ARRAY_ITEMS(graph->edges, ws_edge)[node->edges.start + number];
}

static inline ws_str ws_graph_text(const ws_graph *graph, ws_range range) {
  return (ws_str){graph->texts.data + range.start, range.count};
}

/* The note in this row of the index; negative when the graph has none. */
static inline int ws_graph_note_in(const ws_graph *graph, int64_t row) {
  return ws_lookup_get(&graph->by_row, ws_lookup_number((uint64_t)row));
}

/* Until the graph is finished, the texts that these give last only until it gains another. The
 * facts have the title and the category that are shown, whether or not the note states them. */
ws_note_facts ws_graph_facts(const ws_graph *graph, int note);
ws_str ws_graph_path(const ws_graph *graph, int note);
ws_str ws_graph_id(const ws_graph *graph, int note);

/* The note that `link` means in a note in `folder`, as ws_names_resolve gives it but by number.
 * The graph must have learnt all its names. */
ws_resolution ws_graph_resolve(ws_graph *graph, ws_str folder, const ws_note_link *link);

/* Adds one note to `names`. */
void ws_graph_learn_name(ws_graph *graph, int note);

/* Each of these two adds the next note in the order of paths, with no edges. A copy keeps its
 * sketch, name filter and community. */
void ws_graph_add_note(ws_graph *graph, int64_t row, int64_t modified, ws_str facts);
void ws_graph_copy_note(ws_graph *graph, const ws_graph *from, int note);

/* Takes in the first of `nodes` that `count` does not cover yet. */
void ws_graph_count_note(ws_graph *graph);

ws_range ws_graph_add_text(ws_graph *graph, ws_str text);

/* The number of a relation, which is added if it is new. */
int ws_graph_relation(ws_graph *graph, ws_str text);

/* Numbers the relations in `relation_records`, once that has been filled from elsewhere. */
void ws_graph_number_relations(ws_graph *graph);

#endif
