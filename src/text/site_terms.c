#include "text/site_terms.h"

#include <utf8proc.h>

#include "text/utf8.h"

typedef struct {
  ws_site_terms *terms;
  ws_arena *arena;
  ws_buffer words;
  size_t open_brackets; /* not written until a word follows them */
  ws_str joiner;        /* an OR or an AND, which waits for a word too */
  bool follows_term;
  bool is_negated, is_in_negated_group;
} parser;

static bool is_one_of(char c, const char *marks) { return c && strchr(marks, c); }

/* Straight and curly double quotes. */
static size_t count_quotes(ws_str text) {
  size_t count = 0;
  for (; text.len > 0; text = ws_str_skip(text, 1)) {
    count += text.data[0] == '"' || ws_str_starts_with(text, WS_STR("\xE2\x80\x9C")) ||
             ws_str_starts_with(text, WS_STR("\xE2\x80\x9D"));
  }
  return count;
}

/* A value without a dot is usually part of a command, as in "mvn site:deploy". */
static bool names_site(ws_str value) {
  if (value.len == 0) return false;
  if (memchr(value.data, '.', value.len)) return true;
  if (ws_str_is_listed(value, "com edu gov info int mil net org")) return true;
  return value.len == 2 && ws_is_alpha(value.data[0]) && ws_is_alpha(value.data[1]);
}

static ws_str without_quotes(ws_str value) {
  if (!ws_str_take(&value, WS_STR("\"")) && !ws_str_take(&value, WS_STR("'"))) {
    ws_str_take(&value, WS_STR("\xE2\x80\x9C"));
  }
  if (ws_str_ends_with_fold(value, WS_STR("\xE2\x80\x9D"))) value.len -= 3;
  while (value.len > 0 && is_one_of(value.data[value.len - 1], "\"'")) value.len--;
  return value;
}

/* A Chinese or Japanese keyboard gives the full-width colon. */
static bool take_operator(ws_str *word) {
  return ws_str_take(word, WS_STR("site:")) || ws_str_take(word, WS_STR("site\xEF\xBC\x9A"));
}

/* "site:a.com,b.com" and "site:a.com|site:b.com" name two sites. */
static bool add_sites(parser *self, ws_texts *list, ws_str values) {
  size_t before = list->count;
  while (values.len > 0) {
    ws_str choices = ws_str_split(&values, ',');
    while (choices.len > 0) {
      ws_str value = ws_str_split(&choices, '|');
      if (list->count > before) take_operator(&value);
      value = without_quotes(value);
      value = ws_str_split(&value, '?');
      if (names_site(value)) ws_texts_add(list, self->arena, value);
    }
  }
  return list->count > before;
}

static bool take_term(parser *self, ws_str word) {
  bool is_negated = self->is_negated || self->is_in_negated_group;
  size_t opened = 0, closed = 0;
  bool negates_group = is_negated;
  for (; word.len > 0 && is_one_of(word.data[0], "(+-"); word = ws_str_skip(word, 1)) {
    is_negated |= word.data[0] == '-';
    if (word.data[0] == '(' && opened++ == 0) negates_group = is_negated;
  }
  if (!take_operator(&word)) return false;
  for (; word.len > 0 && is_one_of(word.data[word.len - 1], ").,;:!?"); word.len--) {
    closed += word.data[word.len - 1] == ')';
  }
  if (!add_sites(self, is_negated ? &self->terms->exclude : &self->terms->include, word)) {
    return false;
  }
  if (opened || closed) self->is_in_negated_group = opened > closed && negates_group;
  self->open_brackets += opened;
  for (; closed > 0 && self->open_brackets > 0; closed--) self->open_brackets--;
  for (; closed > 0 && self->words.len > 0; closed--) ws_buffer_add_char(&self->words, ')');
  if (self->follows_term) self->joiner.len = 0;
  self->is_negated = false;
  return self->follows_term = true;
}

static void add_text(parser *self, ws_str text) {
  if (self->words.len > 0) ws_buffer_add_char(&self->words, ' ');
  ws_buffer_add(&self->words, text);
}

static void add_word(parser *self, ws_str word) {
  if (self->joiner.len > 0 && self->words.len > 0) add_text(self, self->joiner);
  if (self->is_negated) add_text(self, WS_STR("NOT"));
  add_text(self, WS_STR(""));
  for (; self->open_brackets > 0; self->open_brackets--) ws_buffer_add_char(&self->words, '(');
  ws_buffer_add(&self->words, word);
  self->joiner.len = 0;
  self->follows_term = self->is_negated = self->is_in_negated_group = false;
}

/* People also join two terms with a lower-case "or". */
static bool is_joiner(const parser *self, ws_str word, ws_str rest) {
  return ws_str_equal(word, WS_STR("OR")) || ws_str_equal(word, WS_STR("AND")) ||
         ws_str_equal(word, WS_STR("|")) ||
         (self->follows_term && ws_str_equal(word, WS_STR("or")) &&
          ws_str_starts_with_fold(rest, WS_STR("site:")));
}

static void read_word(parser *self, ws_str word, ws_str rest) {
  if (ws_str_equal(word, WS_STR("("))) {
    self->open_brackets++;
  } else if (ws_str_equal(word, WS_STR(")")) && self->open_brackets > 0) {
    self->open_brackets--;
  } else if (ws_str_equal(word, WS_STR("NOT")) && rest.len > 0) {
    self->is_negated = true;
  } else if (is_joiner(self, word, rest)) {
    self->joiner = word;
  } else if (!take_term(self, word)) {
    add_word(self, word);
  }
}

/* Any kind of space ends a word, such as the ideographic one or a pasted no-break one. */
static ws_str take_word(ws_str *text) {
  ws_str word = {text->data, 0};
  while (text->len > 0 && utf8proc_category((int32_t)ws_utf8_next(text)) != UTF8PROC_CATEGORY_ZS) {
    word.len = (size_t)(text->data - word.data);
  }
  return word;
}

bool ws_site_terms_read(ws_site_terms *terms, ws_str query, ws_arena *arena) {
  /* Most queries have neither kind of colon. */
  if (!memchr(query.data, ':', query.len) && !memchr(query.data, 0xEF, query.len)) return false;
  *terms = (ws_site_terms){0};
  parser self = {.terms = terms, .arena = arena};
  size_t quotes = count_quotes(query), quotes_read = 0;
  while (query.len > 0) {
    ws_str word = take_word(&query);
    if (word.len == 0) continue;
    /* A quote that is never closed, as in 5" nails, starts no phrase. */
    if (quotes_read % 2 == 1 && quotes_read < quotes) {
      add_word(&self, word);
    } else {
      read_word(&self, word, query);
    }
    quotes_read += count_quotes(word);
  }
  terms->words = ws_arena_copy(arena, ws_buffer_str(&self.words));
  arena->failed |= self.words.failed;
  ws_buffer_release(&self.words);
  return terms->include.count + terms->exclude.count > 0;
}
