/* `reply.html` and `reply.xml`: parsed documents, whose elements scripts query with CSS selectors.
 * These run in a sandbox, and keep no pointer to `body`. `content_type` may be empty. */
#ifndef WS_PROVIDER_ELEMENTS_H
#define WS_PROVIDER_ELEMENTS_H

#include <lua.h>

#include "base/error.h"
#include "base/str.h"

/* Prepares a new sandbox for the functions below. */
void ws_elements_open(lua_State *L);

/* Pushes the root element, or raises for a page past a limit. */
void ws_elements_push_html(lua_State *L, ws_str body, ws_str content_type);

/* Pushes the root element, or pushes nothing and says why the text cannot be read. */
bool ws_elements_push_xml(lua_State *L, ws_str body, ws_str content_type, ws_error *error);

/* The helper `ws.feed`. */
int ws_elements_read_feed(lua_State *L);

#endif
