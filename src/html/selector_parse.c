#include "html/selector.h"

#include "text/utf8.h"

enum { LONGEST_HEX_ESCAPE = 6, LARGEST_NUMBER = 100000000 };

typedef struct {
  ws_selector *selector;
  ws_str rest;
  size_t length, compound_count, test_count, names_size;
  ws_error *error;
} parser;

static bool parse_list(parser *css, bool in_not, const ws_selector_compound **list);

static char peek(const parser *css) { return css->rest.len ? *css->rest.data : '\0'; }

static char advance(parser *css) {
  char c = peek(css);
  if (css->rest.len) css->rest = ws_str_skip(css->rest, 1);
  return c;
}

static bool take(parser *css, ws_str text) { return ws_str_take(&css->rest, text); }

static bool is_at(const parser *css, const char *characters) {
  return peek(css) && strchr(characters, peek(css));
}

static bool skip_spaces(parser *css) {
  size_t before = css->rest.len;
  while (ws_is_space(peek(css))) advance(css);
  return css->rest.len < before;
}

static bool expected(const parser *css, const char *what) {
  if (!css->rest.len)
    return ws_error_set(css->error, WS_ERROR_OTHER, "expected %s at the end", what);
  return ws_error_set(css->error, WS_ERROR_OTHER, "expected %s at byte %zu", what,
                      css->length - css->rest.len + 1);
}

static bool close_with(parser *css, char bracket) {
  skip_spaces(css);
  return take(css, (ws_str){&bracket, 1}) || expected(css, bracket == ']' ? "\"]\"" : "\")\"");
}

static bool has_room(const parser *css, size_t count) {
  return count < WS_SELECTOR_MAX_PARTS ||
         ws_error_set(css->error, WS_ERROR_OTHER, "it has more than %d parts",
                      WS_SELECTOR_MAX_PARTS);
}

static void copy_character(parser *css, ws_buffer *name) {
  if (!take(css, WS_STR("\\")) || ws_hex_value(peek(css)) < 0) {
    if (css->rest.len) ws_buffer_add_char(name, advance(css));
    return;
  }
  uint64_t character;
  ws_str_take_digits(&css->rest, 16, LONGEST_HEX_ESCAPE, &character);
  if (ws_is_space(peek(css))) advance(css);
  ws_utf8_add(name, character ? (uint32_t)character : WS_UTF8_REPLACEMENT);
}

/* Copies up to `quote`, or with none to the end of a name, undoing escapes. */
static ws_str copy_text(parser *css, char quote) {
  /* It has room for any selector, so it never grows. */
  ws_buffer text = {.data = css->selector->names + css->names_size,
                    .capacity = sizeof css->selector->names - css->names_size};
  while (css->rest.len &&
         (quote ? peek(css) != quote
                : ws_is_alnum(peek(css)) || is_at(css, "-_\\") || (peek(css) & 0x80)))
    copy_character(css, &text);
  css->names_size += text.len;
  return (ws_str){text.data, text.len};
}

static ws_str copy_lower_case_name(parser *css) {
  char *start = css->selector->names + css->names_size;
  ws_str name = copy_text(css, '\0');
  for (size_t i = 0; i < name.len; i++) start[i] = ws_to_lower(start[i]);
  return name;
}

static bool parse_attribute(parser *css, ws_selector_test *test) {
  skip_spaces(css);
  test->name = copy_lower_case_name(css);
  if (!test->name.len) return expected(css, "an attribute's name");
  skip_spaces(css);
  if (!is_at(css, "=~|^$*")) return close_with(css, ']');
  test->comparison = advance(css);
  if (test->comparison != '=' && !take(css, WS_STR("="))) return expected(css, "\"=\"");
  skip_spaces(css);
  char quote = is_at(css, "\"'") ? advance(css) : '\0';
  test->value = copy_text(css, quote);
  if (quote ? !advance(css) : !test->value.len)
    return expected(css, quote ? "a closing quote" : "a value, in quotes unless it is a name,");
  skip_spaces(css);
  test->ignores_case = take(css, WS_STR("i"));
  return close_with(css, ']');
}

static long parse_sign(parser *css) { return is_at(css, "+-") && advance(css) == '-' ? -1 : 1; }

static bool parse_number(parser *css, long *number) {
  uint64_t value;
  if (!ws_str_take_digits(&css->rest, 10, SIZE_MAX, &value)) return false;
  *number = value < LARGEST_NUMBER ? (long)value : LARGEST_NUMBER;
  return true;
}

