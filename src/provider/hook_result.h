/* What a provider's code made of a reply: `response`, `failure` or an in-process `search`. */
#ifndef WS_PROVIDER_HOOK_RESULT_H
#define WS_PROVIDER_HOOK_RESULT_H

#include <lua.h>

#include "engine/attempt.h"

typedef struct {
  enum {
    WS_HOOK_NONE, /* it did not recognise the reply */
    WS_HOOK_ANSWER,
    WS_HOOK_ERROR,
    WS_HOOK_NEXT,
  } type;
  ws_error_kind kind; /* WS_OK when an error names none */
  ws_str message;     /* redacted, in the task's arena; may be empty */
  double rest, rate;  /* 0 where none was named */
} ws_hook_result;

/* Reads the two values from `index` on, and puts an answer into the attempt. For WS_HOOK_NEXT it
 * pushes the request. Raises for what breaks the contract. */
void ws_hook_result_read(ws_hook_result *result, lua_State *L, int index, ws_attempt *attempt);

/* As ws_attempt_redact, and also takes out a query that the script or the server has rewritten. A
 * text that is among the provider's `literals` is left whole. */
ws_str ws_hook_result_redact(ws_attempt *attempt, ws_str text);

#endif
