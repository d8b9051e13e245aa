#include "reader/content/content.h"

#include "text/utf8.h"

static void add_space(ws_buffer *out) {
  if (out->len && out->data[out->len - 1] != ' ') ws_buffer_add_char(out, ' ');
}

void ws_content_add_text(ws_buffer *out, const ws_content *content, const ws_html_node *node,
                         size_t size) {
  if (out->len >= size) return;
  if (node->tag == WS_HTML_TEXT_NODE) {
    ws_str text = ws_str_trim(node->text);
    if (text.data > node->text.data) add_space(out);
    ws_buffer_add(out, ws_utf8_clip(text, size - out->len));
    if (ws_is_space(node->text.data[node->text.len - 1])) add_space(out);
    return;
  }
  bool separates = ws_html_tag_is(node->tag, WS_TAG_BLOCK) || node->tag == GUMBO_TAG_BR;
  if (separates) add_space(out);
  WS_HTML_EACH_CHILD(child, node) {
    if (ws_content_purpose(content, child) < WS_PURPOSE_FALLBACK)
      ws_content_add_text(out, content, child, size);
  }
  if (separates) add_space(out);
}
