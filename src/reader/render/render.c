#include "reader/render/render.h"

#include <stdio.h>

#include "base/clock.h"
#include "reader/formula/formula.h"
#include "reader/formula/tex.h"
#include "reader/markdown/writer.h"
#include "reader/render/code_block.h"
#include "reader/render/grid.h"
#include "reader/render/image.h"
#include "reader/render/inline_text.h"
#include "reader/render/note.h"
#include "text/plain.h"

enum { ELEMENTS_PER_CHECK = 256, LONGEST_HEADING = 2048, LARGEST_ITEM_NUMBER = 999999999 };

typedef struct {
  bool is_ordered, is_nested, is_reversed;
  unsigned number;
  size_t end_of_items; /* in the output */
} list;

typedef struct {
  ws_writer writer;
  const ws_content *content;
  const ws_url *base;
  ws_str own_url; /* without a fragment */
  ws_page *page;
  size_t placed_anchors, writes_at_anchor;
  const ws_html_node *captions_end; /* those before it have been written with their image */
  list *list;
  ws_arena urls;
  ws_buffer scratch;
  ws_grid grid; /* tables of data never nest */
  double deadline;
  size_t elements;
  ws_html_status status;
} renderer;

static void write_element(renderer *to, const ws_html_node *element);

static bool is_on_one_line(const renderer *to) { return to->writer.heading || to->writer.in_cell; }

/* What the next text would follow directly. */
static char last_byte(const renderer *to) {
  const ws_buffer *out = to->writer.out;
  return out->len && !to->writer.gap ? out->data[out->len - 1] : ' ';
}

static bool is_within_limits(renderer *to) {
  if (to->writer.out->failed || to->scratch.failed || to->urls.failed || to->page->arena.failed)
    to->status = WS_HTML_OUT_OF_MEMORY;
  else if (to->writer.out->len > WS_WRITER_MAX_SIZE ||
           to->urls.size + to->page->arena.size > WS_WRITER_MAX_SIZE)
    to->status = WS_HTML_TOO_LARGE;
  else if (++to->elements % ELEMENTS_PER_CHECK == 0 && ws_clock_now() > to->deadline)
    to->status = WS_HTML_OUT_OF_TIME;
  return !to->status;
}

/* An anchor leads to the line that is written next, so it waits for that. */
static void note_anchor(renderer *to, const ws_html_node *element) {
  ws_str name = ws_html_attribute_of(element, WS_STR("id"));
  if (!name.len && element->tag == GUMBO_TAG_A)
    name = ws_html_attribute_of(element, WS_STR("name"));
  if (!name.len) return;
  ws_page_add_anchor(to->page, name, 0);
  to->writes_at_anchor = to->writer.writes;
}

static void place_anchors(renderer *to) {
  while (to->placed_anchors < to->page->anchor_count && to->writer.writes > to->writes_at_anchor)
    to->page->anchors[to->placed_anchors++].offset = to->writer.line_offset;
}

static void write_text(renderer *to, ws_str text) {
  ws_writer *writer = &to->writer;
  ws_tex_finder finder = {.rest = text};
  for (ws_str before, tex;
       !writer->marks[WS_MARK_CODE].len && ws_tex_next(&finder, &before, &tex);) {
    ws_writer_text(writer, before);
    ws_writer_tex(writer, tex);
  }
  ws_writer_text(writer, finder.rest);
}

static void write_children(renderer *to, const ws_html_node *element) {
  WS_CONTENT_EACH_CHILD(child, to->content, element) {
    if (child->tag == WS_HTML_TEXT_NODE) {
      if (child >= to->captions_end) write_text(to, child->text);
    } else if (is_within_limits(to)) {
      note_anchor(to, child);
      if (!to->writer.marks[WS_MARK_CODE].len && ws_inline_stands_apart(child, last_byte(to)))
        ws_writer_gap(&to->writer, WS_GAP_SPACE);
      ws_str emphasis = to->writer.marks[WS_MARK_EMPHASIS];
      if (ws_content_purpose(to->content, child) == WS_PURPOSE_STRUCK)
        to->writer.marks[WS_MARK_EMPHASIS] = WS_STR("~~");
      write_element(to, child);
      to->writer.marks[WS_MARK_EMPHASIS] = emphasis;
    }
    place_anchors(to);
  }
}

