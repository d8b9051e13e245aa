#include "text/utf8.h"

#include <utf8proc.h>

#include "text/block.h"

static bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/* A broken sequence is consumed up to its first wrong byte, as the Unicode standard advises. */
uint32_t ws_utf8_next_checked(ws_str *text) {
  const unsigned char *bytes = (const unsigned char *)text->data;
  uint32_t lead = bytes[0];
  if (lead < 0xC2 || lead > 0xF4) {
    *text = ws_str_skip(*text, 1);
    return lead < 0x80 ? lead : WS_UTF8_INVALID;
  }

  size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
  unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  uint32_t character = lead & (0x7FU >> size);
  size_t taken = 1;
  while (taken < size && taken < text->len && bytes[taken] >= lowest && bytes[taken] <= highest) {
    character = character << 6 | (bytes[taken++] & 0x3FU);
    lowest = 0x80;
    highest = 0xBF;
  }
  *text = ws_str_skip(*text, taken);
  return taken == size ? character : WS_UTF8_INVALID;
}

uint32_t ws_utf8_next(ws_str *text) {
  uint32_t character = ws_utf8_next_checked(text);
  return character == WS_UTF8_INVALID ? WS_UTF8_REPLACEMENT : character;
}

void ws_utf8_add(ws_buffer *out, uint32_t character) {
  if (!utf8proc_codepoint_valid((int32_t)character)) character = WS_UTF8_REPLACEMENT;
  char *end = ws_buffer_reserve(out, 4);
  if (end) out->len += (size_t)utf8proc_encode_char((int32_t)character, (uint8_t *)end);
}

static ws_block are_not_ascii(ws_block block) { return block < 0; }

void ws_utf8_add_repaired(ws_buffer *out, ws_str text) {
  size_t written = 0;
  for (size_t at = 0; (at = ws_block_find(text, at, are_not_ascii)) < text.len;) {
    size_t start = at;
    ws_str rest = ws_str_skip(text, start);
    bool is_valid = ws_utf8_next_checked(&rest) != WS_UTF8_INVALID;
    at = text.len - rest.len;
    if (is_valid) continue;
    ws_buffer_add(out, (ws_str){text.data + written, start - written});
    ws_utf8_add(out, WS_UTF8_REPLACEMENT);
    written = at;
  }
  ws_buffer_add(out, ws_str_skip(text, written));
}

static ws_block are_continuations(ws_block block) { return block < (signed char)0xC0; }

size_t ws_utf8_length(ws_str text) {
  size_t count = text.len;
  for (size_t at = 0; at < text.len; at += WS_BLOCK_SIZE) {
    unsigned bits = ws_block_scan(text, at, are_continuations);
    if (bits) count -= (size_t)__builtin_popcount(bits);
  }
  return count;
}

ws_str ws_utf8_first(ws_str text, size_t count) {
  if (count >= text.len) return text;
  /* `count` bytes hold no more than `count` characters, so they can be counted in bulk. */
  size_t len = 0;
  while (count && len < text.len) {
    ws_str part = {text.data + len, count < text.len - len ? count : text.len - len};
    count -= ws_utf8_length(part);
    len += part.len;
  }
  while (len < text.len && is_continuation(text.data[len])) len++;
  return (ws_str){text.data, len};
}

ws_str ws_utf8_clip(ws_str text, size_t size) {
  if (size >= text.len) return text;
  /* No character has more than three continuation bytes. */
  for (int i = 0; i < 3 && size > 0 && is_continuation(text.data[size]); i++) size--;
  return (ws_str){text.data, size};
}
