#include "reader/formula/tex.h"

#include "text/block.h"

static const struct {
  const char *open, *close;
} DELIMITERS[] = {{"$$", "$$"}, {"\\[", "\\]"}, {"\\(", "\\)"}, {"\\begin{", "\\end{"}, {"$", "$"}};

static ws_block may_delimit(ws_block block) { return (block == '$') | (block == '\\'); }

/* The place just after `close`, from `at` on; or 0. */
static size_t find_close(ws_str text, size_t at, ws_str close) {
  while (at < text.len && (at = ws_block_find(text, at, may_delimit)) < text.len) {
    if (ws_str_starts_with(ws_str_skip(text, at), close)) return at + close.len;
    at += text.data[at] == '\\' ? 2 : 1;
  }
  return 0;
}

/* The end of the last "\end{name}", so that environments inside one another stay together. */
static size_t find_last_end(ws_str text, size_t end) {
  for (size_t next; (next = find_close(text, end, WS_STR("\\end{")));) end = next;
  while (end < text.len && (ws_is_alpha(text.data[end]) || text.data[end] == '*')) end++;
  return end + (end < text.len && text.data[end] == '}');
}

/* As opposed to the prices in "$5 or $10". */
static bool is_inline_formula(ws_str text, size_t start, size_t end) {
  bool has_command = memchr(text.data + start, '\\', end - start) != NULL;
  return (has_command ||
          (!ws_is_space(text.data[start + 1]) && !ws_is_space(text.data[end - 2]))) &&
         (end == text.len || !ws_is_digit(text.data[end]));
}

/* The end of the formula that starts at `at`, or 0. */
static size_t formula_end(ws_tex_finder *finder, size_t at) {
  ws_str text = finder->rest;
  for (size_t kind = 0; kind < WS_COUNT(DELIMITERS); kind++) {
    ws_str open = ws_str_of(DELIMITERS[kind].open);
    if (!ws_str_starts_with(ws_str_skip(text, at), open)) continue;
    if (finder->unclosed & 1U << kind) return 0;
    size_t end = find_close(text, at + open.len, ws_str_of(DELIMITERS[kind].close));
    if (!end) finder->unclosed |= 1U << kind;
    if (end && open.len > 2) return find_last_end(text, end);
    return end && (open.len > 1 || is_inline_formula(text, at, end)) ? end : 0;
  }
  return 0;
}

bool ws_tex_next(ws_tex_finder *finder, ws_str *before, ws_str *tex) {
  ws_str text = finder->rest;
  for (size_t at = 0; at < text.len && (at = ws_block_find(text, at, may_delimit)) < text.len;) {
    size_t end = formula_end(finder, at);
    if (!end) {
      at += text.data[at] == '\\' ? 2 : 1;
      continue;
    }
    *before = (ws_str){text.data, at};
    *tex = (ws_str){text.data + at, end - at};
    finder->rest = ws_str_skip(text, end);
    return true;
  }
  return false;
}
