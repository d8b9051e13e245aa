#include "reader/render/code_block.h"

#include "reader/render/inline_text.h"

enum { LONGEST_LANGUAGE = 32, LONGEST_CLASS_LIST = 1024 };

static bool is_line(const ws_html_node *element) {
  return ws_html_has_class(element, "line code-line token-line");
}

/* In a line, or among loose text, each <code> is only a word. */
static bool has_code_for_each_line(const ws_html_node *block) {
  WS_HTML_EACH_CHILD(child, block) {
    if (child->tag == WS_HTML_TEXT_NODE && !child->is_blank) return false;
  }
  return !is_line(block);
}

/* Some highlighters make each line an element, with no line end between them. */
static bool ends_line(const ws_html_node *node, bool is_code_a_line) {
  if (ws_html_tag_is(node->tag, WS_TAG_BLOCK)) return true;
  if (node->tag == WS_HTML_TEXT_NODE || node->end == node->parent->end ||
      node->end->tag != node->tag)
    return false;
  return (node->tag == GUMBO_TAG_CODE && is_code_a_line) || is_line(node);
}

static char last_byte(const ws_buffer *code) {
  return code->len ? code->data[code->len - 1] : '\n';
}

static void end_line(ws_buffer *code) {
  if (last_byte(code) != '\n') ws_buffer_add_char(code, '\n');
}

static void add_raised_or_lowered(ws_buffer *code, const ws_content *content,
                                  const ws_html_node *element) {
  ws_buffer text = {0};
  ws_content_add_text(&text, content, element, WS_LONGEST_SCRIPT);
  ws_enclosure around = ws_inline_script_marks(element, ws_buffer_str(&text), last_byte(code));
  ws_buffer_release(&text);
  ws_buffer_add(code, ws_str_of(around.before));
  ws_code_block_add_text(code, content, element);
  ws_buffer_add(code, ws_str_of(around.after));
}

void ws_code_block_add_text(ws_buffer *code, const ws_content *content, const ws_html_node *block) {
  bool holds_cells =
      block->tag == GUMBO_TAG_TABLE || block->tag == GUMBO_TAG_TBODY || block->tag == GUMBO_TAG_TR;
  bool follows_block = false;
  bool is_code_a_line = block->end - block > 2 && has_code_for_each_line(block);
  WS_CONTENT_EACH_CHILD(child, content, block) {
    bool is_gap =
        child->tag == WS_HTML_TEXT_NODE && (holds_cells || (follows_block && child->is_blank));
    follows_block = ws_html_tag_is(child->tag, WS_TAG_BLOCK);
    if (is_gap) continue;
    /* A block must not join the word before it, but a <div> is often set beside a prompt. */
    if (follows_block && child->tag != GUMBO_TAG_DIV && !ws_is_space(last_byte(code)))
      end_line(code);
    if (child->tag == WS_HTML_TEXT_NODE)
      ws_buffer_add(code, child->text);
    else if (child->tag == GUMBO_TAG_BR)
      ws_buffer_add_char(code, '\n');
    else if (child->tag == GUMBO_TAG_SUP || child->tag == GUMBO_TAG_SUB)
      add_raised_or_lowered(code, content, child);
    else
      ws_code_block_add_text(code, content, child);
    if (ends_line(child, is_code_a_line)) end_line(code);
  }
}

bool ws_code_block_is_table(const ws_content *content, const ws_html_node *table) {
  const ws_html_node *cell = table;
  while (cell < table->end && cell->tag != GUMBO_TAG_TD) cell++;
  if (cell == table->end || ws_content_purpose(content, cell) != WS_PURPOSE_NUMBERS) return false;
  return !ws_html_find(cell->parent, GUMBO_TAG_PRE);
}

static bool is_language(ws_str name) {
  if (name.len > LONGEST_LANGUAGE || ws_str_is_listed(name, "default none")) return false;
  for (size_t i = 0; i < name.len; i++) {
    char c = name.data[i];
    if (!ws_is_alnum(c) && c != '+' && c != '#' && c != '-') return false;
  }
  return name.len > 0;
}

static ws_str language_in(ws_str classes) {
  static const char *const PREFIXES[] = {"language-", "lang-", "highlight-source-", "highlight-"};
  for (ws_str name; (name = ws_html_next_word(&classes)).len;) {
    /* As in "brush: js; gutter: false" and "sourceCode haskell". */
    if (ws_str_is_listed(name, "brush: sourceCode")) {
      ws_str rest = classes, next = ws_html_next_word(&rest), language = ws_str_split(&next, ';');
      if (is_language(language) && !ws_str_is_listed(language, "numberSource")) return language;
    }
    for (size_t i = 0; i < WS_COUNT(PREFIXES); i++) {
      if (!ws_str_starts_with(name, ws_str_of(PREFIXES[i]))) continue;
      ws_str language = ws_str_skip(name, strlen(PREFIXES[i]));
      if (is_language(language)) return language;
    }
  }
  return (ws_str){0};
}

/* Highlighters name it on the <code> inside, on the block, or on one of two wrappers. */
ws_str ws_code_block_language(const ws_html_node *block) {
  const ws_html_node *node = block->end > block + 1 ? block + 1 : block;
  for (int tries = 0; node && tries < 4; tries++, node = node->parent) {
    ws_str classes = ws_html_attribute_of(node, WS_STR("class"));
    ws_str language = classes.len <= LONGEST_CLASS_LIST ? language_in(classes) : (ws_str){0};
    if (!language.len) language = ws_html_attribute_of(node, WS_STR("data-language"));
    if (!language.len) language = ws_html_attribute_of(node, WS_STR("data-lang"));
    if (is_language(language)) return language;
  }
  return (ws_str){0};
}
