#include "text/plain.h"

#include "text/block.h"
#include "text/utf8.h"

enum { LONGEST_WORD_BYTES = 40 };

static ws_block is_space(ws_block block) { return block == ' '; }
static ws_block is_unprintable(ws_block block) { return (block < ' ') | (block == 0x7F); }

static ws_block is_unusual_in_document(ws_block block) {
  return is_unprintable(block) & (block != '\n') & (block != '\t');
}

static bool is_line_end(uint32_t character) {
  return (character >= '\n' && character <= '\r') || character == 0x85 || character == 0x2028 ||
         character == 0x2029;
}

/* Passes over characters outside ASCII that can be shown as they are. */
static size_t skip_international(ws_str text, size_t at) {
  ws_str rest = ws_str_skip(text, at);
  while (rest.len > 0 && (rest.data[0] & 0x80)) {
    uint32_t character = ws_utf8_next_checked(&rest);
    if (character == WS_UTF8_INVALID || ws_plain_is_control(character)) break;
    at = text.len - rest.len;
  }
  return at;
}

/* Passes over printable ASCII, up to the second of two spaces. */
static size_t skip_words(ws_str text, size_t at) {
  unsigned space_before = 0;
  for (; at < text.len; at += WS_BLOCK_SIZE) {
    unsigned spaces = ws_block_scan(text, at, is_space);
    unsigned stops = ws_block_scan(text, at, is_unprintable);
    stops |= spaces & (spaces << 1 | space_before);
    if (stops) return at + (size_t)__builtin_ctz(stops);
    space_before = spaces >> (WS_BLOCK_SIZE - 1);
  }
  return text.len;
}

/* The longest start of `text` that needs no change. */
static ws_str clean_start(ws_str text, bool one_line) {
  size_t end = 0;
  for (;;) {
    size_t ascii_end =
        one_line ? skip_words(text, end) : ws_block_find(text, end, is_unusual_in_document);
    end = skip_international(text, ascii_end);
    if (end == ascii_end) return (ws_str){text.data, end};
  }
}

static bool takes_space(const ws_buffer *line) {
  return line->len > 0 && line->data[line->len - 1] != ' ';
}

ws_str ws_plain_line(ws_str text, ws_buffer *scratch) {
  text = ws_str_trim(text);
  ws_str clean = clean_start(text, true);
  if (clean.len == text.len) return text;

  ws_buffer_clear(scratch);
  for (;;) {
    ws_buffer_add(scratch, clean);
    text = ws_str_skip(text, clean.len);
    if (text.len == 0) break;
    uint32_t character = ws_utf8_next(&text);
    if (character == ' ' || character == '\t' || is_line_end(character)) {
      if (takes_space(scratch)) ws_buffer_add_char(scratch, ' ');
    } else if (!ws_plain_is_control(character)) {
      ws_utf8_add(scratch, character);
    }
    while (text.len > 0 && ws_is_space(text.data[0]) && !takes_space(scratch)) {
      text = ws_str_skip(text, 1);
    }
    clean = clean_start(text, true);
  }
  if (scratch->len > 0 && !takes_space(scratch)) scratch->len--;
  return ws_buffer_str(scratch);
}

ws_str ws_plain_document(ws_str text, ws_buffer *scratch) {
  ws_str clean = clean_start(text, false);
  if (clean.len == text.len) return text;

  ws_buffer_clear(scratch);
  for (;;) {
    ws_buffer_add(scratch, clean);
    text = ws_str_skip(text, clean.len);
    if (text.len == 0) return ws_buffer_str(scratch);
    if (ws_str_starts_with(text, WS_STR("\r\n"))) text = ws_str_skip(text, 1);
    uint32_t character = ws_utf8_next(&text);
    if (is_line_end(character)) {
      ws_buffer_add_char(scratch, '\n');
    } else if (!ws_plain_is_control(character)) {
      ws_utf8_add(scratch, character);
    }
    clean = clean_start(text, false);
  }
}

ws_str ws_plain_clip(ws_str text, size_t size, ws_buffer *scratch) {
  text = ws_str_trim(text);
  if (text.len <= size) return text;
  ws_str start = ws_utf8_clip(text, size);
  size_t end = start.len;
  while (end > 0 && start.len - end < LONGEST_WORD_BYTES && !ws_is_space(text.data[end])) end--;
  if (ws_is_space(text.data[end])) start.len = end;
  ws_buffer_clear(scratch);
  ws_buffer_add(scratch, ws_str_trim(start));
  ws_buffer_add(scratch, WS_STR("…"));
  return ws_buffer_str(scratch);
}
