#include "rank/markdown_blocks.h"

enum { CODE_INDENT = 4, TAB_COLUMNS = 4, DEEPEST_HEADING = 6, SHORTEST_FENCE = 3 };

static bool has_only(ws_str text, const char *characters) {
  for (size_t i = 0; i < text.len; i++) {
    if (!strchr(characters, text.data[i])) return false;
  }
  return true;
}

/* The length of the "- " or "12. " that `text` starts with, or 0. */
static size_t marker_length(ws_str text) {
  size_t at = 0;
  while (at < text.len && ws_is_digit(text.data[at])) at++;
  if (at + 1 >= text.len) return 0;
  char c = text.data[at];
  bool is_marker = at ? c == '.' || c == ')' : c == '-' || c == '*' || c == '+';
  return is_marker && ws_is_space(text.data[at + 1]) ? at + 2 : 0;
}

static bool is_indented_code(const ws_markdown_blocks *self) {
  return self->line.indent >= CODE_INDENT && !self->is_in_list;
}

static void read_line(ws_markdown_blocks *self, size_t start) {
  ws_str rest = ws_str_skip(self->markdown, start), text = ws_str_split(&rest, '\n');
  ws_markdown_line *line = &self->line;
  *line = (ws_markdown_line){.range = {(uint32_t)start, (uint32_t)(start + text.len)}};
  for (size_t taken; text.len; text = ws_str_skip(text, taken)) {
    char c = text.data[0];
    taken = 1;
    if (ws_is_space(c)) {
      line->indent += c == '\t' ? TAB_COLUMNS : 1;
      continue;
    }
    if (is_indented_code(self)) break;
    if (c == '>') {
      line->quotes++;
      line->indent = 0;
    } else if ((taken = marker_length(text))) {
      line->marker = c;
      line->indent = 0;
    } else {
      break;
    }
  }
  line->text = text;
}

static bool has_line(const ws_markdown_blocks *self) {
  return self->line.range.start < self->markdown.len;
}

static ws_range take_line(ws_markdown_blocks *self) {
  ws_range taken = self->line.range;
  read_line(self, taken.end + (taken.end < self->markdown.len));
  return taken;
}

/* The following tests take a line's text, which is not empty. */

static bool is_heading(ws_str text) {
  size_t level = text.data[0] == '#' ? ws_str_run_length(text) : 0;
  return level && level <= DEEPEST_HEADING && level < text.len && ws_is_space(text.data[level]);
}

static bool is_fence(ws_str text) {
  size_t length = text.data[0] == '`' || text.data[0] == '~' ? ws_str_run_length(text) : 0;
  return length >= SHORTEST_FENCE && !memchr(text.data + length, '`', text.len - length);
}

static bool is_rule(ws_str text) { return !ws_is_alpha(text.data[0]) && has_only(text, "-*_ "); }

static bool is_underline(ws_str text) {
  return (text.data[0] == '=' || text.data[0] == '-') &&
         ws_str_run_length(text) == ws_str_trim(text).len;
}

static bool is_row_of_dashes(ws_str text) {
  return has_only(text, "|-: \t") && memchr(text.data, '|', text.len) &&
         memchr(text.data, '-', text.len);
}

static bool is_link_title(ws_str text) {
  char first = text.data[0], last = text.data[text.len - 1];
  return first == '(' ? last == ')' : (first == '"' || first == '\'') && last == first;
}

/* As in `[name]: https://example.com "A title"`. A footnote, `[^1]: Ibid.`, is text. */
static bool is_link_definition(ws_str text) {
  if (text.data[0] != '[' || ws_str_starts_with(text, WS_STR("[^"))) return false;
  ws_str_split(&text, ']');
  if (!ws_str_take(&text, WS_STR(": "))) return false;
  text = ws_str_trim(text);
  ws_str_split(&text, ' ');
  return !text.len || is_link_title(ws_str_trim(text));
}

/* Whether the next line ends a paragraph or a table that is inside this many quotations. Outside a
 * list, a number other than 1 is more likely the end of a wrapped sentence than a marker. */
static bool interrupts(const ws_markdown_blocks *self, size_t quotes) {
  const ws_markdown_line *line = &self->line;
  if (!line->text.len || line->quotes > quotes) return true;
  if (is_indented_code(self)) return false;
  if (line->marker) return self->is_in_list || line->marker == '1' || !ws_is_digit(line->marker);
  return is_heading(line->text) || is_fence(line->text) || is_rule(line->text);
}

