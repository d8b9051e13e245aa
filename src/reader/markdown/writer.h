/* Writes Markdown (CommonMark with GFM's tables and strike-through). It knows nothing of HTML.
 *
 * Breaks, spaces, list markers and emphasis are only noted, and are written when text arrives. So
 * an empty element leaves no trace, and no space ends up inside a pair of asterisks. */
#ifndef WS_READER_MARKDOWN_WRITER_H
#define WS_READER_MARKDOWN_WRITER_H

#include "base/buffer.h"

/* In the order in which they open. */
typedef enum { WS_MARK_LINK, WS_MARK_EMPHASIS, WS_MARK_CODE, WS_MARK_COUNT } ws_mark;

typedef enum {
  WS_GAP_NONE,
  WS_GAP_SPACE,
  WS_GAP_LINE_BREAK, /* within a paragraph */
  WS_GAP_LINE,       /* between the items of a list, or the rows of a table */
  WS_GAP_PARAGRAPH,
} ws_gap;

enum {
  /* Links and indents can make Markdown far larger than its page. Past this, the caller gives up.
   */
  WS_WRITER_MAX_SIZE = 64 * 1024 * 1024,
  WS_WRITER_MAX_NESTING = 16,
  WS_WRITER_MARKER_SIZE = sizeof "999999999. ",
};

/* Set `out`, and zero the rest. It owns no memory. */
typedef struct {
  ws_buffer *out;

  /* The caller sets these as it goes. */
  ws_str marks[WS_MARK_COUNT]; /* a URL that outlives the writer; "*", "**" or "~~"; "`" */
  int heading;                 /* 1..6, or 0 */
  bool in_cell;                /* of a table, whose row the caller writes with ws_writer_syntax */

  ws_gap gap;
  bool gap_is_outside_code;
  bool line_is_open;
  size_t line_offset; /* where the last line starts */
  size_t line_start;  /* the same, after any markers */
  size_t writes;      /* how often something has been written */
  struct ws_open_mark {
    ws_mark mark;
    ws_str text;
    size_t offset;
  } open[WS_MARK_COUNT];
  size_t open_count;
  char markers[WS_WRITER_MAX_NESTING][WS_WRITER_MARKER_SIZE];
  ws_gap gap_before_markers;
  size_t nesting, started; /* containers entered, and those of them that have a line */
} ws_writer;

/* Asks for at least this gap before whatever comes next. */
void ws_writer_gap(ws_writer *writer, ws_gap gap);

/* Adds clean text, with its spaces folded, so that it stays text. */
void ws_writer_text(ws_writer *writer, ws_str text);

/* The same for a line of code, whose indent is kept. */
void ws_writer_indented(ws_writer *writer, ws_str line);

/* Adds clean TeX, with its delimiters. Nothing in it is escaped. */
void ws_writer_tex(ws_writer *writer, ws_str tex);

/* The caption becomes the image's title, or stands in for a missing description. */
void ws_writer_image(ws_writer *writer, ws_str description, ws_str url, ws_str caption);

/* Adds Markdown as it is, outside any emphasis. */
void ws_writer_syntax(ws_writer *writer, ws_str markdown);

void ws_writer_code_block(ws_writer *writer, ws_str code, ws_str language);

/* Enters a quotation ("> ") or a list item ("- ", "7. "), which gets exactly `gap` before it. Past
 * the nesting limit, or in a heading or a cell, it returns false and there is nothing to leave. */
bool ws_writer_enter(ws_writer *writer, const char *marker, ws_gap gap);

/* Returns whether anything was written inside. */
bool ws_writer_leave(ws_writer *writer);

void ws_writer_finish(ws_writer *writer);

#endif
