#include "rank/markdown_spans.h"

#include "text/block.h"

/* In bytes. It bounds the search for backticks that never close. */
enum { LONGEST_CODE = 1000 };
enum { STRONGEST_EMPHASIS = 3 };

/* What has opened is known by the offset just after its first byte, so that 0 is none. */
typedef struct {
  ws_str text; /* the Markdown up to the block's end */
  ws_ranges *spans, *targets;
  ws_arena *arena;
  size_t bracket, outer_bracket;       /* two, for an image in a link */
  size_t emphasis[STRONGEST_EMPHASIS]; /* by the number of marks */
  size_t bad_target_end;               /* how far a search for a target's end has failed */
} scanner;

static ws_block is_markup(ws_block block) {
  return (block == '`') | (block == '*') | (block == '_') | ((block >= '[') & (block <= ']'));
}

static ws_block is_backtick(ws_block block) { return block == '`'; }

static ws_block may_end_url(ws_block block) {
  return (block == '(') | (block == ')') | (block == '\\') | (block == ' ');
}

static char byte_at(ws_str text, size_t at) { return at < text.len ? text.data[at] : ' '; }

static size_t run_end(ws_str text, size_t start) {
  return start + ws_str_run_length(ws_str_skip(text, start));
}

static void add_range(ws_ranges *ranges, size_t start, size_t end, ws_arena *arena) {
  if (ranges->count == ranges->allocated) {
    ws_range *items = ws_arena_extend(arena, ranges->items, ranges->allocated, sizeof *items);
    if (!items) return;
    ranges->items = items;
    ranges->allocated++;
  }
  ranges->items[ranges->count++] = (ws_range){(uint32_t)start, (uint32_t)end};
}

/* The new span takes in those that it overlaps. */
static void add_span(scanner *self, size_t start, size_t end) {
  ws_ranges *spans = self->spans;
  for (; spans->count && spans->items[spans->count - 1].end > start; spans->count--) {
    if (spans->items[spans->count - 1].start < start) start = spans->items[spans->count - 1].start;
  }
  add_range(spans, start, end, self->arena);
}

/* Each of the `read` functions takes the place of a mark, and returns where to go on. */

static size_t read_code(scanner *self, size_t start) {
  size_t code = run_end(self->text, start);
  ws_str text = self->text;
  if (text.len > code + LONGEST_CODE) text.len = code + LONGEST_CODE;
  for (size_t at = code, end; (at = ws_block_find(text, at, is_backtick)) < text.len; at = end) {
    end = run_end(text, at);
    if (end - at != code - start) continue;
    add_span(self, start, end);
    return end;
  }
  return code;
}

static size_t read_emphasis(scanner *self, size_t start) {
  size_t end = run_end(self->text, start);
  char before = byte_at(self->text, start - 1), after = byte_at(self->text, end);
  bool is_underscore = self->text.data[start] == '_';
  if (end - start > STRONGEST_EMPHASIS) return end;
  size_t *opened = &self->emphasis[end - start - 1];
  if (*opened && !ws_is_space(before) && !(is_underscore && ws_is_alnum(after)) &&
      self->text.data[*opened - 1] == self->text.data[start]) {
    add_span(self, *opened - 1, end);
    *opened = 0;
  } else if (!ws_is_space(after) && !(is_underscore && ws_is_alnum(before))) {
    *opened = start + 1;
  }
  return end;
}

/* The end of the `(url)`, `(<u r l>)` or `(url "title")` at `start`, or `start` if none is there.
 */
static size_t target_end(scanner *self, size_t start) {
  ws_str text = self->text;
  if (byte_at(text, start) != '(' || start < self->bad_target_end) return start;
  bool allows_spaces = byte_at(text, start + 1) == '<';
  size_t at = start, depth = 0;
  for (; (at = ws_block_find(text, at, may_end_url)) < text.len; at++) {
    char c = text.data[at];
    if (c == '\\') at++;
    if (c == '(') depth++;
    if (c == ')' && --depth == 0) return at + 1;
    if (c != ' ' || allows_spaces) continue;
    if (!strchr("\"'(", byte_at(text, at + 1))) break;
    allows_spaces = true;
  }
  self->bad_target_end = at;
  return start;
}

static size_t read_closing_bracket(scanner *self, size_t at) {
  if (!self->bracket) return at + 1;
  size_t end = target_end(self, at + 1);
  if (end > at + 1) {
    add_range(self->targets, at, end, self->arena);
    add_span(self, self->bracket - 1, end);
  }
  self->bracket = self->outer_bracket;
  self->outer_bracket = 0;
  return end;
}

static size_t read_mark(scanner *self, size_t at) {
  switch (self->text.data[at]) {
  case '\\': return at + 2;
  case '`': return read_code(self, at);
  case '[':
    self->outer_bracket = self->bracket;
    self->bracket = at + 1;
    return at + 1;
  case ']': return read_closing_bracket(self, at);
  default: return read_emphasis(self, at);
  }
}

void ws_markdown_find_spans(ws_str markdown, ws_range block, ws_ranges *spans, ws_ranges *targets,
                            ws_arena *arena) {
  scanner self = {
      .text = {markdown.data, block.end}, .spans = spans, .targets = targets, .arena = arena};
  spans->count = 0;
  for (size_t at = block.start; (at = ws_block_find(self.text, at, is_markup)) < block.end;)
    at = read_mark(&self, at);
}
