#include "net/transfer.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/version.h"
#include "net/trust.h"

/* CURLE_TOO_LARGE, which headers before libcurl 8.6 lack. */
enum { CURL_TOO_LARGE = 100 };
enum { MAX_HEADER_BYTES = 128 * 1024 };
/* Most replies fit, and so take one read and one allocation. */
enum { RECEIVE_BYTES = 64 * 1024 };
/* libcurl makes up to 100 reads, and decompresses them, before it returns to the loop. With larger
 * reads, a page of some megabytes would hold a step for too long. */
enum { PAGE_RECEIVE_BYTES = 4 * 1024 };

/* libcurl keeps an HTTP/2 connection after a request on it is cancelled, so one that died silently
 * would take every later request too. The first limit closes a connection whose cancelled request
 * got no byte for that long. The second makes TCP give up on a busy one. */
static const double SUSPECT_SILENCE_SECONDS = 0.9;
static const unsigned UNACKNOWLEDGED_SECONDS = 20;

struct ws_transfer {
  ws_link link;
  ws_timer timer;
  ws_client *client;
  CURL *easy;
  const ws_request *request;
  const ws_transfer_events *events;
  void *context;
  double started;
  bool is_running;
  bool has_allowed_address;
  bool can_try_bundle;     /* it trusts only the system's folder of certificates */
  bool has_own_connection; /* opened for this request, as against a kept one */
  bool has_left;
  bool lacked_descriptor;
  bool has_whole_head;
  bool has_cookie_jar;
  size_t header_bytes; /* interim replies and trailers too */
  size_t compressions;
  ws_buffer headers, body;
  ws_reply reply;
  ws_error error;   /* set by a callback that stops the transfer */
  ws_error refusal; /* why an address was passed over; it counts only if no other connects */
  char detail[CURL_ERROR_SIZE];
};

static size_t count_compressions(ws_str line) {
  ws_str name = ws_str_split(&line, ':');
  if (!ws_str_equal_fold(name, WS_STR("content-encoding")) &&
      !ws_str_equal_fold(name, WS_STR("transfer-encoding"))) {
    return 0;
  }
  size_t count = 0;
  while (line.len > 0) {
    ws_str coding = ws_str_trim(ws_str_split(&line, ','));
    count += coding.len > 0 && !ws_str_equal_fold(coding, WS_STR("chunked")) &&
             !ws_str_equal_fold(coding, WS_STR("identity"));
  }
  return count;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *context) {
  ws_transfer *transfer = context;
  ws_str line = {bytes, size * count};
  transfer->header_bytes += line.len;
  if (transfer->header_bytes > MAX_HEADER_BYTES) {
    return ws_error_set(&transfer->error, WS_ERROR_PROVIDER,
                        "the reply's headers are larger than %d bytes", MAX_HEADER_BYTES);
  }
  /* max_bytes limits only the innermost layer's output. Outer layers could expand for hours. */
  transfer->compressions += count_compressions(line);
  if (transfer->compressions > 1) {
    return ws_error_set(&transfer->error, WS_ERROR_PROVIDER,
                        "the reply is compressed more than once");
  }
  if (ws_str_starts_with(line, WS_STR("HTTP/"))) {
    ws_buffer_clear(&transfer->headers);
    transfer->has_whole_head = false;
  } else {
    if (line.len <= strlen("\r\n")) transfer->has_whole_head = true;
    ws_buffer_add(&transfer->headers, line);
  }
  return transfer->headers.failed ? ws_error_no_memory(&transfer->error) : line.len;
}

