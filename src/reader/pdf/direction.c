#include "reader/pdf/direction.h"

#include <utf8proc.h>

#include "text/utf8.h"

typedef enum { NEUTRAL, LEFTWARD, RIGHTWARD, DIGIT } direction;

static direction take_direction(ws_str *text) {
  switch (utf8proc_get_property((int32_t)ws_utf8_next(text))->bidi_class) {
  case UTF8PROC_BIDI_CLASS_R:
  case UTF8PROC_BIDI_CLASS_AL: return LEFTWARD;
  case UTF8PROC_BIDI_CLASS_L: return RIGHTWARD;
  case UTF8PROC_BIDI_CLASS_EN:
  case UTF8PROC_BIDI_CLASS_AN: return DIGIT;
  default: return NEUTRAL;
  }
}

bool ws_pdf_has_right_to_left(ws_str text) {
  while (text.len) {
    if (!(*text.data & 0x80)) {
      text = ws_str_skip(text, 1);
    } else if (take_direction(&text) == LEFTWARD) {
      return true;
    }
  }
  return false;
}

static void reverse_bytes(char *start, char *end) {
  for (; end - start > 1; start++) {
    char last = *--end;
    *end = *start;
    *start = last;
  }
}

static void reverse_characters(char *start, char *end) {
  for (ws_str rest = ws_str_between(start, end); rest.len;) {
    char *character = end - rest.len;
    ws_utf8_next(&rest);
    reverse_bytes(character, end - rest.len);
  }
  reverse_bytes(start, end);
}

/* Reverses each run that goes against the line, with the spaces and signs inside it. */
static void reverse_runs(char *line, size_t len, bool is_leftward) {
  char *end = line + len, *run = NULL, *run_end = NULL;
  for (ws_str rest = {line, len}; rest.len;) {
    char *character = end - rest.len;
    direction own = take_direction(&rest);
    if (own == (is_leftward ? LEFTWARD : RIGHTWARD)) {
      if (run) reverse_characters(run, run_end);
      run = NULL;
    } else if (is_leftward ? own != NEUTRAL : own == LEFTWARD) {
      if (!run) run = character;
      run_end = end - rest.len;
    }
  }
  if (run) reverse_characters(run, run_end);
}

bool ws_pdf_reorder(char *line, size_t len) {
  size_t counts[DIGIT + 1] = {0};
  for (ws_str rest = {line, len}; rest.len;) counts[take_direction(&rest)]++;
  bool is_leftward = counts[LEFTWARD] >= counts[RIGHTWARD];
  if (is_leftward) reverse_characters(line, line + len);
  reverse_runs(line, len, is_leftward);
  return is_leftward;
}
