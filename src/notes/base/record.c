#include "notes/base/record.h"

void ws_record_add_text(ws_buffer *out, ws_str text) {
  char *end = ws_buffer_reserve(out, text.len + 1);
  if (!end) return;
  for (size_t i = 0; i < text.len; i++) {
    end[i] = (unsigned char)text.data[i] < ' ' ? ' ' : text.data[i];
  }
  end[text.len] = '\t';
  out->len += text.len + 1;
}

void ws_record_add_number(ws_buffer *out, uint64_t number) {
  ws_buffer_add_decimal(out, (int64_t)number, 0);
  ws_buffer_add_char(out, '\t');
}

void ws_record_end(ws_buffer *out) {
  if (out->len) out->data[out->len - 1] = '\n';
}

void ws_record_add_line(ws_buffer *out, ws_str text) {
  text = ws_str_trim(text);
  if (!text.len) return;
  ws_record_add_text(out, text);
  ws_record_end(out);
}

uint64_t ws_record_number(ws_str *record) {
  uint64_t number;
  ws_str_take_digits(record, 10, SIZE_MAX, &number);
  *record = ws_str_skip(*record, record->len > 0);
  return number;
}
