#include "reader/metadata/written_date.h"

#include <stdio.h>

#include "html/document.h"
#include "rank/words.h"

/* Folded as rank/fold.h does. A name may be cut short, down to three letters. They are English,
 * German, French, Spanish, Portuguese, Italian, Dutch, Scandinavian, Polish, Turkish, Indonesian,
 * Russian, Ukrainian and Arabic. */
static const char *const MONTHS[] = {
    "january janner janvier enero janeiro gennaio januari stycznia ocak января январь січня يناير",
    "february fevrier febrero fevereiro febbraio februari lutego subat февраля февраль лютого "
    "فبراير",
    "march marz mars marzo marco maart marts marca mart maret марта березня مارس",
    "april avril abril aprile kwietnia nisan апреля апрель квітня ابريل",
    "may mai mayo maio maggio mei maja mayis мая май травня مايو",
    "june juni juin junio junho giugno czerwca haziran июня июнь червня يونيو",
    "july juli juillet julio julho luglio lipca temmuz июля июль липня يوليو",
    "august aout agosto augustus augusti sierpnia agustos agustus августа серпня اغسطس",
    "september septembre septiembre setembro settembre wrzesnia eylul сентября сентябрь вересня "
    "سبتمبر",
    "october oktober octobre octubre outubro ottobre pazdziernika ekim октября октябрь жовтня "
    "اكتوبر",
    "november novembre noviembre novembro listopada kasim ноября ноябрь листопада نوفمبر",
    "december dezember decembre diciembre dezembro dicembre desember grudnia aralik декабря "
    "декабрь грудня ديسمبر",
};

/* A word of the line, as what it could be in a date. */
typedef struct {
  int number, digits, month; /* each 0 if it is not one */
  char mark;                 /* the byte after it */
} part;

static int month_named(ws_str word) {
  for (size_t i = 0; word.len >= 3 && i < WS_COUNT(MONTHS); i++) {
    ws_str names = ws_str_of(MONTHS[i]);
    for (ws_str name; (name = ws_html_next_word(&names)).len;) {
      if (ws_str_starts_with(name, word)) return (int)i + 1;
    }
  }
  return 0;
}

static part part_of(ws_str word) {
  uint64_t number;
  size_t digits = ws_str_take_digits(&word, 10, 4, &number);
  part found = {.number = (int)number, .digits = (int)digits};
  if (!found.digits) return (part){.month = month_named(word)};
  return !word.len || ws_str_is_listed(word, "st nd rd th er o г") ? found : (part){0};
}

static bool set_day(ws_date *date, part year, int month, part day) {
  if (year.digits != 4 || !day.digits || day.digits > 2) return false;
  char iso[48];
  snprintf(iso, sizeof iso, "%04d-%02d-%02d", year.number, month, day.number);
  return ws_date_parse(date, ws_str_of(iso), 0);
}

static bool read_parts(ws_date *date, part first, part second, part third) {
  if (first.month) return set_day(date, third, first.month, second);
  if (second.month) return set_day(date, third, second.month, first);
  /* With dots, the day always comes before the month. */
  if (first.mark == '.' && second.mark == '.' && set_day(date, third, second.number, first))
    return true;
  bool is_joined = first.mark == second.mark ? first.mark && strchr("-/.", first.mark)
                                             : (first.mark & second.mark & 0x80) != 0; /* 年, 月 */
  return is_joined && set_day(date, first, second.number, third);
}

static bool has_year(ws_str line) {
  ws_words words = ws_words_in(line);
  for (ws_word word; ws_words_next(&words, &word);) {
    if (word.text.len >= 4 && ws_is_digit(word.text.data[3])) return true;
  }
  return false;
}

bool ws_written_date_find(ws_date *date, ws_str line) {
  if (!has_year(line)) return false; /* most lines, and looking for a month costs far more */
  part first = {0}, second = {0};
  ws_words words = ws_words_in(line);
  for (ws_word word; ws_words_next(&words, &word);) {
    if (word.is_compound || ws_str_is_listed(word.text, "de del of 年 月 년 월")) continue;
    part third = part_of(word.text);
    if (word.end < line.len) third.mark = line.data[word.end];
    if (read_parts(date, first, second, third)) return true;
    first = second;
    second = third;
  }
  return false;
}
