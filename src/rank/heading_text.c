#include "rank/heading_text.h"

#include <md4c.h>

#include "html/text.h"
#include "text/utf8.h"

/* In bytes. The rest is not read, since md4c's time can grow with the square of its length. */
enum { LONGEST_SOURCE = 2000 };

static int pass_block(MD_BLOCKTYPE type, void *detail, void *context) {
  (void)type, (void)detail, (void)context;
  return 0;
}

static int pass_span(MD_SPANTYPE type, void *detail, void *context) {
  (void)type, (void)detail, (void)context;
  return 0;
}

static int add_text(MD_TEXTTYPE type, const char *data, MD_SIZE size, void *context) {
  ws_buffer *out = context, decoded = {0};
  ws_str text = {data, size};
  if (type == MD_TEXT_ENTITY) text = ws_html_text(text, &decoded);
  if (type == MD_TEXT_SOFTBR || type == MD_TEXT_BR) text = WS_STR(" ");
  if (type != MD_TEXT_HTML) ws_buffer_add(out, text);
  out->failed |= decoded.failed;
  ws_buffer_release(&decoded);
  return 0;
}

ws_str ws_heading_text(ws_str source, ws_buffer *out) {
  static const MD_PARSER parser = {.enter_block = pass_block,
                                   .leave_block = pass_block,
                                   .enter_span = pass_span,
                                   .leave_span = pass_span,
                                   .text = add_text};
  source = ws_utf8_clip(ws_str_trim(source), LONGEST_SOURCE);
  out->len = 0;
  if (md_parse(source.data, (MD_SIZE)source.len, &parser, out)) out->failed = true;
  return ws_str_trim(ws_buffer_str(out));
}
