/* Says where in a script a run failed. */
#ifndef WS_ERROR_MESSAGE_H
#define WS_ERROR_MESSAGE_H

#include <lua.h>

#include "base/buffer.h"

/* Replaces what `message` held with "file:line: " and `cause`. The place is left out when no script
 * code was running, or `cause` starts with it. `thread` is the one that failed, with its stack
 * intact; it may be NULL. */
void ws_error_message_write(ws_buffer *message, lua_State *thread, ws_str cause);

#endif
