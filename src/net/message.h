/* An HTTP request and its reply. Neither owns what it points to. */
#ifndef WS_MESSAGE_H
#define WS_MESSAGE_H

#include <curl/curl.h>

#include "net/address.h"
#include "text/url.h"

/* The network settings of a provider, or those for pages. */
typedef struct {
  const char *proxy;           /* NULL: as the environment says; "": none */
  const char *ca_file;         /* NULL: the system's certificates */
  const ws_address_rule *rule; /* NULL: any address */
  size_t max_bytes;            /* of a body, after decompression */
  const char *max_bytes_name;  /* the setting, for the error */
  bool ignores_environment;
  bool is_uncompressed;
} ws_net_settings;

typedef struct {
  const ws_net_settings *net;
  const char *method;
  ws_url url;
  struct curl_slist *headers; /* see ws_request_add_header */
  ws_str body;                /* data is NULL for none */
  bool resolves_only; /* only look the host up and apply the address rule; connect to nothing */

  bool takes_cookies;      /* sends those of `cookies` that fit the URL, and reads the reply's */
  ws_texts cookies;        /* from ws_transfer_cookies */
  const char *own_cookies; /* the value of a Cookie header to send beside them, or NULL */
} ws_request;

typedef struct {
  int status;
  ws_str headers; /* the lines after the status line */
  ws_str body;    /* has a NUL after it */
} ws_reply;

/* Adds a NUL-terminated "Name: value" line without copying it. */
void ws_request_add_header(ws_request *request, ws_arena *arena, ws_str line);

/* Takes the next header off `lines`. False at their end. */
bool ws_headers_next(ws_str *lines, ws_str *name, ws_str *value);

/* The first header of that name, in any letter case; empty when there is none. */
ws_str ws_reply_header(const ws_reply *reply, ws_str name);

/* Where a redirect points; empty for any other reply. */
ws_str ws_reply_location(const ws_reply *reply);

/* The seconds that Retry-After names, as a number or a date; 0 when it names none. */
double ws_reply_retry_after(const ws_reply *reply);

#endif