static void write_between(renderer *to, const ws_html_node *element, ws_gap gap) {
  ws_writer_gap(&to->writer, gap);
  write_children(to, element);
  ws_writer_gap(&to->writer, gap);
}

static void write_marked(renderer *to, const ws_html_node *element, ws_mark mark, ws_str text) {
  ws_str *marks = to->writer.marks, outer = marks[mark];
  marks[mark] = text;
  write_children(to, element);
  marks[mark] = outer;
}

/* There is one kind at a time. Striking out changes the meaning, so it comes before the others. */
static void write_emphasis(renderer *to, const ws_html_node *element, ws_str delimiter) {
  const ws_writer *writer = &to->writer;
  bool is_needless = writer->marks[WS_MARK_CODE].len || writer->marks[WS_MARK_EMPHASIS].len ||
                     (writer->heading && delimiter.len > 1);
  if (is_needless && *delimiter.data != '~')
    write_children(to, element);
  else
    write_marked(to, element, WS_MARK_EMPHASIS, delimiter);
}

static ws_str without_fragment(ws_str url) { return ws_str_split(&url, '#'); }

/* In an application, "#/..." and "#!..." lead to other pages. */
static bool is_route(ws_str url) {
  ws_str_split(&url, '#');
  return url.len > 1 && (*url.data == '/' || *url.data == '!');
}

/* Empty unless the reference leads to another page on the web. */
static ws_str absolute_url(renderer *to, ws_str reference) {
  ws_url url;
  reference = ws_str_trim(reference);
  if (!reference.len || (*reference.data == '#' && !is_route(reference)) ||
      reference.len > WS_URL_MAX_LENGTH || !ws_url_resolve(&url, to->base, reference, &to->urls) ||
      url.scheme == WS_URL_FILE)
    return (ws_str){0};
  return ws_str_equal(without_fragment(url.text), to->own_url) && !is_route(url.text) ? (ws_str){0}
                                                                                      : url.text;
}

static void write_link(renderer *to, const ws_html_node *link) {
  ws_str target = ws_html_attribute_of(link, WS_STR("href"));
  ws_str url = ws_str_starts_with_fold(target, WS_STR("mailto:")) && target.len <= WS_URL_MAX_LENGTH
                   ? ws_arena_copy(&to->urls, ws_plain_line(target, &to->scratch))
                   : absolute_url(to, target);
  if (url.len)
    write_marked(to, link, WS_MARK_LINK, url);
  else
    write_children(to, link);
}

static bool write_formula(renderer *to, const ws_html_node *element) {
  ws_buffer_clear(&to->scratch);
  if (!ws_formula_add_tex(&to->scratch, element)) return false;
  ws_writer_tex(&to->writer, ws_buffer_str(&to->scratch));
  return true;
}

static void write_image(renderer *to, const ws_html_node *image) {
  if (write_formula(to, image) || image < to->captions_end) return;
  ws_buffer_clear(&to->scratch);
  const ws_html_node *captions_end = ws_image_add_caption(&to->scratch, to->content, image);
  ws_buffer cleaned = {0};
  ws_str description = ws_plain_line(ws_html_attribute_of(image, WS_STR("alt")), &cleaned);
  ws_str caption = ws_str_trim(ws_buffer_str(&to->scratch));
  ws_str url =
      description.len || caption.len ? absolute_url(to, ws_image_source(image)) : (ws_str){0};
  if (url.len && !to->writer.marks[WS_MARK_CODE].len) {
    ws_writer_image(&to->writer, description, url, caption);
    to->captions_end = captions_end;
  } else if (url.len) {
    ws_writer_text(&to->writer, description);
  }
  to->scratch.failed |= cleaned.failed;
  ws_buffer_release(&cleaned);
}

