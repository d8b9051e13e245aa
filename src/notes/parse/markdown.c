#include "notes/parse/markdown.h"

#include <md4c.h>
#include <stdint.h>

#include "html/scanner.h"
#include "html/text.h"
#include "notes/base/array.h"
#include "notes/parse/markdown_limits.h"
#include "notes/parse/marks.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { WINDOW_SIZE = 32 * 1024 };

/* One call of md4c. */
typedef struct {
  ws_markdown *markdown;
  ws_prose *prose;
  ws_note *note;
  ws_str input; /* ends with the body up to `end`, and may start with a fence of our own */
  size_t start, end;
  size_t budget;
} window;

/* False for text that md4c made up, such as a line end. */
static bool find_offset(const window *self, const char *text, size_t *offset) {
  uintptr_t before_end = (uintptr_t)(self->input.data + self->input.len) - (uintptr_t)text;
  *offset = self->end - before_end;
  return before_end > 0 && before_end <= self->end - self->start;
}

static bool is_hidden(const window *self) {
  return self->markdown->seen < self->prose->resume || self->markdown->image_depth;
}

/* md4c reports no definitions, but they are all that can stand in the gaps between its texts. It
 * also takes a footnote of one word for a definition. */
static void read_definitions(window *self, size_t end) {
  size_t start = self->markdown->seen;
  if (start < self->prose->resume) start = self->prose->resume;
  ws_str body = self->note->body, label, destination;
  for (size_t at = start; at < end; at++) {
    if (at > 0 && body.data[at - 1] != '\n') continue;
    while (at < end && body.data[at] == ' ') at++;
    size_t len =
        ws_mark_definition(ws_str_skip((ws_str){body.data, end}, at), &label, &destination);
    if (len && ws_str_starts_with(label, WS_STR("^"))) {
      ws_prose_add(self->prose, at, at + len);
      ws_prose_end_block(self->prose);
    } else if (len && memchr(destination.data, '.', destination.len)) {
      ws_prose_add_destination(self->prose, destination);
    }
  }
}

/* A name in angle brackets that is no element, as in "Vec<String>", was meant as text. */
static void read_html(window *self, ws_str html, size_t offset) {
  ws_html_scanner scanner = {.rest = html};
  ws_html_token token;
  if (html.data[0] != '<' || ws_prose_skip_hidden(self->prose, offset)) return;
  if (!ws_html_scan(&scanner, &token)) return;
  if (token.kind == WS_TOKEN_START_TAG && token.tag == GUMBO_TAG_UNKNOWN &&
      token.text.len + 2 == html.len) {
    ws_prose_add_literal(self->prose, html);
  } else if (token.tag == GUMBO_TAG_BR || ws_html_tag_is(token.tag, WS_TAG_BLOCK)) {
    ws_prose_add_literal(self->prose, WS_STR(" "));
  }
}

static void read_entity(window *self, ws_str entity) {
  ws_buffer cleaned = {0};
  ws_str text = ws_plain_document(ws_html_text(entity, &self->note->scratch), &cleaned);
  ws_prose_add_literal(self->prose, ws_str_equal(text, WS_STR("\xC2\xA0")) ? WS_STR(" ") : text);
  ws_buffer_release(&cleaned);
}

static void read_line_end(window *self) {
  if (!self->prose->is_row_by_row || self->prose->is_heading) {
    ws_prose_add_literal(self->prose, WS_STR(" "));
    return;
  }
  ws_prose_end_block(self->prose);
  self->prose->is_row_by_row = self->prose->is_table;
}

/* Badges, logos and links often stand above the title, and do not count as text before it. */
static void check_opening(window *self, size_t offset) {
  const char *body = self->note->body.data;
  while (offset > self->start && body[offset - 1] != '\n') offset--;
  if (!self->prose->is_heading && !strchr("<[!% ", body[offset])) {
    self->markdown->is_past_title = true;
  }
}

static int on_text(MD_TEXTTYPE type, const MD_CHAR *data, MD_SIZE size, void *context) {
  window *self = context;
  ws_str text = {data, size};
  size_t offset;
  if (!find_offset(self, data, &offset)) {
    if (!is_hidden(self)) read_line_end(self);
    return 0;
  }
  read_definitions(self, offset);
  self->markdown->seen = offset + size;
  if (self->markdown->image_depth || offset + size <= self->prose->resume) return 0;
  bool was_empty = self->note->text.len == self->prose->block_start;

  if (type == MD_TEXT_NORMAL) {
    ws_prose_add(self->prose, offset, offset + size);
  } else if (type == MD_TEXT_HTML) {
    read_html(self, text, offset);
  } else if (type == MD_TEXT_ENTITY) {
    read_entity(self, text);
  } else {
    ws_prose_add_literal(self->prose, text);
  }
  if (was_empty && !self->markdown->is_past_title && ws_prose_block(self->prose).len) {
    check_opening(self, offset);
  }
  return 0;
}

static int on_enter_span(MD_SPANTYPE type, void *detail, void *context) {
  window *self = context;
  if (type == MD_SPAN_IMG) self->markdown->image_depth++;
  if (type == MD_SPAN_A && !is_hidden(self)) {
    const MD_ATTRIBUTE *href = &((const MD_SPAN_A_DETAIL *)detail)->href;
    ws_prose_add_destination(self->prose, (ws_str){href->text, href->size});
  }
  return ws_markdown_charge_span(&self->budget, type, detail);
}

