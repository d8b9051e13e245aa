/* A provider script with the state of its sandbox, and what C code needs while it runs there. */
#ifndef WS_PROVIDER_PROGRAM_H
#define WS_PROVIDER_PROGRAM_H

#include "engine/attempt.h"
#include "provider/tokens.h"
#include "rank/stem.h"
#include "sandbox/sandbox.h"
#include "json/decode.h"

/* The caller sets the first group of fields, whose texts are NUL-terminated and outlive it, and
 * zeroes the rest. */
typedef struct {
  ws_str file_name, source;
  ws_str prelude;  /* the Lua part of the `ws` helpers */
  ws_str settings; /* JSON: the script's settings, and the user's extra `params` */
  lua_CFunction cjson_new;
  size_t max_reply_bytes;
  size_t failing_allocation; /* see ws_sandbox_limits */

  ws_sandbox *sandbox;
  bool is_loaded;
  bool signs;           /* it has a `sign` hook */
  double probation_end; /* 0 unless it has lately run out of time */
  unsigned overruns;    /* in this probation */
  ws_tokens tokens;
  ws_json_prepared json;
  ws_stemmer stemmer;
  ws_buffer scratch;
  ws_arena arena; /* scratch too */

  /* For the run in progress. */
  ws_attempt *attempt;
  const ws_reply *reply;
  const void *reply_table; /* the `reply` that stands for it */
  const ws_json_names *reads;
  const char *json_problem; /* why `reply.json` was nil */
  const char *xml_problem;  /* the same for `reply.xml` */
} ws_program;

/* What a run can push. */
typedef enum {
  WS_PROGRAM_SCRIPT,
  WS_PROGRAM_SETTINGS,
  WS_PROGRAM_PRELUDE, /* the table that the prelude returned */
  WS_PROGRAM_REPLY_METATABLE,
  WS_PROGRAM_HEADERS_METATABLE,
  WS_PROGRAM_VALUE_COUNT
} ws_program_value;

/* The first pops a value and stores it; the second pushes it. */
void ws_program_keep(lua_State *L, ws_program_value value);
void ws_program_push(lua_State *L, ws_program_value value);

/* Calls the prelude's function on the value at the absolute `index`, and pushes its result. */
void ws_program_call_prelude(lua_State *L, const char *name, int index);

/* The program's scratch buffer, emptied. */
ws_buffer *ws_program_scratch(lua_State *L);

/* Pushes the value, or pushes nothing and says what is wrong with the text. */
const char *ws_program_push_json(lua_State *L, ws_str text, const ws_json_names *keep);

/* The reply's JSON, valid until any other is read. NULL where `reply.json` would be nil. */
const ws_json_node *ws_program_parse_reply(lua_State *L, const ws_json_names *keep);

/* Encodes the value at `index` into the program's scratch buffer, or raises. */
ws_str ws_program_encode(lua_State *L, int index);

/* Has the running attempt redact `secret` from now on. */
void ws_program_keep_secret(lua_State *L, ws_str secret);

#endif
