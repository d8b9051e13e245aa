/* The HTTP server as a Lua object: `websearch.HttpServer` in lua/websearch/types. */
#ifndef WS_LUA_SERVER_H
#define WS_LUA_SERVER_H

#include <lua.h>

/* (address, port) gives a server and its port, or nil and a message. */
int ws_lua_server_listen(lua_State *L);

#endif