static int on_leave_span(MD_SPANTYPE type, void *detail, void *context) {
  (void)detail;
  if (type == MD_SPAN_IMG) ((window *)context)->markdown->image_depth--;
  return 0;
}

static void add_heading(window *self, unsigned level) {
  ws_note *note = self->note;
  ws_str text = ws_prose_block(self->prose);
  if (!text.len) return;
  bool may_be_title = !self->markdown->is_past_title && !ws_prose_is_supersession(self->prose);
  ws_note_heading heading = {self->prose->block_start, self->prose->block_start + text.len,
                             may_be_title && level == 1};
  if (heading.is_title && !note->title.len) {
    ws_buffer_add(&note->title, ws_utf8_clip(text, WS_NOTE_LONGEST_TITLE));
  }
  if (may_be_title) self->markdown->is_past_title = true;
  WS_ARRAY_ADD(note->headings, heading);
  ws_anchors_add(&self->markdown->anchors, &note->anchors, text);
  ws_buffer_add_char(&note->anchors, '\n');
}

static void end_block(ws_prose *prose) {
  ws_prose_end_block(prose);
  prose->is_heading = prose->is_table = prose->is_row_by_row = false;
}

static int on_enter_block(MD_BLOCKTYPE type, void *detail, void *context) {
  (void)detail;
  window *self = context;
  end_block(self->prose);
  self->prose->is_heading = type == MD_BLOCK_H;
  return 0;
}

static int on_leave_block(MD_BLOCKTYPE type, void *detail, void *context) {
  window *self = context;
  ws_markdown *markdown = self->markdown;
  if (type == MD_BLOCK_H) add_heading(self, ((const MD_BLOCK_H_DETAIL *)detail)->level);
  if (type == MD_BLOCK_CODE) {
    /* No closing fence can follow text that reaches the window's end. */
    ws_str after = ws_str_skip((ws_str){self->note->body.data, self->end}, markdown->seen);
    if (!ws_str_trim(after).len)
      markdown->fence = ((const MD_BLOCK_CODE_DETAIL *)detail)->fence_char;
  }
  end_block(self->prose);
  return 0;
}

/* The length of a window at the start of `rest`. It ends before a heading if it can, else at a
 * blank line, a line end or a space. */
static size_t window_length(ws_str rest) {
  static const char *const cuts[] = {"\n\n#", "\n\n", "\n", " "};
  if (rest.len <= WINDOW_SIZE) return rest.len;
  for (size_t i = 0; i < WS_COUNT(cuts); i++) {
    ws_str cut = ws_str_of(cuts[i]);
    const char *found = memmem(rest.data + WINDOW_SIZE / 2, WINDOW_SIZE / 2, cut.data, cut.len);
    if (found) return (size_t)(found - rest.data) + 1;
  }
  return ws_utf8_clip(rest, WINDOW_SIZE).len;
}

static ws_str inside_fence(ws_markdown *markdown, ws_str text) {
  ws_buffer_set(&markdown->window, markdown->fence == '~' ? WS_STR("~~~\n") : WS_STR("```\n"));
  ws_buffer_add(&markdown->window, text);
  return markdown->window.failed ? text : ws_buffer_str(&markdown->window);
}

bool ws_markdown_step(ws_markdown *markdown) {
  /* HTML blocks are read as paragraphs, so that the text and the links between their tags count. */
  static const MD_PARSER parser = {
      .flags = MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS | MD_FLAG_NOHTMLBLOCKS,
      .enter_block = on_enter_block,
      .leave_block = on_leave_block,
      .enter_span = on_enter_span,
      .leave_span = on_leave_span,
      .text = on_text,
  };
  ws_note *note = markdown->prose.note;
  if (markdown->prose.resume > markdown->parsed) {
    markdown->parsed = markdown->prose.resume;
    markdown->fence = 0;
  }
  ws_str text = ws_str_skip(note->body, markdown->parsed);
  text.len = window_length(text);
  markdown->prose.is_in_windows = text.len < note->body.len;
  window self = {markdown,
                 &markdown->prose,
                 note,
                 markdown->fence ? inside_fence(markdown, text) : text,
                 markdown->parsed,
                 markdown->parsed + text.len,
                 ws_markdown_budget_for(text)};
  markdown->fence = 0;
  markdown->seen = self.start;
  if (!ws_markdown_is_too_deep(text) &&
      md_parse(self.input.data, (MD_SIZE)self.input.len, &parser, &self) == 0) {
    read_definitions(&self, self.end);
  } else {
    /* What md4c would take too long for is kept as one block. */
    markdown->image_depth = 0;
    ws_prose_add(self.prose, markdown->seen, self.end);
    end_block(self.prose);
  }
  note->text.failed |= markdown->window.failed;
  markdown->parsed = self.end;
  return markdown->parsed < note->body.len;
}

void ws_markdown_release(ws_markdown *markdown) {
  ws_buffer_release(&markdown->window);
  ws_anchors_release(&markdown->anchors);
}
