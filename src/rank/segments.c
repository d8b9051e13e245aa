#include "rank/segments.h"

#include "rank/sentence.h"

/* In bytes. Text that runs on past LONGEST_SENTENCE, as Thai and JSON do, is cut into pieces. */
enum {
  LONGEST_SENTENCE = 1000,
  PIECE = 400,
  LONGEST_LABEL = 300,
  LONGEST_ENDING = 8, /* a stop and what closes it */
};

/* Five times what 10 MiB of prose has. It bounds the memory that a page of tiny blocks can take. */
enum { MAX_SEGMENTS = 500000 };

/* Whether a block may introduce the next. A sentence with a colon and a table's header surely do.
 */
typedef enum { NO_LABEL, SHORT_LINE, SURE_LABEL } label_kind;

typedef struct {
  ws_segments *out;
  ws_arena *arena;
  size_t max_chars;
  uint32_t block;       /* the number of the one being cut */
  ws_ranges spans;      /* of that block */
  label_kind label;     /* of the block before it */
  uint32_t label_start; /* of the labels in a row that end with that one */
} cutter;

static ws_range range_of(size_t start, size_t end) {
  return (ws_range){(uint32_t)start, (uint32_t)end};
}

static void add_segment(cutter *self, ws_range range, ws_range opening, ws_range closing) {
  ws_segments *out = self->out;
  while (range.end > range.start && ws_is_space(out->markdown.data[range.end - 1])) range.end--;
  /* Passages may be cut again, and then their marks are not text. */
  ws_str text = ws_segments_text(out, range);
  if (!text.len || out->count == MAX_SEGMENTS || ws_str_equal(text, WS_STR(WS_OMISSION_MARK)))
    return;
  ws_segment *items = ws_arena_extend(self->arena, out->items, out->count, sizeof *items);
  if (!items) return;
  out->items = items;
  items[out->count++] = (ws_segment){
      .range = range,
      .chars = (uint32_t)ws_segments_chars(out, range),
      .block = self->block,
      .section = (uint32_t)out->section_count - 1,
      .opening = opening,
      .closing = closing,
  };
}

static void add_section(cutter *self, ws_range heading) {
  ws_segments *out = self->out;
  ws_section *sections =
      ws_arena_extend(self->arena, out->sections, out->section_count, sizeof *sections);
  if (!sections) return;
  out->sections = sections;
  sections[out->section_count++] = (ws_section){heading, (uint32_t)out->count};
}

/* The end of the first piece of `range`, which has at most `max_chars`: at a line's end where there
 * is one, else at a word's. */
static size_t piece_end(const cutter *self, ws_range range, size_t max_chars) {
  ws_str rest = ws_segments_text(self->out, range);
  size_t size = ws_utf8_first(ws_utf8_clip(rest, PIECE), max_chars).len;
  if (size == rest.len) return range.end;
  const char *line = ws_str_find_last((ws_str){rest.data + 1, size}, '\n');
  if (line) return range.start + (size_t)(line - rest.data);
  return range.start + ws_sentence_clip(rest, size).len;
}

static void add_sentence(cutter *self, size_t start, size_t end) {
  ws_str text = {self->out->markdown.data, end};
  ws_range rest = range_of(ws_str_after_spaces(text, start), end);
  size_t size = rest.end - rest.start;
  bool fits = size <= LONGEST_SENTENCE &&
              (size <= self->max_chars || ws_segments_chars(self->out, rest) <= self->max_chars);
  while (rest.start < end) {
    size_t cut = fits ? end : piece_end(self, rest, self->max_chars);
    add_segment(self, range_of(rest.start, cut), (ws_range){0}, (ws_range){0});
    rest.start = (uint32_t)ws_str_after_spaces(text, cut);
  }
}

/* No sentence ends inside a link, code or emphasis, so that no passage has half of one. */
static void add_paragraph(cutter *self, ws_range range) {
  ws_str text = {self->out->markdown.data, range.end};
  const ws_range *span = self->spans.items;
  size_t start = range.start, from = start;
  for (size_t i = 0; i <= self->spans.count; i++) {
    ws_range next = i < self->spans.count ? span[i] : range_of(range.end, range.end);
    while ((from = ws_sentence_end(text, from, next.start))) {
      add_sentence(self, start, from);
      start = from;
    }
    from = start > next.end ? start : next.end;
  }
  add_sentence(self, start, range.end);
}

/* Adds `range` whole if it fits; else in pieces, each of which can stand between the frames. */
static void add_code(cutter *self, ws_range range, ws_range opening, ws_range closing) {
  if (ws_segments_chars(self->out, range) <= self->max_chars) {
    add_segment(self, range, (ws_range){0}, (ws_range){0});
    return;
  }
  size_t frames =
      ws_segments_frame_chars(self->out, opening) + ws_segments_frame_chars(self->out, closing);
  if (frames > self->max_chars / 2 || frames > PIECE) {
    opening = closing = (ws_range){0};
    frames = 0;
  }
  ws_range rest = {opening.end ? opening.end + 1 : range.start,
                   closing.end ? closing.start - 1 : range.end};
  while (rest.start < rest.end) {
    size_t cut = piece_end(self, rest, self->max_chars - frames);
    add_segment(self, range_of(rest.start, cut), opening, closing);
    rest.start = (uint32_t)cut + (cut < rest.end && self->out->markdown.data[cut] == '\n');
  }
}

