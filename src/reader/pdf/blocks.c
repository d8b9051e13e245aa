#include "reader/pdf/blocks.h"

#include <math.h>
#include <utf8proc.h>

#include "rank/sentence.h"
#include "text/utf8.h"

/* As multiples of a line's size, or of the usual size or spacing. */
static const float OTHER_SIZE = 1.15F, PARAGRAPH_SPACING = 1.2F, INDENT = 0.7F, SPACE = 0.5F;
static const float WIDEST_SPACING = 2.5F;
static const float HEADING_SIZES[] = {1.6F, 1.3F, 1.15F}; /* by level */

enum {
  BINS = 256,
  BINS_PER_POINT = 4,
  BINS_PER_SIZE = 40,
  LONGEST_HEADING = 160,
  LINES_TO_PROSE = 4,
  SHORTEST_PROSE = 30
};

static void count_in(size_t bins[BINS], float bin, size_t weight) {
  if (bin >= 1 && bin < BINS - 1) bins[lroundf(bin)] += weight;
}

static float fullest(const size_t bins[BINS]) {
  size_t best = 0;
  for (size_t i = 0; i < BINS; i++) best = bins[i] > bins[best] ? i : best;
  return (float)best;
}

ws_pdf_style ws_pdf_style_of(const ws_pdf *pdf) {
  size_t sizes[BINS] = {0}, spacings[BINS] = {0};
  for (const ws_pdf_line *line = pdf->lines; line < pdf->lines + pdf->count; line++) {
    if (line->has_cells || !(line->size > 0)) continue;
    count_in(sizes, line->size * BINS_PER_POINT, line->pitch > 0 ? 1 : line->text.len);
    if (line > pdf->lines && line->pitch == 0)
      count_in(spacings, (line->bottom - line[-1].bottom) / line->size * BINS_PER_SIZE,
               line[-1].text.len);
  }
  float size = fullest(sizes) / BINS_PER_POINT, spacing = fullest(spacings) / BINS_PER_SIZE;
  return (ws_pdf_style){size > 0 ? size : INFINITY, fminf(fmaxf(spacing, 1), WIDEST_SPACING)};
}

static size_t bullet_size(ws_str text) {
  ws_str rest = text;
  uint32_t c = ws_utf8_next(&rest);
  /* The last is a bullet of the Symbol font, as word processors write it. */
  bool is_bullet = c == 0x2022 || c == 0x2023 || (c >= 0x25A0 && c <= 0x25E6) || c == 0xF0B7;
  if (!is_bullet) return 0;
  ws_str_take(&rest, WS_STR(" |"));
  return ws_str_trim(rest).len ? text.len - rest.len : 0;
}

static bool ends_sentence(const ws_pdf_line *line) {
  return strchr(".:?!", line->text.data[line->text.len - 1]) ||
         ws_str_ends_with_fold(line->text, WS_STR("。"));
}

static bool is_row(const ws_pdf_line *line) { return line->has_cells && !bullet_size(line->text); }

static float drop_to(const ws_pdf_line *line) { return line->bottom - line[-1].bottom; }

/* Whether `line` comes straight below the one before it, within `spacing` times their size. */
static bool is_below(const ws_pdf_line *line, float spacing) {
  return drop_to(line) > 0 && drop_to(line) < spacing * fmaxf(line->size, line[-1].size) &&
         line->left < line[-1].right && line->right > line[-1].left;
}

/* An abstract or a quotation may have a spacing of its own. */
static bool has_usual_spacing(const ws_pdf_line *line, const ws_pdf_block *block,
                              ws_pdf_style style) {
  float own = line - 1 > block->first && line[-1].size > 0 ? drop_to(line - 1) / line[-1].size : 0;
  return is_below(line, PARAGRAPH_SPACING * fmaxf(style.spacing, own));
}

/* Whether the first word of `line` would have fitted on the line before it. */
static bool follows_short_line(const ws_pdf_line *line, const ws_pdf_block *block) {
  const ws_pdf_line *above = line - 1;
  float margin = line->right;
  if (above > block->first && above[-1].bottom < above->bottom)
    margin = fmaxf(margin, above[-1].right);
  /* Text without spaces may break after any character. */
  float needed = memchr(line->text.data, ' ', line->text.len) || !(*line->text.data & 0x80)
                     ? line->first_word_width
                     : line->size;
  return above->right + SPACE * line->size + needed < margin;
}

