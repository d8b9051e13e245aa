#include "text/date.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LAST_YEAR = 9999, LONGEST_TEXT = 80 };

/* The parts of a date, as they were read. */
typedef struct {
  int year, month, day, hour, minute, second;
  bool has_time;
  enum { ZONE_UNKNOWN, ZONE_UTC, ZONE_OFFSET } zone;
  int offset_minutes;
} date_fields;

typedef struct {
  const char *name;
  int value;
} named_value;

static const char *const months[] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};

/* The zones of RFC 5322, in hours. Other abbreviations mean different things around the world. */
static const named_value zones[] = {{"z", 0},    {"gmt", 0},  {"utc", 0},  {"ut", 0},
                                    {"edt", -4}, {"est", -5}, {"cdt", -5}, {"cst", -6},
                                    {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};

static const named_value units[] = {
    {"day", DAY}, {"week", 7 * DAY}, {"month", 30 * DAY}, {"year", 365 * DAY}, {"hour", HOUR},
    {"hr", HOUR}, {"h", HOUR},       {"minute", MINUTE},  {"min", MINUTE},     {"second", 1},
    {"sec", 1},   {"d", DAY},        {"w", 7 * DAY},      {"mo", 30 * DAY},    {"y", 365 * DAY}};

/* The calendar. */

static bool is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

/* `month` may be 13, for the length of the year. */
static int days_before_month(int year, int month) {
  static const int days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  return days[month - 1] + (month > 2 && is_leap(year));
}

/* Unix time at the start of a month. */
static int64_t month_start(int year, int month) {
  enum { DAYS_BEFORE_1970 = 719162 };
  int past = year - 1;
  int days = past * 365 + past / 4 - past / 100 + past / 400 + days_before_month(year, month);
  return (int64_t)(days - DAYS_BEFORE_1970) * DAY;
}

static bool is_real(const date_fields *fields) {
  int year = fields->year, month = fields->month;
  if (year < 1 || year > LAST_YEAR || month < 1 || month > 12) return false;
  int month_length = days_before_month(year, month + 1) - days_before_month(year, month);
  return fields->day >= 1 && fields->day <= month_length && fields->hour < 24 &&
         fields->minute < 60 && fields->second <= 60;
}

static bool split_seconds(date_fields *fields, int64_t seconds) {
  if (seconds < month_start(1, 1) || seconds >= month_start(LAST_YEAR + 1, 1)) return false;
  /* The year and the month each start from an underestimate, and count up. */
  int year = 1 + (int)((seconds - month_start(1, 1)) / DAY / 366);
  while (month_start(year + 1, 1) <= seconds) year++;
  int month = 1 + (int)((seconds - month_start(year, 1)) / DAY / 31);
  while (month_start(year, month + 1) <= seconds) month++;
  int rest = (int)(seconds - month_start(year, month));
  *fields = (date_fields){.year = year,
                          .month = month,
                          .day = 1 + rest / DAY,
                          .hour = rest % DAY / HOUR,
                          .minute = rest % HOUR / MINUTE,
                          .second = rest % MINUTE};
  return true;
}

/* Writing. */

static char *write_pair(char *out, int number) {
  *out++ = (char)('0' + number / 10);
  *out++ = (char)('0' + number % 10);
  return out;
}

static char *write_field(char *out, char mark, int number) {
  *out = mark;
  return write_pair(out + 1, number);
}

static bool make_date(ws_date *date, const date_fields *fields) {
  if (!is_real(fields)) return false;
  int into_month = (fields->day - 1) * DAY;
  char *out = write_pair(write_pair(date->iso, fields->year / 100), fields->year % 100);
  out = write_field(out, '-', fields->month);
  out = write_field(out, '-', fields->day);
  if (fields->has_time) {
    into_month +=
        fields->hour * HOUR + (fields->minute - fields->offset_minutes) * MINUTE + fields->second;
    out = write_field(out, 'T', fields->hour);
    out = write_field(out, ':', fields->minute);
    out = write_field(out, ':', fields->second);
  }
  if (fields->zone == ZONE_UTC) *out++ = 'Z';
  if (fields->zone == ZONE_OFFSET) {
    bool is_west = fields->offset_minutes < 0;
    int minutes = is_west ? -fields->offset_minutes : fields->offset_minutes;
    out = write_field(out, is_west ? '-' : '+', minutes / 60);
    out = write_field(out, ':', minutes % 60);
  }
  *out = '\0';
  date->seconds = month_start(fields->year, fields->month) + into_month;
  return true;
}

/* Reading. Each function takes what it reads off the front of `text`. */

static bool take(ws_str *text, char c) {
  if (text->len == 0 || ws_to_lower(text->data[0]) != c) return false;
  *text = ws_str_skip(*text, 1);
  return true;
}

/* Date formatters also write no-break spaces, of two widths. */
static void take_spaces(ws_str *text) {
  for (;;) {
    size_t size = 0;
    if (text->len > 0 && ws_is_space(text->data[0])) size = 1;
    if (ws_str_starts_with(*text, WS_STR("\xC2\xA0"))) size = 2;
    if (ws_str_starts_with(*text, WS_STR("\xE2\x80\xAF"))) size = 3;
    if (size == 0) return;
    *text = ws_str_skip(*text, size);
  }
}

static void take_separators(ws_str *text) {
  do take_spaces(text);
  while (take(text, ',') || take(text, '.') || take(text, '-') || take(text, '/'));
}

static size_t count_digits(ws_str text) {
  size_t count = 0;
  while (count < text.len && ws_is_digit(text.data[count])) count++;
  return count;
}

static bool take_number(ws_str *text, size_t fewest_digits, size_t most_digits, int *number) {
  size_t count = 0;
  int value = 0;
  for (; count < most_digits && count < text->len && ws_is_digit(text->data[count]); count++) {
    value = value * 10 + (text->data[count] - '0');
  }
  if (count < fewest_digits) return false;
  *text = ws_str_skip(*text, count);
  *number = value;
  return true;
}

/* The letters at the front of the text, without taking them. */
static ws_str next_word(ws_str text) {
  size_t len = 0;
  while (len < text.len && ws_is_alpha(text.data[len])) len++;
  return (ws_str){text.data, len};
}

static bool take_word(ws_str *text, const char *expected) {
  ws_str word = next_word(*text);
  if (word.len == 0 || !ws_str_equal_fold(word, ws_str_of(expected))) return false;
  *text = ws_str_skip(*text, word.len);
  take_spaces(text);
  return true;
}

/* The number, from 1, of the name that is next in full or cut to three letters or more; else 0. */
static int take_name(ws_str *text, const char *const *names, size_t count) {
  ws_str word = next_word(*text);
  for (size_t i = 0; word.len >= 3 && i < count; i++) {
    if (!ws_str_starts_with_fold(ws_str_of(names[i]), word)) continue;
    *text = ws_str_skip(*text, word.len);
    take_separators(text);
    return (int)i + 1;
  }
  return 0;
}

static bool take_zone(ws_str *text, date_fields *fields) {
  for (size_t i = 0; text->len > 0 && i < WS_COUNT(zones); i++) {
    if (!take_word(text, zones[i].name)) continue;
    fields->zone = zones[i].value == 0 ? ZONE_UTC : ZONE_OFFSET;
    fields->offset_minutes = zones[i].value * 60;
    break;
  }
  int sign = take(text, '+') ? 1 : take(text, '-') ? -1 : 0;
  if (sign == 0) return true;

  int hours = 0, minutes = 0;
  if (fields->offset_minutes != 0 || !take_number(text, 1, 2, &hours)) return false;
  if ((take(text, ':') || count_digits(*text) > 0) && !take_number(text, 2, 2, &minutes)) {
    return false;
  }
  fields->zone = ZONE_OFFSET;
  fields->offset_minutes = sign * (hours * 60 + minutes);
  take_spaces(text);
  return hours < 24 && minutes < 60;
}

/* 9:30, 09:30:15.25 or 093015, then perhaps AM or PM, and a zone. */
static bool take_time(ws_str *text, date_fields *fields) {
  bool is_compact = count_digits(*text) == 6;
  if (!take_number(text, 1, 2, &fields->hour) || !(is_compact || take(text, ':')) ||
      !take_number(text, 2, 2, &fields->minute)) {
    return false;
  }
  if (is_compact || take(text, ':')) {
    if (!take_number(text, 2, 2, &fields->second)) return false;
    if (take(text, '.') || take(text, ',')) *text = ws_str_skip(*text, count_digits(*text));
  }
  if (count_digits(*text) > 0) return false;
  fields->has_time = true;
  if (text->len == 0) return true;

  take_spaces(text);
  bool is_afternoon = take_word(text, "pm");
  if (is_afternoon || take_word(text, "am")) {
    if (fields->hour < 1 || fields->hour > 12) return false;
    fields->hour = fields->hour % 12 + (is_afternoon ? 12 : 0);
  }
  return take_zone(text, fields);
}

/* The year comes first: 2024-03-05, 2024/3/5 or 20240305, then perhaps a time. */
static bool read_numeric(ws_str text, date_fields *fields) {
  bool is_compact = count_digits(text) == 8;
  if (!take_number(&text, 4, 4, &fields->year) || text.len == 0) return false;
  char mark = text.data[0];
  if (!is_compact && mark != '-' && mark != '/' && mark != '.') return false;
  if (!(is_compact || take(&text, mark)) || !take_number(&text, 1, 2, &fields->month) ||
      !(is_compact || take(&text, mark)) || !take_number(&text, 1, 2, &fields->day)) {
    return false;
  }
  if (text.len == 0) return true;
  return (take(&text, 't') || take(&text, ' ')) && take_time(&text, fields) && text.len == 0;
}

static bool take_day(ws_str *text, date_fields *fields) {
  if (count_digits(*text) > 2 || !take_number(text, 1, 2, &fields->day)) return false;
  (void)(take_word(text, "st") || take_word(text, "nd") || take_word(text, "rd") ||
         take_word(text, "th"));
  take_separators(text);
  return true;
}

/* The month has its name: "Tue, 05 Mar 2024 10:00:00 GMT", "March 5th, 2024 at 9:30 PM", and
 * "Tue Mar 5 10:00:00 2024". */
static bool read_worded(ws_str text, date_fields *fields) {
  bool has_weekday = take_name(&text, weekdays, WS_COUNT(weekdays)) > 0;
  bool is_day_first = take_day(&text, fields);
  fields->month = take_name(&text, months, WS_COUNT(months));
  if (fields->month == 0 || !(is_day_first || take_day(&text, fields))) return false;

  size_t digits = count_digits(text);
  if (digits < text.len && text.data[digits] == ':') {
    return take_time(&text, fields) && take_number(&text, 4, 4, &fields->year) && text.len == 0;
  }
  /* Two digits are surely the year only in the older forms of HTTP and RSS. */
  bool is_short_year = digits == 2 && has_weekday && is_day_first;
  if (!(digits == 4 || is_short_year) || !take_number(&text, 2, 4, &fields->year)) return false;
  if (is_short_year) fields->year += fields->year < 70 ? 2000 : 1900;
  take_separators(&text);
  if (text.len == 0) return true;
  take_word(&text, "at");
  return take_time(&text, fields) && text.len == 0;
}

/* The seconds that "3 days ago" and similar phrases stand for, or -1. */
static int64_t read_age(ws_str text) {
  if (ws_str_equal_fold(text, WS_STR("yesterday"))) return DAY;
  if (ws_str_equal_fold(text, WS_STR("today")) || ws_str_equal_fold(text, WS_STR("just now")))
    return 0;
  int count = 1;
  if (!take_number(&text, 1, 6, &count) && !take_word(&text, "a") && !take_word(&text, "an"))
    return -1;
  take_spaces(&text);
  ws_str unit = next_word(text);
  text = ws_str_skip(text, unit.len);
  take_spaces(&text);
  if (!ws_str_equal_fold(text, WS_STR("ago"))) return -1;

  if (unit.len > 0 && ws_to_lower(unit.data[unit.len - 1]) == 's') unit.len--;
  for (size_t i = 0; i < WS_COUNT(units); i++) {
    if (ws_str_equal_fold(unit, ws_str_of(units[i].name))) return (int64_t)count * units[i].value;
  }
  return -1;
}

bool ws_date_parse(ws_date *date, ws_str text, int64_t now) {
  text = ws_str_trim(text);
  if (text.len == 0 || text.len > LONGEST_TEXT) return false;
  date_fields fields = {0};
  if (count_digits(text) >= 4 && read_numeric(text, &fields)) return make_date(date, &fields);

  int64_t age = read_age(text), then;
  if (age >= 0) {
    return !__builtin_sub_overflow(now, age, &then) && split_seconds(&fields, then) &&
           make_date(date, &fields);
  }
  fields = (date_fields){0};
  return read_worded(text, &fields) && make_date(date, &fields);
}

bool ws_date_from_seconds(ws_date *date, int64_t seconds) {
  date_fields fields;
  if (!split_seconds(&fields, seconds)) return false;
  fields.has_time = true;
  fields.zone = ZONE_UTC;
  return make_date(date, &fields);
}

bool ws_date_from_number(ws_date *date, double number) {
  /* As seconds this is the year 5138, so a larger time is in milliseconds. */
  static const double largest_seconds = 1e11;
  double seconds = number > largest_seconds ? number / 1000 : number;
  bool spells_day = seconds >= 10000101 && seconds <= 29991231;
  return seconds > 9999 && seconds <= largest_seconds && !spells_day &&
         ws_date_from_seconds(date, (int64_t)seconds);
}