static void write_heading(renderer *to, const ws_html_node *heading) {
  ws_writer *writer = &to->writer;
  if (is_on_one_line(to)) {
    write_between(to, heading, WS_GAP_SPACE);
    return;
  }
  if (ws_note_is_title(to->content, heading)) {
    ws_writer_gap(writer, WS_GAP_PARAGRAPH);
    write_emphasis(to, heading, WS_STR("**"));
    ws_writer_gap(writer, WS_GAP_PARAGRAPH);
    return;
  }
  size_t writes = writer->writes;
  int level = heading->tag - GUMBO_TAG_H1 + 1;
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
  writer->heading = level;
  write_children(to, heading);
  writer->heading = 0;
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
  ws_buffer_clear(&to->scratch);
  ws_content_add_text(&to->scratch, to->content, heading, LONGEST_HEADING);
  ws_str text = ws_str_trim(ws_buffer_str(&to->scratch));
  if (writer->writes > writes && text.len)
    ws_page_add_heading(to->page, level, text, writer->line_offset);
}

static void write_quotation(renderer *to, const ws_html_node *quotation) {
  bool entered = ws_writer_enter(&to->writer, "> ", WS_GAP_PARAGRAPH);
  write_between(to, quotation, WS_GAP_PARAGRAPH);
  if (entered) ws_writer_leave(&to->writer);
}

static void write_list(renderer *to, const ws_html_node *element) {
  list *outer = to->list;
  list own = {.is_ordered = element->tag == GUMBO_TAG_OL,
              .is_nested = outer != NULL,
              .number = ws_html_number_of(element, WS_STR("start"), LARGEST_ITEM_NUMBER, 1)};
  own.is_reversed = ws_html_attribute_of(element, WS_STR("reversed")).data != NULL;
  if (own.is_reversed) {
    unsigned items = 0;
    WS_HTML_EACH_CHILD(child, element) items += child->tag == GUMBO_TAG_LI;
    own.number = ws_html_number_of(element, WS_STR("start"), LARGEST_ITEM_NUMBER, items);
  }
  ws_writer_gap(&to->writer, WS_GAP_SPACE);
  to->list = &own;
  write_children(to, element);
  to->list = outer;
  ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
}

static void write_item(renderer *to, const ws_html_node *item) {
  ws_writer *writer = &to->writer;
  list stray = {0}, *own = to->list ? to->list : &stray;
  char marker[WS_WRITER_MARKER_SIZE] = "- ";
  if (own->is_ordered) {
    own->number = ws_html_number_of(item, WS_STR("value"), LARGEST_ITEM_NUMBER, own->number);
    snprintf(marker, sizeof marker, "%u. ", own->number % (LARGEST_ITEM_NUMBER + 1));
  }
  /* Only the number 1 may follow a line of text directly. */
  bool follows_item = own->end_of_items && own->end_of_items == writer->out->len;
  bool is_tight = follows_item || (own->is_nested && (!own->is_ordered || own->number == 1));
  own->number = own->is_reversed ? own->number - (own->number > 0) : own->number + 1;
  if (!ws_writer_enter(writer, marker, is_tight ? WS_GAP_LINE : WS_GAP_PARAGRAPH)) {
    write_between(to, item, WS_GAP_PARAGRAPH);
    return;
  }
  write_children(to, item);
  if (ws_writer_leave(writer)) own->end_of_items = writer->out->len;
}

/* A cell is one line of Markdown, but code that ran together would read as other code. */
static void write_code_lines(ws_writer *writer, ws_str code) {
  ws_str outer = writer->marks[WS_MARK_CODE];
  ws_writer_gap(writer, WS_GAP_SPACE);
  for (size_t writes = writer->writes; code.len;) {
    ws_str line = ws_str_split(&code, '\n'), text = ws_str_trim(line);
    if (!text.len) continue;
    if (writer->writes > writes) ws_writer_syntax(writer, WS_STR("<br>"));
    writer->marks[WS_MARK_CODE] = WS_STR("`");
    ws_writer_indented(writer, ws_str_between(line.data, text.data + text.len));
    writer->marks[WS_MARK_CODE] = outer;
  }
  ws_writer_gap(writer, WS_GAP_SPACE);
}

static void write_code_block(renderer *to, const ws_html_node *block) {
  ws_buffer_clear(&to->scratch);
  ws_code_block_add_text(&to->scratch, to->content, block);
  if (is_on_one_line(to))
    write_code_lines(&to->writer, ws_buffer_str(&to->scratch));
  else
    ws_writer_code_block(&to->writer, ws_buffer_str(&to->scratch), ws_code_block_language(block));
}

