/* What a character may stand for in text that a server has escaped, perhaps several times: with
 * percent signs, backslashes or HTML's references. */
#ifndef WS_READINGS_H
#define WS_READINGS_H

#include "text/utf8.h"

enum {
  WS_MOST_READINGS = 5,              /* as written, and under four layers of escaping */
  WS_ANY_SIGN = WS_UTF8_INVALID + 1, /* what a named entity may stand for */
};

/* One way to read the front of a text. */
typedef struct {
  uint32_t character;
  size_t size;
} ws_reading;

/* Lists what the front of `text` may mean, and returns how many there are: "%2520" is "%", "%"
 * again, and a space. */
size_t ws_readings_of(ws_str text, ws_reading readings[WS_MOST_READINGS]);

/* One value for both cases of a letter, and for all that means a space. */
uint32_t ws_reading_fold(uint32_t character);

static inline bool ws_reading_is_alnum(uint32_t character) {
  return character < 0x80 && ws_is_alnum((char)character);
}

#endif
