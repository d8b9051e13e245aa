#include "notes/parse/prose.h"

#include "notes/base/filename.h"
#include "notes/parse/link.h"
#include "notes/parse/marks.h"
#include "text/block.h"
#include "text/url.h"
#include "text/utf8.h"

enum {
  MAX_LINKS = 10000,
  LONGEST_TARGET = 1024,
  MAX_LINK_BYTES = 1024 * 1024,
  LONGEST_INLINE_COMMENT = 2048
};

ws_str ws_prose_block(const ws_prose *self) {
  return ws_str_trim(ws_str_skip(ws_buffer_str(&self->note->text), self->block_start));
}

bool ws_prose_is_supersession(const ws_prose *self) {
  return self->is_heading && ws_str_starts_with_fold(ws_prose_block(self), WS_STR("superseded by"));
}

void ws_prose_add_literal(ws_prose *self, ws_str text) {
  ws_buffer *out = &self->note->text;
  char *end = ws_buffer_reserve(out, text.len);
  if (!end) return;
  bool after_space = out->len == self->block_start || end[-1] == ' ';
  for (size_t i = 0; i < text.len; i++) {
    bool is_space = (unsigned char)text.data[i] <= ' ';
    *end = is_space ? ' ' : text.data[i];
    end += !(is_space && after_space);
    after_space = is_space;
  }
  out->len = (size_t)(end - out->data);
}

static void trim_end(ws_prose *self, const char *marks) {
  ws_buffer *out = &self->note->text;
  while (out->len > self->block_start && strchr(marks, out->data[out->len - 1])) out->len--;
}

void ws_prose_end_block(ws_prose *self) {
  ws_buffer *out = &self->note->text;
  trim_end(self, self->is_table ? " ;" : " ");
  if (out->len > self->block_start) ws_buffer_add_char(out, '\n');
  self->block_start = out->len;
}

static void add_link(ws_prose *self, ws_str target, bool relative) {
  if (++self->link_count > MAX_LINKS || self->note->links.len > MAX_LINK_BYTES) {
    ws_note_set_problem(self->note,
                        "has more than 10,000 links or 1 MiB of them, so the rest make no edges");
    return;
  }
  ws_note_link link = {target, WS_STR("link"), WS_ORIGIN_LINK, WS_CERTAIN, relative};
  if (ws_prose_is_supersession(self)) {
    link.relation = WS_STR("superseded_by");
    link.origin = WS_ORIGIN_SUPERSESSION;
  }
  ws_note_link_add(&self->note->links, link);
}

static bool has_scheme(ws_str url) {
  size_t i = 0;
  while (i < url.len && (ws_is_alnum(url.data[i]) || strchr("+-.", url.data[i]))) i++;
  return (i > 0 && i < url.len && url.data[i] == ':') || ws_str_starts_with(url, WS_STR("//"));
}

void ws_prose_add_destination(ws_prose *self, ws_str text) {
  if (text.len > LONGEST_TARGET) return;
  text = ws_str_trim(text);
  if (ws_str_take(&text, WS_STR("<"))) text = ws_str_split(&text, '>');
  /* The path may hold spaces, so only a quoted title ends it. */
  for (size_t i = 1; i < text.len; i++) {
    if (text.data[i - 1] == ' ' && (text.data[i] == '"' || text.data[i] == '\'')) text.len = i;
  }
  text = ws_str_split(&text, '#');
  text = ws_str_trim(ws_str_split(&text, '?'));
  if (!text.len || has_scheme(text) || text.data[text.len - 1] == '/') return;
  if (ws_filename_extension(text).len && !ws_filename_is_note(text)) return;

  ws_buffer *path = &self->note->scratch;
  path->len = 0;
  ws_url_add_unescaped(path, text);
  for (size_t i = 0; i < path->len; i++) {
    if (path->data[i] == '\\') path->data[i] = '/';
  }
  add_link(self, ws_buffer_str(path), true);
}

/* Whether only indentation and quote marks stand before `at` on its line. */
static bool opens_line(ws_str body, size_t at) {
  while (at > 0 && strchr(" \t>", body.data[at - 1])) at--;
  return at == 0 || body.data[at - 1] == '\n';
}

bool ws_prose_skip_hidden(ws_prose *self, size_t start) {
  static const struct {
    const char *opening, *closing;
  } kinds[] = {{"<!--", "-->"}, {"%%", "%%"}, {"<script", "</script>"}, {"<style", "</style>"}};
  enum { OBSIDIAN_COMMENT = 1 };
  ws_str body = self->note->body;
  for (size_t i = 0; i < WS_COUNT(kinds); i++) {
    ws_str rest = ws_str_skip(body, start), closing = ws_str_of(kinds[i].closing);
    if (self->unclosed >> i & 1 || !ws_str_take(&rest, ws_str_of(kinds[i].opening))) continue;
    /* A stray "%%" inside a sentence must not hide the lines up to the next one. */
    bool may_span_lines = i != OBSIDIAN_COMMENT || opens_line(body, start);
    if (!may_span_lines) {
      rest = ws_utf8_clip(rest, LONGEST_INLINE_COMMENT);
      rest = ws_str_split(&rest, '\n');
    }
    const char *end = memmem(rest.data, rest.len, closing.data, closing.len);
    if (!end && may_span_lines) self->unclosed |= 1U << i;
    if (!end) return false;
    self->resume = (size_t)(end - body.data) + closing.len;
    return true;
  }
  return false;
}

