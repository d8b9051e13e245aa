#include "html/document.h"

#include "html/charset.h"
#include "html/nesting.h"
#include "html/skeleton.h"

static ws_html_status nest(ws_html_document *document, const ws_buffer *cut,
                           ws_html_limits limits) {
  ws_html_pieces pieces = ws_html_pieces_in(cut);
  size_t size = ws_html_most_nodes(pieces) * sizeof(ws_html_node);
  if (document->arena.size + cut->len + size > limits.memory) return WS_HTML_TOO_LARGE;
  ws_html_node *nodes = ws_arena_alloc(&document->arena, size);
  if (!nodes) return WS_HTML_OUT_OF_MEMORY;
  document->root = nodes;
  if (ws_html_nest(nodes, pieces)) return WS_HTML_OK;
  limits.memory -= document->arena.size - size + cut->len;
  return ws_html_nest_with_gumbo(&document->root, pieces, limits, &document->arena);
}

bool ws_html_parse(ws_html_document *document, ws_str body, ws_str content_type,
                   ws_html_limits limits, ws_error *error) {
  ws_str html = ws_charset_to_utf8(body, content_type, true, &document->converted);
  if (document->converted.failed) return ws_charset_failed(error);
  bool is_xhtml = ws_str_equal_fold(ws_media_type(content_type), WS_STR("application/xhtml+xml"));
  ws_buffer pieces = {0};
  ws_html_status status = ws_html_cut(&pieces, html, is_xhtml, limits, &document->arena);
  if (!status) status = nest(document, &pieces, limits);
  ws_buffer_release(&pieces);
  return !status || ws_html_refuse(error, status, limits);
}

void ws_html_release(ws_html_document *document) {
  ws_arena_release(&document->arena);
  ws_buffer_release(&document->converted);
  document->root = NULL;
}

bool ws_html_refuse(ws_error *error, ws_html_status status, ws_html_limits limits) {
  switch (status) {
  case WS_HTML_TOO_DEEP:
    return ws_error_set(error, WS_ERROR_OTHER, "the page nests elements more than %d deep",
                        WS_HTML_MAX_DEPTH);
  case WS_HTML_TOO_INTRICATE:
    return ws_error_set(error, WS_ERROR_OTHER, "the page has too many deeply nested tags");
  case WS_HTML_TOO_MANY_TAGS:
    return ws_error_set(error, WS_ERROR_OTHER, "the page has more than %d tags", WS_HTML_MAX_TAGS);
  case WS_HTML_TOO_MANY_ATTRIBUTES:
    return ws_error_set(error, WS_ERROR_OTHER, "the page has a tag with more than %d attributes",
                        WS_HTML_MAX_ATTRIBUTES);
  case WS_HTML_TOO_LARGE:
    return ws_error_set(error, WS_ERROR_OTHER, "the page needs more than %zu MiB of memory to read",
                        limits.memory >> 20);
  case WS_HTML_OUT_OF_TIME:
    return ws_error_set(error, WS_ERROR_TIMEOUT, "time ran out while reading the page");
  default: return ws_error_no_memory(error);
  }
}

unsigned ws_html_number_of(const ws_html_node *element, ws_str name, unsigned largest,
                           unsigned otherwise) {
  ws_str text = ws_str_trim(ws_html_attribute_of(element, name));
  uint64_t number;
  if (!ws_str_take_digits(&text, 10, SIZE_MAX, &number)) return otherwise;
  return number < largest ? (unsigned)number : largest;
}

ws_str ws_html_next_word(ws_str *list) {
  *list = ws_str_skip(*list, ws_str_after_spaces(*list, 0));
  ws_str word = {list->data, 0};
  while (word.len < list->len && !ws_is_space(word.data[word.len])) word.len++;
  *list = ws_str_skip(*list, word.len);
  return word;
}

bool ws_html_has_class(const ws_html_node *element, const char *names) {
  ws_str classes = ws_html_attribute_of(element, WS_STR("class"));
  for (ws_str name; (name = ws_html_next_word(&classes)).len;) {
    if (ws_str_is_listed(name, names)) return true;
  }
  return false;
}

const ws_html_node *ws_html_find(const ws_html_node *node, GumboTag tag) {
  for (const ws_html_node *inner = node + 1; inner < node->end; inner++) {
    if (inner->tag == tag) return inner;
  }
  return NULL;
}

const ws_html_node *ws_html_next_element(const ws_html_node *node) {
  for (const ws_html_node *next = node->end; node->parent && next < node->parent->end; next++) {
    if (next->tag != WS_HTML_TEXT_NODE) return next;
  }
  return NULL;
}

void ws_html_add_text(ws_buffer *out, const ws_html_node *node) {
  WS_HTML_EACH_CHILD(child, node) {
    if (child->tag == WS_HTML_TEXT_NODE) {
      ws_buffer_add(out, child->text);
    } else if (!ws_html_tag_is(child->tag, WS_TAG_UNSEEN)) {
      bool separates = ws_html_tag_is(child->tag, WS_TAG_BLOCK) || child->tag == GUMBO_TAG_BR;
      if (separates) ws_buffer_add_char(out, ' ');
      ws_html_add_text(out, child);
      if (separates) ws_buffer_add_char(out, ' ');
    }
  }
}
