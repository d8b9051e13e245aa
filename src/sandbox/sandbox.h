/* A Lua state for code that is not trusted: allow-listed globals, capped memory and time. */
#ifndef WS_SANDBOX_H
#define WS_SANDBOX_H

#include <lua.h>

#include "base/str.h"

typedef struct ws_sandbox ws_sandbox;

typedef struct {
  size_t memory;             /* bytes for the whole state */
  size_t failing_allocation; /* for specs: from this allocation on, all fail; 0 for never */
} ws_sandbox_limits;

typedef enum {
  WS_SANDBOX_OK,
  WS_SANDBOX_RAISED,
  WS_SANDBOX_OUT_OF_MEMORY,
  WS_SANDBOX_OUT_OF_TIME,
  WS_SANDBOX_PAST_DEADLINE,
} ws_sandbox_status;

/* `open` fills the globals: see ws_globals_open. `owner` is for ws_sandbox_owner. Returns NULL when
 * memory has run out. */
ws_sandbox *ws_sandbox_new(ws_sandbox_limits limits, lua_CFunction open, void *owner);

/* Runs no script code. Takes NULL. */
void ws_sandbox_free(ws_sandbox *sandbox);

/* The only entry point: calls `body` protected, with `context` as a light userdata at index 1. It
 * is stopped after `seconds` of processor time, or at `deadline` (on ws_clock_now). A script cannot
 * catch running out of memory or time. */
ws_sandbox_status ws_sandbox_run(ws_sandbox *sandbox, lua_CFunction body, void *context,
                                 double seconds, double deadline);

/* Why the last run failed, as "file:line: cause" wherever script code was running. It may hold
 * anything that the script raised, and is valid until the next run. */
ws_str ws_sandbox_message(const ws_sandbox *sandbox);

/* The rest is for C functions that run inside. */

void *ws_sandbox_owner(lua_State *L);

/* Pushes `source` compiled, or raises. Text only; a "#!" line is skipped. */
void ws_sandbox_load(lua_State *L, ws_str source, const char *file_name);

/* Raises when time is up. `work` is roughly the bytes handled since the last call: the clock is
 * read only now and then. */
void ws_sandbox_spend(lua_State *L, size_t work);

/* The same for one operation on a script's values (an index, a comparison, a call), which may cost
 * as much as the largest of them. */
void ws_sandbox_step(lua_State *L);

/* Raises at once when time is up or an allocation has failed. Like the two above, it then leaves
 * the run directly, past any lua_pcall inside it: only a __gc can clean up after that. */
void ws_sandbox_check(lua_State *L);

/* Whether ws_sandbox_check would raise. */
bool ws_sandbox_must_stop(lua_State *L);

size_t ws_sandbox_memory_cap(lua_State *L);

/* The run's deadline, for C code that cannot raise as it goes. */
double ws_sandbox_deadline(lua_State *L);

/* Counts memory held outside Lua toward the cap, raising when it does not fit; and takes it off. */
void ws_sandbox_charge(lua_State *L, size_t size);
void ws_sandbox_refund(lua_State *L, size_t size);

/* Brackets work of the core's own that no allocation failure may interrupt, such as lua-cjson's.
 * The first raises unless `size` more bytes fit under the cap, then lifts the cap. Time between
 * the two is not the script's. The end of a run ends the bracket too. */
void ws_sandbox_begin_core_work(lua_State *L, size_t size);
void ws_sandbox_end_core_work(lua_State *L);

#endif
