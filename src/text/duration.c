#include "text/duration.h"

/* A fraction is passed over. */
static bool take_number(ws_str *text, double *number) {
  uint64_t whole, fraction;
  if (!ws_str_take_digits(text, 10, SIZE_MAX, &whole)) return false;
  if (ws_str_take(text, WS_STR("."))) ws_str_take_digits(text, 10, SIZE_MAX, &fraction);
  *number = (double)whole;
  *text = ws_str_trim(*text);
  return true;
}

static double read_clock(ws_str text) {
  double seconds = 0, number;
  for (int part = 0; part < 3 && take_number(&text, &number); part++) {
    seconds = seconds * 60 + number;
    if (text.len == 0) return seconds;
    if (!ws_str_take(&text, WS_STR(":"))) break;
  }
  return 0;
}

static double read_units(ws_str text) {
  double seconds = 0, number;
  ws_str_take(&text, WS_STR("PT"));
  while (take_number(&text, &number)) {
    char unit = text.len > 0 ? ws_to_lower(text.data[0]) : 0;
    if (unit != 'h' && unit != 'm' && unit != 's') return 0;
    seconds += number * (unit == 'h' ? 3600 : unit == 'm' ? 60 : 1);
    while (text.len > 0 && ws_is_alpha(text.data[0])) text = ws_str_skip(text, 1);
    text = ws_str_trim(text);
  }
  return text.len == 0 ? seconds : 0;
}

double ws_duration_parse(ws_str text) {
  text = ws_str_trim(text);
  double seconds = read_clock(text);
  return seconds > 0 ? seconds : read_units(text);
}
