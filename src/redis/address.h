/* The `redis` setting: a redis://, rediss:// or unix:// URL. */
#ifndef WS_REDIS_ADDRESS_H
#define WS_REDIS_ADDRESS_H

#include "base/arena.h"
#include "base/error.h"

/* Its strings are in its arena, and NULL when not given. */
typedef struct {
  ws_arena arena;
  const char *name;   /* for messages: the host and port, or the socket's path */
  const char *url;    /* for libcurl, which connects to it and sends nothing of its own */
  const char *socket; /* the path of a Unix socket */
  const char *user, *password, *database;
  bool is_tls;
  const char *ca_file, *cert_file, *key_file;
} ws_redis_address;

/* Its errors never quote `text`, which may hold a password. Release its arena either way. */
bool ws_redis_address_parse(ws_redis_address *address, const char *text, ws_error *error);

#endif
