#include "json/tree.h"

#include "json/cursor.h"
#include "json/depth.h"
#include "json/skip.h"

enum { MAX_TEXT_BYTES = 1 << 30 };

const char ws_json_too_large[] = "there are too many values";
static const char no_value[] = "a value is missing or misspelt";

typedef struct {
  ws_json_cursor in;
  ws_buffer *nodes;
  size_t max_size;
  const ws_json_names *keep;
  int depth;
} parser;

static inline bool add_node(parser *self, ws_json_type type, ws_str name, ws_str text) {
  bool fits = self->nodes->len < self->max_size;
  ws_json_node *node = fits ? (void *)ws_buffer_reserve(self->nodes, sizeof *node) : NULL;
  if (!node) {
    self->in.problem = fits ? "out of memory" : ws_json_too_large;
    return false;
  }
  *node = (ws_json_node){name.data, text.data, (uint32_t)name.len, (uint32_t)text.len, 1, type};
  self->nodes->len += sizeof *node;
  return true;
}

static bool parse_value(parser *self, ws_str name);

static bool parse_member(parser *self, bool *has_cut) {
  ws_json_cursor *in = &self->in;
  ws_str name;
  if (ws_json_peek(in) != '"') return ws_json_fail(in, "a member's name is missing");
  if (!ws_json_take_string(in, &name)) return false;
  ws_json_skip_space(in);
  if (!ws_json_take(in, ':')) return ws_json_fail(in, "a colon is missing");
  ws_json_skip_space(in);
  if (!self->keep || ws_json_names_has(self->keep, name)) return parse_value(self, name);
  if (ws_json_peek(in) == 'n' && ws_json_take_word(in, WS_STR("null"))) return true;
  *has_cut = true;
  size_t start = in->at;
  if (start < in->text.len) in->at = ws_json_skip(in->text, start);
  return in->at > start || ws_json_fail(in, no_value);
}

static bool parse_container(parser *self, ws_str name, ws_json_type type, char closing) {
  ws_json_cursor *in = &self->in;
  if (++self->depth > WS_JSON_MAX_DEPTH) return ws_json_fail(in, WS_JSON_TOO_DEEP);
  size_t start = self->nodes->len;
  if (!add_node(self, type, name, (ws_str){0})) return false;
  bool has_cut = false;

  in->at++;
  ws_json_skip_space(in);
  for (bool is_first = true; !ws_json_take(in, closing); is_first = false) {
    if (!is_first && !ws_json_take(in, ','))
      return ws_json_fail(in, "a comma or a closing bracket is missing");
    ws_json_skip_space(in);
    if (!(type == WS_JSON_OBJECT ? parse_member(self, &has_cut) : parse_value(self, (ws_str){0})))
      return false;
    ws_json_skip_space(in);
  }
  /* An empty table would pass for an empty list, and so for "no hits". */
  bool looks_empty = has_cut && self->nodes->len == start + sizeof(ws_json_node);
  if (looks_empty && !add_node(self, WS_JSON_BOOLEAN, WS_STR("(cut)"), WS_STR("true")))
    return false;

  ws_json_node *node = (void *)(self->nodes->data + start);
  node->size = (uint32_t)((self->nodes->len - start) / sizeof *node);
  self->depth--;
  return true;
}

static bool take_word(ws_json_cursor *in, ws_str word) {
  if (ws_json_take_word(in, word)) return true;
  /* A word that the end of the text cuts short is not misspelt. */
  if (ws_str_starts_with(word, ws_str_skip(in->text, in->at))) in->at = in->text.len;
  return ws_json_fail(in, no_value);
}

static bool parse_value(parser *self, ws_str name) {
  ws_json_cursor *in = &self->in;
  char first = ws_json_peek(in);
  ws_str text;
  switch (first) {
  case '"': return ws_json_take_string(in, &text) && add_node(self, WS_JSON_STRING, name, text);
  case '{': return parse_container(self, name, WS_JSON_OBJECT, '}');
  case '[': return parse_container(self, name, WS_JSON_ARRAY, ']');
  case 'n': return take_word(in, WS_STR("null"));
  case 't':
  case 'f':
    text = first == 't' ? WS_STR("true") : WS_STR("false");
    return take_word(in, text) && add_node(self, WS_JSON_BOOLEAN, name, text);
  default:
    if (first != '-' && !ws_is_digit(first)) return ws_json_fail(in, no_value);
    return ws_json_take_number(in, &text) && add_node(self, WS_JSON_NUMBER, name, text);
  }
}

const char *ws_json_parse(ws_json_tree *tree, ws_str text, const ws_json_names *keep) {
  parser self = {.in = {.text = text, .rewritten = &tree->rewritten},
                 .nodes = &tree->nodes,
                 .max_size = tree->max_size ? tree->max_size : SIZE_MAX,
                 .keep = keep && !keep->keeps_all ? keep : NULL};
  tree->root = NULL;
  if (text.len >= MAX_TEXT_BYTES) return "the text is larger than 1 GiB";
  ws_buffer_clear(&tree->nodes);
  ws_buffer_clear(&tree->rewritten);
  if (!ws_buffer_reserve(&tree->rewritten, text.len + 1)) return "out of memory";

  ws_json_take_word(&self.in, WS_STR("\xEF\xBB\xBF"));
  ws_json_skip_space(&self.in);
  if (self.in.at == text.len) return "the text is empty";
  if (!parse_value(&self, (ws_str){0})) return self.in.problem;
  ws_json_skip_space(&self.in);
  if (self.in.at < text.len) return "more text follows the value";
  if (tree->nodes.len > 0) tree->root = (const void *)tree->nodes.data;
  return NULL;
}

const ws_json_node *ws_json_element(const ws_json_node *node, int64_t position) {
  if (node->type != WS_JSON_ARRAY || position < 1) return NULL;
  WS_JSON_EACH_ITEM (item, node) {
    if (--position == 0) return item;
  }
  return NULL;
}