/* Replies are mostly read one after another, and so can all use one buffer. */
static void swap_body(ws_transfer *transfer) {
  ws_buffer body = transfer->body;
  transfer->body = transfer->client->last_body;
  transfer->client->last_body = body;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
  ws_transfer *transfer = context;
  const ws_net_settings *net = transfer->request->net;
  size_t len = size * count;
  if (len > net->max_bytes - transfer->body.len) {
    return ws_error_set(&transfer->error, WS_ERROR_PROVIDER,
                        "the reply is larger than %zu bytes (%s)", net->max_bytes,
                        net->max_bytes_name);
  }
  if (transfer->body.len == 0) {
    if (transfer->client->last_body.data) swap_body(transfer);
    /* libcurl hands one read over in pieces, and growing for each would copy the body again. */
    ws_buffer_reserve(&transfer->body, RECEIVE_BYTES);
  }
  ws_buffer_add(&transfer->body, (ws_str){bytes, len});
  return transfer->body.failed ? ws_error_no_memory(&transfer->error) : len;
}

static bool is_allowed(ws_transfer *transfer, const struct sockaddr *socket) {
  const ws_request *request = transfer->request;
  ws_address address;
  int port;
  if (!request->net->rule) return true;
  if (!ws_address_of_socket(&address, &port, socket)) return false;
  /* A port other than the page's can only be that of the proxy, which the user chose. */
  const char *proxy = request->net->proxy;
  if (port != request->url.port && (!proxy || proxy[0])) return true;
  return ws_address_check(request->net->rule, request->url.host, &address, &transfer->refusal);
}

