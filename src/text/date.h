/* Dates as services write them. */
#ifndef WS_DATE_H
#define WS_DATE_H

#include <stdint.h>

#include "base/str.h"

typedef struct {
  char iso[32];    /* YYYY-MM-DD, then THH:MM:SS and Z or +HH:MM as far as the source gave them */
  int64_t seconds; /* Unix time, taking a missing zone as UTC and a missing time as midnight */
} ws_date;

/* Reads ISO 8601, HTTP and RSS dates, "September 6, 2019" and similar forms, and "3 days ago",
 * which gives a day counted back from `now`. False for anything else, or ambiguous, or not a real
 * day. */
bool ws_date_parse(ws_date *date, ws_str text, int64_t now);

/* A time in UTC. False outside the years 1 to 9999. */
bool ws_date_from_seconds(ws_date *date, int64_t seconds);

/* A service's number: Unix seconds or milliseconds. False for 0, for a year such as 2019 and for a
 * day such as 20190906, which would all fall in 1970. */
bool ws_date_from_number(ws_date *date, double number);

#endif
