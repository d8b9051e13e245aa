#include "reader/pdf/lines.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "html/scanner.h"
#include "html/text.h"
#include "reader/pdf/direction.h"
#include "text/plain.h"
#include "text/utf8.h"

/* As parts of a line's size. */
static const float SPACE_GAP = 0.1F, CELL_GAP = 1.5F, RAISED = 0.25F, SMALLER = 0.85F;
static const float PITCH_TOLERANCE = 0.01F;

enum { MOST_WORDS = 256, FEWEST_PITCH_LETTERS = 6, MOST_SPACES = 80, LONGEST_LIGATURE = 18 };

typedef struct {
  ws_str text; /* clean */
  float left, top, right, bottom;
} word;

typedef struct {
  ws_pdf *pdf;
  word words[MOST_WORDS]; /* of the line being read */
  size_t count, widest;
  bool is_upright;
  float known_pitch;
  float unproved_pitch; /* of the line before, when that was a single word; or 0 */
  ws_buffer text, decoded, cleaned;
} line_reader;

/* strtod would follow the host's locale. */
static float number_of(ws_str text) {
  float sign = ws_str_take(&text, WS_STR("-")) ? -1 : 1, number = 0, scale = 1;
  ws_str whole = ws_str_split(&text, '.');
  for (size_t i = 0; i < whole.len && i < 6; i++)
    number = number * 10 + (float)(whole.data[i] - '0');
  for (size_t i = 0; i < text.len && i < 3; i++)
    number += (float)(text.data[i] - '0') * (scale /= 10);
  return sign * number;
}

static ws_str clean(line_reader *reader, ws_str listed) {
  return ws_plain_line(ws_html_text(listed, &reader->decoded), &reader->cleaned);
}

/* Spells out ligatures, and the shapes that an Arabic letter takes by its place in a word. */
static void add_plain_letters(ws_buffer *out, ws_str text) {
  if (!text.len || !memchr(text.data, 0xEF, text.len)) {
    ws_buffer_add(out, text);
    return;
  }
  while (text.len) {
    int32_t c = (int32_t)ws_utf8_next(&text), letters[LONGEST_LIGATURE] = {c};
    bool is_shape = (c >= 0xFB00 && c <= 0xFDFF) || (c >= 0xFE70 && c <= 0xFEFC);
    utf8proc_ssize_t count = is_shape
                                 ? utf8proc_decompose_char(c, letters, LONGEST_LIGATURE,
                                                           UTF8PROC_COMPOSE | UTF8PROC_COMPAT, NULL)
                                 : 1;
    for (utf8proc_ssize_t i = 0; i < count && i < LONGEST_LIGATURE; i++)
      ws_utf8_add(out, (uint32_t)letters[i]);
  }
}

static float width_of(const word *own) { return own->right - own->left; }
static float height_of(const word *own) { return own->bottom - own->top; }

static bool is_near(float a, float b) { return fabsf(a - b) <= PITCH_TOLERANCE * b; }

/* Digits, and Chinese characters, have one width in most fonts. So it takes several words with
 * Latin letters to prove a pitch, and then a shorter line may have the same. */
static float pitch_of(line_reader *reader) {
  const word *first = reader->words;
  float pitch = width_of(first) / (float)ws_utf8_length(first->text),
        unproved = reader->unproved_pitch;
  size_t letters = 0;
  bool lengths_differ = false;
  reader->unproved_pitch = reader->count == 1 ? pitch : 0;
  for (const word *own = first; own < first + reader->count; own++) {
    if (!(pitch > 0) || !is_near(width_of(own) / (float)ws_utf8_length(own->text), pitch)) return 0;
    for (size_t i = 0; i < own->text.len; i++) letters += ws_is_alpha(own->text.data[i]);
    lengths_differ |= own->text.len != first->text.len;
  }
  if (letters >= FEWEST_PITCH_LETTERS && lengths_differ) reader->known_pitch = pitch;
  if (!is_near(pitch, reader->known_pitch)) return 0;
  ws_pdf *pdf = reader->pdf;
  if (pdf->count && is_near(unproved, pitch)) pdf->lines[pdf->count - 1].pitch = pitch;
  return pitch;
}

static bool is_raised(const word *own, const word *beside) {
  return height_of(own) < SMALLER * height_of(beside) &&
         beside->bottom - own->bottom > RAISED * height_of(beside);
}

static void add_gap(line_reader *reader, ws_pdf_line *line, const word *own) {
  const word *before = own - 1;
  float gap = fmaxf(own->left - before->right, before->left - own->right);
  if (line->pitch > 0) {
    ws_buffer_format(&reader->text, "%*s",
                     (int)fminf(fmaxf(roundf(gap / line->pitch), 0), MOST_SPACES), "");
  } else if (gap > CELL_GAP * line->size) {
    line->has_cells = true;
    line->last_cell = own->left;
    ws_buffer_add(&reader->text, WS_STR(" | "));
  } else if (is_raised(own, before) && gap < RAISED * line->size) {
    ws_buffer_add_char(&reader->text, '^'); /* or 10⁴ would read as 104 */
  } else if (gap > SPACE_GAP * line->size || is_raised(before, own)) {
    ws_buffer_add_char(&reader->text, ' ');
  }
}

static int compare_lefts(const void *a, const void *b) {
  float difference = ((const word *)a)->left - ((const word *)b)->left;
  return (difference > 0) - (difference < 0);
}

/* Leaves its text in `reader->text`. A line that is read from the right is mirrored, so that every
 * line starts at its `left`. */
