#include "html/gumbo_run.h"

#include <setjmp.h>
#include <stdint.h>

#include "base/clock.h"

enum {
  ALLOCATIONS_PER_CHECK = 512,
  /* A tag can cost a step for each open element. This many take up to half a second. */
  MOST_STEPS = 200 * 1000 * 1000,
};

/* Gumbo has no limits and no way to fail, but it allocates for every tag: so the allocator keeps
 * watch, and jumps out. */
typedef struct {
  ws_arena *arena;
  ws_html_limits limits;
  size_t allocations, depth, steps;
  bool depth_is_due;
  const GumboNode *newest; /* the last block of a node's size, which may be something else */
  jmp_buf stop;
} watch;

/* A list of pointers or a string can have a node's size, but never begins as a node does. */
static bool is_placed_node(const GumboNode *block) {
  static const GumboNode KINDS[] = {
      {.type = GUMBO_NODE_ELEMENT}, {.type = GUMBO_NODE_TEXT}, {.type = GUMBO_NODE_WHITESPACE}};
  for (size_t i = 0; block && i < WS_COUNT(KINDS); i++) {
    if (memcmp(block, &KINDS[i], offsetof(GumboNode, parent)) == 0) return block->parent != NULL;
  }
  return false;
}

static void measure_depth(watch *watching) {
  if (!is_placed_node(watching->newest)) return;
  watching->depth_is_due = false;
  watching->depth = 0;
  /* The last ancestor is the document, which is not an element. */
  for (const GumboNode *above = watching->newest->parent; above->parent; above = above->parent) {
    if (++watching->depth > WS_HTML_MAX_DEPTH) longjmp(watching->stop, WS_HTML_TOO_DEEP);
  }
}

static ws_html_status check(watch *watching) {
  watching->depth_is_due = true;
  measure_depth(watching);
  watching->steps += watching->depth * ALLOCATIONS_PER_CHECK;
  if (watching->steps > MOST_STEPS) return WS_HTML_TOO_INTRICATE;
  if (watching->arena->size > watching->limits.memory) return WS_HTML_TOO_LARGE;
  return ws_clock_now() > watching->limits.deadline ? WS_HTML_OUT_OF_TIME : WS_HTML_OK;
}

static void *allocate(void *context, size_t size) {
  watch *watching = context;
  ws_html_status status =
      ++watching->allocations % ALLOCATIONS_PER_CHECK ? WS_HTML_OK : check(watching);
  if (status) longjmp(watching->stop, (int)status);
  void *block = ws_arena_alloc(watching->arena, size);
  if (!block) longjmp(watching->stop, WS_HTML_OUT_OF_MEMORY);
  if (size != sizeof(GumboNode)) return block;

  if (watching->depth_is_due) measure_depth(watching);
  watching->newest = block;
  return memset(block, 0, offsetof(GumboNode, index_within_parent));
}

static void keep(void *context, void *block) { (void)context, (void)block; }

ws_html_status ws_gumbo_run(GumboNode **root, ws_str html, ws_html_limits limits, ws_arena *arena) {
  watch watching = {.arena = arena, .limits = limits};
  GumboOptions options = kGumboDefaultOptions;
  options.allocator = allocate;
  options.deallocator = keep;
  options.userdata = &watching;
  options.max_errors = 0;
  switch (setjmp(watching.stop)) {
  case WS_HTML_OK: break;
  case WS_HTML_TOO_DEEP: return WS_HTML_TOO_DEEP;
  case WS_HTML_TOO_INTRICATE: return WS_HTML_TOO_INTRICATE;
  case WS_HTML_TOO_LARGE: return WS_HTML_TOO_LARGE;
  case WS_HTML_OUT_OF_TIME: return WS_HTML_OUT_OF_TIME;
  default: return WS_HTML_OUT_OF_MEMORY;
  }
  *root = gumbo_parse_with_options(&options, html.data, html.len)->root;
  return WS_HTML_OK;
}
