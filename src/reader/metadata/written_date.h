/* Dates as a byline writes them, in the common languages of the web. */
#ifndef WS_READER_METADATA_WRITTEN_DATE_H
#define WS_READER_METADATA_WRITTEN_DATE_H

#include "text/date.h"

/* Finds the first day in a line such as "Posted on March 5, 2024 by Ann", "le 1er août 2024",
 * "5.3.2024" or "2024年3月5日". "05/03/2024" could be either of two days, and is not taken. */
bool ws_written_date_find(ws_date *date, ws_str line);

#endif