static curl_socket_t on_open_socket(void *context, curlsocktype purpose,
                                    struct curl_sockaddr *address) {
  (void)purpose;
  ws_transfer *transfer = context;
  if (!is_allowed(transfer, &address->addr)) return CURL_SOCKET_BAD;
  transfer->has_allowed_address = transfer->has_own_connection = true;
  if (transfer->request->resolves_only) return CURL_SOCKET_BAD;
  curl_socket_t descriptor = ws_pool_open_socket(&transfer->client->pool, address);
  if (descriptor != CURL_SOCKET_BAD) {
    ws_socket_limit_silence(descriptor, UNACKNOWLEDGED_SECONDS);
  } else if (errno == EMFILE || errno == ENFILE) {
    transfer->client->last_shortage = ws_clock_now();
    transfer->error = ws_no_descriptor;
  }
  return descriptor;
}

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl gives the signature
static int on_connected(void *context, char *peer, char *local, int peer_port, int local_port) {
  (void)peer, (void)local, (void)peer_port, (void)local_port;
  ws_transfer *transfer = context;
  transfer->has_left = transfer->client->has_connected = true;
  /* Should this connection be dead, neither libcurl's resend nor ours may try another kept one. */
  curl_easy_setopt(transfer->easy, CURLOPT_FRESH_CONNECT, 1L);
  return transfer->events->leaving(transfer->context) ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

static void explain(ws_transfer *transfer, CURLcode code) {
  ws_error *error = &transfer->error;
  const char *detail = transfer->detail[0] ? transfer->detail : curl_easy_strerror(code);
  if (transfer->refusal.kind && !transfer->has_allowed_address) {
    *error = transfer->refusal;
  } else if (code == CURLE_PEER_FAILED_VERIFICATION) {
    ws_error_set(error, WS_ERROR_NETWORK, "%s; for a private CA, name it in ca_file", detail);
  } else if (ws_str_starts_with(ws_str_of(detail), WS_STR("Unsupported proxy"))) {
    /* libcurl quotes the address, password and all. */
    ws_error_set(error, WS_ERROR_CONFIG,
                 "the proxy, from the settings or the environment, is not an address such as "
                 "http://host:3128");
  } else if (code == CURLE_SSL_CACERT_BADFILE) {
    ws_error_set(error, WS_ERROR_CONFIG, "ca_file holds no certificate that can be read");
  } else if (code == CURLE_OUT_OF_MEMORY || (int)code == CURL_TOO_LARGE) {
    /* libcurl also reports a header line that is too long as a lack of memory. */
    ws_error_set(error, WS_ERROR_PROVIDER,
                 "a header of the reply is larger than %d bytes, or memory ran out",
                 CURL_MAX_HTTP_HEADER);
  } else if (code == CURLE_BAD_CONTENT_ENCODING) {
    ws_error_set(error, WS_ERROR_PROVIDER, "the reply does not match its Content-Encoding");
  } else {
    ws_error_set(error, WS_ERROR_NETWORK, "%s", detail);
  }
}

static void stop(ws_transfer *transfer) {
  if (transfer->is_running) curl_multi_remove_handle(transfer->client->pool.multi, transfer->easy);
  transfer->is_running = false;
}

static void report(ws_timer *timer) {
  ws_transfer *transfer = WS_OWNER(timer, ws_transfer, timer);
  transfer->events->done(transfer->context, &transfer->reply,
                         transfer->error.kind ? &transfer->error : NULL);
}

/* libcurl resends some of these requests itself. It misses most on HTTP/2, and gives up on every
 * sixth that a reused handle meets. */
static bool met_dead_connection(const ws_transfer *transfer, CURLcode code) {
  if (transfer->has_own_connection || transfer->header_bytes > 0) return false;
  return code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING ||
         code == CURLE_HTTP2;
}

/* On HTTP/2 libcurl fails a transfer when it cannot send an acknowledgement after the reply. */
static bool has_whole_reply(const ws_transfer *transfer) {
  curl_off_t length = -1, received = 0;
  curl_easy_getinfo(transfer->easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
  curl_easy_getinfo(transfer->easy, CURLINFO_SIZE_DOWNLOAD_T, &received);
  return transfer->has_whole_head && received == length;
}

static bool resend(ws_transfer *transfer) {
  curl_easy_setopt(transfer->easy, CURLOPT_FRESH_CONNECT, 1L);
  transfer->has_own_connection = true;
  transfer->has_left = false;
  transfer->is_running =
      curl_multi_add_handle(transfer->client->pool.multi, transfer->easy) == CURLM_OK;
  return transfer->is_running;
}

static bool set_trust(ws_transfer *transfer) {
  ws_trust trust =
      ws_trust_set(transfer->easy, transfer->request->net->ca_file, transfer->client->needs_bundle);
  transfer->can_try_bundle = trust == WS_TRUST_FOLDER;
  return trust != WS_TRUST_FAILED;
}

/* The folder may be empty, or lack a certificate that someone added to the bundle. */
static bool resend_with_bundle(ws_transfer *transfer) {
  transfer->client->needs_bundle = true;
  return set_trust(transfer) && resend(transfer);
}

/* libcurl does not say that a DNS look-up or the reading of certificates lacked a descriptor. */
static bool lacked_descriptor(const ws_transfer *transfer) {
  if (transfer->has_left) return false;
  if (ws_descriptors_are_short()) transfer->client->last_shortage = ws_clock_now();
  return transfer->client->last_shortage >= transfer->started;
}

static void on_finished(CURL *easy, CURLcode code) {
  ws_transfer *transfer = NULL;
  long status = 0;
  curl_easy_getinfo(easy, CURLINFO_PRIVATE, (char **)&transfer);
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
  stop(transfer);
  if (code == CURLE_SEND_ERROR && has_whole_reply(transfer)) code = CURLE_OK;
  if (met_dead_connection(transfer, code) && resend(transfer)) return;
  bool is_untrusted = code == CURLE_PEER_FAILED_VERIFICATION;
  if (is_untrusted && transfer->can_try_bundle && resend_with_bundle(transfer)) return;
  transfer->reply =
      (ws_reply){(int)status, ws_buffer_str(&transfer->headers), ws_buffer_str(&transfer->body)};

  if (transfer->request->resolves_only) {
    /* Whoever connects may pick any of the addresses, so all must pass. */
    transfer->error = transfer->refusal;
    if (!transfer->has_allowed_address && !transfer->error.kind) {
      ws_address_check_name(transfer->request->url.host, &transfer->error);
    }
  } else if (code == CURLE_OK && !transfer->has_whole_head) {
    /* libcurl takes this for a reply without a body. */
    ws_error_set(&transfer->error, WS_ERROR_NETWORK, "the connection closed within the headers");
  } else if (code == CURLE_OK) {
    transfer->error.kind = WS_OK;
  } else if (!transfer->error.kind) {
    explain(transfer, code);
  }
  transfer->lacked_descriptor = transfer->error.kind && lacked_descriptor(transfer);
  ws_timer_start(&transfer->client->pool.loop->timers, &transfer->timer, WS_SOON, report);
}

static ws_transfer *new_transfer(ws_client *client) {
  ws_transfer *transfer = calloc(1, sizeof *transfer);
  CURL *easy = transfer ? curl_easy_init() : NULL;
  if (!easy || curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https") != CURLE_OK) {
    curl_easy_cleanup(easy);
    free(transfer);
    return NULL;
  }
  transfer->client = client;
  transfer->easy = easy;
  curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
  curl_easy_setopt(easy, CURLOPT_SHARE, client->pool.share);
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "websearch/" WS_VERSION);
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  /* Otherwise a cancel waits for a DNS look-up in progress. */
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->detail);
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
  curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
  curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
  curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, ws_pool_close_socket);
  curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, &client->pool);
  return transfer;
}

