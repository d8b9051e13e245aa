#include "reader/markdown/outline.h"

#include <md4c.h>

#include "html/text.h"

enum { DEEPEST_HEADING = 6, SHORTEST_FENCE = 3, LONGEST_HEADING = 1024 };

typedef struct {
  int level;
  ws_str source; /* its line, and any underline */
} heading;

static ws_str run_of(ws_str line, char c) {
  size_t count = 0;
  while (count < line.len && line.data[count] == c) count++;
  return (ws_str){line.data, count};
}

static int level_of_marks(ws_str line) {
  size_t level = run_of(line, '#').len;
  return level <= DEEPEST_HEADING && level < line.len && ws_is_space(line.data[level]) ? (int)level
                                                                                       : 0;
}

static int level_of_underline(ws_str line) {
  line = ws_str_trim(line);
  return !line.len                           ? 0
         : run_of(line, '=').len == line.len ? 1
         : run_of(line, '-').len == line.len ? 2
                                             : 0;
}

/* Takes lines off `rest` up to the end of the next candidate outside fenced code. Only a paragraph
 * of one line is taken to be underlined. */
static bool next_heading(ws_str *rest, heading *found) {
  ws_str fence = {0}, opening = {0};
  for (bool follows_text = false; rest->len;) {
    ws_str line = ws_str_split(rest, '\n'), bare = ws_str_trim(line);
    if (fence.len) {
      if (ws_str_starts_with(bare, fence) && run_of(bare, *bare.data).len == bare.len)
        fence.len = 0;
      continue;
    }
    *found = (heading){level_of_marks(line), line};
    if (opening.len && level_of_underline(line))
      *found =
          (heading){level_of_underline(line), ws_str_between(opening.data, line.data + line.len)};
    if (found->level) return true;
    ws_str marks = run_of(bare, bare.len && *bare.data == '~' ? '~' : '`');
    ws_str info = ws_str_skip(bare, marks.len);
    if (marks.len >= SHORTEST_FENCE && !memchr(info.data, '`', info.len)) fence = marks;
    opening = follows_text || fence.len || !bare.len ? (ws_str){0} : line;
    follows_text = bare.len && !fence.len;
  }
  return false;
}

typedef struct {
  ws_buffer text, scratch;
  bool is_in_heading;
} heading_reader;

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context) {
  (void)detail;
  ((heading_reader *)context)->is_in_heading = type == MD_BLOCK_H;
  return 0;
}

static int pass_block(MD_BLOCKTYPE type, void *detail, void *context) {
  (void)type, (void)detail, (void)context;
  return 0;
}

static int pass_span(MD_SPANTYPE type, void *detail, void *context) {
  (void)type, (void)detail, (void)context;
  return 0;
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *data, MD_SIZE size, void *context) {
  heading_reader *reader = context;
  ws_str text = {data, size};
  if (type == MD_TEXT_ENTITY) text = ws_html_text(text, &reader->scratch);
  if (reader->is_in_heading && type != MD_TEXT_HTML) ws_buffer_add(&reader->text, text);
  return 0;
}

/* Its words without their markup. Empty when it proves to be none, such as an item above a rule. */
static ws_str text_of(heading found, heading_reader *reader) {
  static const MD_PARSER parser = {.enter_block = enter_block,
                                   .leave_block = pass_block,
                                   .enter_span = pass_span,
                                   .leave_span = pass_span,
                                   .text = add_text};
  reader->text.len = 0;
  if (found.source.len <= LONGEST_HEADING)
    md_parse(found.source.data, (MD_SIZE)found.source.len, &parser, reader);
  return ws_str_trim(ws_buffer_str(&reader->text));
}

static void move_headline(ws_page *page, heading_reader *reader) {
  ws_str markdown = ws_str_trim(ws_buffer_str(&page->markdown)),
         rest = ws_buffer_str(&page->markdown);
  ws_str title = ws_buffer_str(&page->title);
  heading found;
  if (!next_heading(&rest, &found) || found.level != 1 || found.source.data != markdown.data)
    return;
  ws_str text = text_of(found, reader);
  if (!text.len || (title.len && !ws_str_equal(title, text))) return;
  ws_page_set_line(&page->title, text);
  /* The title cannot stand for a heading that has markup, such as a link. */
  ws_str line = ws_str_split(&found.source, '\n');
  ws_str_take(&line, WS_STR("# "));
  if (!ws_str_trim(rest).len || !ws_str_equal(ws_str_trim(line), text)) return;
  rest = ws_str_skip(rest, run_of(rest, '\n').len);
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
  heading_reader reader = {0};
  move_headline(page, &reader);
  ws_str markdown = ws_buffer_str(&page->markdown), rest = after_front_matter(markdown);
  heading found;
  for (size_t count = 0; count < WS_MAX_HEADINGS && next_heading(&rest, &found); count++) {
    ws_str text = text_of(found, &reader);
    if (text.len)
      ws_page_add_heading(page, found.level, text, (size_t)(found.source.data - markdown.data));
  }
  page->arena.failed |= reader.text.failed;
  ws_buffer_release(&reader.text);
  ws_buffer_release(&reader.scratch);
}