static bool parse_nth(parser *css, ws_selector_test *test) {
  skip_spaces(css);
  bool is_odd = take(css, WS_STR("odd"));
  if (is_odd || take(css, WS_STR("even"))) {
    test->step = 2;
    test->first = is_odd;
    return true;
  }
  long sign = parse_sign(css), number = 1;
  bool has_number = parse_number(css, &number);
  if (take(css, WS_STR("n"))) {
    test->step = sign * number;
    skip_spaces(css);
    if (!is_at(css, "+-")) return true;
    sign = parse_sign(css);
    skip_spaces(css);
    has_number = parse_number(css, &number);
  }
  test->first = sign * number;
  return has_number || expected(css, "a number, An+B, odd or even");
}

static bool parse_pseudo_class(parser *css, ws_selector_test *test) {
  if (take(css, WS_STR("not("))) {
    test->kind = WS_TEST_NOT;
    return parse_list(css, true, &test->excluded) && close_with(css, ')');
  }
  test->kind = WS_TEST_NTH_CHILD;
  if (take(css, WS_STR("nth-child("))) return parse_nth(css, test) && close_with(css, ')');
  ws_str name = copy_lower_case_name(css);
  test->first = 1;
  if (ws_str_equal(name, WS_STR("first-child"))) return true;
  test->kind = WS_TEST_LAST_CHILD;
  return ws_str_equal(name, WS_STR("last-child")) ||
         ws_error_set(css->error, WS_ERROR_OTHER,
                      "\":%.*s\" is not one of :not(), :first-child, :last-child and :nth-child()",
                      WS_STR_ARGS(name));
}

static bool parse_test(parser *css, ws_selector_test *test) {
  *test = (ws_selector_test){.kind = WS_TEST_ATTRIBUTE};
  if (take(css, WS_STR("["))) return parse_attribute(css, test);
  if (take(css, WS_STR(":"))) return parse_pseudo_class(css, test);
  if (!is_at(css, ".#")) {
    test->kind = take(css, WS_STR("*|")) ? WS_TEST_LOCAL_NAME : WS_TEST_TAG;
    test->name = copy_lower_case_name(css);
    return test->name.len || expected(css, "a tag, \"*\", \".\", \"#\", \"[\" or \":\"");
  }
  bool is_class = advance(css) == '.';
  test->name = is_class ? WS_STR("class") : WS_STR("id");
  test->comparison = is_class ? '~' : '=';
  test->value = copy_text(css, '\0');
  return test->value.len || expected(css, is_class ? "a class name" : "an id");
}

static ws_selector_compound *parse_compound(parser *css) {
  if (!has_room(css, css->compound_count)) return NULL;
  ws_selector_compound *compound = &css->selector->compounds[css->compound_count++];
  *compound = (ws_selector_compound){0};
  const ws_selector_test **last = &compound->tests;
  bool has_any_prefix = ws_str_starts_with(css->rest, WS_STR("*|"));
  for (bool needs_one = has_any_prefix || !take(css, WS_STR("*")); needs_one || is_at(css, ".#[:");
       needs_one = false) {
    if (!has_room(css, css->test_count)) return NULL;
    ws_selector_test *test = &css->selector->tests[css->test_count++];
    if (!parse_test(css, test)) return NULL;
    *last = test;
    last = &test->next;
  }
  return compound;
}

static ws_selector_compound *parse_chain(parser *css, bool in_not) {
  ws_selector_compound *left = NULL;
  for (char combinator = '\0';;) {
    skip_spaces(css);
    ws_selector_compound *compound = parse_compound(css);
    if (!compound) return NULL;
    compound->left = left;
    compound->combinator = combinator;
    bool spaced = skip_spaces(css);
    if (!is_at(css, ">+~") && (!spaced || !css->rest.len || is_at(css, ",)"))) return compound;
    if (in_not) {
      /* Each level of that would multiply the time that matching takes. */
      ws_error_set(css->error, WS_ERROR_OTHER, ":not() cannot hold a combinator");
      return NULL;
    }
    combinator = is_at(css, ">+~") ? advance(css) : ' ';
    left = compound;
  }
}

static bool parse_list(parser *css, bool in_not, const ws_selector_compound **list) {
  *list = NULL;
  do {
    ws_selector_compound *chain = parse_chain(css, in_not);
    if (!chain) return false;
    chain->alternative = *list;
    *list = chain;
  } while (take(css, WS_STR(",")));
  return true;
}

bool ws_selector_parse(ws_selector *selector, ws_str text, ws_error *error) {
  if (text.len > WS_SELECTOR_MAX_LENGTH)
    return ws_error_set(error, WS_ERROR_OTHER, "it is longer than %d bytes",
                        WS_SELECTOR_MAX_LENGTH);
  parser css = {.selector = selector, .rest = text, .length = text.len, .error = error};
  return parse_list(&css, false, &selector->list) &&
         (!css.rest.len || expected(&css, "a combinator or a comma"));
}
