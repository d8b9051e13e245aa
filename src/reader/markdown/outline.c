#include "reader/markdown/outline.h"

#include "rank/heading_text.h"
#include "rank/markdown_blocks.h"

enum { LONGEST_HEADING = 1024 };

typedef struct {
  int level;
  ws_str line; /* without any underline */
} heading;

/* A paragraph of several lines above a rule is seldom meant as a heading. */
static bool next_heading(ws_markdown_blocks *blocks, heading *found) {
  for (ws_markdown_block block; ws_markdown_blocks_next(blocks, &block);) {
    ws_str line = {blocks->markdown.data + block.range.start, block.range.end - block.range.start};
    if (!block.level || line.len > LONGEST_HEADING || memchr(line.data, '\n', line.len)) continue;
    *found = (heading){block.level, line};
    return true;
  }
  return false;
}

static void move_headline(ws_page *page, ws_buffer *words) {
  ws_str markdown = ws_buffer_str(&page->markdown), title = ws_buffer_str(&page->title);
  ws_markdown_blocks blocks = ws_markdown_blocks_in(markdown);
  heading found;
  if (!next_heading(&blocks, &found) || found.level != 1 ||
      found.line.data != ws_str_trim(markdown).data) {
    return;
  }
  ws_str text = ws_heading_text(found.line, words);
  if (!text.len || (title.len && !ws_str_equal(title, text))) return;
  ws_page_set_line(&page->title, text);
  /* The title cannot stand for a heading that has markup, such as a link. */
  ws_str rest = ws_str_skip(markdown, blocks.line.range.start);
  ws_str_take(&found.line, WS_STR("# "));
  if (!ws_str_trim(rest).len || !ws_str_equal(ws_str_trim(found.line), text)) return;
  while (rest.data[0] == '\n') rest = ws_str_skip(rest, 1);
  memmove(page->markdown.data, rest.data, rest.len);
  page->markdown.len = rest.len;
  page->has_moved_headline = true;
}

static ws_str after_front_matter(ws_str markdown) {
  const char *end = ws_str_starts_with(markdown, WS_STR("---\n"))
                        ? memmem(markdown.data, markdown.len, "\n---\n", strlen("\n---\n"))
                        : NULL;
  return end ? ws_str_skip(markdown, (size_t)(end - markdown.data) + strlen("\n---\n")) : markdown;
}

void ws_markdown_outline(ws_page *page) {
  ws_buffer words = {0};
  move_headline(page, &words);
  ws_str markdown = ws_buffer_str(&page->markdown);
  ws_markdown_blocks blocks = ws_markdown_blocks_in(after_front_matter(markdown));
  heading found;
  for (size_t count = 0; count < WS_MAX_HEADINGS && next_heading(&blocks, &found); count++) {
    ws_str text = ws_heading_text(found.line, &words);
    if (text.len)
      ws_page_add_heading(page, found.level, text, (size_t)(found.line.data - markdown.data));
  }
  page->arena.failed |= words.failed;
  ws_buffer_release(&words);
}
