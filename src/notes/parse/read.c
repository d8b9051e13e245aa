#include "notes/parse/read.h"

#include "notes/parse/front_matter.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { CLEANED_PER_STEP = 128 * 1024, LONGEST_SOURCE_MARK = 512 };

void ws_note_reader_start(ws_note_reader *self, ws_str bytes) {
  ws_note_clear(&self->note);
  ws_markdown_release(&self->markdown);
  self->markdown = (ws_markdown){.prose.note = &self->note};
  self->has_body = self->has_nul = false;
  self->is_utf8 = true;
  self->unread = bytes;
  if (ws_str_starts_with(bytes, WS_STR("\xFF\xFE")) ||
      ws_str_starts_with(bytes, WS_STR("\xFE\xFF"))) {
    ws_note_set_problem(&self->note, "is UTF-16, so its text is left out; save it as UTF-8");
    self->unread.len = 0;
  }
}

static bool is_utf8(ws_str text) {
  while (text.len) {
    if (ws_utf8_next_checked(&text) == WS_UTF8_INVALID) return false;
  }
  return true;
}

/* Pasted text and Option-Space bring no-break spaces, which would hide a heading or a key. */
static void add_with_plain_spaces(ws_buffer *out, ws_str text) {
  for (const char *found; text.len && (found = memmem(text.data, text.len, "\xC2\xA0", 2));) {
    ws_buffer_add(out, ws_str_between(text.data, found));
    ws_buffer_add_char(out, ' ');
    text = ws_str_between(found + 2, text.data + text.len);
  }
  ws_buffer_add(out, text);
}

static void clean_some(ws_note_reader *self) {
  ws_str bytes = ws_utf8_clip(self->unread, CLEANED_PER_STEP);
  /* A cut must split no CRLF, and must get past bytes that start no character. */
  if (bytes.len < self->unread.len && (!bytes.len || self->unread.data[bytes.len] == '\n')) {
    bytes.len++;
  }
  self->unread = ws_str_skip(self->unread, bytes.len);
  ws_str text = ws_plain_document(bytes, &self->note.scratch);
  if (text.data != bytes.data || text.len != bytes.len) {
    self->is_utf8 &= is_utf8(bytes);
    self->has_nul |= memchr(bytes.data, '\0', bytes.len) != NULL;
  }
  add_with_plain_spaces(&self->note.source, text);
}

bool ws_note_reader_step(ws_note_reader *self) {
  ws_note *note = &self->note;
  if (self->has_body) return ws_markdown_step(&self->markdown);
  if (self->unread.len) clean_some(self);
  if (self->unread.len) return true;

  note->body = ws_front_matter_read(note, ws_buffer_str(&note->source));
  self->has_body = true;
  if (!self->is_utf8) {
    ws_note_set_problem(note,
                        "is not UTF-8, so some of its letters cannot be found; save it as UTF-8");
  }
  if (self->has_nul) ws_note_set_problem(note, "holds NUL bytes, as UTF-16 does; save it as UTF-8");
  return note->body.len > 0;
}

void ws_note_add_body(ws_buffer *out, const ws_note *note) {
  const ws_str opening = WS_STR("<!-- src:");
  ws_str text = note->body;
  const char *mark;
  while (text.len && (mark = memmem(text.data, text.len, opening.data, opening.len))) {
    size_t before = (size_t)(mark - text.data), after = text.len - before;
    const char *end =
        memmem(mark, after < LONGEST_SOURCE_MARK ? after : LONGEST_SOURCE_MARK, "-->", 3);
    ws_buffer_add(out, (ws_str){text.data, end ? before : before + opening.len});
    text = ws_str_skip(text, end ? (size_t)(end + 3 - text.data) : before + opening.len);
  }
  ws_buffer_add(out, text);
}

void ws_note_reader_release(ws_note_reader *self) {
  ws_markdown_release(&self->markdown);
  ws_note_release(&self->note);
}
