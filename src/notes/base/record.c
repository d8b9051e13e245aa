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
  char digits[21];
  size_t start = sizeof digits;
  digits[--start] = '\t';
  do {
    digits[--start] = (char)('0' + number % 10);
    number /= 10;
  } while (number);
  ws_buffer_add(out, (ws_str){digits + start, sizeof digits - start});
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
  uint64_t number = 0;
  size_t i = 0;
  for (; i < record->len && ws_is_digit(record->data[i]); i++) {
    number = number * 10 + (uint64_t)(record->data[i] - '0');
  }
  *record = ws_str_skip(*record, i < record->len ? i + 1 : i);
  return number;
}
