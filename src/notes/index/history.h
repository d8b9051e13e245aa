/* Which notes past searches returned. A search is known only by its event: a number made from the
 * query, the day and the index's identity, which does not hold the query's text. */
#ifndef WS_HISTORY_H
#define WS_HISTORY_H

#include "notes/index/db.h"

enum { WS_SECONDS_PER_DAY = 86400 };

int64_t ws_history_event(const ws_db *db, ws_str words, int64_t now);

/* How many other events returned the note, counted no further than `most`. */
int ws_history_count(ws_db *db, int64_t row, int64_t event, int most);

/* In a write transaction. Repeating an event changes nothing. */
void ws_history_add(ws_db *db, int64_t row, int64_t event, int64_t now);
void ws_history_forget_oldest(ws_db *db);

/* The graph takes in recalls in batches, so that a search does not put it out of date. */
bool ws_history_has_uncounted(ws_db *db, int64_t before);

/* Makes the graph count all recalls so far, or none of them. They stay in the index either way. */
void ws_history_set_counted(ws_db *db, bool counts_all);

/* The ten notes that searches most often returned with this one: a row and a count for each.
 * Recalls after `last` do not count. */
sqlite3_stmt *ws_history_companions(ws_db *db, int64_t row, int64_t last);

#endif
