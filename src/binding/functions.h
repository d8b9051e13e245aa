/* The functions of `websearch.core`, by the file that holds them. lua/websearch/types/core.lua
 * describes them for Lua. */
#ifndef WS_BINDING_FUNCTIONS_H
#define WS_BINDING_FUNCTIONS_H

#include "binding/handle.h"

/* These add to the module's table, which is on top. */
void ws_bind_engine(lua_State *L);
void ws_bind_providers(lua_State *L);
void ws_bind_text(lua_State *L);
void ws_bind_system(lua_State *L);

/* providers.c */
int ws_lua_add_script(lua_State *L);
int ws_lua_add_host_provider(lua_State *L);
int ws_lua_provider_state(lua_State *L);
void ws_provider_handle_release(ws_provider_handle *handle);
/* Reads the settings that providers and pages have alike, from the table at `index`. */
void ws_net_settings_read(ws_net_settings *net, lua_State *L, int index, ws_arena *arena);

/* start.c */
int ws_lua_start(lua_State *L);

/* output.c */
int ws_lua_write(lua_State *L);

/* signals.c */
int ws_lua_catch_signals(lua_State *L);
int ws_lua_release_signals(lua_State *L);
int ws_lua_raise_sigpipe(lua_State *L);

/* process.c */
int ws_lua_run(lua_State *L);

#endif
