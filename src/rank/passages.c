#include "rank/passages.h"

#include "rank/heading_text.h"
#include "rank/relevance.h"
#include "rank/selection.h"
#include "rank/sentence.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { LARGEST_PAGE = INT32_MAX / 2 }; /* in bytes; the rest of a larger one is not searched */
enum { LONGEST_HEADING = 200 };        /* in bytes */

typedef struct {
  const ws_selection *selection;
  ws_passages *out;
  ws_arena *arena;
  ws_buffer markdown;
  size_t next;    /* the segment after the last one written */
  uint32_t start; /* of the latest passage, in bytes */
  size_t offset;  /* the same place, in characters */
  ws_str heading; /* of the latest passage */
} writer;

static void write_range(writer *self, ws_range range) {
  ws_buffer_add(&self->markdown, ws_segments_text(self->selection->segments, range));
}

static void write_text(writer *self, const ws_segment *first, const ws_segment *last) {
  write_range(self, first->opening);
  if (first->opening.end) ws_buffer_add_char(&self->markdown, '\n');
  write_range(self, (ws_range){first->range.start, last->range.end});
  if (last->closing.end) ws_buffer_add_char(&self->markdown, '\n');
  write_range(self, last->closing);
}

/* A character reference can stand for a control character, so the text is cleaned again. */
static ws_str heading_of(writer *self, const ws_section *section) {
  ws_buffer words = {0}, scratch = {0};
  ws_str source = ws_segments_text(self->selection->segments, section->heading);
  ws_str line = ws_plain_line(ws_heading_text(source, &words), &scratch);
  line = ws_arena_copy(self->arena, ws_sentence_clip(line, LONGEST_HEADING));
  self->arena->failed |= words.failed || scratch.failed;
  ws_buffer_release(&words);
  ws_buffer_release(&scratch);
  return line;
}

/* How many chosen headings, ending with the section's own, no passage has shown yet. */
static size_t count_new_headings(const writer *self, const ws_section *section) {
  size_t count = 0;
  for (size_t end = section->first + 1; end > self->next; end--, count++) {
    if (!self->selection->chosen[end - 1]) break;
    if (!ws_segments_heads_text(self->selection->segments, end - 1)) break;
  }
  return count;
}

/* Writes the segments from `first` to `last` as one passage. */
static void write_passage(writer *self, size_t first, size_t last) {
  const ws_segments *segments = self->selection->segments;
  const ws_section *section = &segments->sections[segments->items[first].section];
  size_t headings = section->first < first ? count_new_headings(self, section) : 0;
  if (self->markdown.len) {
    ws_range gap = {segments->items[self->next - 1].range.end,
                    segments->items[self->next].range.start};
    bool omits_nothing =
        self->next + headings == first && !ws_str_trim(ws_segments_text(segments, gap)).len;
    ws_buffer_add(&self->markdown, omits_nothing ? WS_BLANK_LINE : WS_OMISSION);
  }
  size_t excerpt_start = self->markdown.len;
  for (size_t i = section->first + 1 - headings; i <= section->first; i++) {
    write_range(self, segments->items[i].range);
    ws_buffer_add(&self->markdown, WS_BLANK_LINE);
  }
  size_t heading_len = self->markdown.len - excerpt_start;
  write_text(self, &segments->items[first], &segments->items[last]);

  if (section->first >= self->next) self->heading = heading_of(self, section);
  uint32_t start = segments->items[first].range.start;
  self->offset += ws_segments_chars(segments, (ws_range){self->start, start});
  self->start = start;
  self->next = last + 1;

  ws_passages *out = self->out;
  ws_passage *items = ws_arena_extend(self->arena, out->items, out->count, sizeof *items);
  ws_str excerpt =
      ws_arena_copy(self->arena, ws_str_skip(ws_buffer_str(&self->markdown), excerpt_start));
  if (self->arena->failed) return;
  out->items = items;
  items[out->count++] = (ws_passage){
      .offset = self->offset,
      .heading = self->heading,
      .text = ws_str_skip(excerpt, heading_len),
      .excerpt = excerpt,
  };
}

static bool write_passages(const ws_selection *selection, ws_passages *out, ws_arena *arena) {
  writer self = {.selection = selection, .out = out, .arena = arena};
  for (size_t i = 0; i < selection->segments->count; i++) {
    if (!selection->chosen[i] || ws_segments_heads_text(selection->segments, i)) continue;
    size_t first = i;
    while (ws_selection_can_join(selection, i + 1) && selection->chosen[i + 1]) i++;
    write_passage(&self, first, i);
  }
  if (!out->is_whole) out->markdown = ws_arena_copy(arena, ws_buffer_str(&self.markdown));
  bool failed = self.markdown.failed;
  ws_buffer_release(&self.markdown);
  return !failed;
}

static bool select_segments(ws_selection *selection, ws_passages *out, ws_str query,
                            size_t max_chars, ws_arena *scratch) {
  size_t count = selection->segments->count;
  selection->chosen = ws_arena_calloc(scratch, count, sizeof *selection->chosen);
  if (scratch->failed) return false;
  if (selection->is_whole) memset(selection->chosen, true, count);
  if (selection->is_whole || !count) return true;
  ws_relevance relevance = ws_relevance_of(selection->segments, query, scratch);
  out->is_opening = !relevance.has_match;
  return relevance.scores && ws_selection_fill(selection, relevance.scores, max_chars, scratch);
}

bool ws_passages_find(ws_passages *passages, ws_str markdown, ws_str query, size_t max_chars,
                      ws_arena *arena) {
  markdown = ws_utf8_clip(markdown, LARGEST_PAGE);
  bool is_whole = ws_utf8_first(markdown, max_chars).len == markdown.len;
  *passages = (ws_passages){.markdown = is_whole ? ws_arena_copy(arena, markdown) : WS_STR(""),
                            .is_whole = is_whole};
  ws_arena scratch = {0};
  ws_segments segments;
  ws_segments_cut(&segments, markdown, max_chars, &scratch);
  ws_selection selection = {.segments = &segments, .is_whole = is_whole};
  bool succeeded = select_segments(&selection, passages, query, max_chars, &scratch) &&
                   write_passages(&selection, passages, arena);
  ws_arena_release(&scratch);
  return succeeded && !arena->failed;
}
