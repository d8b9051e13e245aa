#include "text/base64.h"

#include <nettle/base64.h>

void ws_base64_add(ws_buffer *out, ws_str bytes) {
  size_t len = BASE64_ENCODE_RAW_LENGTH(bytes.len);
  char *end = ws_buffer_reserve(out, len);
  if (!end) return;
  base64_encode_raw(end, bytes.len, (const uint8_t *)bytes.data);
  out->len += len;
}

/* -1 for what is no digit. */
static int value_of(char c) {
  if (ws_is_alpha(c)) return c >= 'a' ? c - 'a' + 26 : c - 'A';
  if (ws_is_digit(c)) return c - '0' + 52;
  if (c == '+' || c == '-') return 62;
  return c == '/' || c == '_' ? 63 : -1;
}

bool ws_base64_add_decoded(ws_buffer *out, ws_str text) {
  uint32_t bits = 0;
  int bit_count = 0;
  bool is_padded = false;
  for (size_t i = 0; i < text.len; i++) {
    is_padded |= text.data[i] == '=';
    if (text.data[i] == '=' || ws_is_space(text.data[i])) continue;
    int value = value_of(text.data[i]);
    if (value < 0 || is_padded) return false;
    bits = bits << 6 | (uint32_t)value;
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    ws_buffer_add_char(out, (char)(bits >> bit_count & 0xFF));
  }
  /* A last digit alone holds no whole byte. */
  return bit_count != 6;
}