/* A handle is reused, so each option here is set for every request. A failure to set the ones that
 * decide where the request goes must stop it. */
static bool set_net_settings(ws_transfer *transfer, const ws_request *request) {
  CURL *easy = transfer->easy;
  const ws_net_settings *net = request->net;
  curl_easy_setopt(easy, CURLOPT_BUFFERSIZE,
                   (long)(net->rule ? PAGE_RECEIVE_BYTES : RECEIVE_BYTES));
  curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, net->is_uncompressed ? NULL : "");
  curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)request->resolves_only);
  if (curl_easy_setopt(easy, CURLOPT_PROXY, request->resolves_only ? "" : net->proxy) ||
      curl_easy_setopt(easy, CURLOPT_NOPROXY, net->ignores_environment ? "" : NULL)) {
    return false;
  }
  /* Waiting to multiplex pays only where TLS can announce HTTP/2. */
  bool is_secure = request->url.scheme == WS_URL_HTTPS;
  curl_easy_setopt(easy, CURLOPT_PIPEWAIT, (long)is_secure);
  return !is_secure || set_trust(transfer);
}

/* libcurl's jar decides where a cookie may go. It is emptied when the transfer is freed. */
static void set_cookies(ws_transfer *transfer, const ws_request *request) {
  CURL *easy = transfer->easy;
  if (request->takes_cookies && !transfer->has_cookie_jar)
    transfer->has_cookie_jar = curl_easy_setopt(easy, CURLOPT_COOKIEFILE, "") == CURLE_OK;
  if (!transfer->has_cookie_jar) return;
  curl_easy_setopt(easy, CURLOPT_COOKIE, request->own_cookies);
  for (size_t i = 0; i < request->cookies.count; i++)
    curl_easy_setopt(easy, CURLOPT_COOKIELIST, request->cookies.items[i].data);
}

ws_texts ws_transfer_cookies(const ws_transfer *transfer, ws_arena *arena) {
  ws_texts cookies = {0};
  struct curl_slist *lines = NULL;
  curl_easy_getinfo(transfer->easy, CURLINFO_COOKIELIST, &lines);
  for (const struct curl_slist *line = lines; line; line = line->next)
    ws_texts_add(&cookies, arena, ws_arena_copy(arena, ws_str_of(line->data)));
  curl_slist_free_all(lines);
  return cookies;
}

static bool set_request(ws_transfer *transfer, const ws_request *request) {
  CURL *easy = transfer->easy;
  bool is_get = strcmp(request->method, "GET") == 0;
  bool has_body = request->body.data || !is_get;
  if (has_body) {
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, (long)request->body.len);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body.data ? request->body.data : "");
  } else {
    curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
  }
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, request->headers);
  set_cookies(transfer, request);

  /* libcurl copies the URL, so the headers' buffer can hold it meanwhile. */
  ws_buffer *target = &transfer->headers;
  ws_url_add_target(target, &request->url);
  bool is_set = !target->failed && !curl_easy_setopt(easy, CURLOPT_URL, ws_buffer_str(target).data);
  ws_buffer_clear(target);
  return is_set &&
         !curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, has_body ? request->method : NULL);
}

