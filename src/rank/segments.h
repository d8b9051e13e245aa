/* Cuts Markdown into the smallest pieces that a passage is made of: sentences, headings, code
 * blocks and the rows of tables. */
#ifndef WS_RANK_SEGMENTS_H
#define WS_RANK_SEGMENTS_H

#include "rank/markdown_spans.h"
#include "text/utf8.h"

/* What stands between a heading and its passage, and between two passages. */
#define WS_BLANK_LINE WS_STR("\n\n")
#define WS_OMISSION_MARK "[…]"
#define WS_OMISSION WS_STR("\n\n" WS_OMISSION_MARK "\n\n")

typedef struct {
  ws_range range;
  uint32_t chars;
  uint32_t block;   /* a number that the segments of one paragraph, code block or row share */
  uint32_t section; /* its place in `sections` */
  /* The lines that a passage needs when it starts or ends with this segment, or empty: a table's
   * header, or the fences of a code block that was too long to keep whole. */
  ws_range opening, closing;
  /* Whether it only introduces the next segment, as a term does its definition, a signature its
   * description, or a sentence with a colon the code below it. */
  bool is_label;
  bool is_term; /* a label that names what follows, as a term or a signature does */
} ws_segment;

typedef struct {
  ws_range heading; /* empty for the section before the first heading */
  uint32_t first;   /* its first segment, which is the heading if it has one */
} ws_section;

typedef struct {
  ws_str markdown;
  ws_segment *items;
  size_t count;
  ws_section *sections;
  size_t section_count;
  ws_ranges targets; /* where links and images point, which a reader does not see */
} ws_segments;

static inline ws_str ws_segments_text(const ws_segments *segments, ws_range range) {
  return (ws_str){segments->markdown.data + range.start, range.end - range.start};
}

static inline size_t ws_segments_chars(const ws_segments *segments, ws_range range) {
  return ws_utf8_length(ws_segments_text(segments, range));
}

/* The characters that an opening or a closing adds, with its line end. */
static inline size_t ws_segments_frame_chars(const ws_segments *segments, ws_range frame) {
  return frame.end ? ws_segments_chars(segments, frame) + 1 : 0;
}

/* Whether the segment is a heading with text of its own below it. */
static inline bool ws_segments_is_heading(const ws_segments *segments, size_t at) {
  uint32_t section = segments->items[at].section;
  return section && segments->sections[section].first == at && at + 1 < segments->count &&
         segments->items[at + 1].section == section;
}

/* Whether the segment is a heading with no text of its own, just above one that has some, as a
 * title is above its first section. It is then a heading of that text too. A longer run of
 * headings is a list, such as of headlines, and counts as text. */
static inline bool ws_segments_is_outer_heading(const ws_segments *segments, size_t at) {
  enum { MOST_IN_A_ROW = 2 };
  for (size_t i = at; i < at + MOST_IN_A_ROW && i + 1 < segments->count; i++) {
    uint32_t section = segments->items[i].section;
    if (!section || segments->sections[section].first != i) return false;
    if (ws_segments_is_heading(segments, i + 1)) return true;
  }
  return false;
}

/* Whether the segment is shown only above the text that it heads. */
static inline bool ws_segments_heads_text(const ws_segments *segments, size_t at) {
  return ws_segments_is_heading(segments, at) || ws_segments_is_outer_heading(segments, at);
}

/* `markdown` is valid UTF-8, under 2 GiB. No segment has more than `max_chars` characters with its
 * opening and closing. Memory comes from `arena`, which the caller checks. */
void ws_segments_cut(ws_segments *segments, ws_str markdown, size_t max_chars, ws_arena *arena);

#endif