static void write_empty_row(ws_writer *writer, size_t columns, ws_str cell) {
  ws_writer_syntax(writer, WS_STR("|"));
  for (size_t i = 0; i < columns; i++) ws_writer_syntax(writer, cell);
  ws_writer_gap(writer, WS_GAP_LINE);
}

/* A table may draw its ticks and crosses, and name them only for screen readers. */
static void write_cell(renderer *to, const ws_html_node *cell) {
  size_t writes = to->writer.writes;
  write_between(to, cell, WS_GAP_SPACE);
  if (to->writer.writes > writes) return;
  ws_writer_text(&to->writer, ws_plain_line(ws_inline_icon_name(cell), &to->scratch));
  ws_writer_gap(&to->writer, WS_GAP_SPACE);
}

static void write_row(renderer *to, size_t columns) {
  ws_writer *writer = &to->writer;
  ws_writer_syntax(writer, WS_STR("|"));
  writer->in_cell = true;
  for (size_t i = 0; i < columns; i++) {
    ws_writer_gap(writer, WS_GAP_SPACE);
    if (i < to->grid.width && to->grid.cells[i]) write_cell(to, to->grid.cells[i]);
    ws_writer_syntax(writer, WS_STR("|"));
  }
  writer->in_cell = false;
  ws_writer_gap(writer, WS_GAP_LINE);
}

/* Writes the cells of all the rows as one paragraph. */
static void write_signature(renderer *to) {
  do {
    for (size_t i = 0; i < to->grid.width; i++) {
      if (to->grid.cells[i]) write_between(to, to->grid.cells[i], WS_GAP_SPACE);
    }
  } while (is_within_limits(to) && ws_grid_next_row(&to->grid));
  ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
}

static void write_table(renderer *to, const ws_html_node *table) {
  ws_writer *writer = &to->writer;
  if (ws_code_block_is_table(to->content, table)) {
    write_code_block(to, table);
    return;
  }
  size_t columns =
      is_on_one_line(to) || ws_note_is_frame(table) ? 0 : ws_grid_columns(to->content, table);
  if (!columns) {
    write_between(to, table, WS_GAP_PARAGRAPH);
    return;
  }
  WS_HTML_EACH_CHILD(child, table) {
    if (child->tag == GUMBO_TAG_CAPTION && ws_content_keeps(to->content, child))
      write_between(to, child, WS_GAP_PARAGRAPH);
  }
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
  to->grid = (ws_grid){.content = to->content, .table = table};
  ws_grid_next_row(&to->grid);
  if (ws_grid_row_opens_signature(&to->grid)) {
    write_signature(to);
    return;
  }
  bool has_header = ws_grid_row_is_header(&to->grid);
  if (has_header)
    write_row(to, columns);
  else
    write_empty_row(writer, columns, WS_STR(" |"));
  write_empty_row(writer, columns, WS_STR(" --- |"));
  if (!has_header) write_row(to, columns);
  while (is_within_limits(to) && ws_grid_next_row(&to->grid)) write_row(to, columns);
  ws_writer_gap(writer, WS_GAP_PARAGRAPH);
}

static void write_enclosed(renderer *to, const ws_html_node *element, ws_enclosure around) {
  ws_writer_text(&to->writer, ws_str_of(around.before));
  write_children(to, element);
  ws_writer_text(&to->writer, ws_str_of(around.after));
}

static void write_raised_or_lowered(renderer *to, const ws_html_node *element) {
  ws_buffer_clear(&to->scratch);
  ws_content_add_text(&to->scratch, to->content, element, WS_LONGEST_SCRIPT);
  write_enclosed(to, element,
                 ws_inline_script_marks(element, ws_buffer_str(&to->scratch), last_byte(to)));
}

/* The tag that an element is written as. */
static GumboTag tag_of(const renderer *to, const ws_html_node *element) {
  switch (ws_content_purpose(to->content, element)) {
  case WS_PURPOSE_FORMULA: return GUMBO_TAG_MATH;
  case WS_PURPOSE_CODE: return GUMBO_TAG_PRE;
  default: return element->tag;
  }
}