static void take_indented_code(ws_markdown_blocks *self, ws_markdown_block *block) {
  block->kind = WS_MARKDOWN_CODE;
  while (has_line(self) && (!self->line.text.len || is_indented_code(self))) {
    if (self->line.text.len) block->range.end = self->line.range.end;
    take_line(self);
  }
}

static bool closes(const ws_markdown_line *line, const ws_markdown_line *fence) {
  size_t column = (size_t)(fence->range.end - fence->range.start) - fence->text.len;
  if (column < fence->indent) column = fence->indent; /* it has tabs */
  if (!line->text.len || line->text.data[0] != fence->text.data[0]) return false;
  if (line->marker || line->quotes > fence->quotes || line->indent >= column + CODE_INDENT)
    return false;
  size_t length = ws_str_run_length(line->text);
  /* Only so much of the fence is measured, since it may be far longer than each of many lines. */
  ws_str start = {fence->text.data, length < fence->text.len ? length + 1 : fence->text.len};
  return length >= ws_str_run_length(start) && length == ws_str_trim(line->text).len;
}

/* Returns whether there is any code between the fences. */
static bool take_fenced_code(ws_markdown_blocks *self, ws_markdown_block *block) {
  ws_markdown_line fence = self->line;
  bool has_code = false;
  block->kind = WS_MARKDOWN_CODE;
  block->opening = take_line(self);
  while (has_line(self) && self->line.quotes >= fence.quotes && !block->closing.end) {
    if (closes(&self->line, &fence)) {
      block->closing = self->line.range;
    } else {
      has_code |= self->line.range.end > self->line.range.start;
    }
    block->range.end = take_line(self).end;
  }
  return has_code;
}

/* The line after the first may show that this is a heading or a table instead. */
static void take_paragraph(ws_markdown_blocks *self, ws_markdown_block *block) {
  const ws_markdown_line *line = &self->line;
  size_t quotes = line->quotes;
  take_line(self);
  if (line->text.len && !line->marker && is_row_of_dashes(line->text)) {
    block->kind = WS_MARKDOWN_TABLE_HEADER;
    block->range.end = take_line(self).end;
    self->table_header = block->range;
    return;
  }
  while (!interrupts(self, quotes) && !is_underline(line->text))
    block->range.end = take_line(self).end;
  bool is_outside = line->quotes != quotes || (self->is_in_list && !line->indent);
  if (line->text.len && !line->marker && !is_outside && is_underline(line->text)) {
    block->kind = WS_MARKDOWN_HEADING;
    block->level = line->text.data[0] == '=' ? 1 : 2;
    take_line(self);
  }
}

/* Takes at least one line. Returns whether those make a block. */
static bool take_block(ws_markdown_blocks *self, ws_markdown_block *block) {
  const ws_markdown_line *line = &self->line;
  *block = (ws_markdown_block){.kind = WS_MARKDOWN_PARAGRAPH, .range = line->range};
  if (interrupts(self, line->quotes)) self->table_header = (ws_range){0};
  if (line->marker) {
    self->is_in_list = true;
  } else if (line->text.len && line->indent < 2) {
    self->is_in_list = false;
  }

  if (!line->text.len ||
      (!is_indented_code(self) && (is_rule(line->text) || is_link_definition(line->text)))) {
    take_line(self);
    return false;
  }
  if (self->table_header.end) {
    block->kind = WS_MARKDOWN_TABLE_ROW;
    block->opening = self->table_header;
    take_line(self);
  } else if (is_indented_code(self)) {
    take_indented_code(self, block);
  } else if (is_fence(line->text)) {
    return take_fenced_code(self, block);
  } else if (is_heading(line->text)) {
    block->kind = WS_MARKDOWN_HEADING;
    block->level = (int)ws_str_run_length(line->text);
    take_line(self);
  } else {
    take_paragraph(self, block);
  }
  return true;
}

ws_markdown_blocks ws_markdown_blocks_in(ws_str markdown) {
  if (markdown.len > INT32_MAX) markdown.len = INT32_MAX;
  ws_markdown_blocks blocks = {.markdown = markdown};
  read_line(&blocks, 0);
  return blocks;
}

bool ws_markdown_blocks_next(ws_markdown_blocks *blocks, ws_markdown_block *block) {
  while (has_line(blocks)) {
    if (take_block(blocks, block)) return true;
  }
  return false;
}