static bool continues_paragraph(const ws_pdf_line *line, const ws_pdf_block *block,
                                ws_pdf_style style) {
  const ws_pdf_line *above = line - 1;
  bool is_mid_sentence = !ends_sentence(above) && ws_starts_in_lower_case(line->text) &&
                         above->text.len >= SHORTEST_PROSE;
  if (is_row(line) || bullet_size(line->text)) return false;
  if (line->pitch > 0 && (ends_sentence(above) || above->text.len < SHORTEST_PROSE)) return false;
  if (line->bottom < above->bottom)
    return is_mid_sentence && line->pitch == 0; /* in the next column */
  if (is_mid_sentence && line->pitch == 0 && is_below(line, WIDEST_SPACING)) return true;
  if (!has_usual_spacing(line, block, style)) return false;
  float larger = fmaxf(line->size, above->size);
  bool is_large = larger >= OTHER_SIZE * style.size;
  if (larger > OTHER_SIZE * fminf(line->size, above->size) && (is_large || ends_sentence(above)))
    return false;
  /* A heading's lines may end anywhere. */
  if (is_large && !ws_is_digit(*line->text.data)) return true;
  if (follows_short_line(line, block)) return false;
  /* Only a first line may stand in or out from the others. */
  return above == block->first || fabsf(line->left - above->left) < INDENT * line->size;
}

/* The last cell of a row may go on for more lines, each of which starts where that cell does. */
static bool continues_rows(const ws_pdf_line *line, ws_pdf_style style) {
  if (is_row(line)) return is_below(line, WIDEST_SPACING);
  float cell = line[-1].has_cells ? line[-1].last_cell : line[-1].left;
  return !line->has_cells && is_below(line, PARAGRAPH_SPACING * style.spacing) &&
         fabsf(line->left - cell) < SPACE * line->size;
}

/* The parts of a number such as "2.1" that opens a short line; 0 when there is none. */
static int numbering_depth(ws_str text) {
  ws_str number = ws_str_split(&text, ' ');
  int depth = 0;
  while (number.len) {
    ws_str part = ws_str_split(&number, '.');
    if (part.len < 1 || part.len > 2 || !ws_is_digit(*part.data) ||
        !ws_is_digit(part.data[part.len - 1]))
      return 0;
    depth++;
  }
  return text.len && *text.data >= 'A' && *text.data <= 'Z' ? depth : 0;
}

static bool is_mostly_letters(ws_str text) {
  size_t letters = 0, count = 0;
  for (; text.len; count++) {
    utf8proc_category_t category = utf8proc_category((int32_t)ws_utf8_next(&text));
    letters += category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC;
  }
  return letters > 1 && letters * 2 >= count;
}

/* The labels of a chart may be large too, but no sentence follows them. */
static bool leads_to_prose(const ws_pdf *pdf, const ws_pdf_block *block) {
  size_t left = (size_t)(pdf->lines + pdf->count - block->end);
  for (size_t i = 0; i < left && i < LINES_TO_PROSE; i++) {
    if (block->end[i].text.len >= SHORTEST_PROSE) return true;
  }
  return block->first == pdf->lines;
}

static bool has_dot_leader(ws_str text) {
  return ws_str_contains(text, WS_STR(". . .")) || ws_str_contains(text, WS_STR("...."));
}

/* Boldness is not listed, so a heading in the size of the text is known only by its number. */
static int heading_level(const ws_pdf *pdf, const ws_pdf_block *block, ws_pdf_style style) {
  const ws_pdf_line *first = block->first, *last = block->end - 1;
  size_t size = 0;
  for (const ws_pdf_line *line = first; line <= last; line++) size += line->text.len;
  if (size > LONGEST_HEADING || block->bullet_size || has_dot_leader(last->text) ||
      !is_mostly_letters(first->text) || !leads_to_prose(pdf, block))
    return 0;
  for (size_t i = 0; i < WS_COUNT(HEADING_SIZES); i++) {
    if (first->size >= HEADING_SIZES[i] * style.size) return (int)i + 1;
  }
  bool is_numbered = first == last && !ends_sentence(last) && numbering_depth(first->text) > 1;
  return is_numbered ? (int)WS_COUNT(HEADING_SIZES) + 1 : 0;
}

ws_pdf_block ws_pdf_block_at(const ws_pdf *pdf, ws_pdf_style style, const ws_pdf_line *first) {
  ws_pdf_block block = {first, first + 1, .bullet_size = bullet_size(first->text)};
  bool is_large = first->size >= HEADING_SIZES[1] * style.size;
  block.kind = is_large           ? WS_PDF_PARAGRAPH
               : first->pitch > 0 ? WS_PDF_CODE
               : is_row(first)    ? WS_PDF_ROWS
                                  : WS_PDF_PARAGRAPH;
  for (; block.end < pdf->lines + pdf->count && block.end->page == first->page; block.end++) {
    const ws_pdf_line *line = block.end;
    bool continues = block.kind == WS_PDF_CODE   ? line->pitch > 0 && drop_to(line) > 0
                     : block.kind == WS_PDF_ROWS ? continues_rows(line, style)
                                                 : continues_paragraph(line, &block, style);
    if (!continues) break;
  }
  if (block.kind == WS_PDF_PARAGRAPH && (block.level = heading_level(pdf, &block, style)))
    block.kind = WS_PDF_HEADING;
  return block;
}
