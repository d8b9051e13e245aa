#include "json/skip.h"

#include <limits.h>
#include <stdint.h>

#include "text/block.h"

/* Containers are read 64 bytes at a time, as words with one bit for each byte. */
enum { SPAN_SIZE = 64 };

static ws_block is_quote(ws_block block) { return block == '"'; }
static ws_block is_quote_or_backslash(ws_block block) { return is_quote(block) | (block == '\\'); }

/* "[\]" and "{|}" differ in one bit, so one comparison finds all six. */
static ws_block is_bracket_or_between(ws_block block) {
  typedef unsigned char bytes __attribute__((vector_size(WS_BLOCK_SIZE)));
  return (ws_block)(((bytes)block | 0x20) + (SCHAR_MAX - '}')) > SCHAR_MAX - 3;
}

WS_BLOCK_INLINE uint64_t span_bits(const char *span, ws_block_test *test) {
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < SPAN_SIZE; at += WS_BLOCK_SIZE) {
    bits |= (uint64_t)ws_block_bits(test(ws_block_load(span + at))) << at;
  }
  return bits;
}

static size_t skip_container(ws_str text, size_t at) {
  char last_span[SPAN_SIZE];
  bool starts_in_string = false;
  size_t depth = 0;
  while (at < text.len) {
    const char *span = text.data + at;
    if (text.len - at < SPAN_SIZE) {
      memset(last_span, ' ', sizeof last_span);
      span = memcpy(last_span, span, text.len - at);
    }
    uint64_t quotes = span_bits(span, is_quote);
    size_t next_span = at + SPAN_SIZE;
    for (uint64_t marks = span_bits(span, is_bracket_or_between); marks;) {
      size_t offset = (size_t)__builtin_ctzll(marks);
      uint64_t mark = marks & -marks;
      marks ^= mark;
      if (span[offset] == '\\') {
        /* What it escapes means nothing. */
        quotes &= ~(mark << 1);
        marks &= ~(mark << 1);
        next_span += offset == SPAN_SIZE - 1;
      } else if (span[offset] != '|' &&
                 __builtin_parityll(quotes & (mark - 1)) == starts_in_string) {
        depth += (span[offset] | 0x20) == '{' ? 1 : (size_t)-1;
        if (depth == 0) return at + offset + 1;
      }
    }
    starts_in_string ^= __builtin_parityll(quotes);
    at = next_span;
  }
  return text.len;
}

static size_t skip_string(ws_str text, size_t at) {
  for (at++;; at += 2) {
    at = ws_block_find(text, at, is_quote_or_backslash);
    if (at == text.len) return at;
    if (text.data[at] == '"') return at + 1;
  }
}

static bool is_in_word(char c) { return ws_is_alnum(c) || c == '-' || c == '+' || c == '.'; }

size_t ws_json_skip(ws_str text, size_t at) {
  char first = text.data[at];
  if (first == '"') return skip_string(text, at);
  if (first == '{' || first == '[') return skip_container(text, at);
  while (at < text.len && is_in_word(text.data[at])) at++;
  return at;
}