ws_transfer *ws_transfer_start(ws_client *client, const ws_request *request,
                               const ws_transfer_events *events, void *context) {
  if (!client->pool.multi && !ws_pool_open(&client->pool)) return NULL;
  ws_link *spare = ws_list_shift(&client->spare);
  ws_transfer *transfer = spare ? WS_OWNER(spare, ws_transfer, link) : new_transfer(client);
  if (!transfer) return NULL;

  transfer->request = request;
  transfer->events = events;
  transfer->started = ws_clock_now();
  transfer->context = context;
  transfer->has_allowed_address = transfer->has_whole_head = transfer->can_try_bundle = false;
  transfer->has_own_connection = transfer->has_left = transfer->lacked_descriptor = false;
  client->transfers++;
  transfer->header_bytes = transfer->compressions = 0;
  transfer->error.kind = transfer->refusal.kind = WS_OK;
  transfer->is_running = set_net_settings(transfer, request) && set_request(transfer, request) &&
                         curl_multi_add_handle(client->pool.multi, transfer->easy) == CURLM_OK;
  if (transfer->is_running) return transfer;
  ws_transfer_free(transfer);
  return NULL;
}

static void abandon(ws_transfer *transfer) {
  bool is_suspect =
      transfer->header_bytes == 0 && ws_clock_now() - transfer->started > SUSPECT_SILENCE_SECONDS;
  curl_easy_setopt(transfer->easy, CURLOPT_FORBID_REUSE, (long)is_suspect);
  stop(transfer);
  curl_easy_setopt(transfer->easy, CURLOPT_FORBID_REUSE, 0L);
}

ws_buffer ws_transfer_take_body(ws_transfer *transfer) {
  ws_buffer body = transfer->body;
  transfer->body = (ws_buffer){0};
  return body;
}

void ws_transfer_free(ws_transfer *transfer) {
  if (!transfer) return;
  if (transfer->is_running) abandon(transfer);
  ws_timer_stop(&transfer->client->pool.loop->timers, &transfer->timer);
  if (transfer->has_cookie_jar) curl_easy_setopt(transfer->easy, CURLOPT_COOKIELIST, "ALL");
  ws_buffer_recycle(&transfer->headers);
  ws_buffer_recycle(&transfer->body);
  if (transfer->body.data) swap_body(transfer);
  ws_list_prepend(&transfer->client->spare, &transfer->link);
  transfer->client->transfers--;
}

bool ws_transfer_is_running(const ws_transfer *transfer) { return transfer->is_running; }

bool ws_transfer_lacked_descriptor(const ws_transfer *transfer) {
  return transfer->lacked_descriptor;
}

void ws_client_init(ws_client *client, ws_loop *loop, size_t connections) {
  client->pool = (ws_pool){.loop = loop, .connections = connections, .finished = on_finished};
  ws_list_init(&client->spare);
}

void ws_client_close(ws_client *client) {
  for (ws_link *link; (link = ws_list_shift(&client->spare));) {
    ws_transfer *transfer = WS_OWNER(link, ws_transfer, link);
    curl_easy_cleanup(transfer->easy);
    ws_buffer_release(&transfer->headers);
    ws_buffer_release(&transfer->body);
    free(transfer);
  }
  ws_buffer_release(&client->last_body);
  ws_pool_close(&client->pool);
  client->has_connected = false;
}

bool ws_client_close_if_idle(ws_client *client) {
  if (client->transfers > 0 || !client->has_connected) return false;
  ws_client_close(client);
  return true;
}

void ws_client_keep_connections(ws_client *client, size_t count) {
  client->pool.connections = count;
  if (client->pool.multi) curl_multi_setopt(client->pool.multi, CURLMOPT_MAXCONNECTS, (long)count);
}
