#include "json/scalar.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "text/block.h"
#include "text/plain.h"
#include "text/utf8.h"

static ws_block needs_care(ws_block block) {
  return (block < ' ') | (block == 0x7F) | (block == '"') | (block == '\\');
}

static void add_escape(ws_buffer *out, uint32_t character) {
  static const char letters[] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                 ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
  char escape[6] = {'\\', 'u'};
  if (character < sizeof letters && letters[character]) {
    escape[1] = letters[character];
    ws_buffer_add(out, (ws_str){escape, 2});
    return;
  }
  for (size_t i = sizeof escape - 1; i > 1; i--, character >>= 4) {
    escape[i] = "0123456789abcdef"[character & 0xF];
  }
  ws_buffer_add(out, (ws_str){escape, sizeof escape});
}

void ws_json_add_string(ws_buffer *out, ws_str text) {
  ws_buffer_add_char(out, '"');
  size_t written = 0;
  for (size_t at = 0; (at = ws_block_find(text, at, needs_care)) < text.len;) {
    size_t start = at;
    uint32_t character = (unsigned char)text.data[at++];
    if (character >= 0x80) {
      ws_str rest = ws_str_skip(text, start);
      character = ws_utf8_next_checked(&rest);
      at = text.len - rest.len;
      if (character != WS_UTF8_INVALID && !ws_plain_is_control(character)) continue;
    }
    ws_buffer_add(out, (ws_str){text.data + written, start - written});
    if (character == WS_UTF8_INVALID) {
      ws_utf8_add(out, WS_UTF8_REPLACEMENT);
    } else {
      add_escape(out, character);
    }
    written = at;
  }
  ws_buffer_add(out, ws_str_skip(text, written));
  ws_buffer_add_char(out, '"');
}

void ws_json_add_integer(ws_buffer *out, int64_t number) { ws_buffer_add_decimal(out, number, 0); }

/* Up to 15 digits need no printf. They and the power of ten are exact as doubles, so dividing them
 * rounds just as reading the text would. */
static bool add_short_float(ws_buffer *out, double number) {
  double size = fabs(number), scale = 10;
  for (int decimals = 1; size >= 1e-4 && size * scale < 1e15; decimals++) {
    int64_t scaled = (int64_t)(size * scale + 0.5);
    if ((double)scaled / scale == size) {
      ws_buffer_add_decimal(out, number < 0 ? -scaled : scaled, decimals);
      return true;
    }
    scale *= 10;
  }
  return false;
}

static void add_long_float(ws_buffer *out, double number) {
  char text[48];
  for (int digits = isnormal(number) ? DBL_DIG : 1; digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, number);
    if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == number) break;
  }
  /* The locale's decimal point may be any bytes. */
  static const char portable[] = "0123456789+-e";
  size_t before_point = strspn(text, portable);
  ws_buffer_add(out, (ws_str){text, before_point});
  if (text[before_point] == '\0') return;
  ws_buffer_add_char(out, '.');
  ws_buffer_add(out, ws_str_of(strpbrk(text + before_point, portable)));
}

void ws_json_add_float(ws_buffer *out, double number) {
  if (number >= -0x1p63 && number < 0x1p63 && (double)(int64_t)number == number) {
    ws_json_add_integer(out, (int64_t)number);
  } else if (!add_short_float(out, number)) {
    add_long_float(out, number);
  }
}
