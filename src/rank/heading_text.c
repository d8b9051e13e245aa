#include "rank/heading_text.h"

#include <md4c.h>

#include "rank/sentence.h"
#include "text/utf8.h"

/* In bytes. The source is cut since md4c's time can grow with the square of its length. */
enum { LONGEST_SOURCE = 2000, LONGEST_TEXT = 200 };

static int pass_block(MD_BLOCKTYPE type, void *detail, void *context) {
  (void)type, (void)detail, (void)context;
  return 0;
}

static int pass_span(MD_SPANTYPE type, void *detail, void *context) {
  (void)type, (void)detail, (void)context;
  return 0;
}

static int add_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *out) {
  bool is_break = type == MD_TEXT_SOFTBR || type == MD_TEXT_BR;
  ws_buffer_add(out, is_break ? WS_STR(" ") : (ws_str){text, size});
  return 0;
}

ws_str ws_heading_text(ws_str source, ws_arena *arena) {
  static const MD_PARSER parser = {.flags = MD_FLAG_NOHTML,
                                   .enter_block = pass_block,
                                   .leave_block = pass_block,
                                   .enter_span = pass_span,
                                   .leave_span = pass_span,
                                   .text = add_text};
  source = ws_utf8_clip(ws_str_trim(source), LONGEST_SOURCE);
  ws_buffer words = {0};
  arena->failed |= md_parse(source.data, (MD_SIZE)source.len, &parser, &words) || words.failed;
  ws_str text =
      ws_arena_copy(arena, ws_sentence_clip(ws_str_trim(ws_buffer_str(&words)), LONGEST_TEXT));
  ws_buffer_release(&words);
  return text;
}
