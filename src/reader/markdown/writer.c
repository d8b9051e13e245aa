#include "reader/markdown/writer.h"

#include "reader/markdown/escape.h"
#include "text/utf8.h"

enum { SHORTEST_FENCE = 3 };

static void add_repeated(ws_buffer *out, char c, size_t count) {
  char *end = ws_buffer_reserve(out, count);
  if (!end) return;
  memset(end, c, count);
  out->len += count;
}

static void insert_repeated(ws_buffer *out, size_t offset, char c, size_t count) {
  if (!count || !ws_buffer_reserve(out, count)) return;
  memmove(out->data + offset + count, out->data + offset, out->len - offset);
  memset(out->data + offset, c, count);
  out->len += count;
}

static void close_code(ws_buffer *out, size_t offset) {
  ws_str code = ws_str_skip(ws_buffer_str(out), offset + 1);
  size_t fence = ws_escape_fence_length(code), padding = fence > 1;
  insert_repeated(out, offset + 1, ' ', padding);
  insert_repeated(out, offset, '`', fence - 1);
  add_repeated(out, ' ', padding);
  add_repeated(out, '`', fence);
}

typedef enum { SPACE, PUNCTUATION, LETTER } character_class;

/* Past ASCII this knows only the blocks that hold most punctuation. */
static character_class class_of_first(ws_str text) {
  uint32_t c = text.len ? ws_utf8_next(&text) : ' ';
  if (c <= ' ' || (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x3000) return SPACE;
  if (c < 0x80) return ws_is_alnum((char)c) ? LETTER : PUNCTUATION;
  return c < 0xC0 || (c >= 0x2010 && c <= 0x205E) || (c >= 0x3001 && c <= 0x301F) ||
                 (c >= 0xFF01 && c <= 0xFF0F) || (c >= 0xFF1A && c <= 0xFF1F)
             ? PUNCTUATION
             : LETTER;
}

static character_class class_of_last(ws_str text) {
  size_t start = text.len ? text.len - 1 : 0;
  while (start && (text.data[start] & 0xC0) == 0x80) start--;
  return class_of_first(ws_str_skip(text, start));
}

static bool flanks(character_class inside, character_class outside) {
  return inside == LETTER || (inside == PUNCTUATION && outside != LETTER);
}

/* Markdown cannot express `a**(b)**c`: emphasis that would show as asterisks is taken back. */
static void close_emphasis(ws_writer *writer, struct ws_open_mark open, character_class next) {
  ws_buffer *out = writer->out;
  ws_str all = ws_buffer_str(out), before = {all.data, open.offset};
  ws_str inside = ws_str_skip(all, open.offset + open.text.len);
  if (flanks(class_of_first(inside), class_of_last(before)) &&
      flanks(class_of_last(inside), next)) {
    ws_buffer_add(out, open.text);
    return;
  }
  memmove(out->data + open.offset, inside.data, inside.len);
  out->len -= open.text.len;
  ws_str line = ws_str_skip(ws_buffer_str(out), writer->line_start);
  size_t marker = writer->in_cell ? line.len : ws_escape_find_block_marker(line);
  if (marker < line.len) insert_repeated(out, writer->line_start + marker, '\\', 1);
}

static void close_marks(ws_writer *writer, size_t kept, character_class next) {
  while (writer->open_count > kept) {
    struct ws_open_mark open = writer->open[--writer->open_count];
    if (writer->out->failed) continue;
    bool ends_link = writer->open_count > kept; /* nothing else can be around emphasis */
    if (open.mark == WS_MARK_LINK)
      ws_escape_destination(writer->out, open.text);
    else if (open.mark == WS_MARK_CODE)
      close_code(writer->out, open.offset);
    else
      close_emphasis(writer, open, ends_link ? PUNCTUATION : next);
  }
}

static void add_prefix(ws_writer *writer, size_t nesting) {
  for (size_t i = 0; i < nesting; i++) {
    ws_str marker = ws_str_of(writer->markers[i]);
    if (i >= writer->started || *marker.data == '>')
      ws_buffer_add(writer->out, marker);
    else
      add_repeated(writer->out, ' ', marker.len);
  }
}

static void add_blank_line(ws_writer *writer) {
  size_t quoted = writer->started;
  while (quoted && *writer->markers[quoted - 1] != '>') quoted--;
  add_prefix(writer, quoted);
  if (quoted && !writer->out->failed) writer->out->len--;
  ws_buffer_add_char(writer->out, '\n');
}

static void start_line(ws_writer *writer) {
  ws_buffer *out = writer->out;
  if (writer->started < writer->nesting) writer->gap = writer->gap_before_markers;
  if (writer->line_is_open) {
    ws_buffer_add(out, writer->gap == WS_GAP_LINE_BREAK ? WS_STR("  \n") : WS_STR("\n"));
    if (writer->gap == WS_GAP_PARAGRAPH) add_blank_line(writer);
  }
  writer->line_offset = out->len;
  add_prefix(writer, writer->nesting);
  writer->started = writer->nesting;
  if (writer->heading) {
    add_repeated(out, '#', (size_t)writer->heading);
    ws_buffer_add_char(out, ' ');
  }
  writer->line_start = out->len;
  writer->line_is_open = true;
}

static void add_gap(ws_writer *writer) {
  if (!writer->line_is_open || writer->gap > WS_GAP_SPACE)
    start_line(writer);
  else if (writer->gap)
    ws_buffer_add_char(writer->out, ' ');
  writer->writes++;
  writer->gap = WS_GAP_NONE;
  writer->gap_is_outside_code = false;
}

static ws_str open_text(const ws_writer *writer, ws_mark mark) {
  for (size_t i = 0; i < writer->open_count; i++) {
    if (writer->open[i].mark == mark) return writer->open[i].text;
  }
  return (ws_str){0};
}

/* Two runs of asterisks or backticks that touch would be read as one, so the first goes on. */
static ws_str next_emphasis(const ws_writer *writer) {
  ws_str wanted = writer->marks[WS_MARK_EMPHASIS], open = open_text(writer, WS_MARK_EMPHASIS);
  if (writer->gap || writer->marks[WS_MARK_LINK].data != open_text(writer, WS_MARK_LINK).data)
    return wanted;
  bool would_touch = (wanted.len && open.len && *wanted.data == *open.data) ||
                     (writer->marks[WS_MARK_CODE].len && open_text(writer, WS_MARK_CODE).len);
  return would_touch ? open : wanted;
}

/* How many of the open marks can stay open; takes those out of `wanted`. */
static size_t lasting_marks(const ws_writer *writer, ws_str wanted[WS_MARK_COUNT]) {
  size_t count = 0;
  for (; count < writer->open_count && writer->gap <= WS_GAP_SPACE; count++) {
    struct ws_open_mark open = writer->open[count];
    bool lasts = open.mark == WS_MARK_LINK ? open.text.data == wanted[open.mark].data
                                           : ws_str_equal(open.text, wanted[open.mark]);
    /* Nothing opens inside code. */
    if (!lasts ||
        (open.mark == WS_MARK_CODE &&
         (writer->gap_is_outside_code || wanted[WS_MARK_LINK].len || wanted[WS_MARK_EMPHASIS].len)))
      break;
    wanted[open.mark].len = 0;
  }
  return count;
}

static void open_mark(ws_writer *writer, ws_mark mark, ws_str text) {
  ws_buffer *out = writer->out;
  if (mark == WS_MARK_LINK && out->len && out->data[out->len - 1] == '!')
    insert_repeated(out, out->len - 1, '\\', 1);
  writer->open[writer->open_count++] = (struct ws_open_mark){mark, text, out->len};
  ws_buffer_add(out, mark == WS_MARK_LINK ? WS_STR("[") : text);
}

static void prepare_for(ws_writer *writer, ws_str next) {
  ws_str wanted[] = {writer->marks[WS_MARK_LINK], next_emphasis(writer),
                     writer->marks[WS_MARK_CODE]};
  size_t kept = lasting_marks(writer, wanted);
  if (kept < writer->open_count)
    close_marks(writer, kept, writer->gap ? SPACE : class_of_first(next));
  add_gap(writer);
  for (ws_mark mark = 0; mark < WS_MARK_COUNT; mark++) {
    if (wanted[mark].len) open_mark(writer, mark, wanted[mark]);
  }
}

static ws_escape_context context_of(const ws_writer *writer) {
  return (ws_escape_context){writer->line_start, writer->heading != 0, writer->in_cell,
                             writer->marks[WS_MARK_CODE].len > 0};
}

void ws_writer_gap(ws_writer *writer, ws_gap gap) {
  if (writer->heading || writer->in_cell) gap = WS_GAP_SPACE;
  if (gap == WS_GAP_LINE_BREAK && writer->gap == gap) gap = WS_GAP_PARAGRAPH;
  if (gap > writer->gap) writer->gap = gap;
  writer->gap_is_outside_code |= !writer->marks[WS_MARK_CODE].len;
}

void ws_writer_text(ws_writer *writer, ws_str text) {
  if (ws_escape_skip_spaces(&text)) ws_writer_gap(writer, WS_GAP_SPACE);
  if (!text.len) return;
  /* "[`a]:b`](url)" would define a link, and only outside code can the bracket be escaped. */
  ws_str code = writer->marks[WS_MARK_CODE];
  if (code.len && writer->marks[WS_MARK_LINK].len && ws_str_contains(text, WS_STR("]:")))
    writer->marks[WS_MARK_CODE].len = 0;
  prepare_for(writer, text);
  if (ws_escape_text(writer->out, text, context_of(writer))) writer->gap = WS_GAP_SPACE;
  writer->marks[WS_MARK_CODE] = code;
}

void ws_writer_indented(ws_writer *writer, ws_str line) {
  ws_str text = line;
  if (ws_escape_skip_spaces(&text) && text.len) {
    prepare_for(writer, text);
    ws_buffer_add(writer->out, ws_str_between(line.data, text.data));
  }
  ws_writer_text(writer, text);
}

void ws_writer_tex(ws_writer *writer, ws_str tex) {
  if (writer->marks[WS_MARK_CODE].len) {
    ws_writer_text(writer, tex);
    return;
  }
  prepare_for(writer, tex);
  ws_escape_tex(writer->out, tex, context_of(writer));
}

void ws_writer_image(ws_writer *writer, ws_str description, ws_str url, ws_str caption) {
  ws_buffer *out = writer->out;
  ws_escape_skip_spaces(&description);
  ws_escape_skip_spaces(&caption);
  if (!description.len) description = caption;
  if (!description.len) return;
  prepare_for(writer, WS_STR("!"));
  ws_buffer_add(out, WS_STR("!["));
  ws_escape_text(out, description, context_of(writer));
  ws_escape_destination(out, url);
  if (!caption.len || ws_str_equal(caption, description) || out->failed) return;
  out->len--; /* back inside the parentheses */
  ws_escape_title(out, caption, context_of(writer));
  ws_buffer_add_char(out, ')');
}

void ws_writer_syntax(ws_writer *writer, ws_str markdown) {
  close_marks(writer, 0, SPACE);
  add_gap(writer);
  ws_buffer_add(writer->out, markdown);
}

void ws_writer_code_block(ws_writer *writer, ws_str code, ws_str language) {
  while (code.len && ws_is_space(code.data[code.len - 1])) code.len--;
  while (code.len && *code.data == '\n') code = ws_str_skip(code, 1);
  if (!code.len) return;
  ws_buffer *out = writer->out;
  size_t fence = ws_escape_fence_length(code);
  if (fence < SHORTEST_FENCE) fence = SHORTEST_FENCE;
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
  ws_writer_syntax(writer, WS_STR(""));
  add_repeated(out, '`', fence);
  ws_buffer_add(out, language);
  ws_buffer_add_char(out, '\n');
  while (code.len && out->len <= WS_WRITER_MAX_SIZE) {
    ws_str line = ws_str_split(&code, '\n');
    if (!line.len) {
      add_blank_line(writer);
      continue;
    }
    add_prefix(writer, writer->nesting);
    ws_buffer_add(out, line);
    ws_buffer_add_char(out, '\n');
  }
  add_prefix(writer, writer->nesting);
  add_repeated(out, '`', fence);
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
}

bool ws_writer_enter(ws_writer *writer, const char *marker, ws_gap gap) {
  if (writer->nesting == WS_WRITER_MAX_NESTING || writer->heading || writer->in_cell) return false;
  if (writer->started == writer->nesting) writer->gap_before_markers = gap;
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
  memcpy(writer->markers[writer->nesting++], marker, strlen(marker) + 1);
  return true;
}

bool ws_writer_leave(ws_writer *writer) {
  bool was_started = writer->started == writer->nesting--;
  if (was_started) writer->started--;
  close_marks(writer, 0, SPACE);
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
  return was_started;
}

void ws_writer_finish(ws_writer *writer) { close_marks(writer, 0, SPACE); }
