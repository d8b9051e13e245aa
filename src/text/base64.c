#include "text/base64.h"

#include <nettle/base64.h>

void ws_base64_add(ws_buffer *out, ws_str bytes) {
  size_t len = BASE64_ENCODE_RAW_LENGTH(bytes.len);
  char *end = ws_buffer_reserve(out, len);
  if (!end) return;
  base64_encode_raw(end, bytes.len, (const uint8_t *)bytes.data);
  out->len += len;
}

bool ws_base64_add_decoded(ws_buffer *out, ws_str text) {
  struct base64_decode_ctx decoder;
  base64_decode_init(&decoder);
  /* Nettle would insist on exactly the right padding. */
  while (text.len > 0 && (text.data[text.len - 1] == '=' || ws_is_space(text.data[text.len - 1])))
    text.len--;
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    uint8_t byte;
    int count = base64_decode_single(&decoder, &byte, c == '-' ? '+' : c == '_' ? '/' : c);
    if (count < 0) return false;
    if (count > 0) ws_buffer_add_char(out, (char)byte);
  }
  /* A last digit alone holds no whole byte. */
  return decoder.bits != 6;
}
