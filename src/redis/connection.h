/* One connection to Redis on the loop. libcurl makes it, over TCP, TLS or a Unix socket. hiredis
 * parses the replies, but its asynchronous context is not used: that one raises SIGPIPE, and aborts
 * the process on a reply that nobody asked for. */
#ifndef WS_REDIS_CONNECTION_H
#define WS_REDIS_CONNECTION_H

#include <hiredis/hiredis.h>
#include <uv.h>

#include "redis/address.h"

enum { WS_REDIS_MAX_REPLY = 8 * 1024 * 1024 };

typedef struct ws_connection ws_connection;

/* Both run from the loop. */
typedef struct {
  /* Runs once. `problem` is NULL when the connection is made, and is never freed. */
  void (*connected)(void *context, const char *problem);
  /* After that, whenever it may be read or written. */
  void (*ready)(void *context);
} ws_connection_events;

/* Does not block. NULL when memory or descriptors have run out. */
ws_connection *ws_connection_open(uv_loop_t *loop, const ws_redis_address *address,
                                  const ws_connection_events *events, void *context);

/* Also gives up connecting. No event runs after this. */
void ws_connection_close(ws_connection *self);

/* Returns how many bytes left at once. After fewer than all, `ready` will run, and the next
 * call must give the rest of the same bytes, as TLS requires. */
size_t ws_connection_send(ws_connection *self, ws_str bytes);

typedef enum {
  WS_RECEIVED_REPLY,
  WS_RECEIVED_NOTHING,
  WS_RECEIVED_END,
  WS_RECEIVED_GARBAGE
} ws_received;

/* The caller frees a reply, which is never an array: none of our commands gives one. */
ws_received ws_connection_receive(ws_connection *self, redisReply **reply);

#endif