static void join_words(line_reader *reader, ws_pdf_line *line) {
  const word *first = reader->words, *last = first + reader->count - 1;
  bool has_right_to_left = false;
  for (const word *own = first; own <= last; own++)
    has_right_to_left |= ws_pdf_has_right_to_left(own->text);
  if (has_right_to_left) qsort(reader->words, reader->count, sizeof *first, compare_lefts);
  reader->text.len = 0;
  for (const word *own = first; own <= last; own++) {
    if (own > first && reader->is_upright) add_gap(reader, line, own);
    if (own > first && !reader->is_upright) ws_buffer_add_char(&reader->text, ' ');
    ws_buffer_add(&reader->text, own->text);
    line->left = fminf(line->left, own->left);
    line->right = fmaxf(line->right, own->right);
  }
  line->first_word_width = width_of(first);
  if (!has_right_to_left || !ws_pdf_reorder(reader->text.data, reader->text.len)) return;
  float right = line->right;
  line->right = -line->left;
  line->left = -right;
  line->first_word_width = width_of(last);
}

static void end_line(line_reader *reader) {
  if (!reader->count) return;
  ws_pdf *pdf = reader->pdf;
  const word *widest = reader->words + reader->widest;
  ws_pdf_line line = {.left = widest->left,
                      .right = widest->right,
                      .bottom = widest->bottom,
                      .size = reader->is_upright ? height_of(widest) : width_of(widest),
                      .pitch = pitch_of(reader),
                      .page = pdf->pages};
  join_words(reader, &line);
  reader->count = 0;
  reader->decoded.len = 0;
  add_plain_letters(&reader->decoded, ws_buffer_str(&reader->text));
  line.text = ws_arena_copy(&pdf->arena, ws_str_trim(ws_buffer_str(&reader->decoded)));
  ws_pdf_line *lines =
      line.text.len ? ws_arena_extend(&pdf->arena, pdf->lines, pdf->count, sizeof line) : NULL;
  if (!lines) return;
  lines[pdf->count++] = line;
  pdf->lines = lines;
}

static bool stands_beside(const line_reader *reader, const word *own) {
  const word *widest = &reader->words[reader->widest];
  float overlap = fminf(own->bottom, widest->bottom) - fmaxf(own->top, widest->top);
  return reader->is_upright && overlap > fminf(height_of(own), height_of(widest)) / 2;
}

/* In text that runs up or down the page, the words have one width and differ in height. */
static bool stands_above_or_below(const line_reader *reader, const word *own) {
  const word *before = &reader->words[reader->count - 1];
  return is_near(own->left, before->left) && is_near(own->right, before->right) &&
         (!reader->is_upright ||
          (reader->count == 1 && fabsf(height_of(own) - height_of(before)) > 1));
}

static void add_word(line_reader *reader, ws_str attributes, ws_str text) {
  word own = {.text = clean(reader, text)};
  if (own.text.data != text.data) own.text = ws_arena_copy(&reader->pdf->arena, own.text);
  if (!own.text.len) return;
  float *sides[] = {&own.left, &own.top, &own.right, &own.bottom};
  ws_html_attribute attribute;
  for (size_t i = 0; i < WS_COUNT(sides) && ws_html_next_attribute(&attributes, &attribute); i++)
    *sides[i] = number_of(attribute.value);
  if (reader->count == MOST_WORDS) end_line(reader);
  if (reader->count && !stands_beside(reader, &own)) {
    if (stands_above_or_below(reader, &own)) {
      reader->is_upright = false;
    } else {
      end_line(reader);
    }
  }
  if (!reader->count) reader->is_upright = true;
  if (!reader->count || width_of(&own) > width_of(&reader->words[reader->widest]))
    reader->widest = reader->count;
  reader->words[reader->count++] = own;
}

static void read_meta(line_reader *reader, ws_str attributes) {
  ws_pdf *pdf = reader->pdf;
  ws_html_attribute name, content;
  if (!ws_html_next_attribute(&attributes, &name) || !ws_html_next_attribute(&attributes, &content))
    return;
  ws_str text = ws_arena_copy(&pdf->arena, clean(reader, content.value));
  if (ws_str_equal(name.value, WS_STR("Author"))) pdf->author = text;
  if (ws_str_equal(name.value, WS_STR("CreationDate"))) pdf->created = text;
}

void ws_pdf_read_lines(ws_pdf *pdf, ws_str listing) {
  line_reader reader = {.pdf = pdf};
  /* pdftotext escapes every "<" and ">" in a text or a value. */
  while (listing.len) {
    ws_str tag = ws_str_split(&listing, '>'), text = ws_str_split(&listing, '<');
    if (ws_str_take(&tag, WS_STR("word "))) {
      add_word(&reader, tag, text);
    } else if (ws_str_take(&tag, WS_STR("page "))) {
      end_line(&reader);
      pdf->pages++;
    } else if (ws_str_take(&tag, WS_STR("meta "))) {
      read_meta(&reader, tag);
    } else if (ws_str_equal(tag, WS_STR("title"))) {
      pdf->title = ws_arena_copy(&pdf->arena, clean(&reader, text));
    }
  }
  end_line(&reader);
  ws_buffer *buffers[] = {&reader.text, &reader.decoded, &reader.cleaned};
  for (size_t i = 0; i < WS_COUNT(buffers); i++) {
    pdf->arena.failed |= buffers[i]->failed;
    ws_buffer_release(buffers[i]);
  }
}
