#include "notes/parse/parts.h"

#include "notes/base/array.h"
#include "notes/base/filename.h"
#include "notes/base/record.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { PART_SIZE = 8 * 1024 };

ws_note_section ws_note_section_next(ws_str *records) {
  ws_str record = ws_record_next(records);
  ws_note_section section;
  section.start = ws_record_number(&record);
  section.end = ws_record_number(&record);
  section.anchor = record;
  return section;
}

static void add_section(ws_buffer *records, ws_note_section section) {
  ws_record_add_number(records, section.start);
  ws_record_add_number(records, section.end);
  ws_record_add_text(records, section.anchor);
  ws_record_end(records);
}

void ws_parts_start(ws_parts *self, ws_note *note, ws_str path) {
  ws_str id = ws_filename_id(path);
  self->names.len = 0;
  ws_record_add_line(&self->names, ws_buffer_str(&note->title));
  ws_record_add_line(&self->names, ws_plain_line(ws_filename_base(id), &note->scratch));
  ws_buffer_add(&self->names, ws_utf8_clip(ws_buffer_str(&note->aliases), PART_SIZE));
  ws_record_add_line(&note->properties, ws_plain_line(ws_filename_folder(id), &note->scratch));
  *self = (ws_parts){.text = ws_buffer_str(&note->text),
                     .properties = ws_buffer_str(&note->properties),
                     .anchors = ws_buffer_str(&note->anchors),
                     .names = self->names,
                     .headings = self->headings,
                     .sections = self->sections};
}

/* Takes a part's worth off `rest`, up to the end of a line or else of a word. */
static ws_str take(ws_str *rest) {
  ws_str taken = ws_utf8_clip(*rest, PART_SIZE);
  for (const char *mark = "\n "; *mark && rest->len > PART_SIZE; mark++) {
    size_t len = taken.len;
    while (len > PART_SIZE / 2 && taken.data[len - 1] != *mark) len--;
    if (len == PART_SIZE / 2) continue;
    taken.len = len;
    break;
  }
  *rest = ws_str_skip(*rest, taken.len);
  return taken;
}

static void take_headings(ws_parts *self, const ws_note *note, ws_str text) {
  size_t start = note->text.len - self->text.len - text.len, end = start + text.len;
  self->headings.len = self->sections.len = 0;
  if (self->anchor.len) add_section(&self->sections, (ws_note_section){0, 0, self->anchor});
  for (; self->next_heading < WS_ARRAY_COUNT(note->headings, ws_note_heading);
       self->next_heading++) {
    ws_note_heading heading = WS_ARRAY_ITEMS(note->headings, ws_note_heading)[self->next_heading];
    if (heading.start >= end) break;
    self->anchor = ws_record_next(&self->anchors);
    if (heading.is_title) self->anchor.len = 0;
    ws_note_section section = {heading.start - start,
                               (heading.end < end ? heading.end : end) - start, self->anchor};
    add_section(&self->sections, section);
    if (heading.is_title) continue;
    ws_record_add_line(&self->headings,
                       (ws_str){text.data + section.start, section.end - section.start});
  }
}

/* A word of a script without spaces has about two characters. */
static size_t count_words(ws_str text) {
  size_t halves = 0;
  ws_words words = ws_words_in(text);
  for (ws_word word; ws_words_next(&words, &word);) {
    if (!word.is_compound) halves += ws_writing_is_unspaced(word.writing) ? 1 : 2;
  }
  return halves / 2;
}

ws_note_part ws_parts_next(ws_parts *self, const ws_note *note) {
  ws_note_part part = {.names = self->count++ ? WS_STR("") : ws_buffer_str(&self->names),
                       .properties = take(&self->properties),
                       .text = take(&self->text)};
  take_headings(self, note, part.text);
  part.headings = ws_buffer_str(&self->headings);
  part.sections = ws_buffer_str(&self->sections);
  part.language = ws_language_guess(part.text.len ? part.text : part.names);
  self->languages |= 1U << part.language;
  self->length += count_words(part.text);
  return part;
}

bool ws_parts_failed(const ws_parts *self) {
  return self->names.failed || self->headings.failed || self->sections.failed;
}

void ws_parts_release(ws_parts *self) {
  ws_buffer_release(&self->names);
  ws_buffer_release(&self->headings);
  ws_buffer_release(&self->sections);
}
