#include "reader/pdf/pdf_page.h"

#include <math.h>

#include "html/document.h"
#include "reader/markdown/writer.h"
#include "reader/pdf/blocks.h"
#include "reader/pdf/hyphens.h"
#include "text/utf8.h"

enum { DEEPEST_INDENT = 40 };

typedef struct {
  ws_page *page;
  ws_pdf pdf;
  ws_pdf_style style;
  ws_pdf_words words;
  ws_writer writer;
  ws_buffer text;
} converter;

/* Many programs put the name of their source file there, or "untitled". */
static bool is_real_title(ws_str title) {
  const char *dot = ws_str_find_last(title, '.');
  ws_str ending = dot ? ws_str_between(dot + 1, title.data + title.len) : WS_STR("");
  return !ws_str_is_listed(ending, "doc docx dvi indd odt pdf ppt pptx ps qxd rtf tex xls xlsx") &&
         !ws_str_starts_with(title, WS_STR("Microsoft Word - ")) &&
         !ws_str_equal_fold(title, WS_STR("untitled"));
}

static void write_page_mark(converter *to, uint32_t number) {
  ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
  ws_writer_syntax(&to->writer, ws_arena_format(&to->pdf.arena, "[Page %u]", number));
  ws_page_add_anchor(to->page, ws_arena_format(&to->pdf.arena, "page=%u", number),
                     to->writer.line_offset);
}

static void write_code(converter *to, ws_pdf_block block) {
  float margin = INFINITY;
  for (const ws_pdf_line *line = block.first; line < block.end; line++)
    margin = fminf(margin, line->left);
  for (const ws_pdf_line *line = block.first; line < block.end; line++) {
    bool follows_blank = line > block.first && line->bottom - line[-1].bottom > 2 * line->size;
    int indent = (int)fminf(roundf((line->left - margin) / line->pitch), DEEPEST_INDENT);
    ws_buffer_format(&to->text, "%s%*s%.*s\n", follows_blank ? "\n" : "", indent, "",
                     WS_STR_ARGS(line->text));
  }
  ws_writer_code_block(&to->writer, ws_buffer_str(&to->text), WS_STR(""));
}

static void write_rows(converter *to, ws_pdf_block block) {
  for (const ws_pdf_line *line = block.first; line < block.end; line++) {
    ws_pdf_join_line(&to->text, line->text, to->words);
    if (line + 1 < block.end && !line[1].has_cells) continue; /* the row's last cell goes on */
    ws_writer_gap(&to->writer, WS_GAP_LINE_BREAK);
    ws_writer_text(&to->writer, ws_buffer_str(&to->text));
    to->text.len = 0;
  }
}

/* A heading that opens the document is its headline, unless the file states another. */
static bool take_headline(converter *to, ws_pdf_block block, ws_str text) {
  ws_str title = ws_buffer_str(&to->page->title);
  if (block.kind != WS_PDF_HEADING || block.first != to->pdf.lines ||
      (title.len && !ws_str_equal_fold(title, text)))
    return false;
  if (!title.len) ws_page_set_line(&to->page->title, text);
  to->page->has_moved_headline = true;
  return true;
}

static void write_paragraph(converter *to, ws_pdf_block block) {
  for (const ws_pdf_line *line = block.first; line < block.end; line++)
    ws_pdf_join_line(&to->text, line->text, to->words);
  ws_str text = ws_buffer_str(&to->text);
  if (to->text.failed || take_headline(to, block, text)) return;
  bool is_item = block.bullet_size && ws_writer_enter(&to->writer, "- ", WS_GAP_PARAGRAPH);
  to->writer.heading = block.level;
  ws_writer_text(&to->writer, ws_str_skip(text, block.bullet_size));
  to->writer.heading = 0;
  if (is_item) ws_writer_leave(&to->writer);
  if (block.level) ws_page_add_heading(to->page, block.level, text, to->writer.line_offset);
}

/* Returns the number of pages that have text. */
static uint32_t write_pages(converter *to) {
  const ws_pdf *pdf = &to->pdf;
  uint32_t pages = 0;
  for (const ws_pdf_line *line = pdf->lines; line < pdf->lines + pdf->count;) {
    if (line == pdf->lines || line->page != line[-1].page) {
      write_page_mark(to, line->page);
      pages++;
    }
    ws_pdf_block block = ws_pdf_block_at(pdf, to->style, line);
    to->text.len = 0;
    ws_writer_gap(&to->writer, WS_GAP_PARAGRAPH);
    switch (block.kind) {
    case WS_PDF_CODE: write_code(to, block); break;
    case WS_PDF_ROWS: write_rows(to, block); break;
    default: write_paragraph(to, block);
    }
    line = block.end;
  }
  ws_writer_finish(&to->writer);
  return pages;
}

bool ws_pdf_page_convert(ws_page *page, ws_str listing, ws_error *error) {
  converter to = {.page = page, .writer.out = &page->markdown};
  ws_pdf *pdf = &to.pdf;
  ws_pdf_read_lines(pdf, listing);
  if (is_real_title(pdf->title)) ws_page_set_line(&page->title, pdf->title);
  ws_page_set_line(&page->author, pdf->author);
  if (!ws_date_parse(&page->published_at, ws_utf8_clip(pdf->created, strlen("YYYY-MM-DD")), 0))
    page->published_at = (ws_date){0};
  uint32_t pages = 0;
  if (pdf->count) {
    to.style = ws_pdf_style_of(pdf);
    to.words = ws_pdf_words_of(pdf);
    pages = write_pages(&to);
  }
  /* A book has a blank page here and there. */
  if (pages * 4 < pdf->pages * 3)
    page->warning = "many pages of the PDF have no text; they may be scans";
  bool has_failed = pdf->arena.failed || to.text.failed || ws_page_failed(page);
  ws_arena_release(&pdf->arena);
  ws_buffer_release(&to.text);
  if (has_failed) return ws_error_no_memory(error);
  return pages || ws_error_set(error, WS_ERROR_OTHER,
                               "the PDF has no text: it is probably scanned, and needs OCR");
}
