/* Growing bytes. A failed allocation sets `failed` until the next clear, so a writer checks once,
 * at the end. A zeroed buffer is empty and ready. */
#ifndef WS_BUFFER_H
#define WS_BUFFER_H

#include "base/str.h"

typedef struct {
  char *data; /* owned; NULL until the first write */
  size_t len;
  size_t capacity;
  bool failed;
} ws_buffer;

bool ws_buffer_grow(ws_buffer *buffer, size_t extra);

/* Room for `extra` bytes and a NUL at the end, or NULL. The caller adds what it wrote to `len`. */
static inline char *ws_buffer_reserve(ws_buffer *buffer, size_t extra) {
  if (buffer->capacity - buffer->len <= extra && !ws_buffer_grow(buffer, extra)) return NULL;
  return buffer->data + buffer->len;
}

static inline void ws_buffer_add(ws_buffer *buffer, ws_str bytes) {
  char *end = bytes.len ? ws_buffer_reserve(buffer, bytes.len) : NULL;
  if (!end) return;
  memcpy(end, bytes.data, bytes.len);
  buffer->len += bytes.len;
}

static inline void ws_buffer_add_char(ws_buffer *buffer, char c) {
  ws_buffer_add(buffer, (ws_str){&c, 1});
}

__attribute__((format(printf, 2, 3))) void ws_buffer_format(ws_buffer *buffer, const char *format,
                                                            ...);

/* Adds `scaled` with a point before its last `decimals` digits, far faster than printf. */
void ws_buffer_add_decimal(ws_buffer *out, int64_t scaled, int decimals);

/* The contents, NUL-terminated; valid until the next write. */
static inline ws_str ws_buffer_str(const ws_buffer *buffer) {
  if (!buffer->data) return WS_STR("");
  buffer->data[buffer->len] = '\0';
  return (ws_str){buffer->data, buffer->len};
}

/* Empties the buffer and keeps its memory. */
static inline void ws_buffer_clear(ws_buffer *buffer) {
  buffer->len = 0;
  buffer->failed = false;
}

/* Replaces the contents. A failure stays, as with any write. */
static inline void ws_buffer_set(ws_buffer *buffer, ws_str bytes) {
  buffer->len = 0;
  ws_buffer_add(buffer, bytes);
}

/* Empties a buffer that is kept for reuse, and frees its memory if it has grown unusually large. */
void ws_buffer_recycle(ws_buffer *buffer);

/* Safe on a zeroed buffer and safe to repeat. */
void ws_buffer_release(ws_buffer *buffer);

#endif
