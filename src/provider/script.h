/* A provider that is a script. */
#ifndef WS_SCRIPT_H
#define WS_SCRIPT_H

#include "provider/program.h"
#include "provider/request.h"

/* The caller of ws_script_new fills in the first group of fields, from the provider's arena. */
typedef struct {
  ws_provider provider;
  ws_program program;
  ws_site site;
  const ws_json_names *reads[WS_JOB_KIND_COUNT];          /* NULL: read everything */
  const ws_json_names *category_reads[WS_CATEGORY_COUNT]; /* in place of the search's */

  struct ws_script_run *exchanger; /* the run whose token exchange is in flight */
  ws_link waiters;                 /* runs that need its outcome */
} ws_script;

/* With one reference. NULL when memory has run out. backend.c runs its requests. */
ws_script *ws_script_new(ws_engine *engine, ws_str name);

#endif
