#include "reader/markdown/escape.h"

#include <stdint.h>

enum { LONGEST_LIST_NUMBER = 9, LONGEST_REFERENCE = 34, DEEPEST_PARENTHESES = 3 };

/* The bytes that may need more than copying. */
static const bool NOTABLE[UINT8_MAX + 1] = {
    [' '] = true, ['\t'] = true, ['\n'] = true, [0xC2] = true, ['\\'] = true, ['`'] = true,
    ['*'] = true, ['_'] = true,  ['['] = true,  [']'] = true,  ['<'] = true,  ['>'] = true,
    ['&'] = true, ['~'] = true,  ['|'] = true,  ['#'] = true,  ['-'] = true,  ['+'] = true,
    ['='] = true, [':'] = true,  ['.'] = true,  [')'] = true,
};

static size_t space_length(ws_str text) {
  if (!text.len) return 0;
  if (ws_is_space(*text.data)) return 1;
  return ws_str_starts_with(text, WS_STR("\u00a0")) ? 2 : 0;
}

bool ws_escape_skip_spaces(ws_str *text) {
  size_t before = text->len;
  for (size_t length; (length = space_length(*text));) *text = ws_str_skip(*text, length);
  return text->len < before;
}

/* `rest` follows an "&". What follows `rest` is not known, and may complete a reference. */
static bool may_be_reference(ws_str rest) {
  size_t end = rest.len && *rest.data == '#';
  while (end < rest.len && end < LONGEST_REFERENCE && ws_is_alnum(rest.data[end])) end++;
  return end == rest.len || (end && rest.data[end] == ';');
}

/* `rest` follows a "<", as in "a < b" and "a <= b". */
static bool is_comparison(ws_str rest) {
  if (ws_str_starts_with(rest, WS_STR("="))) rest = ws_str_skip(rest, 1);
  return ws_escape_skip_spaces(&rest) && rest.len;
}

static bool is_list_number(ws_str line) {
  if (!line.len || line.len > LONGEST_LIST_NUMBER) return false;
  for (size_t i = 0; i < line.len; i++) {
    if (!ws_is_digit(line.data[i])) return false;
  }
  return true;
}

/* Whether `c` could be markup between `line`, which is written, and `rest`. */
static bool needs_escape(char c, ws_str line, ws_str rest, ws_escape_context context) {
  if (context.in_code) return c == '|' && context.in_cell;
  char before = line.len ? line.data[line.len - 1] : ' ';
  bool starts_block = !line.len && !context.in_heading && !context.in_cell;
  switch (c) {
  case '\\':
  case '`':
  case '*':
  case '[':
  case ']':
  case '~': return true;
  case '_': return !ws_is_alnum(before) || !rest.len || !ws_is_alnum(*rest.data);
  case '<': return !is_comparison(rest);
  case '&': return may_be_reference(rest);
  case '|': return context.in_cell || starts_block;
  case '#': return starts_block || (context.in_heading && before == ' ');
  case '>':
  case '-':
  case '+':
  case '=': return starts_block;
  case ':': return starts_block && (!rest.len || *rest.data == '-');
  case '.':
  case ')': return !context.in_heading && is_list_number(line) && (!rest.len || space_length(rest));
  default: return false;
  }
}

bool ws_escape_text(ws_buffer *out, ws_str text, ws_escape_context context) {
  char *end = ws_buffer_reserve(out, 2 * text.len);
  if (!end) return false;
  const char *line = out->data + context.line_start;
  bool ends_in_space = false;
  while (text.len) {
    char c = *text.data;
    if (NOTABLE[(uint8_t)c]) {
      if (ws_escape_skip_spaces(&text)) {
        if (text.len)
          *end++ = ' ';
        else
          ends_in_space = true;
        continue;
      }
      if (needs_escape(c, ws_str_between(line, end), ws_str_skip(text, 1), context)) *end++ = '\\';
    }
    *end++ = c;
    text = ws_str_skip(text, 1);
  }
  out->len = (size_t)(end - out->data);
  return ends_in_space;
}

void ws_escape_tex(ws_buffer *out, ws_str tex, ws_escape_context context) {
  while (tex.len) {
    if (ws_escape_skip_spaces(&tex)) ws_buffer_add_char(out, ' ');
    if (!tex.len) return;
    char c = *tex.data, next = tex.len > 1 ? tex.data[1] : '\0';
    if (c == '|' && context.in_cell) ws_buffer_add_char(out, '\\');
    ws_buffer_add(out, c == '`' ? WS_STR("‘") : (ws_str){&c, 1});
    if ((c == '<' && (ws_is_alpha(next) || next == '/' || next == '!' || next == '?')) ||
        (c == ']' && (next == '(' || next == ':')))
      ws_buffer_add_char(out, ' ');
    tex = ws_str_skip(tex, 1);
  }
}

void ws_escape_title(ws_buffer *out, ws_str text, ws_escape_context context) {
  ws_buffer_add(out, WS_STR(" \""));
  while (text.len) {
    const char *end = text.data + text.len;
    ws_str part = ws_str_split(&text, '"');
    bool has_quote = part.data + part.len < end;
    if (ws_escape_text(out, part, context) && has_quote) ws_buffer_add_char(out, ' ');
    if (has_quote) ws_buffer_add(out, WS_STR("&quot;"));
  }
  ws_buffer_add_char(out, '"');
}

size_t ws_escape_find_block_marker(ws_str line) {
  size_t at = 0;
  while (at < line.len && at < LONGEST_LIST_NUMBER && ws_is_digit(line.data[at])) at++;
  return at < line.len && strchr(at ? ".)" : "#>-+=|:", line.data[at]) ? at : line.len;
}

static bool has_balanced_parentheses(ws_str url) {
  int open = 0;
  for (size_t i = 0; i < url.len && open >= 0 && open <= DEEPEST_PARENTHESES; i++)
    open += (url.data[i] == '(') - (url.data[i] == ')');
  return open == 0;
}

void ws_escape_destination(ws_buffer *out, ws_str url) {
  static const char HEX[] = "0123456789ABCDEF";
  char *end = ws_buffer_reserve(out, 3 * url.len + sizeof "]()");
  if (!end) return;
  bool is_balanced = has_balanced_parentheses(url);
  *end++ = ']';
  *end++ = '(';
  for (size_t i = 0; i < url.len; i++) {
    uint8_t c = (uint8_t)url.data[i];
    if (c <= ' ' || c == '<' || c == '>' || c == '\\' || c == '|' || c == '`') {
      *end++ = '%';
      *end++ = HEX[c >> 4];
      *end++ = HEX[c & 0xF];
      continue;
    }
    ws_str rest = ws_str_skip(url, i + 1);
    if (((c == '(' || c == ')') && !is_balanced) || (c == '&' && may_be_reference(rest)))
      *end++ = '\\';
    *end++ = (char)c;
  }
  *end++ = ')';
  out->len = (size_t)(end - out->data);
}

size_t ws_escape_fence_length(ws_str code) {
  size_t longest = 0;
  if (!memchr(code.data, '`', code.len)) return 1;
  for (size_t i = 0, run = 0; i < code.len; i++) {
    run = code.data[i] == '`' ? run + 1 : 0;
    if (run > longest) longest = run;
  }
  return longest + 1;
}
