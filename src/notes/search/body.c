#include "notes/search/body.h"

#include <fcntl.h>

#include "notes/base/filename.h"

bool ws_body_loader_step(ws_body_loader *self, const char *root, ws_str path, ws_buffer *out) {
  if (self->stage == WS_BODY_IDLE) {
    ws_file_open(&self->file, AT_FDCWD, ws_filename_join(out, ws_str_of(root), path).data);
    out->len = 0;
    self->stage = WS_BODY_READING;
  }
  if (self->stage == WS_BODY_READING) {
    if (ws_file_step(&self->file)) return true;
    ws_note_reader_start(&self->reader, ws_buffer_str(&self->file.bytes));
    self->stage = WS_BODY_CLEANING;
  }
  if (!self->reader.has_body) {
    ws_note_reader_step(&self->reader);
    return true;
  }
  ws_note_add_body(out, &self->reader.note);
  out->failed |= ws_note_failed(&self->reader.note);
  self->stage = WS_BODY_IDLE;
  return false;
}

void ws_body_loader_release(ws_body_loader *self) {
  ws_file_release(&self->file);
  ws_note_reader_release(&self->reader);
}
