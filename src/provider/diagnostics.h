/* What a script did during a task that its author should see. Only the checker asks for it. All of
 * it is in the task's arena. */
#ifndef WS_DIAGNOSTICS_H
#define WS_DIAGNOSTICS_H

#include "base/arena.h"

/* A field that a script set and the core does not know, or that it read and found nil. */
typedef struct {
  const char *place; /* such as "request" */
  ws_str name;
  const char *const *known; /* ends with NULL; itself NULL where only the host can tell */
} ws_unknown_field;

typedef struct ws_diagnostics {
  ws_texts raised;       /* the errors of hooks that raised or were stopped */
  ws_texts declined;     /* the options that it left out with ws.unsupported */
  bool has_unread_reply; /* `response` did not recognise one */
  ws_unknown_field *unknown_fields;
  size_t unknown_field_count;
} ws_diagnostics;

#endif
