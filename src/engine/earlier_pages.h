/* What the earlier pages of recent searches showed, and who answered them. A later page then goes
 * to the same provider, and leaves out a hit that the service has moved or repeated. Only hashes
 * are kept: in memory for the latest searches, and in the state file for separate runs. */
#ifndef WS_EARLIER_PAGES_H
#define WS_EARLIER_PAGES_H

#include "engine/route.h"

/* Before a search starts: asks the state file about its earlier pages. True when it has asked, and
 * `task->recall.done` is then to pass the reply to ws_earlier_pages_take. */
bool ws_earlier_pages_ask(ws_task *task);
void ws_earlier_pages_take(ws_task *task, const ws_store_reply *reply);

/* Before its routes start: puts the provider that answered the earlier pages first. */
void ws_earlier_pages_recall(ws_task *task);

/* With its answer: drops repeated hits, warns of a change of provider, and notes the page. */
void ws_earlier_pages_continue(ws_task *task);

#endif