static void write_element(renderer *to, const ws_html_node *element) {
  ws_writer *writer = &to->writer;
  switch (tag_of(to, element)) {
  case GUMBO_TAG_A: write_link(to, element); break;
  case GUMBO_TAG_IMAGE:
  case GUMBO_TAG_IMG: write_image(to, element); break;
  case GUMBO_TAG_B:
  case GUMBO_TAG_STRONG: write_emphasis(to, element, WS_STR("**")); break;
  case GUMBO_TAG_I:
  case GUMBO_TAG_EM: write_emphasis(to, element, WS_STR("*")); break;
  case GUMBO_TAG_S:
  case GUMBO_TAG_DEL:
  case GUMBO_TAG_STRIKE: write_emphasis(to, element, WS_STR("~~")); break;
  case GUMBO_TAG_KBD:
  case GUMBO_TAG_SAMP:
  case GUMBO_TAG_TT:
  case GUMBO_TAG_CODE: write_marked(to, element, WS_MARK_CODE, WS_STR("`")); break;
  case GUMBO_TAG_SUB:
  case GUMBO_TAG_SUP: write_raised_or_lowered(to, element); break;
  case GUMBO_TAG_SCRIPT:
  case GUMBO_TAG_MATH: write_formula(to, element); break;
  case GUMBO_TAG_BUTTON:
    write_between(to, element, ws_is_within_sentence(element) ? WS_GAP_NONE : WS_GAP_PARAGRAPH);
    break;
  case GUMBO_TAG_INPUT: ws_writer_text(writer, ws_inline_checkbox(element)); break;
  case GUMBO_TAG_Q: write_enclosed(to, element, (ws_enclosure){"“", "”"}); break;
  case GUMBO_TAG_RP: break;
  case GUMBO_TAG_RT: write_enclosed(to, element, (ws_enclosure){"(", ")"}); break;
  case GUMBO_TAG_BR: ws_writer_gap(writer, WS_GAP_LINE_BREAK); break;
  case GUMBO_TAG_HR: ws_writer_gap(writer, WS_GAP_PARAGRAPH); break;
  case GUMBO_TAG_LISTING:
  case GUMBO_TAG_PLAINTEXT:
  case GUMBO_TAG_XMP:
  case GUMBO_TAG_PRE: write_code_block(to, element); break;
  case GUMBO_TAG_BLOCKQUOTE: write_quotation(to, element); break;
  case GUMBO_TAG_DIR:
  case GUMBO_TAG_MENU:
  case GUMBO_TAG_OL:
  case GUMBO_TAG_UL: write_list(to, element); break;
  case GUMBO_TAG_LI: write_item(to, element); break;
  case GUMBO_TAG_TABLE: write_table(to, element); break;
  case GUMBO_TAG_TD:
  case GUMBO_TAG_TH: write_between(to, element, WS_GAP_SPACE); break;
  default:
    if (ws_html_tag_is(element->tag, WS_TAG_HEADING))
      write_heading(to, element);
    else if (ws_str_equal(element->text, WS_STR("amp-img")))
      write_image(to, element);
    else if (ws_html_tag_is(element->tag, WS_TAG_BLOCK))
      write_between(to, element, WS_GAP_PARAGRAPH);
    else
      write_children(to, element);
  }
}

bool ws_render_markdown(ws_page *page, const ws_content *content, const ws_url *url,
                        const ws_url *base, ws_html_limits limits, ws_error *error) {
  renderer to = {.writer = {.out = &page->markdown},
                 .page = page,
                 .captions_end = content->nodes,
                 .content = content,
                 .base = base,
                 .deadline = limits.deadline};
  to.own_url = without_fragment(url->text);
  write_children(&to, content->nodes);
  ws_writer_finish(&to.writer);
  page->anchor_count = to.placed_anchors;
  if (!to.status) is_within_limits(&to);
  ws_arena_release(&to.urls);
  ws_buffer_release(&to.scratch);
  if (to.status == WS_HTML_TOO_LARGE) {
    return ws_error_set(error, WS_ERROR_OTHER, "the page makes more than %d MiB of Markdown",
                        WS_WRITER_MAX_SIZE >> 20);
  }
  return !to.status || ws_html_refuse(error, to.status, limits);
}
