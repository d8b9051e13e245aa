/* One HTTP exchange. It follows no redirect and has no time limit: both are its caller's. */
#ifndef WS_TRANSFER_H
#define WS_TRANSFER_H

#include "net/message.h"
#include "net/pool.h"

/* A pool, and finished transfers kept for their handles. */
typedef struct {
  ws_pool pool;
  ws_link spare;
} ws_client;

typedef struct ws_transfer ws_transfer;

typedef struct {
  /* DNS, connecting and TLS are over. It runs inside libcurl, so it must not touch a transfer. */
  void (*leaving)(void *context);
  /* Runs from the loop, with `error` NULL on success. Both stay valid until the transfer is freed.
   * A network error may quote the server. A probe that passes has an empty reply. */
  void (*done)(void *context, const ws_reply *reply, const ws_error *error);
} ws_transfer_events;

/* Costs nothing until the first transfer. */
void ws_client_init(ws_client *client, ws_loop *loop, size_t connections);

/* Every transfer has been freed. */
void ws_client_close(ws_client *client);

/* `request` and `events` must outlive the transfer. NULL when memory has run out. */
ws_transfer *ws_transfer_start(ws_client *client, const ws_request *request,
                               const ws_transfer_events *events, void *context);

/* Also cancels. Takes NULL. */
void ws_transfer_free(ws_transfer *transfer);

#endif
