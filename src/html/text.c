#include "html/text.h"

#include "html/references.h"
#include "html/scanner.h"
#include "text/block.h"

static ws_block is_tag_start(ws_block block) { return block == '<'; }
static ws_block is_reference_start(ws_block block) { return block == '&'; }

/* The length of the tag that `html` starts with, if it is one that marks a query's words. */
static size_t highlight_length(ws_str html) {
  size_t name = html.len > 1 && html.data[1] == '/' ? 2 : 1;
  ws_str rest = ws_str_skip(html, name);
  if (ws_str_starts_with(rest, WS_STR("strong>"))) return name + strlen("strong>");
  if (ws_str_starts_with(rest, WS_STR("em>"))) return name + strlen("em>");
  return ws_str_starts_with(rest, WS_STR("b>")) ? name + strlen("b>") : 0;
}

/* Most snippets hold no other markup, and so need no scanner. Returns the part that does. */
static ws_str add_highlighted(ws_html_decoder *decoder, ws_str html, size_t first_reference) {
  size_t at = 0;
  while (at < html.len) {
    size_t end = ws_block_find(html, at, is_tag_start);
    size_t tag_length = end < html.len ? highlight_length(ws_str_skip(html, end)) : 0;
    if (end < html.len && tag_length == 0) break;
    ws_str text = {html.data + at, end - at};
    if (end > first_reference) {
      ws_html_decode(decoder, text);
    } else {
      ws_buffer_add(decoder->out, text);
    }
    at = end + tag_length;
  }
  return ws_str_skip(html, at);
}

ws_str ws_html_text(ws_str html, ws_buffer *scratch) {
  size_t first_reference = ws_block_find(html, 0, is_reference_start);
  if (first_reference == html.len && ws_block_find(html, 0, is_tag_start) == html.len) return html;
  ws_buffer_clear(scratch);
  ws_html_decoder decoder = {.out = scratch};
  ws_html_scanner scanner = {.rest = add_highlighted(&decoder, html, first_reference)};
  for (ws_html_token token; ws_html_scan(&scanner, &token);) {
    if (token.kind == WS_TOKEN_START_TAG || token.kind == WS_TOKEN_END_TAG) {
      if (token.tag == GUMBO_TAG_BR || ws_html_tag_is(token.tag, WS_TAG_BLOCK))
        ws_buffer_add_char(scratch, ' ');
    } else if (token.kind != WS_TOKEN_RAW_TEXT || !ws_html_tag_is(token.tag, WS_TAG_UNSEEN)) {
      /* A cut tag stays too: in a snippet it is more likely "x <y" than markup. */
      ws_html_decode(&decoder, token.text);
    }
  }
  ws_html_decode_finish(&decoder);
  return ws_buffer_str(scratch);
}
