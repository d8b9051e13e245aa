/* One HTTP exchange. It follows no redirect and has no time limit: both are its caller's.
 * A request that finds its kept connection dead, before any byte of a reply, is sent once more on a
 * new one. */
#ifndef WS_TRANSFER_H
#define WS_TRANSFER_H

#include "net/message.h"
#include "net/pool.h"
#include "net/socket.h"

/* A pool, and finished transfers kept for their handles. */
typedef struct {
  ws_pool pool;
  ws_link spare;
  ws_buffer last_body;  /* the memory of the last reply, for the next */
  size_t transfers;     /* not yet freed */
  bool has_connected;   /* so it may hold idle connections */
  bool needs_bundle;    /* the system's folder of certificates has not been enough */
  double last_shortage; /* when file descriptors last ran out */
} ws_client;

typedef struct ws_transfer ws_transfer;

typedef struct {
  /* DNS, connecting and TLS are over. It runs inside libcurl, so it must not touch a transfer.
   * False fails the transfer with nothing sent. */
  bool (*leaving)(void *context);
  /* Runs from the loop, with `error` NULL on success. Both stay valid until the transfer is freed.
   * A network error may quote the server. A look-up that passes has an empty reply. */
  void (*done)(void *context, const ws_reply *reply, const ws_error *error);
} ws_transfer_events;

/* Costs nothing until the first transfer. */
void ws_client_init(ws_client *client, ws_loop *loop, size_t connections);

/* Every transfer has been freed. */
void ws_client_close(ws_client *client);

/* Closes the connections of a client that has no transfer. False when that frees nothing. */
bool ws_client_close_if_idle(ws_client *client);

/* Beyond this many connections, the end of each transfer closes the one idle for longest. */
void ws_client_keep_connections(ws_client *client, size_t count);

/* `request` and `events` must outlive the transfer. NULL when memory or file descriptors have run
 * out. */
ws_transfer *ws_transfer_start(ws_client *client, const ws_request *request,
                               const ws_transfer_events *events, void *context);

/* Also cancels. Takes NULL. */
void ws_transfer_free(ws_transfer *transfer);

/* Hands over the memory of a finished transfer's body, for the caller to release. */
ws_buffer ws_transfer_take_body(ws_transfer *transfer);

/* Copies of the request's cookies as its reply has changed them, for the next request. */
ws_texts ws_transfer_cookies(const ws_transfer *transfer, ws_arena *arena);

/* False once the exchange is over, though `done` may not have run yet. */
bool ws_transfer_is_running(const ws_transfer *transfer);

/* Whether it failed, with nothing sent, while the process was out of file descriptors. */
bool ws_transfer_lacked_descriptor(const ws_transfer *transfer);

#endif
