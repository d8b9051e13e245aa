/* Commands to one Redis, answered in order or not at all. It connects when it has something to
 * send, gives up on a slow server, and reports each outage once. While nothing is asked, it does
 * nothing. */
#ifndef WS_REDIS_CLIENT_H
#define WS_REDIS_CLIENT_H

#include "base/list.h"
#include "limits/store.h"

typedef struct ws_redis_client ws_redis_client;

typedef enum {
  WS_REDIS_NOTICE,   /* dropped when Redis is away; nobody reads its reply */
  WS_REDIS_DEBT,     /* the same, but kept until Redis is back */
  WS_REDIS_QUESTION, /* someone waits for `answer` */
  WS_REDIS_GREETING, /* the client's own */
} ws_redis_kind;

/* The first member of a block from malloc, which the client frees. */
typedef struct ws_redis_command {
  ws_redis_kind kind;
  /* Runs once for a question, from the loop, with `text` NULL when Redis gave none. Returning false
   * for a text says that it made no sense; it then runs again with NULL. */
  bool (*answer)(struct ws_redis_command *command, const ws_str *text);
  bool may_have_run; /* set by the client */

  /* The client's. */
  ws_link link;
  char *bytes;
  size_t len, sent;
  unsigned asked_tick;
} ws_redis_command;

/* A command that needs no `answer`. NULL when memory has run out. */
ws_redis_command *ws_redis_command_new(ws_redis_kind kind);

/* NULL, with `error` set, for a bad URL or when memory has run out. */
ws_redis_client *ws_redis_client_new(const char *url, ws_store_host host, ws_error *error);

/* Lets what was sent arrive, for a moment at most. No `answer` runs after this. */
void ws_redis_client_close(ws_redis_client *client);

/* Takes over `command`, which may be NULL. False when it was dropped, and `answer` will not run. A
 * command may run twice, when the connection is lost before its reply. `format` is hiredis's: only
 * its own spaces separate words, and %b takes bytes and their number. */
bool ws_redis_client_send(ws_redis_client *client, ws_redis_command *command, const char *format,
                          ...);

#endif
