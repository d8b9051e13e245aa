/* A downloaded document on its way to Markdown, on a worker thread. */
#ifndef WS_CONVERSION_H
#define WS_CONVERSION_H

#include "engine/call.h"

typedef struct ws_conversion ws_conversion;

/* Runs from the loop. `page` is NULL after an error, and is to be retained by whoever keeps it. */
typedef void ws_conversion_done(ws_call *call, ws_converted_page *page, const ws_error *error);

/* Takes the body of the call's reply. For a fetch with a query, it also gives the call's attempt
 * its `passages`. NULL, with `error` set, when it cannot start. */
ws_conversion *ws_conversion_start(ws_call *call, const ws_reply *reply, ws_conversion_done *done,
                                   ws_error *error);

/* For one whose `done` has not run. Takes NULL. */
void ws_conversion_abandon(ws_conversion *conversion);

#endif
