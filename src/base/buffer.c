#include "base/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256, KEPT_CAPACITY = 256 * 1024 };

bool ws_buffer_grow(ws_buffer *buffer, size_t extra) {
  char *data = NULL;
  size_t capacity = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
  if (extra < SIZE_MAX / 4) {
    if (capacity <= buffer->len + extra) capacity = buffer->len + extra + 1;
    data = realloc(buffer->data, capacity);
  }
  if (!data) {
    buffer->failed = true;
    return false;
  }
  buffer->data = data;
  buffer->capacity = capacity;
  return true;
}

void ws_buffer_format(ws_buffer *buffer, const char *format, ...) {
  va_list measuring, writing;
  va_start(measuring, format);
  va_copy(writing, measuring);
  int len = vsnprintf(NULL, 0, format, measuring);
  char *end = len > 0 ? ws_buffer_reserve(buffer, (size_t)len) : NULL;
  if (end) buffer->len += (size_t)vsnprintf(end, (size_t)len + 1, format, writing);
  va_end(writing);
  va_end(measuring);
}

void ws_buffer_add_decimal(ws_buffer *out, int64_t scaled, int decimals) {
  char text[32];
  char *start = text + sizeof text;
  uint64_t rest = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
  for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
    if (place > 0 && place == decimals) *--start = '.';
    *--start = (char)('0' + rest % 10);
  }
  if (scaled < 0) *--start = '-';
  ws_buffer_add(out, (ws_str){start, (size_t)(text + sizeof text - start)});
}

void ws_buffer_recycle(ws_buffer *buffer) {
  if (buffer->capacity > KEPT_CAPACITY) ws_buffer_release(buffer);
  ws_buffer_clear(buffer);
}

void ws_buffer_release(ws_buffer *buffer) {
  free(buffer->data);
  *buffer = (ws_buffer){0};
}
