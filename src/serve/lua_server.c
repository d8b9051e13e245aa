#include "serve/lua_server.h"

#include "sandbox/value.h"
#include "serve/listener.h"
#include "serve/process.h"
#include "serve/server.h"

#define SERVER_TYPE "websearch.serve.server"

static ws_server *check_server(lua_State *L) {
  ws_server *server = luaL_checkudata(L, 1, SERVER_TYPE);
  luaL_argcheck(L, server->daemon, 1, "closed");
  return server;
}

static int set_limits(lua_State *L) {
  check_server(L)->limits = (ws_server_limits){
      .max_connections = ws_field_size(L, 2, "max_connections", 0),
      .max_body_bytes = ws_field_size(L, 2, "max_body_bytes", 0),
      .client_seconds = ws_field_number(L, 2, "client_timeout_seconds", 0),
  };
  return 0;
}

static int run(lua_State *L) {
  ws_server_run(check_server(L));
  return 0;
}

/* Sets a header of the table on top. The values of a repeated one are joined, as HTTP defines. */
static enum MHD_Result set_header(void *state, enum MHD_ValueKind kind, const char *name,
                                  size_t name_size, const char *value, size_t value_size) {
  (void)kind;
  lua_State *L = state;
  luaL_Buffer lower;
  char *letters = luaL_buffinitsize(L, &lower, name_size);
  for (size_t i = 0; i < name_size; i++) letters[i] = ws_to_lower(name[i]);
  luaL_pushresultsize(&lower, name_size);
  lua_pushvalue(L, -1);
  bool is_repeated = lua_rawget(L, -3) != LUA_TNIL;
  if (is_repeated) {
    lua_pushliteral(L, ", ");
  } else {
    lua_pop(L, 1);
  }
  ws_value_push_text(L, ws_str_trim((ws_str){value, value_size}));
  if (is_repeated) lua_concat(L, 3);
  lua_rawset(L, -3);
  return MHD_YES;
}

static void push_request(lua_State *L, const ws_connection *connection) {
  ws_str query = ws_buffer_str(&connection->target);
  lua_createtable(L, 0, 8);
  ws_field_set_text(L, "method", ws_str_of(connection->method));
  ws_field_set_text(L, "path", ws_str_split(&query, '?'));
  ws_field_set_text(L, "query", query);
  ws_field_set_text(L, "body", ws_buffer_str(&connection->body));
  ws_field_set_text(L, "address", ws_str_of(connection->address));
  if (connection->has_hung_up) ws_field_set_boolean(L, "has_hung_up", true);
  lua_createtable(L, 0, 8);
  MHD_get_connection_values_n(connection->http, MHD_HEADER_KIND, set_header, L);
  lua_setfield(L, -2, "headers");
}

/* Gives a handle with its request; or a handle alone, when that request's caller has hung up. */
static int next_event(lua_State *L) {
  ws_server *server = check_server(L);
  if (ws_list_is_empty(&server->events)) return 0;
  ws_connection *connection = WS_OWNER(server->events.next, ws_connection, event_link);
  bool is_new = connection->state == WS_CONNECTION_QUEUED;
  lua_pushlightuserdata(L, connection);
  if (is_new) push_request(L, connection);
  connection->state = WS_CONNECTION_TAKEN;
  ws_list_remove(&connection->event_link);
  return is_new ? 2 : 1;
}

/* (handle, status, body, headers) must be called once for each request. */
static int respond(lua_State *L) {
  check_server(L);
  luaL_checktype(L, 2, LUA_TLIGHTUSERDATA);
  ws_connection *connection = lua_touserdata(L, 2);
  unsigned status = (unsigned)luaL_checkinteger(L, 3);
  ws_str body = ws_value_check_text(L, 4);
  luaL_checktype(L, 5, LUA_TTABLE);
  struct MHD_Response *response =
      MHD_create_response_from_buffer(body.len, (void *)body.data, MHD_RESPMEM_MUST_COPY);
  for (lua_pushnil(L); response && lua_next(L, 5); lua_pop(L, 1)) {
    MHD_add_response_header(response, ws_value_text(L, -2).data, ws_value_text(L, -1).data);
  }
  ws_server_respond(connection, status, response, body.len);
  return 0;
}

static int descriptor(lua_State *L) {
  lua_pushinteger(L, check_server(L)->descriptor);
  return 1;
}

static int timeout(lua_State *L) {
  lua_pushnumber(L, ws_server_timeout(check_server(L)));
  return 1;
}

static int load(lua_State *L) {
  const ws_server *server = check_server(L);
  lua_pushinteger(L, (lua_Integer)server->connection_count);
  lua_pushinteger(L, (lua_Integer)server->unsent_bytes);
  return 2;
}

static int refusals(lua_State *L) {
  const ws_server *server = check_server(L);
  lua_newtable(L);
  for (int i = 0; i < WS_REFUSAL_COUNT; i++) {
    lua_pushinteger(L, (lua_Integer)server->refusals[i]);
    lua_rawseti(L, -2, ws_refusal_statuses[i]);
  }
  return 1;
}

static int drain(lua_State *L) {
  ws_server_drain(check_server(L));
  return 0;
}

static int close_server(lua_State *L) {
  ws_server_close(luaL_checkudata(L, 1, SERVER_TYPE));
  return 0;
}

static void define_server(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"set_limits", set_limits},
      {"run", run},
      {"next_event", next_event},
      {"respond", respond},
      {"descriptor", descriptor},
      {"timeout", timeout},
      {"load", load},
      {"refusals", refusals},
      {"drain", drain},
      {NULL, NULL},
  };
  ws_define_type(L, SERVER_TYPE, methods, close_server);
}

int ws_lua_server_listen(lua_State *L) {
  const char *address = luaL_checkstring(L, 1);
  int port = (int)luaL_checkinteger(L, 2);
  define_server(L);
  ws_server *server = ws_push_object(L, SERVER_TYPE, sizeof *server);
  ws_process_raise_descriptor_limit();
  ws_error error = {0};
  int listener = ws_listener_open(address, &port, &error);
  if (listener < 0 || !ws_server_open(server, listener, &error))
    return ws_return_problem(L, error.message);
  lua_pushinteger(L, port);
  return 2;
}