static void add_row(cutter *self, ws_range row, ws_range header) {
  size_t chars = ws_segments_chars(self->out, row);
  if (chars > self->max_chars) {
    add_sentence(self, row.start, row.end);
    return;
  }
  if (header.end - header.start > LONGEST_SENTENCE ||
      chars + ws_segments_frame_chars(self->out, header) > self->max_chars) {
    header = (ws_range){0};
  }
  add_segment(self, row, header, (ws_range){0});
}

/* `first` is the first segment of the block, which has just been added. */
static label_kind label_kind_of(const ws_segments *out, size_t first, ws_markdown_block_kind kind) {
  ws_str last = ws_segments_text(out, out->items[out->count - 1].range);
  if (kind == WS_MARKDOWN_TABLE_HEADER) return SURE_LABEL;
  if (kind != WS_MARKDOWN_PARAGRAPH || last.len > LONGEST_LABEL) return NO_LABEL;
  if (last.data[last.len - 1] == ':') return SURE_LABEL;
  size_t tail = last.len > LONGEST_ENDING ? last.len - LONGEST_ENDING : 0;
  bool is_line = first == out->count - 1 && ws_sentence_end(last, tail, last.len) != last.len;
  return is_line ? SHORT_LINE : NO_LABEL;
}

/* Labels are shown with the segment that they introduce, so together they must leave room to spare.
 */
static bool fits_with_labels(const cutter *self, const ws_segment *segment) {
  size_t size = segment->range.end - self->label_start +
                ws_segments_frame_chars(self->out, segment->opening) +
                ws_segments_frame_chars(self->out, segment->closing);
  return size <= self->max_chars * 3 / 4;
}

/* Marks the segment before `first` as its label, if there is room. */
static bool attach_label(cutter *self, size_t first, ws_markdown_block_kind kind) {
  ws_segment *segment = &self->out->items[first], *label = segment - 1;
  /* A row is shown under its header in any case. */
  bool has_header = kind == WS_MARKDOWN_TABLE_ROW && segment->opening.end;
  if (!fits_with_labels(self, segment)) {
    self->label_start = label->range.start;
    if (!has_header && !fits_with_labels(self, segment)) return false;
    if (first > 1) label[-1].is_label = false;
  }
  return label->is_label = true;
}

/* Of several short lines in a row, as in a list, only the last is a label. */
static void mark_label(cutter *self, size_t first, ws_markdown_block_kind kind) {
  ws_segments *out = self->out;
  label_kind before = self->label;
  self->label = label_kind_of(out, first, kind);
  bool is_labelled = before != NO_LABEL && kind != WS_MARKDOWN_HEADING &&
                     !(before == SHORT_LINE && self->label == SHORT_LINE) &&
                     attach_label(self, first, kind);
  if (is_labelled) out->items[first - 1].is_term = before == SHORT_LINE;
  if (!is_labelled || first < out->count - 1)
    self->label_start = out->items[out->count - 1].range.start;
}

/* Whether the block has more than empty cells and images with no description.
 * Its first target is at `target`. */
static bool shows_text(const cutter *self, ws_range block, size_t target) {
  const ws_ranges *targets = &self->out->targets;
  const char *text = self->out->markdown.data;
  for (size_t at = block.start; at < block.end; at++) {
    if (target < targets->count && at == targets->items[target].start) {
      at = targets->items[target++].end - 1;
    } else if (ws_is_alpha(text[at]) || !strchr("![ \n#>-|:", text[at])) {
      return true;
    }
  }
  return false;
}

static void add_block(cutter *self, const ws_markdown_block *block) {
  ws_segments *out = self->out;
  ws_range range = block->range;
  size_t first = out->count, first_target = out->targets.count;
  if (block->kind != WS_MARKDOWN_CODE)
    ws_markdown_find_spans(out->markdown, range, &self->spans, &out->targets, self->arena);
  if (!shows_text(self, range, first_target)) return;
  switch (block->kind) {
  case WS_MARKDOWN_PARAGRAPH: add_paragraph(self, range); break;
  case WS_MARKDOWN_HEADING:
    add_section(self, range);
    add_sentence(self, range.start, range.end);
    break;
  case WS_MARKDOWN_CODE:
  case WS_MARKDOWN_TABLE_HEADER: add_code(self, range, block->opening, block->closing); break;
  case WS_MARKDOWN_TABLE_ROW: add_row(self, range, block->opening); break;
  }
  if (out->count > first) mark_label(self, first, block->kind);
  self->block++;
}

void ws_segments_cut(ws_segments *segments, ws_str markdown, size_t max_chars, ws_arena *arena) {
  *segments = (ws_segments){.markdown = markdown};
  cutter self = {.out = segments, .arena = arena, .max_chars = max_chars};
  add_section(&self, (ws_range){0});
  ws_markdown_blocks blocks = ws_markdown_blocks_in(markdown);
  ws_markdown_block block;
  while (segments->count < MAX_SEGMENTS && ws_markdown_blocks_next(&blocks, &block))
    add_block(&self, &block);
}
