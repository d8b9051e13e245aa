#include "reader/html/shadow.h"

/* These bound time and nesting. Past them a slot takes nothing, and no text is lost. */
enum { MOST_SLOTS = 64, DEEPEST_SLOT = WS_HTML_MAX_DEPTH / 4 };

typedef struct {
  const ws_html_node *source; /* the first of the old nodes */
  bool *is_placed;            /* for each of them */
  ws_html_node *next;         /* the first free one of the new nodes */
} flattener;

/* The shadow tree that a node was written in. */
typedef struct scope {
  const ws_html_node *host;
  struct scope *outer;
  size_t slots;
} scope;

/* A new element that is being filled. */
typedef struct {
  const ws_html_node *element, *last_element;
  size_t depth;
} target;

static bool is_element_named(const ws_html_node *node, ws_str name) {
  return node->tag == GUMBO_TAG_UNKNOWN && ws_str_equal(node->text, name);
}

/* The parser gives every other template its own tag. */
static bool is_shadow_root(const ws_html_node *node) {
  return is_element_named(node, WS_STR("template"));
}

static void place(flattener *tree, const ws_html_node *node, target *into, scope *within);

static void place_children(flattener *tree, const ws_html_node *node, target *into, scope *within) {
  WS_HTML_EACH_CHILD(child, node) {
    if (is_shadow_root(child)) place(tree, child, into, &(scope){node, within, 0});
  }
  /* A child that no slot took is kept too: a script may add its slot. */
  WS_HTML_EACH_CHILD(child, node) place(tree, child, into, within);
}

/* Returns whether the host had anything for the slot. */
static bool fill_slot(flattener *tree, const ws_html_node *slot, target *into, scope *within) {
  if (!within || ++within->slots > MOST_SLOTS || into->depth > DEEPEST_SLOT) return false;
  ws_str name = ws_html_attribute_of(slot, WS_STR("name"));
  bool is_filled = false;
  WS_HTML_EACH_CHILD(child, within->host) {
    if (tree->is_placed[child - tree->source] || is_shadow_root(child) ||
        !ws_str_equal(ws_html_attribute_of(child, WS_STR("slot")), name))
      continue;
    is_filled |= !child->is_blank;
    place(tree, child, into, within->outer);
  }
  return is_filled;
}

static void place(flattener *tree, const ws_html_node *node, target *into, scope *within) {
  if (tree->is_placed[node - tree->source]) return;
  tree->is_placed[node - tree->source] = true;
  bool is_slot = is_element_named(node, WS_STR("slot"));
  if (is_slot && fill_slot(tree, node, into, within)) return;
  if (is_shadow_root(node)) {
    place_children(tree, node, into, within);
    return;
  }
  ws_html_node *copy = tree->next++;
  *copy = *node;
  copy->parent = into->element;
  if (node->tag != WS_HTML_TEXT_NODE) {
    copy->previous = into->last_element;
    copy->position = copy->previous ? copy->previous->position + 1 : 1;
    into->last_element = copy;
  }
  place_children(tree, node, &(target){copy, NULL, into->depth + 1}, within);
  copy->end = tree->next;
}

bool ws_shadow_flatten(ws_html_document *document) {
  const ws_html_node *root = document->root, *node = root;
  while (node < root->end && !is_shadow_root(node)) node++;
  if (node == root->end) return true;
  size_t count = (size_t)(root->end - root);
  ws_html_node *nodes = ws_arena_calloc(&document->arena, count, sizeof *nodes);
  flattener tree = {root, ws_arena_calloc(&document->arena, count, sizeof(bool)), nodes};
  if (document->arena.failed) return false;
  place(&tree, root, &(target){0}, NULL);
  document->root = nodes;
  return true;
}