/* Shows the label, else the target as Obsidian does: "Note > Heading". An embed shows neither. */
static void add_wikilink(ws_prose *self, ws_str inside, bool is_embed) {
  add_link(self, ws_wikilink_target(inside), false);
  if (is_embed) return;
  ws_str label = inside, target = ws_str_split(&label, '|');
  if (label.len) {
    ws_prose_add_literal(self, label);
    return;
  }
  for (bool has_shown = false; target.len && target.data[0] != '^';) {
    ws_str part = ws_str_split(&target, '#');
    if (has_shown) ws_prose_add_literal(self, WS_STR(" > "));
    ws_prose_add_literal(self, part);
    has_shown |= part.len > 0;
  }
}

static size_t read_bracket(ws_prose *self, size_t at) {
  ws_str body = self->note->body, rest = ws_str_skip(body, at), label, destination;
  bool is_embed = at > 0 && body.data[at - 1] == '!';
  size_t len = ws_mark_wikilink(rest, &label);
  if (len) {
    if (is_embed) trim_end(self, "!");
    add_wikilink(self, label, is_embed);
  } else if ((len = ws_mark_spaced_link(rest, &label, &destination))) {
    ws_prose_add_destination(self, destination);
    if (is_embed) trim_end(self, "!");
    if (!is_embed) ws_prose_add_literal(self, label);
  } else if (!ws_prose_block(self).len && (len = ws_mark_callout(rest))) {
    self->is_row_by_row = true;
  } else if (self->is_in_windows && !(at && ws_is_alnum(body.data[at - 1])) &&
             (len = ws_mark_reference(rest, &label))) {
    self->closing = ws_str_between(label.data + label.len, rest.data + len);
    return 1;
  } else {
    len = ws_mark_footnote(rest);
  }
  return len;
}

/* md4c's own tables drop the cells that a bar in a wikilink adds, so tables are read here. */
static size_t read_bar(ws_prose *self, size_t at) {
  ws_str body = self->note->body, next_line = ws_str_skip(body, at);
  if (!self->is_table && at >= self->checked_line_end) {
    self->checked_line_end = at + ws_str_split(&next_line, '\n').len;
    self->is_table = opens_line(body, at) || ws_mark_table_rule(next_line);
    if (self->is_table) self->is_row_by_row = true;
  }
  if (!self->is_table) return 0;
  trim_end(self, " ;");
  if (ws_prose_block(self).len) ws_prose_add_literal(self, WS_STR("; "));
  return 1;
}

static size_t read_highlight(ws_prose *self, size_t at) {
  ws_str body = self->note->body;
  size_t len = at && ws_is_alnum(body.data[at - 1]) ? 0 : ws_mark_highlight(ws_str_skip(body, at));
  if (len) self->closing = (ws_str){body.data + at + len - 2, 2};
  return len ? 2 : 0;
}

/* Deals with the mark at `at`, and returns its length; 0 if that byte is ordinary text. */
static size_t read_mark(ws_prose *self, size_t at) {
  ws_str body = self->note->body, inside;
  char before = at ? body.data[at - 1] : '\n';
  if (before == '\\') return 0;
  if (body.data + at == self->closing.data) return self->closing.len;
  switch (body.data[at]) {
  case '[':
    /* In "[[note]][^1]", md4c may take the outer brackets for a link's, and not report them. */
    if (before == '[' && at > self->resume &&
        ws_mark_wikilink(ws_str_skip(body, at - 1), &inside)) {
      return read_bracket(self, at - 1) - 1;
    }
    return read_bracket(self, at);
  case ']': return 0;
  case '|': return read_bar(self, at);
  case '=': return read_highlight(self, at);
  case '^': return ws_is_space(before) ? ws_mark_block_id(ws_str_skip(body, at)) : 0;
  default: return ws_prose_skip_hidden(self, at) ? self->resume - at : 0;
  }
}

static ws_block may_start_mark(ws_block block) {
  return (block == '[') | (block == ']') | (block == '|') | (block == '=') | (block == '^') |
         (block == '%') | (block == '<');
}

void ws_prose_add(ws_prose *self, size_t start, size_t end) {
  ws_str source = {self->note->body.data, end};
  if (self->is_table && start >= self->resume && opens_line(source, start)) {
    self->resume = start + ws_mark_table_rule(ws_str_skip(self->note->body, start));
  }
  for (size_t at = start > self->resume ? start : self->resume; at < end;) {
    size_t mark = ws_block_find(source, at, may_start_mark);
    ws_prose_add_literal(self, (ws_str){source.data + at, mark - at});
    if (mark == end) return;
    size_t len = read_mark(self, mark);
    if (!len) ws_prose_add_literal(self, (ws_str){source.data + mark, 1});
    at = self->resume = mark + (len ? len : 1);
  }
}
